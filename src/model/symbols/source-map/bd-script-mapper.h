#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-symbol-report.h"
#include "symbols/bd-symbol-search.h"

/* Takes minified functions back to their sources, with the source maps in the places of a search.
 * The map of a script has the script's name and `.map`.
 *
 * Returns the function of @builder that the one at @index was before minifying, or else itself.
 * Each script that has a map is added to @report. @scripts remembers them between calls, and starts
 * empty.
 */
BdFunctionIndex bd_script_mapper_map (BdSymbolSearch *search,
                                      BdBuilder *builder,
                                      BdSymbolReport *report,
                                      BdIdMap *scripts,
                                      BdFunctionIndex index);
