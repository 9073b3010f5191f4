#include "analysis/memory/bd-gc-list.h"

#include <stdlib.h>

#include "analysis/memory/bd-allocations.h"
#include "base/bd-time-sort.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-marker-cursor.h"
#include "profile/bd-runs.h"
#include "profile/bd-series-cursor.h"
#include "profile/bd-series-lookup.h"

static void
gc_list_free (BdGcList *self)
{
  g_free (bd_unconst (self->rows));
  g_free (bd_unconst (self->time_order));
  g_free (bd_unconst (self->tracks));
  g_free (bd_unconst (self->tracks_by_process));
  bd_diagnostics_free (self->warnings);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdGcList, gc_list_free)

const BdSeries *
bd_gc_list_find_allocations (const BdProfile *profile, BdTrackIndex track)
{
  return bd_series_find_timed (profile, &profile->tracks[track], BD_METRIC_ALLOC_BYTES);
}

double
bd_gc_windows_get_sampling_factor (const BdProfile *profile)
{
  return bd_allocations_get_sampling_factor (
      profile, bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES));
}

/* A major cycle comes before the minor GC that it starts with. */
static int
compare_starts (const void *first, const void *second)
{
  const BdGc *a = first;
  const BdGc *b = second;

  if (a->range.start_ns != b->range.start_ns)
    return a->range.start_ns < b->range.start_ns ? -1 : 1;
  if (a->kind != b->kind)
    return a->kind == BD_GC_MAJOR ? -1 : 1;

  return (a->first_slice > b->first_slice) - (a->first_slice < b->first_slice);
}

/* The latest GCs of one kind. A cycle may still be under way when one of the other kind
 * starts, and then it is the one before it that counts.
 */
typedef struct
{
  const BdGc *last;
  const BdGc *before_last;
} Recent;

static const BdGc *
find_ended (const Recent *recent, gint64 time_ns)
{
  if (recent->last != NULL && recent->last->range.end_ns <= time_ns)
    return recent->last;
  if (recent->before_last != NULL && recent->before_last->range.end_ns <= time_ns)
    return recent->before_last;

  return NULL;
}

static const BdGc *
find_previous (const Recent *recent, const BdGc *gc)
{
  gboolean is_major = gc->kind == BD_GC_MAJOR;
  const BdGc *same = recent[gc->kind].last;
  const BdGc *other =
      find_ended (&recent[is_major ? BD_GC_MINOR : BD_GC_MAJOR], gc->range.start_ns);

  if (other == NULL || (is_major ? gc->window_spans_minors : other->is_concurrent))
    return same;

  return same != NULL && same->range.end_ns >= other->range.end_ns ? same : other;
}

static double
measure_growth (const BdGc *previous, const BdGc *gc)
{
  /* Sweeping in the background can shrink the heap, and then the difference says nothing. */
  if (previous == NULL || previous->heap_after_bytes == BD_BYTES_UNKNOWN ||
      gc->heap_before_bytes < previous->heap_after_bytes)
    return BD_BYTES_UNKNOWN;

  return gc->heap_before_bytes - previous->heap_after_bytes;
}

static void
open_windows (const BdProfile *profile, const BdRuns *runs, BdGc *rows, guint32 n_rows)
{
  Recent recent[BD_N_GC_KINDS] = { 0 };

  for (BdGc *row = rows; row < rows + n_rows; row++)
    {
      const BdGc *previous = find_previous (recent, row);
      BdRange run = bd_runs_get_range (runs, bd_runs_find (runs, row->range.start_ns));

      /* Each of merged runs had a heap of its own. */
      if (previous != NULL && previous->range.start_ns < run.start_ns)
        previous = NULL;

      gint64 start_ns = MAX (run.start_ns, profile->range.start_ns);

      if (previous != NULL)
        start_ns = previous->is_concurrent ? previous->range.start_ns : previous->range.end_ns;

      row->window = (BdRange){ MIN (start_ns, row->range.start_ns), row->range.start_ns };
      row->window_bytes =
          row->growth_is_allocation ? measure_growth (previous, row) : BD_BYTES_UNKNOWN;

      recent[row->kind] = (Recent){ row, recent[row->kind].last };
    }
}

