#pragma once

#include "io/bd-slice.h"

/* Returns what a mangled C++ or Rust (legacy or v0) @symbol stands for, or NULL for any other text.
 * The result has no arguments, symbol version or clone suffix. Free it with g_free().
 */
char *bd_demangle (BdSlice symbol);
