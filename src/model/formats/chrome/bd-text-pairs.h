#pragma once

#include "base/bd-hash-index.h"
#include "base/bd-swar-word.h"

/* A map from pairs of short texts to numbers, made for the inner loop of the trace reader. */

typedef struct
{
  BdSlice first;
  BdSlice second;
} BdTextPair;

typedef struct
{
  guint32 offset;
  guint32 first_len;
  guint32 second_len;
  guint32 value;
} BdTextPairRow;

/* Every event of a trace looks up two pairs, such as (pid, tid). So this is inlined and works by
 * words: the texts must be padded. A zeroed table is empty.
 */
typedef struct
{
  BdByteColumn bytes;
  BD_COLUMN (BdTextPairRow) rows;
  BdHashIndex index;
} BdTextPairs;

/* Adds a pair that is not there yet. */
void bd_text_pairs_add (BdTextPairs *self,
                        BdAllocator *allocator,
                        const BdTextPair *pair,
                        guint32 value);
void bd_text_pairs_clear (BdTextPairs *self);

static inline guint64
bd_text_pairs_fold_text (guint64 state, BdSlice text)
{
  gsize i = 0;

  for (; i + BD_SWAR_WORD_BYTES <= text.len; i += BD_SWAR_WORD_BYTES)
    state = ((state << 23 | state >> 41) ^ bd_swar_word_load (text.data + i)) *
            G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return bd_hash_mix (state, bd_swar_word_keep (bd_swar_word_load (text.data + i), text.len - i));
}

static inline guint32
bd_text_pairs_hash (const BdTextPair *pair)
{
  return (guint32) (bd_text_pairs_fold_text (1, pair->first) ^
                    bd_text_pairs_fold_text (G_MAXUINT64, pair->second));
}

static inline gboolean
bd_text_pairs_same_text (const char *stored, BdSlice text)
{
  BdSwarWord difference = 0;
  gsize i = 0;

  for (; i + BD_SWAR_WORD_BYTES <= text.len; i += BD_SWAR_WORD_BYTES)
    difference |= bd_swar_word_load (stored + i) ^ bd_swar_word_load (text.data + i);

  BdSwarWord tail = bd_swar_word_load (stored + i) ^ bd_swar_word_load (text.data + i);

  return (difference | bd_swar_word_keep (tail, text.len - i)) == 0;
}

static inline gboolean
bd_text_pairs_row_matches (gconstpointer table, guint32 index, gconstpointer key)
{
  const BdTextPairs *self = table;
  const BdTextPair *pair = key;
  const BdTextPairRow *row = &self->rows.items[index];
  const char *stored = (const char *) self->bytes.items + row->offset;

  return row->first_len == pair->first.len && row->second_len == pair->second.len &&
         bd_text_pairs_same_text (stored, pair->first) &&
         bd_text_pairs_same_text (stored + row->first_len, pair->second);
}

/* Returns BD_NONE for a pair that was never added. */
static inline guint32
bd_text_pairs_find (const BdTextPairs *self, const BdTextPair *pair)
{
  guint32 row = bd_hash_index_find (&self->index, bd_text_pairs_hash (pair),
                                    bd_text_pairs_row_matches, self, pair);

  return row != BD_NONE ? self->rows.items[row].value : BD_NONE;
}
