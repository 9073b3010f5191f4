#pragma once

#include "io/bd-output.h"

/* Writes JSON as it goes, whatever the locale. It keeps no stack, so depth costs nothing, and it
 * trusts the caller to balance brackets:
 *
 *   BdJsonWriter json = bd_json_writer (output);
 *
 *   bd_json_writer_begin_object (&json, NULL);
 *   bd_json_writer_add_int (&json, "total", 12);
 *   bd_json_writer_end_object (&json);
 *
 * @key names a member of an object, and is NULL anywhere else. Failures go to the output.
 */
typedef struct
{
  BdOutput *output;

  /* Items inside at most this many brackets get a line of their own. 0 writes no white space. */
  gsize line_depth;

  /* private */
  gsize depth;
  gboolean has_items;
} BdJsonWriter;

static inline BdJsonWriter
bd_json_writer (BdOutput *output)
{
  return (BdJsonWriter){ .output = output };
}

void bd_json_writer_begin_object (BdJsonWriter *self, const char *key);
void bd_json_writer_end_object (BdJsonWriter *self);
void bd_json_writer_begin_array (BdJsonWriter *self, const char *key);
void bd_json_writer_end_array (BdJsonWriter *self);

void bd_json_writer_add_null (BdJsonWriter *self, const char *key);
void bd_json_writer_add_boolean (BdJsonWriter *self, const char *key, gboolean value);
void bd_json_writer_add_int (BdJsonWriter *self, const char *key, gint64 value);
void bd_json_writer_add_uint (BdJsonWriter *self, const char *key, guint64 value);

/* Writes @value / 10^@decimals exactly: 6 turns nanoseconds into milliseconds. At most 18. */
void bd_json_writer_add_scaled (BdJsonWriter *self, const char *key, gint64 value, guint decimals);

/* Reads back as the same double. Whole numbers have no fraction; what is not finite is null. */
void bd_json_writer_add_double (BdJsonWriter *self, const char *key, double value);

/* Invalid UTF-8 is replaced, and control characters are escaped. A NULL @text is null. */
void bd_json_writer_add_string (BdJsonWriter *self, const char *key, const char *text);
void bd_json_writer_add_slice (BdJsonWriter *self, const char *key, BdSlice text);

/* Copies @json, which must be one valid value. */
void bd_json_writer_add_raw (BdJsonWriter *self, const char *key, BdSlice json);
