#pragma once

#include "symbols/bd-symbol-match.h"
#include "symbols/elf/bd-elf-file.h"

/* Names addresses from the symbol tables of an ELF file, which have no lines. */

/* Offers the functions in the symbol tables of @file, whose names live as long as it does. */
void bd_elf_symbols_offer (const BdElfFile *file, BdSymbolMatch *match);

/* Gives names such as "memcpy@plt" to the unnamed addresses in the stubs of an x86-64 @binary. */
void bd_elf_symbols_name_stubs (const BdElfFile *binary, BdLookup *lookup);
