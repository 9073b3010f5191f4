#include "analysis/chart/bd-sample-clock.h"

/* CPU time is the last choice, since a thread that waits is sampled without using any. */
static const BdSeries *
find_timed_series (const BdProfile *profile, const BdTrack *track, const BdSeries *series)
{
  BdMetricIndex cpu = bd_profile_find_metric (profile, BD_METRIC_CPU);
  const BdSeries *found = NULL;

  for (const BdSeries *other = track->series; other < track->series + track->n_series; other++)
    {
      if (other->times_ns == series->times_ns &&
          profile->metrics[other->metric].unit == BD_UNIT_NS &&
          (found == NULL || found->metric == cpu))
        found = other;
    }

  return found;
}

BdSampleClock
bd_sample_clock (const BdProfile *profile, const BdTrack *track, const BdSeries *series)
{
  BdSampleClock self = { series, find_timed_series (profile, track, series),
                         (double) profile->interval_ns };

  if (self.timed == NULL && self.usual_ns <= 0)
    self.usual_ns =
        (double) bd_sample_gaps_probe (series->times_ns, sizeof (gint64), series->n_rows).median_ns;

  return self;
}
