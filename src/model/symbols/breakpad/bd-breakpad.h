#pragma once

#include "base/bd-id-map.h"
#include "symbols/bd-lookup.h"

/* A library's Breakpad `.sym` file, with an index of its records. It never changes once it is made.
 */

typedef enum
{
  BD_BREAKPAD_FILE,
  BD_BREAKPAD_INLINE_ORIGIN,
} BdBreakpadTable;

/* A FUNC or PUBLIC record. */
typedef struct
{
  guint64 start;
  guint64 size;     /* 0 for PUBLIC */
  const char *name; /* in the text; the records that a FUNC owns follow its line */
} BdBreakpadSymbol;

typedef struct
{
  BdSymbolFile *file; /* NULL if no usable file was found */
  BdDiagnostic *refusal;
  GBytes *bytes;
  BdSlice text;
  BD_COLUMN (BdBreakpadSymbol) symbols;
  BD_COLUMN (BdSlice) names;
  BdIdMap name_rows; /* from a BdBreakpadTable and a number to a row of @names */
} BdBreakpad;

/* Never NULL. The result belongs to the cache of @search. */
const BdBreakpad *bd_breakpad_get (BdSymbolSearch *search, const BdLibraryId *id);

/* The addresses are BD_ADDRESS_RELATIVE. */
BdSymbolFile *bd_breakpad_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup);
