#pragma once

#include "base/bd-slice.h"

/* The mangling of Microsoft's C++ compiler, which Clang also uses for Windows.
 *
 * A symbol lists its name and then its scopes from the inside out, each ended by `@`. A digit
 * repeats one of the first ten names, and the arguments of a template number their names anew. So
 * `?spin@?$Wheel@H@clay@@QEAAHH@Z` is `clay::Wheel<int>::spin`, followed by the function's type.
 */

/* Returns the qualified name in @symbol, written as a PDB writes the names of procedures: without
 * return type and arguments. Returns NULL for any other text. Free the result with g_free().
 */
char *bd_msvc_name_demangle (BdSlice symbol);
