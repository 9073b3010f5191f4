#pragma once

#include "base/bd-slice.h"

/* Rust's legacy symbols, as rustc's `rustc_symbol_mangling/src/legacy.rs` makes them. They are
 * valid C++ symbols, so a tool that knows only C++ undoes half of the mangling, and gives
 * `ring::Ring$LT$T$GT$::push::h0123456789abcdef`.
 */

/* Takes the hash off the end of @name. Returns FALSE if there is none. */
gboolean bd_rust_name_drop_hash (BdSlice *name);

/* Returns `ring::Ring<T>::push` for the @name above, or NULL for one that has no escapes or is not
 * Rust. Free the result with g_free().
 */
char *bd_rust_name_unescape (BdSlice name);
