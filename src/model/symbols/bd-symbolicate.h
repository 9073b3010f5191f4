#pragma once

#include "symbols/bd-symbol-report.h"
#include "symbols/bd-symbol-search.h"

/* Symbolication, which replaces the addresses and minified names in a profile with the program's
 * own names.
 */

/* Returns @profile with names for its addresses and minified functions, as far as @search leads to
 * them, and with a BdSymbolReport. All indexes but those of stacks stay valid. With nothing to look
 * up, the result is @profile itself. A profile that was symbolicated before is done anew, from what
 * was recorded. It blocks, and fails only when it is cancelled or memory runs out.
 */
BdProfile *bd_symbolicate (const BdProfile *profile,
                           BdSymbolSearch *search,
                           GCancellable *cancellable,
                           GError **error);

/* Returns, for each function of @before, the one that stands for it in @after, which
 * bd_symbolicate() made of it. That is the function itself where it is still in use. Free the
 * result with g_free(). Fails only when memory runs out.
 */
BdFunctionIndex *
bd_symbolicate_map_functions (const BdProfile *before, const BdProfile *after, GError **error);
