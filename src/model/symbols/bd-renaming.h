#pragma once

#include "symbols/bd-library-lookup.h"

/* Returns @profile with its recorded frames replaced by those that were found for them: in
 * @lookups, which has one for each library, and then in the source maps that @search leads to.
 * Fills in the origins and the scripts of @report. Fails only when memory runs out.
 */
BdProfile *bd_rename_frames (const BdProfile *profile,
                             const BdLibraryLookup *lookups,
                             BdSymbolSearch *search,
                             BdSymbolReport *report,
                             GError **error);
