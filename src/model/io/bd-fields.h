#pragma once

#include "io/bd-unpacker.h"

/* Reads little-endian fields at fixed offsets of a record, where BdUnpacker reads them in order. A
 * field that does not lie wholly in the record is zero or empty.
 */

static inline BdSlice
bd_field_bytes (BdSlice record, guint64 offset, guint64 size)
{
  return offset < record.len && size <= record.len - offset
             ? (BdSlice){ record.data + offset, size }
             : BD_SLICE_EMPTY;
}

/* Returns all from @offset on. */
static inline BdSlice
bd_field_rest (BdSlice record, guint64 offset)
{
  return bd_field_bytes (record, offset, record.len - MIN (offset, record.len));
}

/* Returns the text at @offset, up to a NUL or the end of the record. */
static inline BdSlice
bd_field_string (BdSlice record, guint64 offset)
{
  return bd_slice_until_nul (bd_field_rest (record, offset));
}

/* @size is at most 8. */
G_ALWAYS_INLINE static inline guint64
bd_field_uint (BdSlice record, guint64 offset, gsize size)
{
  BdUnpacker field = bd_unpacker (bd_field_rest (record, offset));

  return bd_unpack_uint (&field, size);
}

static inline guint16
bd_field_u16 (BdSlice record, guint64 offset)
{
  return (guint16) bd_field_uint (record, offset, 2);
}

static inline guint32
bd_field_u32 (BdSlice record, guint64 offset)
{
  return (guint32) bd_field_uint (record, offset, 4);
}
