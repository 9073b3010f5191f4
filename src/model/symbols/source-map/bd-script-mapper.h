#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-symbol-report.h"
#include "symbols/bd-symbol-search.h"

/* Takes minified functions back to their sources, with the source maps in the places of a search.
 * The map of a script has the script's name and `.map`.
 */
typedef struct BdScriptMapper BdScriptMapper;

/* Borrows all three, and adds each script that has a map to @report. */
BdScriptMapper *
bd_script_mapper_new (BdSymbolSearch *search, BdBuilder *builder, BdSymbolReport *report);
void bd_script_mapper_free (BdScriptMapper *self);

/* Returns the function of the builder that the one at @index was before minifying, or else itself.
 */
BdFunctionIndex bd_script_mapper_map (BdScriptMapper *self, BdFunctionIndex index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdScriptMapper, bd_script_mapper_free)
