#pragma once

#include "io/bd-output.h"

/* Writes the fields of a protocol buffer. A message inside another is preceded by its size, so it
 * is put together in a GString first.
 */

void bd_protobuf_append_varint (GString *message, guint64 value);

/* A field of 0 is left out, as it reads the same. */
void bd_protobuf_append_number (GString *message, guint field, guint64 value);

/* For a string, a message or a packed list. */
void bd_protobuf_append_bytes (GString *message, guint field, BdSlice bytes);

/* Appends @inner as a field, and empties it for the next. */
void bd_protobuf_append_message (GString *message, guint field, GString *inner);

/* Writes out the fields in @message, and empties it. */
void bd_protobuf_flush (GString *message, BdOutput *output);
