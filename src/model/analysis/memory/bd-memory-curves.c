#include "analysis/memory/bd-memory-curves.h"

#include "analysis/memory/bd-gc-list.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-series-cursor.h"

#define NS_PER_S 1e9
#define MIN_RATE_STEPS 64
#define MAX_RATE_STEPS 2048
#define MAX_CLOCK_TICK_NS G_GINT64_CONSTANT (10000000)

/* With fewer, a step of the rate would show the luck of the sampling. */
#define ALLOCATIONS_PER_RATE_STEP 128

typedef BD_COLUMN (BdCounter) Curves;

typedef struct
{
  BdMemoryCurves table;
  Curves rates;
  Curves sizes;
  GPtrArray *blocks;
  BdAllocator allocator;

  /* The curve under construction. */
  BdTimeColumn times_ns;
  BdWeightColumn values;
} Storage;

static void
storage_free (Storage *self)
{
  bd_column_clear (&self->rates);
  bd_column_clear (&self->sizes);
  g_ptr_array_unref (self->blocks);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Storage, storage_free)

static void
add_point (Storage *self, gint64 time_ns, double value)
{
  if (self->times_ns.len > 0)
    time_ns = MAX (time_ns, self->times_ns.items[self->times_ns.len - 1]);

  bd_column_append (&self->allocator, &self->times_ns, time_ns);
  bd_column_append (&self->allocator, &self->values, value);
}

static void
finish_curve (Storage *self, Curves *curves, BdTrackIndex track)
{
  BdCounter curve = {
    .kind = BD_COUNTER_MEMORY,
    .unit = BD_UNIT_BYTES,
    .track = track,
    .n_points = self->values.len,
    .times_ns = self->times_ns.items,
    .values = self->values.items,
  };

  if (curve.n_points > 0)
    bd_column_append (&self->allocator, curves, curve);
  if (self->times_ns.items != NULL)
    g_ptr_array_add (self->blocks, self->times_ns.items);
  if (self->values.items != NULL)
    g_ptr_array_add (self->blocks, self->values.items);

  self->times_ns = (BdTimeColumn){ 0 };
  self->values = (BdWeightColumn){ 0 };
}

static gint64
choose_step (const BdSeries *allocations, gint64 length_ns)
{
  gint64 tick_ns = MAX_CLOCK_TICK_NS;

  for (guint32 row = 1; row < allocations->n_rows; row++)
    if (allocations->times_ns[row] > allocations->times_ns[row - 1])
      tick_ns = MIN (tick_ns, allocations->times_ns[row] - allocations->times_ns[row - 1]);

  guint32 n_steps =
      CLAMP (allocations->n_rows / ALLOCATIONS_PER_RATE_STEP, MIN_RATE_STEPS, MAX_RATE_STEPS);

  /* Steps that are shorter than the clock's tick would make a comb. */
  return MAX (length_ns / n_steps + 1, tick_ns);
}

static void
add_sampled_rate (Storage *self, const BdSeries *allocations, const BdProfile *profile)
{
  double factor = MAX (bd_gc_windows_get_sampling_factor (profile), 1);

  if (allocations->n_rows == 0)
    return;

  gint64 first_ns = allocations->times_ns[0];
  gint64 length_ns = allocations->times_ns[allocations->n_rows - 1] - first_ns;
  gint64 step_ns = choose_step (allocations, length_ns);
  gint64 start_ns = first_ns;

  while (start_ns - first_ns <= length_ns)
    {
      BdRange step = { start_ns, start_ns + MIN (step_ns, BD_TIME_LIMIT + 1 - start_ns) };
      double bytes = bd_series_cursor_sum (bd_series_cursor (allocations, step, FALSE));

      add_point (self, start_ns, factor * bytes * NS_PER_S / (double) step_ns);
      start_ns = step.end_ns;
    }

  add_point (self, MIN (start_ns, profile->range.end_ns), 0);
}

/* Tells whether each row stands for all that its stack allocated since the rows before it. */
static gboolean
is_by_dump (const BdProfile *profile, const BdSeries *allocations)
{
  const BdDiagnostic *note = bd_profile_get_note (profile, allocations->metric);

  return note != NULL && bd_diagnostic_is (note, BD_NOTE_ALLOCATED_BY_DUMP);
}

/* Only the mean from one dump to the next is known, and nothing before the first. */
static void
add_rate_between_dumps (Storage *self, const BdSeries *allocations)
{
  const gint64 *times_ns = allocations->times_ns;

  for (guint32 first = 0, end = 0; first < allocations->n_rows; first = end)
    {
      double bytes = 0;

      for (; end < allocations->n_rows && times_ns[end] == times_ns[first]; end++)
        bytes += bd_series_get_weight (allocations, end);
      if (first > 0)
        add_point (self, times_ns[first - 1],
                   bytes * NS_PER_S / (double) (times_ns[first] - times_ns[first - 1]));
    }

  if (self->values.len > 0)
    add_point (self, times_ns[allocations->n_rows - 1], 0);
}

static void
add_growth_rate (Storage *self, const BdGcTrack *gcs)
{
  for (const BdGc *row = gcs->first; row < gcs->end; row++)
    if (row->window_bytes != BD_BYTES_UNKNOWN && row->window.start_ns < row->window.end_ns)
      {
        add_point (self, row->window.start_ns,
                   row->window_bytes * NS_PER_S /
                       (double) (row->window.end_ns - row->window.start_ns));
        add_point (self, row->window.end_ns, 0);
      }
}

