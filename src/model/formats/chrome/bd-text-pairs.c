#include "formats/chrome/bd-text-pairs.h"

void
bd_text_pairs_add (BdTextPairs *self, BdAllocator *allocator, const BdTextPair *pair, guint32 value)
{
  gsize size = pair->first.len + pair->second.len;

  if (!bd_column_reserve (allocator, &self->bytes, size + BD_SWAR_WORD_BYTES) ||
      !bd_column_reserve (allocator, &self->rows, 1))
    return;

  guint8 *stored = self->bytes.items + self->bytes.len;

  memcpy (stored, pair->first.data, pair->first.len);
  memcpy (stored + pair->first.len, pair->second.data, pair->second.len);
  memset (stored + size, 0, BD_SWAR_WORD_BYTES);

  self->rows.items[self->rows.len] = (BdTextPairRow){ self->bytes.len, (guint32) pair->first.len,
                                                      (guint32) pair->second.len, value };
  self->bytes.len += (guint32) size;
  bd_hash_index_insert (&self->index, allocator, bd_text_pairs_hash (pair), self->rows.len++);
}

void
bd_text_pairs_clear (BdTextPairs *self)
{
  bd_column_clear (&self->bytes);
  bd_column_clear (&self->rows);
  bd_hash_index_clear (&self->index);
}
