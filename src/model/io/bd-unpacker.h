#pragma once

#include "io/bd-input.h"

/* Takes little-endian fields from the front of a record. Running past its end is sticky and gives
 * zeros and empty slices, so the caller checks @is_overrun once, after the last field.
 */
typedef struct
{
  const char *pos;
  const char *end;
  gboolean is_overrun;
} BdUnpacker;

static inline BdUnpacker
bd_unpacker (BdSlice bytes)
{
  return (BdUnpacker){ bytes.data, bd_slice_end (bytes), FALSE };
}

/* Consumes @size bytes of @input. If it has fewer it fails, and the result is empty. */
static inline BdUnpacker
bd_unpacker_take (BdInput *input, gsize size)
{
  const char *bytes = (const char *) bd_input_take (input, size);

  return bd_unpacker (bytes != NULL ? (BdSlice){ bytes, size } : BD_SLICE_EMPTY);
}

static inline BdSlice
bd_unpacker_get_rest (const BdUnpacker *self)
{
  return bd_slice_between (self->pos, self->end);
}

static inline BdSlice
bd_unpack_array (BdUnpacker *self, guint64 n_items, gsize item_size)
{
  gsize size;

  if (G_UNLIKELY (__builtin_mul_overflow (n_items, item_size, &size) ||
                  size > (gsize) (self->end - self->pos)))
    {
      self->is_overrun = TRUE;
      self->pos = self->end;
      return BD_SLICE_EMPTY;
    }

  self->pos += size;
  return (BdSlice){ self->pos - size, size };
}

static inline BdSlice
bd_unpack_bytes (BdUnpacker *self, guint64 size)
{
  return bd_unpack_array (self, size, 1);
}

/* @size is at most 8. */
G_ALWAYS_INLINE static inline guint64
bd_unpack_uint (BdUnpacker *self, gsize size)
{
  BdSlice bytes = bd_unpack_bytes (self, size);
  guint64 value = 0;

  if (G_LIKELY (bytes.len == size))
    memcpy (&value, bytes.data, size);

  return GUINT64_FROM_LE (value);
}

static inline guint16
bd_unpack_u16 (BdUnpacker *self)
{
  return (guint16) bd_unpack_uint (self, 2);
}

static inline guint32
bd_unpack_u32 (BdUnpacker *self)
{
  return (guint32) bd_unpack_uint (self, 4);
}

G_ALWAYS_INLINE static inline guint64
bd_unpack_u64 (BdUnpacker *self)
{
  return bd_unpack_uint (self, 8);
}

/* Returns the text before the first NUL of a padded field, or all of it. */
static inline BdSlice
bd_slice_until_nul (BdSlice field)
{
  return (BdSlice){ field.data, strnlen (field.data, field.len) };
}

/* Takes a string and its NUL. */
static inline BdSlice
bd_unpack_string (BdUnpacker *self)
{
  BdSlice text = bd_slice_until_nul (bd_unpacker_get_rest (self));

  bd_unpack_bytes (self, text.len + 1);
  return text;
}
