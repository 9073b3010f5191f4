#pragma once

#include "base/bd-slice.h"

/* The escapes in JSON strings, such as \n and \u00e9. */

/* Decodes the inside of a JSON string into @buffer, which is at least as long as @escaped, and
 * returns the length. A lone surrogate becomes U+FFFD.
 *
 * A string with an escape that JSON does not have was never escaped, as happens to Windows paths.
 * It is copied as it stands, so that `lib\utils\new.py` does not gain a line break.
 */
gsize bd_json_unescape (BdSlice escaped, char *buffer);
