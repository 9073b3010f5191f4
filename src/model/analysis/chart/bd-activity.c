#include "analysis/chart/bd-activity.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/chart/bd-sample-clock.h"
#include "base/bd-percentile.h"

/* The share of the bins in use that fit the lanes' height. */
#define FULL_QUANTILE 0.92

/* A larger block is slower to read where a bin's boundary cuts it, and smaller ones take more room.
 */
#define ROWS_PER_BLOCK 512

/* A double holds every whole number of this many bits. */
#define QUANTA_BITS 52

typedef struct
{
  gint64 of_role[BD_ACTIVITY_N_ROLES];
} Quanta;

/* What one row adds to the graph. */
typedef struct
{
  BdRange range; /* within that of the activity, and never empty */
  BdRole role;
  gint64 quanta;
} Stretch;

/* Rows that follow each other. */
typedef struct
{
  BdRange range; /* holds all their stretches */
  Quanta sums;
  guint32 n_rows;
  BdSeriesCursor cursor; /* stands at the first */
} Block;

struct BdActivitySummary
{
  BdSampleClock clock;
  gboolean lasts_its_weight;
  BD_COLUMN (Block) blocks;
  BdActivityBin *bins; /* of the whole range, which is the one most often on show */
};

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer profile)
{
  const BdActivityLane *first = a;
  const BdActivityLane *second = b;
  int order = bd_profile_is_page_track (profile, second->track) -
              bd_profile_is_page_track (profile, first->track);

  if (order == 0)
    order = bd_compare_doubles (&second->busy_weight, &first->busy_weight);

  return order != 0 ? order : (first->track > second->track) - (first->track < second->track);
}

static BdRole
get_row_role (const BdProfile *profile, const BdSeries *series, guint32 row)
{
  if (series->idle != NULL && series->idle[row])
    return BD_ROLE_IDLE;

  return profile->categories[profile->stack_categories[series->stacks[row]]].role;
}

static inline Stretch
get_stretch (const BdActivity *self, const BdActivitySummary *summary, const BdSeriesCursor *cursor)
{
  BdRange range = bd_sample_clock_get_range (&summary->clock, cursor);
  gint64 start_ns = CLAMP (range.start_ns, self->range.start_ns, self->range.end_ns - 1);
  gint64 length_ns = range.end_ns - range.start_ns;
  double weight = fabs (cursor->weight); /* a loss is activity too */

  /* One thread cannot spend more time than passes. */
  if (summary->lasts_its_weight && weight > (double) length_ns)
    length_ns = (gint64) MIN (weight, (double) BD_TIME_LIMIT);

  return (Stretch){
    .range = { start_ns, start_ns + CLAMP (length_ns, 1, self->range.end_ns - start_ns) },
    .role = get_row_role (self->profile, summary->clock.series, cursor->row),
    .quanta = (gint64) (weight / self->quantum),
  };
}

static void
add_blocks (const BdActivity *self,
            BdActivitySummary *summary,
            BdSeriesCursor cursor,
            BdAllocator *allocator,
            GCancellable *cancellable)
{
  gboolean has_row = bd_series_cursor_next (&cursor);

  while (has_row && !g_cancellable_is_cancelled (cancellable))
    {
      Block block = { .range = get_stretch (self, summary, &cursor).range, .cursor = cursor };

      /* Rows that the filter leaves out cost a step too, and one row may come several times. */
      while (has_row && MAX (cursor.row - block.cursor.row, block.n_rows) < ROWS_PER_BLOCK)
        {
          Stretch stretch = get_stretch (self, summary, &cursor);

          block.range.end_ns = MAX (block.range.end_ns, stretch.range.end_ns);
          block.sums.of_role[stretch.role] += stretch.quanta;
          block.n_rows++;
          has_row = bd_series_cursor_next (&cursor);
        }

      bd_column_append (allocator, &summary->blocks, block);
    }
}

/* In bins from the start of @range. A later time never gets a lower position, which is why a block
 * that lies within one bin can stand for its rows.
 */
static double
to_position (BdRange range, gint64 time_ns)
{
  return (double) (time_ns - range.start_ns) * BD_ACTIVITY_N_BINS /
         (double) (range.end_ns - range.start_ns);
}

static gint64
count_quanta_before (gint64 quanta, double start, double end, double position)
{
  if (position <= start)
    return 0;

  return position >= end ? quanta : (gint64) ((double) quanta * (position - start) / (end - start));
}

static void
spread_stretch (Stretch stretch, BdRange range, Quanta *bins)
{
  double start = to_position (range, stretch.range.start_ns);
  double end = to_position (range, stretch.range.end_ns);
  guint bin = (guint) CLAMP (start, 0, BD_ACTIVITY_N_BINS);
  gint64 before = count_quanta_before (stretch.quanta, start, end, bin);

  for (; bin < BD_ACTIVITY_N_BINS && before < stretch.quanta; bin++)
    {
      gint64 after = count_quanta_before (stretch.quanta, start, end, bin + 1);

      bins[bin].of_role[stretch.role] += after - before;
      before = after;
    }
}

