#pragma once

#include "io/bd-input.h"

/* A pull reader for the wire format of Protocol Buffers. The caller's control flow is the schema:
 *
 *   while (bd_protobuf_read_field (input, &field))
 *     if (field.number == SAMPLE)
 *       for (BdProtobuf sample = bd_protobuf_enter (&field); bd_protobuf_next (&sample, &inner);)
 *         if (inner.number == TIME)
 *           time_ns = bd_protobuf_get_number (&inner);
 *
 * Failures go to the input and are sticky: loops end, and values are 0 or empty. Slices point into
 * the input's window, so they are valid until the next call that reads from it.
 */
typedef enum
{
  BD_WIRE_VARINT = 0,
  BD_WIRE_FIXED64 = 1,
  BD_WIRE_BYTES = 2, /* a string, a message or packed numbers */
  BD_WIRE_FIXED32 = 5,
} BdWireType;

typedef struct
{
  guint32 number;
  BdWireType type;

  /* private */
  BdInput *input;
  guint64 value;
  BdSlice bytes; /* the content, or a number as it is encoded */
} BdProtobufField;

/* The unread part of a message, or of a run of packed numbers. */
typedef struct
{
  BdInput *input;
  const char *pos;
  const char *end;
} BdProtobuf;

/* Consumes one field of a message that lasts to the end of @input. Returns FALSE at that end. */
gboolean bd_protobuf_read_field (BdInput *input, BdProtobufField *field);

/* Starts on a message that the caller has taken from @input. */
static inline BdProtobuf
bd_protobuf_start (BdInput *input, BdSlice message)
{
  return (BdProtobuf){ input, message.data, bd_slice_end (message) };
}

/* For the inline functions below, which handle the usual cases themselves. */
gboolean bd_protobuf_next_of_any_kind (BdProtobuf *self, BdProtobufField *field);
guint64 bd_protobuf_get_fixed (BdProtobufField field);
void bd_protobuf_fail_on_type (BdInput *input, guint32 number);

/* Returns the byte after a varint that lies whole before @end, or NULL. */
G_ALWAYS_INLINE static inline const char *
bd_protobuf_scan_varint (const char *pos, const char *end, guint64 *value)
{
  if (G_LIKELY (pos < end && (guint8) *pos < 0x80))
    {
      *value = (guint8) *pos;
      return pos + 1;
    }

  *value = 0;
  for (guint shift = 0; pos < end && shift < 64; shift += 7)
    {
      guint8 byte = (guint8) *pos++;

      *value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return pos;
    }

  return NULL;
}

/* Takes a varint or a sized field that is whole. Returns FALSE, and takes nothing, for any other.
 */
G_ALWAYS_INLINE static inline gboolean
bd_protobuf_take_usual (BdProtobuf *self, BdProtobufField *field)
{
  guint64 tag, value;
  const char *content = bd_protobuf_scan_varint (self->pos, self->end, &tag);

  if (G_UNLIKELY (content == NULL || tag < 8 || tag > G_MAXUINT32 || (tag & 5) != 0))
    return FALSE;

  const char *next = bd_protobuf_scan_varint (content, self->end, &value);

  if (G_UNLIKELY (next == NULL))
    return FALSE;

  if ((tag & 7) == BD_WIRE_BYTES)
    {
      if (G_UNLIKELY (value > (guint64) (self->end - next)))
        return FALSE;
      content = next;
      next += value;
    }

  *field = (BdProtobufField){ (guint32) (tag >> 3), (BdWireType) (tag & 7), self->input, value,
                              bd_slice_between (content, next) };
  self->pos = next;
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
bd_protobuf_next (BdProtobuf *self, BdProtobufField *field)
{
  if (self->pos == self->end || G_UNLIKELY (bd_input_failed (self->input)))
    return FALSE;

  if (G_LIKELY (bd_protobuf_take_usual (self, field)))
    return TRUE;

  /* The call gets copies, so that the caller's own variables can stay in registers. */
  BdProtobuf rest = *self;
  BdProtobufField unusual = { 0 };
  gboolean is_read = bd_protobuf_next_of_any_kind (&rest, &unusual);

  self->pos = rest.pos;
  *field = unusual;
  return is_read;
}

/* Takes the varint field @number, which is below 16, if it comes next. This is quicker than a
 * loop where the order of the fields is known.
 */
G_ALWAYS_INLINE static inline gboolean
bd_protobuf_take_number (BdProtobuf *self, guint32 number, guint64 *value)
{
  const char *next = self->pos < self->end && (guint8) *self->pos == number << 3
                         ? bd_protobuf_scan_varint (self->pos + 1, self->end, value)
                         : NULL;

  if (next != NULL)
    self->pos = next;

  return next != NULL;
}

/* These fail if the field is of another type. Cast a number to gint64 where the schema says `int32`
 * or `int64`.
 */
static inline guint64
bd_protobuf_get_number (const BdProtobufField *field)
{
  return G_LIKELY (field->type == BD_WIRE_VARINT) ? field->value : bd_protobuf_get_fixed (*field);
}

static inline BdSlice
bd_protobuf_get_bytes (const BdProtobufField *field)
{
  if (G_LIKELY (field->type == BD_WIRE_BYTES))
    return field->bytes;

  bd_protobuf_fail_on_type (field->input, field->number);
  return BD_SLICE_EMPTY;
}

static inline BdProtobuf
bd_protobuf_enter (const BdProtobufField *field)
{
  return bd_protobuf_start (field->input, bd_protobuf_get_bytes (field));
}

/* These return the last value of the field @number in @message, or else 0 or the empty slice. */
guint64 bd_protobuf_find_number (BdProtobuf message, guint32 number);
BdSlice bd_protobuf_find_bytes (BdProtobuf message, guint32 number);

/* For a repeated field of varints, which writers may pack or not. */
BdProtobuf bd_protobuf_enter_numbers (const BdProtobufField *field);
gboolean bd_protobuf_next_number (BdProtobuf *self, guint64 *value);
