#pragma once

#include "base/bd-slice.h"

/* Finds the function in the text that a profiler gives for a frame.
 *
 * Nothing says which language such a text is in, and two functions that are merged by mistake give
 * wrong numbers, while a name that stays too long does no harm. So each rule in this folder takes
 * only what fits the whole grammar of its language, and all other text stays as it was written.
 */

/* Returns the part of a demangled @symbol that names its function: without return type, argument
 * list, qualifiers, `+0x1f` offset, symbol version, Rust hash or a compiler's clone suffix. Scopes
 * and template arguments stay. Text such as "(idle)", `Store.put(key:)`, `-[View draw:]` or
 * `libc.so.6+0x1f` comes back whole.
 */
BdSlice bd_symbol_name_make_bare (BdSlice symbol);

/* The same for a @symbol that is known to come from a binary. There `draw(Shape)` is a signature,
 * whereas elsewhere it may be a label, as React's `Memo(Button)` is.
 */
BdSlice bd_symbol_name_make_native_bare (BdSlice symbol);

/* Returns the fullest form of a bare @name that has at most @max_chars characters. Template
 * arguments go first, then scopes from the outermost on. The function's own name is never cut, so
 * the result may be longer. Free it with g_free().
 */
char *bd_symbol_name_shorten (const char *name, guint max_chars);
