#pragma once

#include "base/bd-hash-index.h"

/* Numbers distinct byte strings from 0, in order of first appearance. Importers use one to parse
 * a repeated piece of text only once. A zeroed interner is empty.
 */
typedef struct
{
  BdByteColumn bytes;    /* each string, then a NUL */
  BdIndexColumn offsets; /* of each string in @bytes, and of the end */
  BdHashIndex index;
} BdInterner;

/* Returns BD_NONE for a string that was never added. */
guint32 bd_interner_find (const BdInterner *self, BdSlice text);

/* Returns the string's number, or BD_NONE on failure. @text must not point into @self. */
guint32 bd_interner_add (BdInterner *self, BdAllocator *allocator, BdSlice text);

/* Fills the empty @self with the strings of @other, under the same numbers. */
void bd_interner_copy (BdInterner *self, BdAllocator *allocator, const BdInterner *other);
void bd_interner_clear (BdInterner *self);

static inline guint32
bd_interner_get_size (const BdInterner *self)
{
  return self->offsets.len == 0 ? 0 : self->offsets.len - 1;
}

/* The text is NUL-terminated, and valid until the next addition. */
static inline BdSlice
bd_interner_get (const BdInterner *self, guint32 id)
{
  const guint32 *offsets = &self->offsets.items[id];

  return (BdSlice){ (const char *) self->bytes.items + offsets[0], offsets[1] - offsets[0] - 1 };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdInterner, bd_interner_clear)
