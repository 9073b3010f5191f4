#pragma once

#include "analysis/compare/bd-side.h"
#include "paint/image/bd-image.h"

/* The captions under an image's title, which let it be read without the window. */

/* Says what @query selects of @profile, and how it reshapes the stacks. @breakdown gives the
 * amount, and may be NULL.
 */
void bd_image_describe_query (BdImage *self,
                              const BdProfile *profile,
                              const BdQuery *query,
                              const BdBreakdown *breakdown);

/* The same for one side of a comparison, whose @mean is that of its @n_runs. */
void bd_image_describe_side (BdImage *self,
                             const char *side,
                             const BdRun *first_run,
                             guint n_runs,
                             const BdBreakdown *mean);

/* Adds the first few of the NULL-terminated @warnings, and counts the others. */
void bd_image_add_warnings (BdImage *self, const BdDiagnostic *const *warnings);
