#pragma once

#include "profile/bd-profile.h"

/* Finds series and metrics by their names, and by the rows that they share. */

/* Returns the rows of @track in the metric called @id, or NULL. */
static inline const BdSeries *
bd_series_find (const BdProfile *profile, const BdTrack *track, const char *id)
{
  return bd_track_get_series (track, bd_profile_find_metric (profile, id));
}

/* The same, but also NULL if they have no times. */
static inline const BdSeries *
bd_series_find_timed (const BdProfile *profile, const BdTrack *track, const char *id)
{
  const BdSeries *series = bd_series_find (profile, track, id);

  return series != NULL && series->times_ns != NULL ? series : NULL;
}

/* Returns the metric that weighs the same rows as `samples` in time, or BD_NONE. */
BdMetricIndex bd_metric_find_sample_time (const BdProfile *profile);

/* Returns the metric that counts the samples behind @metric. That is `samples` if the two weigh the
 * same rows, and BD_NONE for `samples` itself, for spans and for allocations.
 */
BdMetricIndex bd_metric_find_sample_count (const BdProfile *profile, BdMetricIndex metric);
