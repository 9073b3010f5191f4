#pragma once

#include "profile/bd-profile.h"

/* Chooses the one metric in which several profiles are compared. */

/* Returns the profile's metric for an @id from this file, or BD_NONE. The time of samples is called
 * `sample-time` beside spans and `time` without them, so here the first name finds both. It is
 * also the `activity` of a browser whose samples show its rendering.
 */
BdMetricIndex bd_common_metric_find (const BdProfile *profile, const char *id);

/* Returns the ids of the metrics that all @profiles have, in the same unit. */
GStrv bd_common_metric_list (const BdProfile *const *profiles, guint n_profiles);

/* Returns the id of the metric to compare in, borrowed: @wanted, or for NULL the first of the
 * profiles' defaults that all of them have, or else the time of their samples. Fails with
 * BD_ERROR_BAD_QUERY if one lacks it or the units differ; the message lists the choices.
 */
const char *bd_common_metric_choose (const BdProfile *const *profiles,
                                     guint n_profiles,
                                     const char *wanted,
                                     GError **error);
