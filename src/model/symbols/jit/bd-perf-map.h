#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"

/* A perf map is a text file in which a JIT compiler lists the code that it has made. */

/* Names run-time addresses from the `perf-PID.map` that a JIT compiler wrote at the path of @id.
 * Where it reused an address, the last line wins. Returns the file, or NULL if there is none
 * that can be trusted.
 */
BdSymbolFile *bd_perf_map_look_up (BdSymbolSearch *search,
                                   const BdLibraryId *id,
                                   BdLookup *lookup,
                                   BdRefusal *refusal);
