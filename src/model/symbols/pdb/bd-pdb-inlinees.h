#pragma once

#include "symbols/pdb/bd-pdb-module.h"

/* The names of a PDB's inlined functions. An inlined call has only an id. Its record in the stream
 * of ids has a bare name, and refers to a namespace there or to a class in the stream of types.
 */
typedef struct BdPdbInlinees BdPdbInlinees;

/* Borrows both. */
BdPdbInlinees *bd_pdb_inlinees_new (const BdPdb *pdb, BdLookup *lookup);
void bd_pdb_inlinees_free (BdPdbInlinees *self);

/* Returns the qualified name of an @inlinee of @module as a string of the look-up, or BD_NONE if
 * its record is missing.
 */
guint32 bd_pdb_inlinees_add_name (BdPdbInlinees *self, const BdPdbModule *module, guint32 inlinee);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPdbInlinees, bd_pdb_inlinees_free)