static void
fill_window (const BdProfile *profile, BdMetricIndex bytes_metric, BdGc *gc)
{
  double bytes = 0;

  for (guint32 i = 0; i < gc->n_heap_tracks; i++)
    {
      const BdSeries *series =
          bd_track_get_series (&profile->tracks[gc->heap_tracks[i]], bytes_metric);

      if (series != NULL && series->times_ns != NULL)
        {
          bytes += bd_series_cursor_sum (bd_series_cursor (series, gc->window, FALSE));
          gc->window_has_stacks = TRUE;
        }
    }

  if (gc->window_has_stacks)
    gc->window_bytes = MAX (bytes, 0);

  /* The JVM can pass over whole windows without taking a sample, although they filled the heap. */
  if (gc->window_has_stacks && gc->heap_is_shared && bytes <= 0)
    gc->window_bytes = BD_BYTES_UNKNOWN;
}

static BdRange
get_first_instant (const BdGc *gc)
{
  return (BdRange){ gc->range.start_ns, gc->range.start_ns + 1 };
}

static BdStackIndex
find_caller (const BdSeries *callers, const BdGc *gc)
{
  BdSeriesCursor cursor = bd_series_cursor (callers, get_first_instant (gc), FALSE);

  return bd_gc_is_triggered (gc) && !gc->window_has_stacks && bd_series_cursor_next (&cursor)
             ? cursor.stack
             : BD_NONE;
}

BdGcTriggers
bd_gc_get_triggers (const BdGc *gc, const BdProfile *profile)
{
  if (gc->caller != BD_NONE)
    {
      const BdSeries *callers =
          bd_series_find (profile, &profile->tracks[gc->track], BD_METRIC_GC_PAUSE);
      BdRange range = get_first_instant (gc);

      return (BdGcTriggers){ callers->metric, range,
                             bd_series_cursor_sum (bd_series_cursor (callers, range, FALSE)) };
    }

  if (!gc->window_has_stacks)
    return (BdGcTriggers){ BD_NONE };

  return (BdGcTriggers){ bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES), gc->window,
                         gc->window_bytes };
}

static void
include_range (BdRange *self, gint64 start_ns, gint64 end_ns)
{
  *self = (BdRange){ MIN (self->start_ns, start_ns), MAX (self->end_ns, end_ns) };
}

/* A thread may start late or end early, and a full buffer loses its older samples. Markers tell
 * less, since those that are open reach to the profile's edge.
 */
static BdRange
find_recorded_range (const BdProfile *profile, const BdGc *rows, guint32 n_rows)
{
  const BdTrack *track = &profile->tracks[rows->track];
  const BdSeries *samples = bd_series_find_timed (profile, track, BD_METRIC_SAMPLES);
  BdRange range = rows->range;

  if (rows->heap_is_shared)
    return profile->range;

  for (guint32 i = 0; i < n_rows; i++)
    include_range (&range, rows[i].range.start_ns, rows[i].range.end_ns);

  if (samples != NULL)
    include_range (&range, samples->times_ns[0], samples->times_ns[samples->n_rows - 1]);
  else
    for (BdMarkerCursor cursor = bd_marker_cursor (profile, rows->track);
         bd_marker_cursor_next (&cursor);)
      include_range (&range, cursor.range.start_ns, cursor.range.end_ns);

  return range;
}

/* A major cycle empties the nursery within its slices, and that time must not count twice. */
static void
separate_pauses (const BdRange *slices, BdGc *rows, guint32 n_rows)
{
  guint32 slice = 0;
  guint32 end_slice = 0;

  for (BdGc *row = rows; row < rows + n_rows; row++)
    {
      row->own_pause_ns = row->pause_ns;
      if (row->kind == BD_GC_MAJOR)
        {
          slice = row->first_slice + row->n_early_slices;
          end_slice = row->first_slice + row->n_slices;
          continue;
        }

      while (slice < end_slice && slices[slice].end_ns <= row->range.start_ns)
        slice++;
      if (slice < end_slice && slices[slice].start_ns < row->range.end_ns)
        row->own_pause_ns -= MIN (slices[slice].end_ns, row->range.end_ns) -
                             MAX (slices[slice].start_ns, row->range.start_ns);
    }
}

