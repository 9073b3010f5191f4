#pragma once

#include <elfutils/libdw.h>

#include "symbols/bd-lookup.h"

/* The parts of the DWARF reader: the scopes that hold addresses, and the names of functions and
 * source files. */

/* A function, a call that was inlined, or a unit for the code that it gives no function. */
typedef struct
{
  Dwarf_Die die;
  Dwarf_Die unit;
  guint32 caller; /* the scope that it is inlined into, which precedes it; or BD_NONE */
} BdDwarfScope;

typedef BD_COLUMN (BdDwarfScope) BdDwarfScopes;

/* Appends the @scopes that hold the addresses of @lookup. Each unit that has any is walked once,
 * where dwarf_getscopes() would walk it for every address. Returns the innermost scope of each
 * address or BD_NONE, for g_free(); or NULL if memory ran out.
 */
guint32 *bd_dwarf_find_scopes (Dwarf *dwarf, const BdLookup *lookup, BdDwarfScopes *scopes);

/* Returns the entry that a reference attribute of @die leads to in @result, or NULL. */
Dwarf_Die *bd_dwarf_follow (Dwarf_Die *die, guint attribute, Dwarf_Die *result);

/* Returns the name of a function or an inlined call: the mangled one where there is one, and else
 * one with the scopes that its symbol would have. NULL if it has no name.
 */
char *bd_dwarf_dup_function_name (Dwarf_Die *die);

/* Returns the file that a DW_AT_decl_file or DW_AT_call_file names, as libdw has it, or NULL. */
const char *bd_dwarf_get_file (Dwarf_Attribute *attribute);

/* Returns @file, a path from the line table of @unit, in a form that is equal in all units. */
char *bd_dwarf_dup_path (Dwarf_CU *unit, const char *file);
