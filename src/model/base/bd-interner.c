#include "base/bd-interner.h"

static inline gboolean
string_matches (gconstpointer table, guint32 row, gconstpointer key)
{
  return bd_slice_equal (bd_interner_get (table, row), *(const BdSlice *) key);
}

guint32
bd_interner_find (const BdInterner *self, BdSlice text)
{
  return bd_hash_index_find (&self->index, (guint32) bd_hash_bytes (text), string_matches, self,
                             &text);
}

guint32
bd_interner_add (BdInterner *self, BdAllocator *allocator, BdSlice text)
{
  guint32 hash = (guint32) bd_hash_bytes (text);
  guint32 id = bd_hash_index_find (&self->index, hash, string_matches, self, &text);

  if (id != BD_NONE)
    return id;

  if (!bd_column_reserve (allocator, &self->bytes, text.len + 1) ||
      !bd_column_reserve (allocator, &self->offsets, 2))
    return BD_NONE;

  if (self->offsets.len == 0)
    self->offsets.items[self->offsets.len++] = 0;

  id = bd_interner_get_size (self);
  bd_column_extend (allocator, &self->bytes, text.data, text.len);
  self->bytes.items[self->bytes.len++] = '\0';
  self->offsets.items[self->offsets.len++] = self->bytes.len;
  bd_hash_index_insert (&self->index, allocator, hash, id);
  return id;
}

void
bd_interner_copy (BdInterner *self, BdAllocator *allocator, const BdInterner *other)
{
  if (other->index.slots == NULL)
    return;

  bd_column_extend (allocator, &self->bytes, other->bytes.items, other->bytes.len);
  bd_column_extend (allocator, &self->offsets, other->offsets.items, other->offsets.len);
  self->index = other->index;
  self->index.slots = bd_allocator_dup (allocator, other->index.slots,
                                        (gsize) other->index.mask + 1, sizeof (BdHashSlot));
  if (bd_allocator_failed (allocator))
    bd_interner_clear (self);
}

void
bd_interner_clear (BdInterner *self)
{
  bd_column_clear (&self->bytes);
  bd_column_clear (&self->offsets);
  bd_hash_index_clear (&self->index);
}
