#pragma once

#include <elfutils/libdw.h>

#include "symbols/bd-symbol-match.h"
#include "symbols/elf/bd-elf-file.h"

/* Names addresses from DWARF debug information, with inlined calls and lines. */

/* Returns NULL if @file has no usable DWARF. This is libdw without libdwfl, which has no way to the
 * network. Sections that naming never reads are hidden in @file, so that they are not decompressed.
 */
Dwarf *bd_dwarf_begin (BdElfFile *file);

/* The same for an @elf that only wraps the DWARF of another kind of file. */
Dwarf *bd_dwarf_begin_elf (Elf *elf);

/* Does the part of a first look-up that needs no address, so that it can be done ahead. Returns
 * FALSE if the list of units is damaged.
 */
gboolean bd_dwarf_meet_units (Dwarf *dwarf);

/* Fills @lookup with functions, inlined calls, files and lines. The outermost function of an
 * address is named by its symbol in @symbols, where it has one.
 */
void bd_dwarf_look_up (Dwarf *dwarf, const BdSymbolMatch *symbols, BdLookup *lookup);
