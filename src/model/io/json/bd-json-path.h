#pragma once

#include "base/bd-slice.h"

/* Look-ups in a small piece of JSON, such as a payload, by a dotted @path like "data.timerId". The
 * empty path is the value itself. @json must be padded as bd_input_init_for_slice() says. A value
 * that is absent, null, malformed or of another kind gives the fallback.
 */

/* Gives the value's JSON text, or the empty slice. */
BdSlice bd_json_path_find (BdSlice text, const char *path);

/* Gives a string without its quotes, escapes undecoded, or a number as written. This is for keys
 * and comparisons, and never allocates.
 */
BdSlice bd_json_path_get_text (BdSlice json, const char *path);

/* Returns a string or number as valid UTF-8, or NULL. */
char *bd_json_path_dup_string (BdSlice text, const char *path);

gint64 bd_json_path_get_int (BdSlice json, const char *path, gint64 fallback);
gint64 bd_json_path_get_scaled (BdSlice json, const char *path, guint decimals, gint64 fallback);
double bd_json_path_get_double (BdSlice json, const char *path, double fallback);
gboolean bd_json_path_get_boolean (BdSlice json, const char *path);