static void
add_collected_sizes (Storage *self, const BdGcTrack *gcs)
{
  for (const BdGc *row = gcs->first; row < gcs->end; row++)
    if (row->heap_is_nursery)
      return;

  for (const BdGc *row = gcs->first; row < gcs->end; row++)
    if (row->heap_before_bytes != BD_BYTES_UNKNOWN && row->heap_after_bytes != BD_BYTES_UNKNOWN)
      {
        add_point (self, row->range.start_ns, row->heap_before_bytes);
        add_point (self, row->range.end_ns, row->heap_after_bytes);
      }
}

/* Where a file tells what was held at the peak, its first memory counter is that heap's size. */
static void
add_recorded_sizes (Storage *self, const BdProfile *profile)
{
  BdMetricIndex peak = bd_profile_find_metric (profile, BD_METRIC_PEAK_BYTES);
  g_autofree guint8 *has_size = bd_allocator_new0 (&self->allocator, guint8, profile->n_tracks);

  for (guint32 i = 0; peak != BD_NONE && has_size != NULL && i < profile->n_counters; i++)
    {
      BdCounter counter = profile->counters[i];

      if (profile->n_tracks == 1)
        counter.track = 0;
      if (counter.kind != BD_COUNTER_MEMORY || counter.track == BD_NONE ||
          has_size[counter.track] ||
          bd_track_get_series (&profile->tracks[counter.track], peak) == NULL)
        continue;

      has_size[counter.track] = TRUE;
      bd_column_append (&self->allocator, &self->sizes, counter);
    }
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  const BdGcList *gcs = bd_gc_list_get (profile, error);

  if (gcs == NULL)
    return NULL;

  g_autoptr (Storage) self = g_new0 (Storage, 1);

  self->blocks = g_ptr_array_new_with_free_func (g_free);
  add_recorded_sizes (self, profile);
  self->table.sizes_are_sparse = self->sizes.len == 0;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *allocations = bd_gc_list_find_allocations (profile, track);
      const BdGcTrack *heap = &gcs->tracks[track];
      gboolean has_gcs = heap->first != NULL && heap->first->track == track;

      if (allocations != NULL && is_by_dump (profile, allocations))
        add_rate_between_dumps (self, allocations);
      else if (allocations != NULL)
        add_sampled_rate (self, allocations, profile);
      else if (has_gcs && !heap->first->window_has_stacks)
        add_growth_rate (self, heap);
      finish_curve (self, &self->rates, track);

      if (self->table.sizes_are_sparse && has_gcs)
        add_collected_sizes (self, heap);
      finish_curve (self, &self->sizes, track);
    }

  if (!bd_allocator_check (&self->allocator, error))
    return NULL;

  self->table.rates_are_estimates = bd_gc_windows_get_sampling_factor (profile) > 0;
  self->table.rates = self->rates.items;
  self->table.n_rates = self->rates.len;
  self->table.sizes = self->sizes.items;
  self->table.n_sizes = self->sizes.len;
  return g_steal_pointer (&self);
}

const BdMemoryCurves *
bd_memory_curves_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, (GDestroyNotify) storage_free };
  const Storage *storage = bd_profile_get_derived (profile, &derivation, error);

  return storage != NULL ? &storage->table : NULL;
}

/* In bins from the start of @range. */
static double
get_position (const BdCounter *curve, guint32 point, BdRange range, guint n_bins)
{
  return (double) (curve->times_ns[point] - range.start_ns) * n_bins /
         (double) MAX (range.end_ns - range.start_ns, 1);
}

void
bd_curve_add_means (const BdCounter *curve, BdRange range, double *bins, guint n_bins)
{
  for (guint32 point = 0; point < curve->n_points; point++)
    {
      double from = CLAMP (get_position (curve, point, range, n_bins), 0, n_bins);
      double to = point + 1 < curve->n_points
                      ? MIN (get_position (curve, point + 1, range, n_bins), n_bins)
                      : n_bins;

      for (guint bin = (guint) from; bin < to; bin++)
        bins[bin] += curve->values[point] * (MIN (to, bin + 1) - MAX (from, bin));
    }
}

/* @next is the first point at or after @position. */
static double
get_level (const BdCounter *curve, guint32 next, double position, BdRange range, guint n_bins)
{
  double from = get_position (curve, next - 1, range, n_bins);
  double to = get_position (curve, next, range, n_bins);
  double share = to > from ? (position - from) / (to - from) : 0;

  return curve->values[next - 1] + share * (curve->values[next] - curve->values[next - 1]);
}

void
bd_curve_add_peaks (const BdCounter *curve,
                    gboolean is_sparse,
                    BdRange range,
                    double *bins,
                    guint n_bins)
{
  guint32 next = 0;

  for (guint bin = 0; bin < n_bins; bin++)
    {
      double peak = 0;

      while (next < curve->n_points && get_position (curve, next, range, n_bins) < bin)
        next++;

      if (next > 0 && !is_sparse)
        peak = curve->values[next - 1];
      else if (next > 0 && next < curve->n_points)
        peak = get_level (curve, next, bin, range, n_bins);

      for (; next < curve->n_points && get_position (curve, next, range, n_bins) < bin + 1; next++)
        peak = MAX (peak, curve->values[next]);

      bins[bin] += peak;
    }
}
