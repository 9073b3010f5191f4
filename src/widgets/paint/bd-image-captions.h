#pragma once

#include "analysis/bd-breakdown.h"
#include "paint/bd-image.h"

/* Says what @query selects of @profile, and how it reshapes the stacks. @breakdown gives the
 * amount, and may be NULL.
 */
void bd_image_describe_query (BdImage *self,
                              const BdProfile *profile,
                              const BdQuery *query,
                              const BdBreakdown *breakdown);

/* Adds the first few of the NULL-terminated @warnings, and counts the others. */
void bd_image_add_warnings (BdImage *self, const char *const *warnings);
