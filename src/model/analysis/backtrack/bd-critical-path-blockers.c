#include "analysis/backtrack/bd-walker-private.h"

/* The next frame is at most this far off at 60 Hz. Only what runs later can have delayed it. */
#define FRAME_INTERVAL_NS (1000 * 1000 * 1000 / 60)

static gboolean
is_related (const BdWalker *self, BdTaskIndex task)
{
  const BdCausalGraph *graph = self->graph;

  if (bd_marks_has (&self->related_tasks, task))
    return TRUE;

  for (guint32 i = graph->edge_starts[task]; i < graph->edge_starts[task + 1]; i++)
    if (bd_marks_has (&self->related_requests, graph->edges[i].request) ||
        (graph->edges[i].evidence == BD_EVIDENCE_INVALIDATION &&
         bd_marks_has (&self->related_tasks, graph->edges[i].source)))
      return TRUE;

  return FALSE;
}

/* A task can do several things, each with its own cause. The one to blame is that in the middle of
 * the delay; if nothing explains that, the last.
 */
static void
find_causes (BdWalker *self, BdBlocker *blocker)
{
  BdRange range = blocker->range;
  BdTaskPoint point = { blocker->task, range.start_ns + (range.end_ns - range.start_ns) / 2 };
  BdStep step = bd_walker_step (self, point);

  if (step.origin == BD_NONE && step.edge == BD_NONE)
    {
      point.time_ns = self->graph->tasks[blocker->task].end_ns;
      step = bd_walker_step (self, point);
    }

  blocker->scheduler = step.cause.task;
  blocker->origin = step.cause.task != BD_NONE ? bd_walker_trace (self, point) : step.origin;
}

/* The holder of a lock still holds it while it is blocked before @task. */
static gint64
get_start (const BdCausalGraph *graph, BdTaskIndex task, gboolean is_holder)
{
  gboolean is_first = task == graph->track_starts[graph->tasks[task].track];

  return is_holder && !is_first && bd_walker_find_wake_up (graph, task) != NULL
             ? graph->tasks[task - 1].end_ns
             : graph->tasks[task].start_ns;
}

static void
add_overlapping_tasks (BdWalker *self,
                       BdAllocator *allocator,
                       BdCriticalPath *path,
                       BdTrackIndex track,
                       BdRange range,
                       gboolean is_holder)
{
  const BdCausalGraph *graph = self->graph;

  for (BdTaskIndex task = bd_causal_graph_seek_task (graph, track, range.start_ns);
       task < graph->track_starts[track + 1] && get_start (graph, task, is_holder) < range.end_ns;
       task++)
    {
      BdBlocker blocker = { .range = { MAX (range.start_ns, get_start (graph, task, is_holder)),
                                       MIN (range.end_ns, graph->tasks[task].end_ns) },
                            .task = task,
                            .track = track };

      if (blocker.range.start_ns == blocker.range.end_ns)
        continue;

      blocker.is_related = is_holder || is_related (self, task);
      if (!blocker.is_related)
        path->unrelated_ns += blocker.range.end_ns - blocker.range.start_ns;

      find_causes (self, &blocker);
      bd_column_append (allocator, &path->blockers, blocker);
    }
}

static void
add_for_segment (BdWalker *self,
                 BdAllocator *allocator,
                 BdCriticalPath *path,
                 const BdSegment *segment)
{
  BdRange range = { segment->start_ns, segment->end_ns };

  if (segment->wait != BD_NONE)
    {
      BdTrackIndex holder = self->graph->waits[segment->wait].holder;

      if (holder != BD_NONE)
        add_overlapping_tasks (self, allocator, path, holder, range, TRUE);
      if (holder != BD_NONE && path->blockers.len == segment->first_blocker)
        bd_column_append (allocator, &path->blockers,
                          (BdBlocker){ range, BD_NONE, holder, BD_NONE, BD_NONE, TRUE });
    }
  else if (segment->evidence == BD_EVIDENCE_INPUT_ONLY)
    return; /* the unknown steps are among the tasks that ran */
  else if (segment->kind == BD_SEGMENT_QUEUE)
    add_overlapping_tasks (self, allocator, path, segment->track, range, FALSE);
  else if (segment->kind == BD_SEGMENT_FRAME && range.start_ns < path->objective.task_time_ns &&
           range.end_ns - range.start_ns > FRAME_INTERVAL_NS)
    {
      range.start_ns += FRAME_INTERVAL_NS;
      add_overlapping_tasks (self, allocator, path, segment->track, range, FALSE);
    }
}

void
bd_walker_add_blockers (BdWalker *self, BdAllocator *allocator, BdCriticalPath *path)
{
  for (guint32 i = 0; i < path->segments.len; i++)
    {
      BdSegment *segment = &path->segments.items[i];

      segment->first_blocker = path->blockers.len;
      add_for_segment (self, allocator, path, segment);
      segment->n_blockers = path->blockers.len - segment->first_blocker;
    }
}
