#pragma once

#include "symbols/names/bd-symbol-name.h"

/* The names in the perf maps and jitdump files of .NET, as its `vm/perfmap.cpp` writes them: a
 * signature in IL's syntax, with the assembly before the class, and then the tier of the code.
 *
 *     instance void [App] Shop.Cart::Total(int32)[OptimizedTier1]
 */

/* Returns FALSE for other text. Sets only those @parts that @text has. */
gboolean bd_dotnet_name_split (BdSlice text, BdJitName *parts);
