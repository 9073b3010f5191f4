#include "analysis/backtrack/bd-critical-path-boxes.h"

#include "base/bd-time-sort.h"

typedef struct
{
  BdCriticalPathBoxes *boxes;
  const BdCausalGraph *graph;
  const BdCriticalPath *path;
  const BdPacketLog *packets;
  BdAllocator *allocator;
} Cutter;

static BdCriticalPathBox
box_of_segment (const BdCriticalPath *path, guint32 index)
{
  const BdSegment *segment = &path->segments.items[index];

  return (BdCriticalPathBox){ segment->start_ns, segment->end_ns, index,
                              BD_CRITICAL_PATH_BOX_SEGMENT };
}

static BdCriticalPathBox
box_of_blocker (const BdCriticalPath *path, guint32 index)
{
  BdRange range = path->blockers.items[index].range;

  return (BdCriticalPathBox){ range.start_ns, range.end_ns, index, BD_CRITICAL_PATH_BOX_BLOCKER };
}

static void
add_phases (Cutter *self, guint32 index)
{
  const BdSegment *segment = &self->path->segments.items[index];

  if (segment->kind != BD_SEGMENT_NETWORK || segment->request == BD_NONE)
    return;

  const BdExchange *exchange = bd_segment_get_exchange (segment, self->graph, self->packets);
  BdPieceCursor cursor =
      bd_piece_cursor (self->packets, exchange, (BdRange){ segment->start_ns, segment->end_ns });

  while (bd_piece_cursor_next (&cursor))
    bd_column_append (self->allocator, &self->boxes->whole.boxes,
                      (BdCriticalPathBox){ cursor.range.start_ns, cursor.range.end_ns, index,
                                           BD_CRITICAL_PATH_BOX_PHASE, cursor.piece->part, TRUE });

  for (BdPhase phase = 0; !bd_exchange_is_matched (exchange) && phase < BD_N_NETWORK_PHASES;
       phase++)
    {
      BdRange range = self->graph->requests[segment->request].phases[phase];
      BdCriticalPathBox box = { MAX (range.start_ns, segment->start_ns),
                                MIN (range.end_ns, segment->end_ns), index,
                                BD_CRITICAL_PATH_BOX_PHASE, phase };

      if (box.start_ns < box.end_ns)
        bd_column_append (self->allocator, &self->boxes->whole.boxes, box);
    }
}

static void
fill_whole (Cutter *self)
{
  BdCriticalPathBand *whole = &self->boxes->whole;
  guint32 n_segments = self->path->segments.len;

  for (guint32 i = 0; i < n_segments; i++)
    bd_column_append (self->allocator, &whole->boxes, box_of_segment (self->path, i));
  for (guint32 i = 0; i < self->path->blockers.len; i++)
    bd_column_append (self->allocator, &whole->boxes, box_of_blocker (self->path, i));
  for (guint32 i = 0; i < n_segments; i++)
    add_phases (self, i);

  if (whole->boxes.len > n_segments)
    bd_time_sort_rows (self->allocator, whole->boxes.items + n_segments,
                       whole->boxes.len - n_segments, sizeof (BdCriticalPathBox));
}

static void
add_to_thread (Cutter *self, BdTrackIndex track, BdCriticalPathBox box)
{
  BdCriticalPathBoxes *boxes = self->boxes;

  if (boxes->thread_of_track[track] == BD_NONE)
    {
      boxes->thread_of_track[track] = boxes->threads.len;
      bd_column_append (self->allocator, &boxes->threads, (BdCriticalPathBand){ .track = track });
    }
  if (bd_allocator_failed (self->allocator))
    return;

  BdCriticalPathBand *thread = &boxes->threads.items[boxes->thread_of_track[track]];

  bd_column_append (self->allocator, &thread->boxes, box);
  thread->involved_ns += box.end_ns - box.start_ns;
}

/* Whether the box accounts for what its thread did. A wait between tasks leaves the thread free. */
static gboolean
occupies_thread (const BdCriticalPath *path, const BdCriticalPathBox *box)
{
  return box->type == BD_CRITICAL_PATH_BOX_BLOCKER ||
         path->segments.items[box->index].kind == BD_SEGMENT_RUN ||
         path->segments.items[box->index].wait != BD_NONE;
}

