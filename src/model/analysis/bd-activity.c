#include "analysis/bd-activity.h"

#include <stdlib.h>

#include "analysis/bd-row-filter.h"

#define N_PROBED_GAPS 255

/* After a gap of more than this many usual ones, the thread is taken to have slept. */
#define MAX_AWAKE_GAPS 3

/* The share of the bins in use that fit the lanes' height. */
#define FULL_QUANTILE 0.92

static int
compare_doubles (const void *a, const void *b)
{
  double first = *(const double *) a;
  double second = *(const double *) b;

  return (first > second) - (first < second);
}

static int
compare_lanes (const void *a, const void *b)
{
  const BdActivityLane *first = a;
  const BdActivityLane *second = b;
  int order = compare_doubles (&second->busy_weight, &first->busy_weight);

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

/* The median, since a configured interval is often missing or missed. */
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

static double
get_row_length_ns (const BdSeries *series, guint32 row, double usual_gap_ns)
{
  if (series->durations_ns != NULL)
    return (double) series->durations_ns[row];
  if (row + 1 == series->n_rows)
    return usual_gap_ns;

  double gap_ns = (double) (series->times_ns[row + 1] - series->times_ns[row]);

  return gap_ns <= MAX_AWAKE_GAPS * usual_gap_ns ? gap_ns : usual_gap_ns;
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
           const BdSeries *series,
           BdSeriesCursor cursor)
{
  BdActivityBin *bins = g_new0 (BdActivityBin, BD_ACTIVITY_N_BINS);
  double usual_gap_ns = estimate_gap_ns (series);
  gboolean weighs_time = profile->metrics[series->metric].unit == BD_UNIT_NS;

  while (bd_series_cursor_next (&cursor))
    {
      BdRole role = get_row_role (profile, series, cursor.row);
      double length_ns = get_row_length_ns (series, cursor.row, usual_gap_ns);

      /* One thread cannot spend more time than passes. */
      if (weighs_time && series->durations_ns == NULL)
        length_ns = MAX (length_ns, cursor.weight);

      double start = to_position (self, series->times_ns[cursor.row]);
      double end = MIN (start + length_ns * get_bins_per_ns (self), BD_ACTIVITY_N_BINS);

      for (guint bin = to_bin (start); cursor.weight > 0 && bin <= to_bin (end); bin++)
        bins[bin].weights[role] += (float) (cursor.weight * get_share_in_bin (start, end, bin));
    }

  return bins;
}

static double
sum_busy_weight (const BdSeries *series)
{
  BdSeriesCursor cursor = bd_series_cursor (series, BD_RANGE_ALL, TRUE);
  double sum = 0;

  while (bd_series_cursor_next (&cursor))
    sum += cursor.weight;

  return sum;
}

static void
choose_lanes (BdActivity *self, const BdProfile *profile, BdMetricIndex metric)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (BdActivityLane));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      if (series != NULL && series->times_ns != NULL)
        g_array_append_vals (lanes, &(BdActivityLane){ track, sum_busy_weight (series) }, 1);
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

  qsort (sums, n_sums, sizeof *sums, compare_doubles);
  return n_sums > 0 ? sums[(guint) (n_sums * FULL_QUANTILE)] : 1;
}

BdActivity *
bd_activity_new (const BdProfile *profile,
                 BdMetricIndex metric,
                 gboolean hide_idle,
                 GCancellable *cancellable,
                 GError **error)
{
  return bd_activity_new_for_query (profile, &(BdQuery){ .metric = metric, .hide_idle = hide_idle },
                                    cancellable, error);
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

      lane->bins =
          fill_bins (self, profile, bd_track_get_series (&profile->tracks[lane->track], metric),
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
