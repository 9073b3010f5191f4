#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-symbol-search.h"

/* Opens symbol files while the profile is still being read. */

/* If @search has BD_SYMBOL_SEARCH_PREFETCH, opens the ELF files of each library that @builder gets,
 * on another thread. Decompressing the C library's DWARF alone takes as long as reading a large
 * profile, and this hides it. @search must live as long as libraries are added.
 */
void bd_prefetch_symbols (BdSymbolSearch *search, BdBuilder *builder);
