#pragma once

#include <elfutils/libdw.h>

#include "symbols/bd-lookup.h"

/* Finds the functions and inlined calls that hold each address, in one pass over the DWARF. */

/* A function, a call that was inlined, or a unit for the code that it gives no function. */
typedef struct
{
  Dwarf_Die die;
  Dwarf_Die unit;
  guint32 caller; /* the scope that it is inlined into, which precedes it; or BD_NONE */
} BdDwarfScope;

/* The scopes that hold the addresses of a look-up. Each unit that has any is walked once, where
 * dwarf_getscopes() would walk it for every address.
 */
typedef struct
{
  BD_COLUMN (BdDwarfScope) scopes;
  guint32 *innermost; /* for each address, or BD_NONE */
} BdDwarfScopes;

/* Returns FALSE if memory ran out. */
gboolean bd_dwarf_scopes_init (BdDwarfScopes *self, Dwarf *dwarf, const BdLookup *lookup);
void bd_dwarf_scopes_clear (BdDwarfScopes *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdDwarfScopes, bd_dwarf_scopes_clear)
