#pragma once

#include <elfutils/libdw.h>

#include "symbols/bd-lookup.h"
#include "symbols/elf/bd-elf-finder.h"

/* The ELF files of one library, opened for naming addresses. Its functions are safe from any
 * thread, and its pointers never change. */
typedef struct
{
  BdElfFiles files;
  BdElfFile *fullest; /* the one of @files that says the most, or NULL */
  Dwarf *dwarf;       /* of @fullest, or NULL */

  /* private */
  GMutex lock;           /* libelf and libdw fill their caches without one */
  BdElfFile *embedded;   /* MiniDebugInfo */
  BdElfFile *supplement; /* made by dwz */
  Dwarf *supplement_dwarf;
} BdElfSource;

/* Never NULL, even if no file was found. The result belongs to the cache of @search. */
BdElfSource *
bd_elf_source_get (BdSymbolSearch *search, const BdLibraryId *id, GCancellable *cancellable);

/* Makes a file offset BD_ADDRESS_RELATIVE. Returns FALSE if no segment holds it. */
gboolean bd_elf_source_convert_offset (BdElfSource *self, guint64 offset, guint64 *address);

/* The addresses are BD_ADDRESS_RELATIVE. */
BdSymbolFile *bd_elf_source_look_up (BdElfSource *self, BdLookup *lookup);
