#pragma once

#include "symbols/bd-lookup.h"

/* A sidecar is the `.syms.json` file in which samply saves the names of a profile's addresses. */

/* The addresses are BD_ADDRESS_RELATIVE. Returns NULL unless it named any. */
BdSymbolFile *bd_sidecar_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup);
