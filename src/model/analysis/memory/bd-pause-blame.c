#include "analysis/memory/bd-pause-blame.h"

#include "analysis/query/bd-row-filter.h"

typedef struct
{
  BdPauseBlame *blame;
  const BdProfile *profile;
  const BdRowFilter *filter;
  const BdCallPathTable *paths;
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

  BdGcTriggers triggers = bd_gc_get_triggers (gc, self->profile);
  double kept = 0;

  if (triggers.total <= 0)
    {
      blame->unsampled_ns += pause_ns;
      return;
    }

  for (guint32 i = 0; i < gc->n_heap_tracks; i++)
    {
      BdSeriesCursor cursor =
          bd_row_filter_walk (self->filter, gc->heap_tracks[i], triggers.metric, triggers.range);

      while (bd_series_cursor_next (&cursor))
        {
          self->costs[self->paths->stack_paths[cursor.stack]].self +=
              cursor.weight * (pause_ns / triggers.total);
          kept += cursor.weight;
        }
    }

  double kept_ns = pause_ns * MIN (kept / triggers.total, 1);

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
    if (self->next->kind == self->kind && !self->next->is_concurrent)
      self->busy_until_ns = MAX (self->busy_until_ns, self->next->range.end_ns);

  return self->next < self->end && self->next->window.start_ns <= time_ns;
}

static void
count_bytes (BdPauseBlame *self, const BdSeries *allocations, BdRange range, const BdGcTrack *gcs)
{
  Timetable minors = { BD_GC_MINOR, gcs->first, gcs->end, -BD_TIME_LIMIT };
  Timetable majors = { BD_GC_MAJOR, gcs->first, gcs->end, -BD_TIME_LIMIT };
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

BdMetricIndex
bd_pause_blame_find_metric (const BdProfile *profile)
{
  BdMetricIndex bytes = bd_profile_find_metric (profile, BD_METRIC_ALLOC_BYTES);
  BdMetricIndex callers = bd_profile_find_metric (profile, BD_METRIC_GC_PAUSE);

  for (BdTrackIndex track = 0; bytes != BD_NONE && track < profile->n_tracks; track++)
    if (bd_gc_list_find_allocations (profile, track) != NULL)
      return bytes;

  return callers != BD_NONE ? callers : bytes;
}

BdPauseBlame *
bd_pause_blame_new (const BdProfile *profile,
                    const BdQuery *query,
                    GCancellable *cancellable,
                    GError **error)
{
  const BdGcList *gcs = bd_gc_list_get (profile, error);
  g_autoptr (BdCallPathTable) paths =
      gcs != NULL ? bd_call_path_table_new (profile, query, error) : NULL;
  g_autoptr (BdRowFilter) filter = paths != NULL ? bd_row_filter_new (profile, query, error) : NULL;

  if (filter == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdPauseBlame) self = g_new0 (BdPauseBlame, 1);
  g_autofree BdCost *costs =
      bd_allocator_new0 (&allocator, BdCost, bd_call_path_table_get_size (paths));
  BdMetricIndex metric = bd_pause_blame_find_metric (profile);
  Sharing sharing = { self, profile, filter, paths, costs };

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (guint32 i = 0; i < gcs->n_rows && !g_cancellable_is_cancelled (cancellable); i++)
    if (bd_gc_is_in_query (&gcs->rows[i], query))
      share_pause (&sharing, &gcs->rows[i]);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      count_bytes (self, bd_gc_list_find_allocations (profile, track), query->range,
                   &gcs->tracks[track]);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self->is_inferred =
      metric != BD_NONE && metric == bd_profile_find_metric (profile, BD_METRIC_GC_PAUSE);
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