static int
compare_processes (gconstpointer a, gconstpointer b, gpointer profile)
{
  const BdTrack *tracks = ((const BdProfile *) profile)->tracks;
  BdProcessIndex first = tracks[*(const BdTrackIndex *) a].process;
  BdProcessIndex second = tracks[*(const BdTrackIndex *) b].process;

  return (first > second) - (first < second);
}

static const BdTrackIndex *
sort_tracks_by_process (const BdProfile *profile, BdAllocator *allocator)
{
  BdTrackIndex *tracks = bd_allocator_new0 (allocator, BdTrackIndex, profile->n_tracks);

  for (BdTrackIndex track = 0; tracks != NULL && track < profile->n_tracks; track++)
    tracks[track] = track;
  if (tracks != NULL)
    g_qsort_with_data (tracks, (int) profile->n_tracks, sizeof *tracks, compare_processes,
                       bd_unconst (profile));

  return tracks;
}

/* Returns the tracks that allocate from the heap of @gc. */
static const BdTrackIndex *
find_heap_tracks (const BdGcList *self, const BdProfile *profile, const BdGc *gc, guint32 *n_tracks)
{
  const BdTrackIndex *first = &gc->track;

  *n_tracks = gc->heap_is_shared ? 0 : 1;
  for (guint32 i = 0; gc->heap_is_shared && i < profile->n_tracks; i++)
    if (profile->tracks[self->tracks_by_process[i]].process == profile->tracks[gc->track].process &&
        (*n_tracks)++ == 0)
      first = &self->tracks_by_process[i];

  return first;
}

/* @rows are all those of one track. */
static void
analyse_track (BdGcList *self,
               const BdProfile *profile,
               const BdRuns *runs,
               BdGc *rows,
               guint32 n_rows)
{
  BdGcTrack *tracks = bd_unconst (self->tracks);
  BdMetricIndex bytes_metric = bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES);
  const BdSeries *callers =
      bd_series_find_timed (profile, &profile->tracks[rows->track], BD_METRIC_GC_PAUSE);
  guint32 n_heap_tracks;

  qsort (rows, n_rows, sizeof *rows, compare_starts);
  separate_pauses (self->slices, rows, n_rows);
  open_windows (profile, runs, rows, n_rows);

  const BdTrackIndex *heap_tracks = find_heap_tracks (self, profile, rows, &n_heap_tracks);

  for (BdGc *row = rows; row < rows + n_rows; row++)
    {
      row->heap_tracks = heap_tracks;
      row->n_heap_tracks = n_heap_tracks;
      row->window_has_stacks = FALSE;
      fill_window (profile, bytes_metric, row);
      row->caller = find_caller (callers, row);
    }

  tracks[rows->track].recorded = find_recorded_range (profile, rows, n_rows);
  for (guint32 i = 0; i < n_heap_tracks; i++)
    {
      tracks[heap_tracks[i]].first = rows;
      tracks[heap_tracks[i]].end = rows + n_rows;
    }
}

static guint32 *
order_by_time (const BdGc *rows, guint32 n_rows, BdAllocator *allocator)
{
  if (n_rows == 0)
    return NULL;

  guint32 *order = bd_time_sort_order (allocator, &rows->range.start_ns, sizeof (BdGc), n_rows);

  if (order != NULL)
    return order;

  order = bd_allocator_new0 (allocator, guint32, n_rows);
  for (guint32 row = 0; order != NULL && row < n_rows; row++)
    order[row] = row;

  return order;
}

