#pragma once

#include "io/bd-slice.h"

/* Returns the part of a demangled @symbol that names its function: without return type, argument
 * list, qualifiers, `+0x1f` offset, symbol version, Rust hash or a compiler's clone suffix. Scopes
 * and template arguments stay. Text that is no signature, such as "(idle)", `-[View draw:]` or
 * `libc.so.6+0x1f`, comes back whole.
 */
BdSlice bd_symbol_name_make_bare (BdSlice symbol);

/* Removes only the offset. */
BdSlice bd_symbol_name_strip_offset (BdSlice symbol);

/* What a JIT compiler calls a piece of code. Parts that are unknown are empty or 0. */
typedef struct
{
  BdSlice name; /* empty for an anonymous function */
  BdSlice file;
  guint32 line;
  guint32 column;
  const char *tier; /* static: "interpreter", "baseline", "turbofan" and so on, or "" */
  gboolean is_js;
} BdJitName;

/* Splits `JS:*parse /app.js:1:2` (V8), `Ion: parse (/app.js:1:2)` (SpiderMonkey) or
 * `py::parse:/app.py` (CPython). Returns FALSE for other text, an engine's own stubs included.
 */
gboolean bd_symbol_name_split_jit (BdSlice symbol, BdJitName *parts);

/* Returns the fullest form of a bare @name that has at most @max_chars characters. Template
 * arguments go first, then scopes from the outermost on. The function's own name is never cut, so
 * the result may be longer. Free it with g_free().
 */
char *bd_symbol_name_shorten (const char *name, guint max_chars);
