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

gboolean bd_protobuf_next (BdProtobuf *self, BdProtobufField *field);

/* These fail if the field is of another type. Cast a number to gint64 where the schema says `int32`
 * or `int64`.
 */
guint64 bd_protobuf_get_number (const BdProtobufField *field);
BdSlice bd_protobuf_get_bytes (const BdProtobufField *field);
BdProtobuf bd_protobuf_enter (const BdProtobufField *field);

/* Returns the last value of the field @number in @message, or 0. */
guint64 bd_protobuf_find_number (BdProtobuf message, guint32 number);

/* For a repeated field of varints, which writers may pack or not. */
BdProtobuf bd_protobuf_enter_numbers (const BdProtobufField *field);
gboolean bd_protobuf_next_number (BdProtobuf *self, guint64 *value);
