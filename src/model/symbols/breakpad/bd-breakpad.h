#pragma once

#include "symbols/bd-lookup.h"
#include "symbols/bd-refusal.h"
#include "symbols/bd-symbol-search.h"

/* A library's Breakpad `.sym` file, with an index of its records. Safe from any thread. */
typedef struct BdBreakpad BdBreakpad;

/* Never NULL, even if no file was found. The result belongs to the cache of @search. */
const BdBreakpad *bd_breakpad_get (BdSymbolSearch *search, const BdLibraryId *id);

/* Returns NULL if no usable file was found. */
const BdSymbolFile *bd_breakpad_get_file (const BdBreakpad *self);
const BdRefusal *bd_breakpad_get_refusal (const BdBreakpad *self);

/* The addresses are BD_ADDRESS_RELATIVE. */
void bd_breakpad_look_up (const BdBreakpad *self, BdLookup *lookup);
