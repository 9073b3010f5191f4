#include "config.h"

#include "io/protobuf/bd-protobuf.h"

#include <glib/gi18n.h>

#define MAX_VARINT_BYTES 10
#define MAX_FIELD_NUMBER ((1u << 29) - 1)

static gboolean
take_varint (BdProtobuf *self, BdError if_it_ends, guint64 *value)
{
  *value = 0;
  for (guint i = 0; i < MAX_VARINT_BYTES; i++)
    {
      if (self->pos == self->end)
        {
          bd_input_fail (self->input, if_it_ends, N_ ("the data ends inside a field"));
          return FALSE;
        }

      guint8 byte = (guint8) *self->pos++;

      *value |= (guint64) (byte & 0x7f) << (7 * i);
      if (byte < 0x80)
        return TRUE;
    }

  bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("a number has more than 64 bits"));
  return FALSE;
}

/* Takes all of a field but the content of a sized one, and leaves that size in `bytes.len`. A
 * varint is left as content too.
 */
static gboolean
take_header (BdProtobuf *self, BdError if_it_ends, BdProtobufField *field)
{
  guint64 tag, size;

  if (!take_varint (self, if_it_ends, &tag))
    return FALSE;

  BdProtobuf content = *self;
  guint64 number = tag >> 3;

  *field = (BdProtobufField){ (guint32) number, (BdWireType) (tag & 7), .input = self->input };
  if (number == 0 || number > MAX_FIELD_NUMBER)
    {
      bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("a field has an invalid number"));
      return FALSE;
    }

  switch (field->type)
    {
    case BD_WIRE_VARINT:
      if (!take_varint (&content, if_it_ends, &field->value))
        return FALSE;
      size = (guint64) (content.pos - self->pos);
      break;
    case BD_WIRE_FIXED64:
      size = sizeof (guint64);
      break;
    case BD_WIRE_FIXED32:
      size = sizeof (guint32);
      break;
    case BD_WIRE_BYTES:
      if (!take_varint (self, if_it_ends, &size))
        return FALSE;
      break;
    default:
      bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("field %u has an unknown encoding"),
                     field->number);
      return FALSE;
    }

  field->bytes.len = MIN (size, G_MAXSIZE);
  return TRUE;
}

gboolean
bd_protobuf_read_field (BdInput *input, BdProtobufField *field)
{
  bd_input_prefetch (input, (gsize) 2 * MAX_VARINT_BYTES);

  BdProtobuf window = bd_protobuf_start (input, bd_input_get_window (input));

  if (G_LIKELY (!bd_input_failed (input) && bd_protobuf_take_usual (&window, field)))
    {
      input->pos = window.pos;
      return TRUE;
    }

  if (window.pos == window.end || !take_header (&window, BD_ERROR_CUT_SHORT, field))
    return FALSE;

  input->pos = window.pos;
  field->bytes.data = (const char *) bd_input_take (input, field->bytes.len);
  return !bd_input_failed (input);
}

gboolean
bd_protobuf_next_of_any_kind (BdProtobuf *self, BdProtobufField *field)
{
  if (!take_header (self, BD_ERROR_MALFORMED, field))
    return FALSE;

  if (field->bytes.len > (gsize) (self->end - self->pos))
    {
      bd_input_fail (self->input, BD_ERROR_MALFORMED,
                     _ ("field %u is longer than the message that holds it"), field->number);
      return FALSE;
    }

  field->bytes.data = self->pos;
  self->pos += field->bytes.len;
  return TRUE;
}

void
bd_protobuf_fail_on_type (BdInput *input, guint32 number)
{
  bd_input_fail (input, BD_ERROR_MALFORMED, _ ("field %u has the wrong type"), number);
}

guint64
bd_protobuf_get_fixed (BdProtobufField field)
{
  guint64 little_endian = 0;

  if (field.type == BD_WIRE_BYTES)
    bd_protobuf_fail_on_type (field.input, field.number);
  else
    memcpy (&little_endian, field.bytes.data, field.bytes.len);

  return GUINT64_FROM_LE (little_endian);
}

guint64
bd_protobuf_find_number (BdProtobuf message, guint32 number)
{
  guint64 value = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == number)
      value = bd_protobuf_get_number (&field);

  return value;
}

BdSlice
bd_protobuf_find_bytes (BdProtobuf message, guint32 number)
{
  BdSlice bytes = BD_SLICE_EMPTY;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == number)
      bytes = bd_protobuf_get_bytes (&field);

  return bytes;
}

BdProtobuf
bd_protobuf_enter_numbers (const BdProtobufField *field)
{
  return field->type == BD_WIRE_VARINT ? bd_protobuf_start (field->input, field->bytes)
                                       : bd_protobuf_enter (field);
}

gboolean
bd_protobuf_next_number (BdProtobuf *self, guint64 *value)
{
  return self->pos != self->end && take_varint (self, BD_ERROR_MALFORMED, value);
}
