#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"

/* Names run-time addresses from the `perf-PID.map` that a JIT compiler wrote at @recorded_path.
 * Where it reused an address, the last line wins. Returns the file, or NULL if there is none.
 */
BdSymbolFile *bd_perf_map_look_up (BdSymbolSearch *search,
                                   const char *recorded_path,
                                   BdLookup *lookup,
                                   BdRefusal *refusal);