static const BdDiagnostic *const *
list_warnings (const BdGcList *self)
{
  GPtrArray *warnings = bd_diagnostics_new ();
  guint n_aborted = 0;
  guint n_unfinished = 0;

  for (guint32 row = 0; row < self->n_rows; row++)
    {
      n_aborted += self->rows[row].status == BD_GC_ABORTED;
      n_unfinished += self->rows[row].status == BD_GC_UNFINISHED;
    }

  if (n_aborted > 0)
    bd_diagnostics_add_new (warnings, BD_WARN_GCS_ABORTED, n_aborted);
  if (n_unfinished > 0)
    bd_diagnostics_add_new (warnings, BD_WARN_GCS_UNFINISHED, n_unfinished);

  return bd_diagnostics_steal (warnings);
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  const BdGcLog *log = bd_profile_get_side_tables (profile, &bd_gc_log_type, error);
  const BdRuns *runs = log != NULL ? bd_runs_get (profile, error) : NULL;

  if (runs == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdGcList) self = g_new0 (BdGcList, 1);
  BdGc *rows = bd_allocator_dup (&allocator, log->gcs.items, log->gcs.len, sizeof *rows);

  *self = (BdGcList){ rows, rows != NULL ? log->gcs.len : 0, .slices = log->slices.items };
  self->tracks = bd_allocator_new0 (&allocator, BdGcTrack, profile->n_tracks);
  self->tracks_by_process = sort_tracks_by_process (profile, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (guint32 first = 0, end = 0; first < self->n_rows; first = end)
    {
      while (end < self->n_rows && rows[end].track == rows[first].track)
        end++;
      analyse_track (self, profile, runs, rows + first, end - first);
    }

  self->time_order = order_by_time (rows, self->n_rows, &allocator);
  self->warnings = list_warnings (self);
  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

const BdGcList *
bd_gc_list_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive, (GDestroyNotify) gc_list_free };

  return bd_profile_get_derived (profile, &derivation, error);
}

gboolean
bd_gc_is_of_query_threads (const BdGc *gc, const BdQuery *query)
{
  if (bd_query_has_track (query, gc->track))
    return TRUE;

  for (guint32 i = 0; gc->heap_is_shared && i < gc->n_heap_tracks; i++)
    if (bd_query_has_track (query, gc->heap_tracks[i]))
      return TRUE;

  return FALSE;
}

gboolean
bd_gc_is_in_query (const BdGc *gc, const BdQuery *query)
{
  return gc->range.start_ns >= query->range.start_ns && gc->range.start_ns < query->range.end_ns &&
         bd_gc_is_of_query_threads (gc, query);
}

BdGcSummary
bd_gc_list_summarize (const BdGcList *self, const BdQuery *query)
{
  BdGcSummary summary = { .worst = BD_NONE };
  BdTrackIndex last_track = BD_NONE;
  gint64 counted_until_ns = 0;

  for (guint32 i = 0; i < self->n_rows; i++)
    {
      const BdGc *row = &self->rows[i];
      BdRange recorded = self->tracks[row->track].recorded;

      if (!bd_gc_is_in_query (row, query))
        continue;

      summary.n_gcs[row->kind]++;
      summary.n_triggered += bd_gc_is_triggered (row) ? 1 : 0;
      summary.pause_ns += (double) row->own_pause_ns;
      summary.kind_pause_ns[row->kind] += (double) row->own_pause_ns;
      summary.early_ns += (double) row->early_ns;
      if (summary.worst == BD_NONE ||
          row->longest_slice_ns > self->rows[summary.worst].longest_slice_ns)
        summary.worst = i;

      if (row->track != last_track)
        {
          summary.n_tracks++;
          last_track = row->track;
          counted_until_ns = MAX (recorded.start_ns, query->range.start_ns);
        }

      /* A GC counts whole, so the time that it is a share of must hold it. */
      gint64 end_ns = MAX (MIN (recorded.end_ns, query->range.end_ns), row->range.end_ns);

      summary.recorded_ns += (double) MAX (end_ns - counted_until_ns, 0);
      counted_until_ns = MAX (counted_until_ns, end_ns);
    }

  return summary;
}
