#pragma once

#include "profile/bd-profile.h"

/* Returns the ids of the metrics that all @profiles have, in the same unit. */
GStrv bd_common_metric_list (const BdProfile *const *profiles, guint n_profiles);

/* Returns the id of the metric to compare in, borrowed: @wanted, or for NULL the profiles' default.
 * Fails with BD_ERROR_BAD_QUERY if one lacks it or the units differ; the message lists the choices.
 */
const char *bd_common_metric_choose (const BdProfile *const *profiles,
                                     guint n_profiles,
                                     const char *wanted,
                                     GError **error);
