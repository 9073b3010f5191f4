#include "analysis/memory/bd-window-ranking.h"

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-series-lookup.h"

struct BdWindowRanker
{
  const BdProfile *profile;
  BdCallPathTable *paths;
  BdRowFilter *filter;
  BdMetricIndex bytes_metric;
  BdMetricIndex count_metric;

  /* A function's place is valid if the row there names it, so no window has to clear them all. */
  guint32 *positions;
  BdWindowFunction *rows;
  guint32 n_rows;
};

BdWindowRanker *
bd_window_ranker_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdWindowRanker) self = g_new0 (BdWindowRanker, 1);

  self->profile = profile;
  self->bytes_metric = bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES);
  self->count_metric = bd_profile_find_metric (profile, BD_METRIC_ALLOC_COUNT);
  self->positions = bd_allocator_new0 (&allocator, guint32, profile->n_functions);
  self->rows = bd_allocator_new0 (&allocator, BdWindowFunction, profile->n_functions);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  self->paths = bd_call_path_table_new (profile, query, error);
  if (self->paths == NULL)
    return NULL;

  self->filter = bd_row_filter_new (profile, query, error);
  return self->filter != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_window_ranker_free (BdWindowRanker *self)
{
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  g_free (self->positions);
  g_free (self->rows);
  g_free (self);
}

static BdMetricIndex
find_running_metric (const BdProfile *profile, BdTrackIndex track)
{
  static const char *const ids[] = { BD_METRIC_SAMPLES, BD_METRIC_TIME };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      const BdSeries *series = bd_series_find_timed (profile, &profile->tracks[track], ids[i]);

      if (series != NULL)
        return series->metric;
    }

  return BD_NONE;
}

static BdWindowFunction *
ensure_row (BdWindowRanker *self, BdStackIndex stack)
{
  BdFunctionIndex function =
      bd_call_path_table_get_function (self->paths, self->paths->stack_paths[stack]);
  guint32 *position = &self->positions[function];

  if (*position >= self->n_rows || self->rows[*position].function != function)
    {
      *position = self->n_rows++;
      self->rows[*position] = (BdWindowFunction){ function };
    }

  return &self->rows[*position];
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer profile)
{
  const BdWindowFunction *a = first;
  const BdWindowFunction *b = second;

  if (a->weight != b->weight)
    return a->weight > b->weight ? -1 : 1;

  return bd_profile_compare_functions (profile, a->function, b->function);
}

/* Neither an idle thread nor the collector's own work can be what allocated. */
static gboolean
is_program (const BdProfile *profile, const BdSeries *series, guint32 row)
{
  return (series->idle == NULL || !series->idle[row]) &&
         profile->categories[profile->stack_categories[series->stacks[row]]].role != BD_ROLE_GC;
}

static void
add_running (BdWindowRanker *self, BdTrackIndex track, BdRange window, BdWindowRanking *ranking)
{
  const BdSeries *series = bd_track_get_series (&self->profile->tracks[track], ranking->metric);
  BdSeriesCursor cursor = bd_row_filter_walk (self->filter, track, ranking->metric, window);

  while (bd_series_cursor_next (&cursor))
    if (cursor.weight != 0 && is_program (self->profile, series, cursor.row))
      {
        ensure_row (self, cursor.stack)->weight += cursor.weight;
        ranking->total += cursor.weight;
      }
}

static void
add_allocations (BdWindowRanker *self, BdTrackIndex track, BdRange window, BdWindowRanking *ranking)
{
  if (bd_gc_list_find_allocations (self->profile, track) == NULL)
    return;

  BdSeriesCursor bytes = bd_row_filter_walk (self->filter, track, self->bytes_metric, window);
  BdSeriesCursor counts = bd_row_filter_walk (self->filter, track, self->count_metric, window);

  while (bd_series_cursor_next (&bytes))
    if (bytes.weight != 0)
      {
        ensure_row (self, bytes.stack)->weight += bytes.weight;
        ranking->total += bytes.weight;
      }

  while (bd_series_cursor_next (&counts))
    ensure_row (self, counts.stack)->count += counts.weight;
}

BdWindowRanking
bd_window_ranker_rank (BdWindowRanker *self, const BdGc *gc)
{
  const BdProfile *profile = self->profile;
  BdWindowRanking ranking = {
    .is_running = !gc->window_has_stacks,
    .metric = gc->window_has_stacks ? self->bytes_metric : BD_NONE,
    .functions = self->rows,
  };

  for (guint32 i = 0; ranking.is_running && ranking.metric == BD_NONE && i < gc->n_heap_tracks; i++)
    ranking.metric = find_running_metric (profile, gc->heap_tracks[i]);

  self->n_rows = 0;
  for (guint32 i = 0; i < gc->n_heap_tracks; i++)
    if (ranking.is_running)
      add_running (self, gc->heap_tracks[i], gc->window, &ranking);
    else
      add_allocations (self, gc->heap_tracks[i], gc->window, &ranking);

  g_qsort_with_data (self->rows, (int) self->n_rows, sizeof *self->rows, compare_rows,
                     bd_unconst (profile));
  ranking.n_functions = self->n_rows;
  return ranking;
}
