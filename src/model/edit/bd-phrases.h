#pragma once

#include "base/bd-id-map.h"
#include "base/bd-slice.h"

/* A set of short secrets, such as the last parts of URLs and the titles of pages, and the search
 * for them in other text. A phrase is only ever found as whole words.
 *
 * One that could be an ordinary word, such as "checkout", counts only where the text sets it off as
 * a name: in quotes or square brackets, at the end of a path, or before "+0x". One like "app.js"
 * counts anywhere.
 */
typedef struct
{
  /* A trie: from a node and the hash of the next word, with what stands before it, to a node. The
   * root is BD_NONE. Equal hashes can only make it find too much.
   */
  BdIdMap steps;
  BdIndexColumn tags; /* for each node; BD_NONE where no phrase ends */
} BdPhrases;

typedef struct
{
  BdSlice text;
  guint32 tag;
} BdPhraseMatch;

/* A zeroed set is empty. A phrase keeps the tag that it was first added with. */
void bd_phrases_add (BdPhrases *self, BdAllocator *allocator, BdSlice phrase, guint32 tag);
void bd_phrases_clear (BdPhrases *self);

/* Finds the first phrase of @text that starts in @part of it, and the longest of those, with any
 * folders before it. With
 * @is_name, an ordinary word also counts where it ends @text.
 */
gboolean bd_phrases_find (const BdPhrases *self,
                          BdSlice text,
                          BdSlice part,
                          gboolean is_name,
                          BdPhraseMatch *match);
