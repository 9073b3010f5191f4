#include "analysis/memory/bd-pause-blame.h"

#include "analysis/query/bd-row-filter.h"

typedef struct
{
  BdPauseBlame *blame;
  const BdRowFilter *filter;
  const BdCallPathTable *paths;
  BdMetricIndex metric;
  BdCost *costs;
} Sharing;

static void
share_pause (const Sharing *self, const BdGc *gc)
{
  BdPauseBlame *blame = self->blame;
  double pause_ns = (double) gc->own_pause_ns;

  if (!bd_gc_is_triggered (gc))
    {
      blame->untriggered_ns += pause_ns;
      return;
    }
  if (!gc->window_has_stacks || gc->window_bytes <= 0)
    {
      blame->unsampled_ns += pause_ns;
      return;
    }

  BdSeriesCursor cursor = bd_row_filter_walk (self->filter, gc->track, self->metric, gc->window);
  double ns_per_byte = pause_ns / gc->window_bytes;
  double kept_bytes = 0;

  while (bd_series_cursor_next (&cursor))
    {
      self->costs[self->paths->stack_paths[cursor.stack]].self += cursor.weight * ns_per_byte;
      kept_bytes += cursor.weight;
    }

  double kept_ns = pause_ns * MIN (kept_bytes / gc->window_bytes, 1);

  blame->attributed_ns += kept_ns;
  blame->filtered_ns += pause_ns - kept_ns;
}

/* Follows time through the collections of one kind on a thread. */
typedef struct
{
  BdGcKind kind;
  const BdGc *next; /* the first that has not started */
  const BdGc *end;
  gint64 busy_until_ns;
} Timetable;

static gboolean
is_in_window (Timetable *self, gint64 time_ns)
{
  for (; self->next < self->end &&
         (self->next->kind != self->kind || self->next->range.start_ns <= time_ns);
       self->next++)
    if (self->next->kind == self->kind)
      self->busy_until_ns = MAX (self->busy_until_ns, self->next->range.end_ns);

  return self->next < self->end && self->next->window.start_ns <= time_ns;
}

static void
count_bytes (BdPauseBlame *self,
             const BdSeries *allocations,
             BdRange range,
             const BdGc *first,
             const BdGc *end)
{
  Timetable minors = { BD_GC_MINOR, first, end, -BD_TIME_LIMIT };
  Timetable majors = { BD_GC_MAJOR, first, end, -BD_TIME_LIMIT };
  BdSeriesCursor cursor = bd_series_cursor (allocations, range, FALSE);

  while (bd_series_cursor_next (&cursor))
    {
      gint64 time_ns = allocations->times_ns[cursor.row];
      gboolean in_minor = is_in_window (&minors, time_ns);
      gboolean in_major = is_in_window (&majors, time_ns);

      self->bytes += cursor.weight;
      if (time_ns < majors.busy_until_ns)
        self->bytes_during_cycles += cursor.weight;
      if (!in_minor && !in_major)
        self->bytes_in_no_window += cursor.weight;
    }
}

static gboolean
share_all (const Sharing *sharing,
           const BdProfile *profile,
           const BdQuery *query,
           GCancellable *cancellable,
           GError **error)
{
  const BdGcList *gcs = bd_gc_list_get (profile, error);
  guint32 end = 0;

  if (gcs == NULL)
    return FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      guint32 first = end;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      for (; end < gcs->n_rows && gcs->rows[end].track == track; end++)
        if (bd_gc_is_in_query (&gcs->rows[end], query))
          share_pause (sharing, &gcs->rows[end]);

      const BdGc *rows = first < end ? gcs->rows + first : NULL;

      if (bd_query_has_track (query, track))
        count_bytes (sharing->blame, bd_gc_list_find_allocations (profile, track), query->range,
                     rows, rows != NULL ? rows + (end - first) : NULL);
    }

  return TRUE;
}

BdPauseBlame *
bd_pause_blame_new (const BdProfile *profile,
                    const BdQuery *query,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, error);
  if (paths == NULL)
    return NULL;

  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);
  if (filter == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdPauseBlame) self = g_new0 (BdPauseBlame, 1);
  g_autofree BdCost *costs =
      bd_allocator_new0 (&allocator, BdCost, bd_call_path_table_get_size (paths));
  BdMetricIndex metric = bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES);
  Sharing sharing = { self, filter, paths, metric, costs };

  if (!bd_allocator_check (&allocator, error) ||
      !share_all (&sharing, profile, query, cancellable, error))
    return NULL;

  self->pauses =
      bd_breakdown_new_for_costs (profile, paths, metric != BD_NONE ? metric : query->metric,
                                  g_steal_pointer (&costs), &allocator);
  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_pause_blame_free (BdPauseBlame *self)
{
  g_clear_pointer (&self->pauses, bd_breakdown_unref);
  g_free (self);
}
