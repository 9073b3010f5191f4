#pragma once

#include "base/bd-id-map.h"
#include "symbols/breakpad/bd-breakpad.h"

/* The index of a Breakpad file, which its reader makes and its look-up uses. */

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

struct BdBreakpad
{
  BdSymbolFile *file;
  BdRefusal refusal;
  GBytes *bytes;
  BdSlice text;
  BD_COLUMN (BdBreakpadSymbol) symbols;
  BD_COLUMN (BdSlice) names;
  BdIdMap name_rows; /* from a BdBreakpadTable and a number to a row of @names */
};
