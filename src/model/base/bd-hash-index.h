#pragma once

#include "base/bd-column.h"
#include "base/bd-slice.h"

/* Finds rows of a table by their content. It stores only hashes and row numbers; the table keeps
 * the keys. A zeroed index is empty.
 */
typedef struct
{
  guint32 hash;
  guint32 row_plus_one; /* 0 marks a free slot */
} BdHashSlot;

typedef struct
{
  BdHashSlot *slots;
  guint32 mask;
  guint32 n_rows;
} BdHashIndex;

/* Tells whether @row of @table has @key. */
typedef gboolean (*BdRowMatchFunc) (gconstpointer table, guint32 row, gconstpointer key);

/* Returns the row, or BD_NONE. Being inlined, the call of @matches costs nothing. */
G_ALWAYS_INLINE static inline guint32
bd_hash_index_find (const BdHashIndex *self,
                    guint32 hash,
                    BdRowMatchFunc matches,
                    gconstpointer table,
                    gconstpointer key)
{
  if (G_UNLIKELY (self->slots == NULL))
    return BD_NONE;

  for (guint32 i = hash & self->mask;; i = (i + 1) & self->mask)
    {
      BdHashSlot slot = self->slots[i];

      if (slot.row_plus_one == 0)
        return BD_NONE;
      if (slot.hash == hash && matches (table, slot.row_plus_one - 1, key))
        return slot.row_plus_one - 1;
    }
}

/* Adds a row that bd_hash_index_find() did not find. */
void bd_hash_index_insert (BdHashIndex *self, BdAllocator *allocator, guint32 hash, guint32 row);
void bd_hash_index_clear (BdHashIndex *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdHashIndex, bd_hash_index_clear)

/* Folds @value into @state. Chain it to hash several fields; any 32 bits of the result will do. */
static inline guint64
bd_hash_mix (guint64 state, guint64 value)
{
  guint64 mixed = (state ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  mixed = (mixed ^ (mixed >> 32)) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
  return mixed ^ (mixed >> 32);
}

guint64 bd_hash_bytes (BdSlice bytes);
