#include "io/protobuf/bd-protobuf-writer.h"

#define WIRE_VARINT 0
#define WIRE_BYTES 2

void
bd_protobuf_append_varint (GString *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (message, (char) (value | 0x80));
  g_string_append_c (message, (char) value);
}

void
bd_protobuf_append_number (GString *message, guint field, guint64 value)
{
  if (value == 0)
    return;

  bd_protobuf_append_varint (message, field << 3 | WIRE_VARINT);
  bd_protobuf_append_varint (message, value);
}

void
bd_protobuf_append_bytes (GString *message, guint field, BdSlice bytes)
{
  bd_protobuf_append_varint (message, field << 3 | WIRE_BYTES);
  bd_protobuf_append_varint (message, bytes.len);
  g_string_append_len (message, bytes.data, (gssize) bytes.len);
}

void
bd_protobuf_append_message (GString *message, guint field, GString *inner)
{
  bd_protobuf_append_bytes (message, field, (BdSlice){ inner->str, inner->len });
  g_string_truncate (inner, 0);
}

void
bd_protobuf_flush (GString *message, BdOutput *output)
{
  bd_output_write (output, (BdSlice){ message->str, message->len });
  g_string_truncate (message, 0);
}
