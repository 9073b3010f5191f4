#include "analysis/chart/bd-chart.h"

#include "analysis/chart/bd-sample-clock.h"
#include "analysis/memory/bd-memory-curves.h"
#include "analysis/query/bd-matcher.h"

/* A row counts as all but empty when its calls last less than this share of the top row's. */
#define RARE_SHARE 0.02

static guint32
get_call_depth (gconstpointer calls, guint32 call)
{
  return ((const BdCall *) calls)[call].depth;
}

static void
measure_calls (BdChartThread *thread, BdAllocator *allocator)
{
  const BdCallSequence *sequence = thread->calls;
  guint32 n_rows = thread->call_rows->n_rows;
  g_autofree gint64 *rows_ns = bd_allocator_new0 (allocator, gint64, n_rows);

  if (n_rows == 0 || rows_ns == NULL)
    return;

  for (const BdCall *call = sequence->calls; call < sequence->calls + sequence->n_calls; call++)
    rows_ns[call->depth] += call->end_ns - call->start_ns;

  thread->busy_ns = rows_ns[0];
  while (thread->usual_depth < n_rows &&
         (double) rows_ns[thread->usual_depth] >= RARE_SHARE * (double) rows_ns[0])
    thread->usual_depth++;
}

static gboolean
fill_thread (BdChart *self, BdTrackIndex index, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  const BdTrack *track = &self->profile->tracks[index];
  BdChartThread *thread = &self->threads[index];
  BdMetricIndex metric = self->query->metric;

  thread->calls =
      bd_call_sequence_new (self->profile, self->paths, self->filter, index, metric, error);
  if (thread->calls == NULL)
    return FALSE;

  const BdCall *calls = thread->calls->calls;

  thread->busy_weight = bd_series_cursor_sum (
      bd_series_cursor (bd_track_get_series (track, metric), BD_RANGE_ALL, TRUE));
  thread->call_rows = bd_box_rows_new (&allocator, calls, sizeof *calls, thread->calls->n_calls,
                                       get_call_depth, calls);
  if (thread->call_rows != NULL)
    measure_calls (thread, &allocator);

  return bd_allocator_check (&allocator, error);
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b, gpointer threads)
{
  const BdChartThread *first = (BdChartThread *) threads + *(const BdTrackIndex *) a;
  const BdChartThread *second = (BdChartThread *) threads + *(const BdTrackIndex *) b;

  if (first->busy_weight != second->busy_weight)
    return first->busy_weight > second->busy_weight ? -1 : 1;

  return (first->busy_ns < second->busy_ns) - (first->busy_ns > second->busy_ns);
}

static gboolean
fill_chart (BdChart *self, GCancellable *cancellable, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  const BdProfile *profile = self->profile;

  self->threads = bd_allocator_new0 (&allocator, BdChartThread, profile->n_tracks);
  self->order = bd_allocator_new0 (&allocator, BdTrackIndex, profile->n_tracks);
  self->counters = bd_allocator_new0 (&allocator, BdPeakIndex *, profile->n_counters);
  for (guint32 i = 0; i < profile->n_counters && !bd_allocator_failed (&allocator); i++)
    self->counters[i] = bd_peak_index_new (&allocator, &profile->counters[i]);

  const BdMemoryCurves *curves = bd_memory_curves_get (profile, error);

  if (curves == NULL)
    return FALSE;
  for (guint32 i = 0; i < curves->n_rates && !bd_allocator_failed (&allocator); i++)
    self->threads[curves->rates[i].track].allocation_rate =
        bd_peak_index_new (&allocator, &curves->rates[i]);

  if (!bd_allocator_check (&allocator, error))
    return FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      self->order[track] = track;
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !fill_thread (self, track, error))
        return FALSE;
    }

  g_qsort_with_data (self->order, (int) profile->n_tracks, sizeof *self->order,
                     compare_busiest_first, self->threads);
  return TRUE;
}

BdChart *
bd_chart_new (const BdProfile *profile,
              const BdQuery *query,
              GCancellable *cancellable,
              GError **error)
{
  g_autoptr (BdChart) self = g_atomic_rc_box_new0 (BdChart);

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);
  self->marks = bd_time_marks_get (profile);
  self->events = bd_event_lanes_get (profile, error);
  self->paths = self->events != NULL ? bd_call_path_table_new (profile, query, error) : NULL;
  if (self->paths == NULL)
    return NULL;

  self->filter = bd_row_filter_new (profile, query, error);
  if (self->filter == NULL || !fill_chart (self, cancellable, error))
    return NULL;

  return g_steal_pointer (&self);
}

BdChart *
bd_chart_ref (const BdChart *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
chart_clear (gpointer data)
{
  BdChart *self = data;

  for (BdTrackIndex track = 0; self->threads != NULL && track < self->profile->n_tracks; track++)
    {
      g_clear_pointer (&self->threads[track].calls, bd_call_sequence_free);
      g_clear_pointer (&self->threads[track].call_rows, bd_box_rows_free);
      g_clear_pointer (&self->threads[track].allocation_rate, bd_peak_index_free);
    }
  for (guint32 i = 0; self->counters != NULL && i < self->profile->n_counters; i++)
    g_clear_pointer (&self->counters[i], bd_peak_index_free);

  g_free (self->threads);
  g_free (self->order);
  g_free (self->counters);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
}

void
bd_chart_unref (BdChart *self)
{
  g_atomic_rc_box_release_full (self, chart_clear);
}

gboolean
bd_chart_is_same (const BdQuery *query, const BdQuery *other)
{
  return query->metric == other->metric && query->frames == other->frames &&
         query->hide_idle == other->hide_idle && bd_query_has_same_transforms (query, other);
}

BdRange
bd_chart_get_bounds (const BdProfile *profile)
{
  BdRange bounds = profile->range;

  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (track, profile->default_metric);

      if (series != NULL && series->times_ns != NULL && series->n_rows > 0)
        {
          BdSampleClock clock = bd_sample_clock (profile, track, series);

          bounds.end_ns =
              MAX (bounds.end_ns, bd_sample_clock_get_end_ns (&clock, series->n_rows - 1));
        }
    }

  return bounds;
}

