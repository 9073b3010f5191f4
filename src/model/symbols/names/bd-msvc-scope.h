#pragma once

#include <glib.h>

/* The names in a PDB, which Microsoft's compiler spells in one way for a procedure and in another
 * for a function that it inlined. A function must have one name wherever it is called.
 */

#define BD_MSVC_ANONYMOUS_NAMESPACE "`anonymous namespace'"

/* Returns what the procedure of function @name in @scope is called. @scope is a class or a
 * namespace and may be empty. For `{dtor}` in `?A0x1f::Box<int>`, that is
 * "`anonymous namespace'::Box<int>::~Box<int>". Free the result with g_free().
 */
char *bd_msvc_scope_qualify (const char *scope, const char *name);
