#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"

/* The `.syms.json` file in which samply saves the names of a profile's addresses. Safe from any
 * thread.
 */
typedef struct BdSidecar BdSidecar;

/* Returns NULL if the profile has none. The result belongs to the cache of @search. */
const BdSidecar *bd_sidecar_get (BdSymbolSearch *search);

const BdSymbolFile *bd_sidecar_get_file (const BdSidecar *self);

/* A sidecar that is broken has a refusal, and names nothing. */
const BdRefusal *bd_sidecar_get_refusal (const BdSidecar *self);

/* The addresses are BD_ADDRESS_RELATIVE. */
void bd_sidecar_look_up (const BdSidecar *self, const BdLibraryId *id, BdLookup *lookup);
