#pragma once

#include "profile/bd-profile.h"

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
