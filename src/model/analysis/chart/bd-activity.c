#include "analysis/chart/bd-activity.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/chart/bd-sample-clock.h"
#include "analysis/query/bd-row-filter.h"
#include "base/bd-percentile.h"

/* The share of the bins in use that fit the lanes' height. */
#define FULL_QUANTILE 0.92

static int
compare_lanes (const void *a, const void *b)
{
  const BdActivityLane *first = a;
  const BdActivityLane *second = b;
  int order = bd_compare_doubles (&second->busy_weight, &first->busy_weight);

  return order != 0 ? order : (first->track > second->track) - (first->track < second->track);
}

static double
get_bins_per_ns (const BdActivity *self)
{
  return BD_ACTIVITY_N_BINS / (double) MAX (1, self->range.end_ns - self->range.start_ns);
}

/* From 0 to BD_ACTIVITY_N_BINS. */
static double
to_position (const BdActivity *self, gint64 time_ns)
{
  double position = (double) (time_ns - self->range.start_ns) * get_bins_per_ns (self);

  return CLAMP (position, 0, BD_ACTIVITY_N_BINS);
}

static guint
to_bin (double position)
{
  return MIN ((guint) position, BD_ACTIVITY_N_BINS - 1);
}

/* The share of the stretch from @start to @end that lies in @bin, which it must touch. */
static double
get_share_in_bin (double start, double end, guint bin)
{
  return end > start ? (MIN (end, bin + 1) - MAX (start, bin)) / (end - start) : 1;
}

static BdRole
get_row_role (const BdProfile *profile, const BdSeries *series, guint32 row)
{
  if (series->idle != NULL && series->idle[row])
    return BD_ROLE_IDLE;

  return profile->categories[profile->stack_categories[series->stacks[row]]].role;
}

static BdActivityBin *
fill_bins (const BdActivity *self,
           const BdProfile *profile,
           const BdSampleClock *clock,
           BdSeriesCursor cursor)
{
  const BdSeries *series = clock->series;
  BdActivityBin *bins = g_new0 (BdActivityBin, BD_ACTIVITY_N_BINS);
  gboolean weighs_time = profile->metrics[series->metric].unit == BD_UNIT_NS;

  while (bd_series_cursor_next (&cursor))
    {
      BdRole role = get_row_role (profile, series, cursor.row);
      BdRange range = bd_sample_clock_get_range (clock, &cursor);
      double length_ns = (double) (range.end_ns - range.start_ns);
      double weight = fabs (cursor.weight); /* a loss is activity too */

      /* One thread cannot spend more time than passes. */
      if (weighs_time && series->durations_ns == NULL)
        length_ns = MAX (length_ns, weight);

      double start = to_position (self, range.start_ns);
      double end = MIN (start + length_ns * get_bins_per_ns (self), BD_ACTIVITY_N_BINS);

      for (guint bin = to_bin (start); weight > 0 && bin <= to_bin (end); bin++)
        bins[bin].weights[role] += (float) (weight * get_share_in_bin (start, end, bin));
    }

  return bins;
}

static void
choose_lanes (BdActivity *self, const BdProfile *profile, BdMetricIndex metric)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (BdActivityLane));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      if (series == NULL || series->times_ns == NULL)
        continue;

      BdWeightSum sum = { 0 };

      bd_weight_sum_add (&sum, bd_series_cursor (series, BD_RANGE_ALL, TRUE));

      BdActivityLane lane = { track, sum.magnitude };

      g_array_append_val (lanes, lane);
    }

  g_array_sort (lanes, compare_lanes);
  self->n_lanes = MIN (lanes->len, BD_ACTIVITY_MAX_LANES);
  self->lanes = (BdActivityLane *) g_array_free (lanes, FALSE);
}

static double
sum_roles (const BdActivityBin *bin)
{
  double sum = 0;

  for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
    sum += bin->weights[role];

  return sum;
}

/* One scale serves all lanes, so that they can be compared. It is set by the busiest. */
static double
find_full_weight (const BdActivity *self)
{
  double sums[BD_ACTIVITY_N_BINS] = { 0 };
  guint n_sums = 0;

  for (guint lane = 0; lane < self->n_lanes; lane++)
    for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
      sums[bin] = MAX (sums[bin], sum_roles (&self->lanes[lane].bins[bin]));

  for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
    if (sums[bin] > 0)
      sums[n_sums++] = sums[bin];

  qsort (sums, n_sums, sizeof *sums, bd_compare_doubles);
  return n_sums > 0 ? sums[(guint) (n_sums * FULL_QUANTILE)] : 1;
}

BdActivity *
bd_activity_new_for_query (const BdProfile *profile,
                           const BdQuery *query,
                           GCancellable *cancellable,
                           GError **error)
{
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);

  if (filter == NULL)
    return NULL;

  g_autoptr (BdActivity) self = g_new0 (BdActivity, 1);
  BdMetricIndex metric = query->metric;

  self->range = profile->range;
  choose_lanes (self, profile, metric);

  for (guint i = 0; i < self->n_lanes; i++)
    {
      BdActivityLane *lane = &self->lanes[i];

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      const BdTrack *track = &profile->tracks[lane->track];
      BdSampleClock clock = bd_sample_clock (profile, track, bd_track_get_series (track, metric));

      lane->bins = fill_bins (self, profile, &clock,
                              bd_row_filter_walk (filter, lane->track, metric, BD_RANGE_ALL));
    }

  self->full_weight = find_full_weight (self);
  return g_steal_pointer (&self);
}

void
bd_activity_free (BdActivity *self)
{
  for (guint i = 0; i < self->n_lanes; i++)
    g_free (self->lanes[i].bins);

  g_free (self->lanes);
  g_free (self);
}

BdActivityBin
bd_activity_get_levels (const BdActivity *self, guint lane, BdRange range)
{
  const BdActivityBin *bins = self->lanes[lane].bins;
  double start = to_position (self, range.start_ns);
  double end = to_position (self, range.end_ns);
  BdActivityBin mean = { 0 };

  for (guint bin = to_bin (start); bin <= to_bin (end); bin++)
    {
      float share = (float) get_share_in_bin (start, end, bin);

      for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
        mean.weights[role] += bins[bin].weights[role] * share;
    }

  double full_weight = MAX (self->full_weight, sum_roles (&mean));

  for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
    mean.weights[role] = (float) (mean.weights[role] / full_weight);

  return mean;
}

guint
bd_activity_find_lane (const BdActivity *self, BdTrackIndex track)
{
  for (guint lane = 0; lane < self->n_lanes; lane++)
    {
      if (self->lanes[lane].track == track)
        return lane;
    }

  return BD_NONE;
}
