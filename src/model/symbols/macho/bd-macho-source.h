#pragma once

#include "symbols/macho/bd-macho.h"

/* The fullest Mach-O image that has the UUID of one library. Its functions are safe from any
 * thread, and its public fields never change.
 */
typedef struct
{
  gboolean has_dwarf;
  gboolean has_met_macho; /* a file of the library's name is Mach-O, if perhaps of another build */

  /* private */
  GMutex lock;
  BdMacho *macho; /* NULL if no usable file was found */
  BdSymbolFile *file;
  GBytes *bytes;
  BdDiagnostic *refusal;
} BdMachoSource;

/* Never NULL. The result belongs to the cache of @search. */
BdMachoSource *bd_macho_source_get (BdSymbolSearch *search, const BdLibraryId *id);

/* The addresses are BD_ADDRESS_RELATIVE. */
BdSymbolFile *bd_macho_source_look_up (BdMachoSource *self, BdLookup *lookup);
