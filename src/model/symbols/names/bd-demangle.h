#pragma once

#include "base/bd-slice.h"

/* Demangling, which turns a linker's symbol back into the name that the source code has. */

/* Returns what a mangled C++ (Itanium or Microsoft) or Rust (legacy or v0) @symbol stands for, or
 * NULL for any other text. That includes a Rust name which another tool demangled as C++, and a
 * method of the JVM with its descriptor. The result has no arguments, symbol version or clone
 * suffix. Free it with g_free().
 */
char *bd_demangle (BdSlice symbol);

/* Takes the hash off the end of a half demangled Rust @name. Returns FALSE if there is none. */
gboolean bd_drop_rust_hash (BdSlice *name);
