#include "edit/bd-phrases.h"

/* This bounds the search. No file system allows a name of even half this length. */
#define MAX_PHRASE_BYTES 1024

/* An identifier this long with digits in it is taken for a token rather than for a word. */
#define MIN_TOKEN_BYTES 10

/* Returns the length of the letter, digit or underscore at @c, or 0. */
static gsize
measure_word_char (const char *c, const char *end)
{
  if (c == end)
    return 0;
  if ((guchar) *c < 0x80)
    return g_ascii_isalnum (*c) || *c == '_';

  gunichar wide = g_utf8_get_char_validated (c, end - c);

  return g_unichar_validate (wide) && g_unichar_isalnum (wide) ? (gsize) g_utf8_skip[(guchar) *c]
                                                               : 0;
}

/* Returns the first word from @start on. It is empty, and at @end, if there is none. */
static BdSlice
find_word (const char *start, const char *end)
{
  while (start < end && measure_word_char (start, end) == 0)
    start++;

  const char *stop = start;

  for (gsize len; (len = measure_word_char (stop, end)) > 0;)
    stop += len;

  return bd_slice_between (start, stop);
}

void
bd_phrases_add (BdPhrases *self, BdAllocator *allocator, BdSlice phrase, guint32 tag)
{
  const char *end = bd_slice_end (phrase);
  BdSlice word = find_word (phrase.data, end);
  guint32 node = BD_NONE;

  if (phrase.len > MAX_PHRASE_BYTES)
    return;

  for (const char *start = word.data; word.len > 0; word = find_word (start, end))
    {
      guint64 hash = bd_hash_bytes (bd_slice_between (start, bd_slice_end (word)));
      guint32 next = bd_id_map_get (&self->steps, node, hash);

      if (next == BD_NONE)
        {
          next = self->tags.len;
          bd_column_append (allocator, &self->tags, BD_NONE);
          bd_id_map_set (&self->steps, allocator, node, hash, next);
        }
      node = next;
      start = bd_slice_end (word);
    }

  if (node < self->tags.len && self->tags.items[node] == BD_NONE)
    self->tags.items[node] = tag;
}

void
bd_phrases_clear (BdPhrases *self)
{
  bd_id_map_clear (&self->steps);
  bd_column_clear (&self->tags);
}

static gboolean
is_token (BdSlice word)
{
  gsize n_digits = 0;

  for (gsize i = 0; i < word.len; i++)
    n_digits += g_ascii_isdigit (word.data[i]) ? 1 : 0;

  return word.len >= MIN_TOKEN_BYTES && n_digits > 0;
}

static gboolean
ends_with_separator (BdSlice text)
{
  return bd_slice_has_suffix (text, "/") || bd_slice_has_suffix (text, "\\");
}

/* What stands before a file's name in a relative path is as private as the name. The result does
 * not reach in front of @first.
 */
static const char *
find_folders (const char *first, const char *name)
{
  if (ends_with_separator (bd_slice_between (first, name)))
    while (name > first && (guchar) name[-1] > ' ' && strchr ("\"'([{<=", name[-1]) == NULL &&
           !bd_slice_has_suffix (bd_slice_between (first, name), "“"))
      name--;

  return name;
}

static gboolean
is_set_off (BdSlice text, BdSlice word, gboolean is_name)
{
  BdSlice before = bd_slice_between (text.data, word.data);
  BdSlice after = bd_slice_between (bd_slice_end (word), bd_slice_end (text));

  return bd_slice_has_prefix (after, "+0x") ||
         (ends_with_separator (before) && (after.len == 0 || after.data[0] == ' ')) ||
         (bd_slice_has_suffix (before, "“") && bd_slice_has_prefix (after, "”")) ||
         (bd_slice_has_suffix (before, "[") && bd_slice_has_prefix (after, "]")) ||
         (is_name && find_word (after.data, bd_slice_end (after)).len == 0);
}

gboolean
bd_phrases_find (const BdPhrases *self,
                 BdSlice text,
                 BdSlice part,
                 gboolean is_name,
                 BdPhraseMatch *match)
{
  const char *end = bd_slice_end (text);
  gboolean is_found = FALSE;

  for (BdSlice first = find_word (part.data, end); !is_found && first.data < bd_slice_end (part);
       first = find_word (bd_slice_end (first), end))
    {
      const char *start = first.data;
      guint32 node = BD_NONE;

      for (BdSlice word = first; word.len > 0; word = find_word (start, end))
        {
          node = bd_id_map_get (&self->steps, node,
                                bd_hash_bytes (bd_slice_between (start, bd_slice_end (word))));
          if (node >= self->tags.len)
            break;

          start = bd_slice_end (word);
          if (self->tags.items[node] != BD_NONE &&
              (word.data != first.data || is_token (word) || is_set_off (text, word, is_name)))
            {
              *match =
                  (BdPhraseMatch){ bd_slice_between (find_folders (part.data, first.data), start),
                                   self->tags.items[node] };
              is_found = TRUE;
            }
        }
    }

  return is_found;
}