static void
add_tasks (Cutter *self, BdCriticalPathBand *thread, BdRange range)
{
  const BdCausalGraph *graph = self->graph;

  if (range.start_ns >= range.end_ns)
    return;

  for (BdTaskIndex task = bd_causal_graph_seek_task (graph, thread->track, range.start_ns);
       task < graph->track_starts[thread->track + 1] && graph->tasks[task].start_ns < range.end_ns;
       task++)
    {
      BdCriticalPathBox box = { MAX (graph->tasks[task].start_ns, range.start_ns),
                                MIN (graph->tasks[task].end_ns, range.end_ns), task,
                                BD_CRITICAL_PATH_BOX_TASK };

      if (box.start_ns < box.end_ns)
        bd_column_append (self->allocator, &thread->boxes, box);
    }
}

static void
add_other_work (Cutter *self, BdCriticalPathBand *thread)
{
  gint64 free_ns = self->path->range.start_ns;

  for (guint32 i = 0, n_boxes = thread->boxes.len; i < n_boxes; i++)
    {
      BdCriticalPathBox box = thread->boxes.items[i];

      if (!occupies_thread (self->path, &box))
        continue;

      add_tasks (self, thread, (BdRange){ free_ns, box.start_ns });
      free_ns = MAX (free_ns, box.end_ns);
    }

  add_tasks (self, thread, (BdRange){ free_ns, self->path->range.end_ns });
  bd_time_sort_rows (self->allocator, thread->boxes.items, thread->boxes.len,
                     sizeof (BdCriticalPathBox));
}

static void
fill_threads (Cutter *self)
{
  const BdCriticalPath *path = self->path;

  for (BdTrackIndex track = 0; track < self->graph->n_tracks; track++)
    self->boxes->thread_of_track[track] = BD_NONE;

  for (guint32 i = 0; i < path->segments.len; i++)
    {
      const BdSegment *segment = &path->segments.items[i];

      add_to_thread (self, segment->track, box_of_segment (path, i));
      for (guint32 j = segment->first_blocker; j < segment->first_blocker + segment->n_blockers;
           j++)
        add_to_thread (self, path->blockers.items[j].track, box_of_blocker (path, j));
    }

  for (guint32 i = 0; i < self->boxes->threads.len; i++)
    add_other_work (self, &self->boxes->threads.items[i]);
}

static void
fill_needs (Cutter *self)
{
  for (guint32 i = 0; i < self->path->needs.len; i++)
    {
      const BdNeed *need = &self->path->needs.items[i];

      bd_column_append (self->allocator, &self->boxes->needs.boxes,
                        (BdCriticalPathBox){ need->time_ns, need->time_ns + need->slack_ns, i,
                                             BD_CRITICAL_PATH_BOX_NEED });
    }
}

static guint32
get_row (gconstpointer boxes, guint32 item)
{
  const BdCriticalPathBox *box = (const BdCriticalPathBox *) boxes + item;

  if (box->type == BD_CRITICAL_PATH_BOX_NEED)
    return box->index;

  return box->type == BD_CRITICAL_PATH_BOX_SEGMENT ? BD_CRITICAL_PATH_ROW_SEGMENTS
                                                   : BD_CRITICAL_PATH_ROW_MEANWHILE;
}

static void
index_band (BdAllocator *allocator, BdCriticalPathBand *band)
{
  band->rows = bd_box_rows_new (allocator, band->boxes.items, sizeof (BdCriticalPathBox),
                                band->boxes.len, get_row, band->boxes.items);
}

BdCriticalPathBoxes *
bd_critical_path_boxes_new (const BdCausalGraph *graph,
                            const BdCriticalPath *path,
                            const BdPacketLog *packets,
                            GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCriticalPathBoxes) self = g_new0 (BdCriticalPathBoxes, 1);
  Cutter cutter = { self, graph, path, packets, &allocator };

  self->whole.track = self->needs.track = BD_NONE;
  self->thread_of_track = bd_allocator_new0 (&allocator, guint32, graph->n_tracks);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  fill_whole (&cutter);
  fill_threads (&cutter);
  fill_needs (&cutter);

  index_band (&allocator, &self->whole);
  index_band (&allocator, &self->needs);
  for (guint32 i = 0; i < self->threads.len; i++)
    index_band (&allocator, &self->threads.items[i]);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

static void
clear_band (BdCriticalPathBand *band)
{
  g_clear_pointer (&band->rows, bd_box_rows_free);
  bd_column_clear (&band->boxes);
}

void
bd_critical_path_boxes_free (BdCriticalPathBoxes *self)
{
  clear_band (&self->whole);
  clear_band (&self->needs);
  for (guint32 i = 0; i < self->threads.len; i++)
    clear_band (&self->threads.items[i]);
  bd_column_clear (&self->threads);
  g_free (self->thread_of_track);
  g_free (self);
}