static gboolean
has_stack (const BdCall *calls, BdCallIndex call, const GArray *stack)
{
  if (stack == NULL || calls[call].depth + 1 != stack->len)
    return FALSE;

  for (; call != BD_NONE; call = calls[call].parent)
    if (calls[call].function != g_array_index (stack, BdFunctionIndex, calls[call].depth))
      return FALSE;

  return TRUE;
}

BdCallIndex
bd_chart_find_call (const BdChart *self,
                    const BdQuery *query,
                    BdFunctionIndex function,
                    const GArray *stack,
                    BdTrackIndex *track)
{
  BdCallIndex best = BD_NONE;
  gboolean best_has_stack = FALSE;
  gint64 best_ns = -1;

  for (BdTrackIndex t = 0; t < self->profile->n_tracks; t++)
    {
      const BdCall *calls = self->threads[t].calls->calls;
      guint32 n_calls = bd_query_has_track (query, t) ? self->threads[t].calls->n_calls : 0;

      for (BdCallIndex call = 0; call < n_calls; call++)
        {
          gint64 length_ns = MIN (calls[call].end_ns, query->range.end_ns) -
                             MAX (calls[call].start_ns, query->range.start_ns);

          if (calls[call].function != function || length_ns < 0)
            continue;

          gboolean is_exact = has_stack (calls, call, stack);

          if (is_exact != best_has_stack ? is_exact : length_ns > best_ns)
            {
              best = call;
              best_has_stack = is_exact;
              best_ns = length_ns;
              *track = t;
            }
        }
    }

  return best;
}

typedef struct
{
  const BdProfile *profile;
  BdMatcher *matcher;
  const guint64 *call_bits; /* whether each matches */
  const BdEventLane *lane;
} Sieve;

/* Returns a bit for each call. Unlike the calls, these can be read row by row from the cache. */
static guint64 *
flag_calls (BdAllocator *allocator, const BdCallSequence *sequence, const guint8 *functions)
{
  guint64 *bits = bd_allocator_new0 (allocator, guint64, sequence->n_calls / 64 + 1);

  for (BdCallIndex call = 0; bits != NULL && call < sequence->n_calls; call++)
    if (functions[sequence->calls[call].function])
      bits[call / 64] |= G_GUINT64_CONSTANT (1) << call % 64;

  return bits;
}

static gboolean
call_matches (gconstpointer data, guint32 call)
{
  const Sieve *sieve = data;

  return sieve->call_bits[call / 64] >> call % 64 & 1;
}

static gboolean
event_matches (gconstpointer data, guint32 item)
{
  const Sieve *sieve = data;
  const BdRequest *request = bd_event_lane_get_request (sieve->lane, item);
  const BdWebEvent *event = bd_event_lane_get_web_event (sieve->lane, item);

  if (request != NULL)
    return bd_matcher_matches (sieve->matcher, request->url);
  if (event != NULL && bd_matcher_matches (sieve->matcher, event->name))
    return TRUE;

  return bd_matcher_matches_string (
      sieve->matcher, sieve->profile,
      bd_marker_ref_get (bd_event_lane_get_marker (sieve->lane, item), sieve->profile).name);
}

BdChartMatches *
bd_chart_matches_new (const BdChart *chart, const char *text, GError **error)
{
  g_autoptr (BdMatcher) matcher = bd_matcher_new (text, error);

  if (matcher == NULL)
    return NULL;

  const BdProfile *profile = chart->profile;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdChartMatches) self = g_new0 (BdChartMatches, 1);
  g_autofree guint8 *functions = bd_allocator_new0 (&allocator, guint8, profile->n_functions);

  self->chart = bd_chart_ref (chart);
  self->calls = bd_allocator_new0 (&allocator, BdBoxRows *, profile->n_tracks);
  self->events = bd_allocator_new0 (&allocator, BdBoxRows *, chart->events->lanes.len);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    functions[function] = (guint8) bd_matcher_matches_function (matcher, profile, function);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdChartThread *thread = &chart->threads[track];
      g_autofree guint64 *call_bits = flag_calls (&allocator, thread->calls, functions);
      Sieve sieve = { profile, matcher, call_bits };

      if (call_bits == NULL)
        break;

      self->calls[track] =
          bd_box_rows_new_subset (&allocator, thread->call_rows, call_matches, &sieve);
    }

  for (guint32 i = 0; i < chart->events->lanes.len; i++)
    {
      Sieve sieve = { profile, matcher, .lane = &chart->events->lanes.items[i] };

      if (sieve.lane->kind != BD_EVENT_LANE_SCREENSHOTS && sieve.lane->kind != BD_EVENT_LANE_STATES)
        self->events[i] =
            bd_box_rows_new_subset (&allocator, sieve.lane->rows, event_matches, &sieve);
    }

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

static void
free_rows (BdBoxRows **rows, guint32 n_lanes)
{
  for (guint32 i = 0; rows != NULL && i < n_lanes; i++)
    g_clear_pointer (&rows[i], bd_box_rows_free);

  g_free (rows);
}

void
bd_chart_matches_free (BdChartMatches *self)
{
  free_rows (self->calls, self->chart->profile->n_tracks);
  free_rows (self->events, self->chart->events->lanes.len);
  bd_chart_unref (self->chart);
  g_free (self);
}
