#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Reads the names of functions and source files from DWARF entries. */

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
