#pragma once

#include "symbols/pdb/bd-pdb.h"

/* The PDB of one library: the file that has its GUID and age. It never changes once it is made. */
typedef struct
{
  BdPdb *pdb; /* NULL if no usable file was found */

  /* private */
  BdSymbolFile *file;
  GBytes *bytes;
  BdDiagnostic *refusal;
} BdPdbSource;

/* Never NULL. The result belongs to the cache of @search. */
const BdPdbSource *bd_pdb_source_get (BdSymbolSearch *search, const BdLibraryId *id);

/* The addresses are BD_ADDRESS_RELATIVE. */
BdSymbolFile *bd_pdb_source_look_up (const BdPdbSource *self, BdLookup *lookup);
