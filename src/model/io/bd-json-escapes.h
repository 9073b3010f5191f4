#pragma once

#include "io/bd-slice.h"

/* Decodes the inside of a JSON string into @buffer, which is at least as long as @escaped. A lone
 * surrogate becomes U+FFFD. Returns the length, or -1 for an escape that JSON does not have.
 */
gssize bd_json_unescape (BdSlice escaped, char *buffer);
