#pragma once

#include "symbols/pdb/bd-pdb-module.h"

/* Finds the inlined calls of a procedure that hold some addresses.
 *
 * Each call is a record, its site, and the sites of nested calls lie between it and its end. A site
 * gives its code as annotations, a small program that moves an offset and a line. Offsets count
 * from the procedure, also in nested sites, and lines from the start of the inlined function. So
 *
 *     line + 1, offset + 4, line + 2, offset + 6, length 3
 *
 * puts the bytes 4 to 9 on the function's line 1, and the bytes 10 to 12 on its line 3.
 */

/* An inlined function that an address lies in. */
typedef struct
{
  guint32 inlinee;
  BdPdbPosition defined;
  BdPdbPosition executing;
} BdPdbCall;

typedef struct BdPdbSites BdPdbSites;

BdPdbSites *bd_pdb_sites_new (BdAllocator *allocator);
void bd_pdb_sites_free (BdPdbSites *self);

/* Forgets the last search, and searches @chunk for @offsets, which ascend and count from its start.
 */
void bd_pdb_sites_search (BdPdbSites *self,
                          const BdPdbModule *module,
                          const BdPdbChunk *chunk,
                          const BdIndexColumn *offsets);

/* Returns the calls around offset number @index, innermost first. They last until the next call. */
const BdPdbCall *bd_pdb_sites_list_calls (BdPdbSites *self, guint32 index, guint32 *n_calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPdbSites, bd_pdb_sites_free)
