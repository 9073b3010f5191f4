#include "analysis/bd-sample-clock.h"

#include <stdlib.h>

#define N_PROBED_GAPS 255

/* A sampler that is late by up to this factor has not missed anything. */
#define MAX_LATENESS 2.5

static int
compare_doubles (const void *a, const void *b)
{
  double first = *(const double *) a;
  double second = *(const double *) b;

  return (first > second) - (first < second);
}

static double
estimate_gap_ns (const BdSeries *series)
{
  double gaps_ns[N_PROBED_GAPS];
  guint n_gaps = MIN (N_PROBED_GAPS, MAX (series->n_rows, 1) - 1);

  for (guint i = 0; i < n_gaps; i++)
    {
      gsize row = (guint64) i * (series->n_rows - 1) / n_gaps;

      gaps_ns[i] = (double) (series->times_ns[row + 1] - series->times_ns[row]);
    }

  qsort (gaps_ns, n_gaps, sizeof *gaps_ns, compare_doubles);
  return n_gaps > 0 ? gaps_ns[n_gaps / 2] : 0;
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

gint64
bd_sample_clock_get_end_ns (const BdSampleClock *self, guint32 row)
{
  const BdSeries *series = self->series;
  gint64 start_ns = series->times_ns[row];

  if (series->durations_ns != NULL)
    return start_ns + series->durations_ns[row];

  double length_ns = self->timed != NULL ? bd_series_get_weight (self->timed, row) : 0;

  if (length_ns <= 0)
    length_ns = self->usual_ns;

  if (row + 1 < series->n_rows &&
      (double) (series->times_ns[row + 1] - start_ns) <= MAX_LATENESS * length_ns)
    return series->times_ns[row + 1];

  return length_ns < (double) (BD_TIME_LIMIT - start_ns) ? start_ns + (gint64) length_ns
                                                         : BD_TIME_LIMIT;
}
