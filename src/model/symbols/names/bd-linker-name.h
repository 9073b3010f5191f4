#pragma once

#include "base/bd-slice.h"

/* What compilers, linkers and profilers put after the name of native code, in any language. */

/* Tells whether @text is the name of a shared library or of a Windows program. */
gboolean bd_linker_name_is_library (BdSlice text);

/* Removes `+0x1f`, or the kernel's `+0x1f/0x80`. In `libc.so.6+0x1f` the offset is all that tells
 * one piece of code from another, so there it stays.
 */
BdSlice bd_linker_name_strip_offset (BdSlice symbol);

/* Removes an ELF symbol version, and the marks that GCC and LLVM give to copies and pieces of a
 * function, such as `.isra.0` and ` [clone .cold]`.
 */
BdSlice bd_linker_name_strip_suffixes (BdSlice symbol);
