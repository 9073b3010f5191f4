#include "base/bd-id-map.h"

static gboolean
entry_matches (gconstpointer table, guint32 row, gconstpointer key)
{
  const BdIdEntry *entry = &((const BdIdEntry *) table)[row];
  const BdIdEntry *wanted = key;

  return entry->id == wanted->id && entry->scope == wanted->scope;
}

static inline guint32
hash_entry (const BdIdEntry *entry)
{
  return (guint32) bd_hash_mix (bd_hash_mix (0, entry->scope), entry->id);
}

guint32
bd_id_map_get (const BdIdMap *self, guint64 scope, guint64 id)
{
  BdIdEntry key = { scope, id };
  guint32 row = bd_hash_index_find (&self->index, hash_entry (&key), entry_matches,
                                    self->entries.items, &key);

  return row == BD_NONE ? BD_NONE : self->entries.items[row].value;
}

void
bd_id_map_set (BdIdMap *self, BdAllocator *allocator, guint64 scope, guint64 id, guint32 value)
{
  BdIdEntry entry = { scope, id, value };
  guint32 hash = hash_entry (&entry);
  guint32 row = bd_hash_index_find (&self->index, hash, entry_matches, self->entries.items, &entry);

  if (row != BD_NONE)
    self->entries.items[row].value = value;
  else if (bd_column_reserve (allocator, &self->entries, 1))
    {
      bd_hash_index_insert (&self->index, allocator, hash, self->entries.len);
      self->entries.items[self->entries.len++] = entry;
    }
}

void
bd_id_map_clear (BdIdMap *self)
{
  bd_column_clear (&self->entries);
  bd_hash_index_clear (&self->index);
}