static void
spread_block (const BdActivity *self,
              const BdActivitySummary *summary,
              const Block *block,
              BdRange range,
              Quanta *bins)
{
  double start = to_position (range, block->range.start_ns);
  double end = to_position (range, block->range.end_ns);

  if (end < 0 || start >= BD_ACTIVITY_N_BINS)
    return;

  if (floor (start) == floor (end))
    {
      for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
        bins[(guint) start].of_role[role] += block->sums.of_role[role];
      return;
    }

  BdSeriesCursor cursor = block->cursor;

  for (guint32 i = 0; i < block->n_rows && (i == 0 || bd_series_cursor_next (&cursor)); i++)
    spread_stretch (get_stretch (self, summary, &cursor), range, bins);
}

BdActivityBin *
bd_activity_sum_bins (const BdActivity *self, guint lane, BdRange range)
{
  const BdActivitySummary *summary = self->lanes[lane].summary;
  g_autofree Quanta *sums = g_new0 (Quanta, BD_ACTIVITY_N_BINS);
  BdActivityBin *bins = g_new (BdActivityBin, BD_ACTIVITY_N_BINS);

  for (guint32 i = 0; i < summary->blocks.len; i++)
    spread_block (self, summary, &summary->blocks.items[i], range, sums);

  for (guint bin = 0; bin < BD_ACTIVITY_N_BINS; bin++)
    for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
      bins[bin].weights[role] = (float) ((double) sums[bin].of_role[role] * self->quantum);

  return bins;
}

static void
summarize_lane (BdActivity *self,
                guint lane,
                BdMetricIndex metric,
                BdAllocator *allocator,
                GCancellable *cancellable)
{
  const BdProfile *profile = self->profile;
  BdTrackIndex track = self->lanes[lane].track;
  const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);
  BdActivitySummary *summary = g_new0 (BdActivitySummary, 1);

  self->lanes[lane].summary = summary;
  summary->clock = bd_sample_clock (profile, &profile->tracks[track], series);
  summary->lasts_its_weight =
      profile->metrics[metric].unit == BD_UNIT_NS && series->durations_ns == NULL;
  add_blocks (self, summary, bd_row_filter_walk (self->filter, track, metric, BD_RANGE_ALL),
              allocator, cancellable);
  summary->bins = bd_activity_sum_bins (self, lane, self->range);
}

static double
choose_quantum (const BdProfile *profile, BdMetricIndex metric)
{
  int exponent = 0;

  if (metric < profile->n_metrics)
    frexp (MAX (profile->metrics[metric].magnitude, FLT_MIN), &exponent);

  return ldexp (1, exponent - QUANTA_BITS);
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

  g_array_sort_with_data (lanes, compare_lanes, bd_unconst (profile));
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
      sums[bin] = MAX (sums[bin], sum_roles (&self->lanes[lane].summary->bins[bin]));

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
  g_autoptr (BdActivity) self = g_new0 (BdActivity, 1);
  g_auto (BdAllocator) allocator = { 0 };

  self->profile = bd_profile_ref (profile);
  self->filter = bd_row_filter_new (profile, query, error);
  if (self->filter == NULL)
    return NULL;

  self->range = bd_time_axis (profile->range, 1).bounds;
  self->quantum = choose_quantum (profile, query->metric);
  choose_lanes (self, profile, query->metric);

  for (guint lane = 0; lane < self->n_lanes; lane++)
    {
      summarize_lane (self, lane, query->metric, &allocator, cancellable);
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !bd_allocator_check (&allocator, error))
        return NULL;
    }

  self->full_weight = find_full_weight (self);
  return g_steal_pointer (&self);
}

void
bd_activity_free (BdActivity *self)
{
  for (guint i = 0; i < self->n_lanes && self->lanes[i].summary != NULL; i++)
    {
      bd_column_clear (&self->lanes[i].summary->blocks);
      g_free (self->lanes[i].summary->bins);
      g_free (self->lanes[i].summary);
    }

  g_clear_pointer (&self->filter, bd_row_filter_free);
  bd_profile_unref (self->profile);
  g_free (self->lanes);
  g_free (self);
}

/* The mean of the bins from position @start to @end, as a share of @full_weight. */
static BdActivityBin
get_level (const BdActivityBin *bins, double start, double end, double full_weight)
{
  BdActivityBin mean = { 0 };

  for (guint bin = (guint) start; bin < MIN (end, BD_ACTIVITY_N_BINS); bin++)
    {
      float share = (float) ((MIN (end, bin + 1) - MAX (start, bin)) / (end - start));

      for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
        mean.weights[role] += bins[bin].weights[role] * share;
    }

  full_weight = MAX (full_weight, sum_roles (&mean));
  for (guint role = 0; role < BD_ACTIVITY_N_ROLES; role++)
    mean.weights[role] = (float) (mean.weights[role] / full_weight);

  return mean;
}

void
bd_activity_get_levels (const BdActivity *self,
                        guint lane,
                        const BdTimeAxis *axis,
                        BdActivityBin *levels)
{
  g_autofree BdActivityBin *zoomed = bd_range_is_same (axis->visible, self->range)
                                         ? NULL
                                         : bd_activity_sum_bins (self, lane, axis->visible);
  const BdActivityBin *bins = zoomed != NULL ? zoomed : self->lanes[lane].summary->bins;
  double share_in_view = (double) (axis->visible.end_ns - axis->visible.start_ns) /
                         (double) (self->range.end_ns - self->range.start_ns);
  double bins_per_pixel = BD_ACTIVITY_N_BINS / axis->width;

  for (int x = 0; x < (int) axis->width; x++)
    levels[x] = get_level (bins, x * bins_per_pixel, (x + 1) * bins_per_pixel,
                           self->full_weight * share_in_view);
}
