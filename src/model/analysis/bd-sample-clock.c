#include "analysis/bd-sample-clock.h"

#include "analysis/bd-percentile.h"

#define N_PROBED_GAPS 255

static double
estimate_gap_ns (const BdSeries *series)
{
  gint64 gaps_ns[N_PROBED_GAPS];
  guint n_gaps = MIN (N_PROBED_GAPS, MAX (series->n_rows, 1) - 1);

  for (guint i = 0; i < n_gaps; i++)
    {
      gsize row = (guint64) i * (series->n_rows - 1) / n_gaps;

      gaps_ns[i] = series->times_ns[row + 1] - series->times_ns[row];
    }

  return n_gaps > 0 ? (double) bd_percentile_select (gaps_ns, n_gaps, 50) : 0;
}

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
    self.usual_ns = estimate_gap_ns (series);

  return self;
}
