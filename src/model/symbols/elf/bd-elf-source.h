#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/elf/bd-elf-finder.h"

/* The ELF files of one library, opened for naming addresses. Safe from any thread. */
typedef struct BdElfSource BdElfSource;

/* Never NULL, even if no file was found. The result belongs to the cache of @search. */
BdElfSource *
bd_elf_source_get (BdSymbolSearch *search, const BdLibraryId *id, GCancellable *cancellable);

/* Returns the file that says the most, or NULL if none was found. */
const BdSymbolFile *bd_elf_source_get_file (const BdElfSource *self);
const BdRefusal *bd_elf_source_get_refusal (const BdElfSource *self);
gboolean bd_elf_source_has_dwarf (const BdElfSource *self);

/* Returns the file whose segments turn file offsets into addresses, or NULL. */
const BdSymbolFile *bd_elf_source_get_binary (const BdElfSource *self);

/* Makes a file offset BD_ADDRESS_RELATIVE. Returns FALSE if no segment holds it. */
gboolean bd_elf_source_convert_offset (BdElfSource *self, guint64 offset, guint64 *address);

/* The addresses are BD_ADDRESS_RELATIVE. */
void bd_elf_source_look_up (BdElfSource *self, BdLookup *lookup);
