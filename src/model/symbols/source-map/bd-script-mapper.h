#pragma once

#include "profile/bd-builder.h"
#include "symbols/bd-symbol-report.h"
#include "symbols/bd-symbol-search.h"

/* Takes the functions and lines of generated scripts back to their sources. It chooses each
 * script's source map, among those in the profile and those that bd-map-finder.h finds, by how they
 * fit.
 */

/* Whether any script of @profile may have a map, or looks minified. This opens no map. */
gboolean bd_script_mapper_is_needed (const BdProfile *profile,
                                     const BdSymbolReport *report,
                                     BdSymbolSearch *search);

/* Replaces those of @frames that a map applies to. They are frames of @builder, which is given the
 * original texts. Each script that has a map or lacks one is added to @report.
 */
void bd_script_mapper_run (BdBuilder *builder,
                           BdSymbolSearch *search,
                           BdSymbolReport *report,
                           BdFrameIndex *frames,
                           guint32 n_frames);
