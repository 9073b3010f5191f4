#pragma once

#include "symbols/bd-lookup.h"

/* Matches the addresses of a look-up with a list of symbols, as from an ELF symbol table or a perf
 * map.
 */

typedef struct
{
  guint64 start;
  guint64 end;  /* equal to @start for a mere boundary, which names nothing */
  BdSlice text; /* borrowed */
  guint32 rank; /* of symbols with one start, the highest wins */
} BdSymbol;

/* Finds the symbol of each address of a look-up. Symbols are offered in any order and are never
 * sorted, as a table has far more of them than a profile has addresses.
 */
typedef struct
{
  const BdLookup *lookup;
  BdSymbol *symbols; /* for each address, the innermost one around it; its text is NULL if there is
                        none */
  BdSymbol *nearest; /* for each address, the last symbol to start at or before it */
} BdSymbolMatch;

/* Returns FALSE if memory ran out. */
gboolean bd_symbol_match_init (BdSymbolMatch *self, const BdLookup *lookup);
void bd_symbol_match_clear (BdSymbolMatch *self);

/* Tells whether offering a symbol from @start to @end could change anything. For nearly all of a
 * large table it cannot, and their names then need not be read.
 */
gboolean bd_symbol_match_may_use (const BdSymbolMatch *self, guint64 start, guint64 end);

void bd_symbol_match_offer (BdSymbolMatch *self, const BdSymbol *symbol);

/* For a symbol without a size. It reaches to the next symbol, but not past its `end`. */
void bd_symbol_match_offer_open (BdSymbolMatch *self, const BdSymbol *symbol);

/* Call it once, after the last offer. It gives the open symbols their addresses. */
void bd_symbol_match_finish (BdSymbolMatch *self);

/* Names each address of @lookup by its symbol. */
void bd_symbol_match_add_names (const BdSymbolMatch *self, BdLookup *lookup);

/* Ranks aliases as perf does: global before local before weak, then by fewer leading underscores,
 * then by the longer name.
 */
guint32 bd_symbol_rank (BdSlice name, gboolean is_global, gboolean is_weak);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdSymbolMatch, bd_symbol_match_clear)
