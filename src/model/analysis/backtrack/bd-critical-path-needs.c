#include "analysis/backtrack/bd-walker-private.h"

#include "base/bd-time-sort.h"

static void
add_graph_needs (const BdCausalGraph *graph,
                 BdAllocator *allocator,
                 guint32 objective,
                 BdCriticalPath *path)
{
  const BdSubObjective *rows = graph->sub_objectives;
  guint32 i;

  BD_BISECT (i, 0, graph->n_sub_objectives, rows[probe].objective < objective);
  for (; i < graph->n_sub_objectives && rows[i].objective == objective; i++)
    bd_column_append (
        allocator, &path->needs,
        (BdNeed){ .time_ns = rows[i].time_ns, .task = rows[i].task, .name = rows[i].name });
}

/* An occurrence from before the path began belongs to an earlier round. */
static void
add_named_need (const BdCausalGraph *graph,
                BdAllocator *allocator,
                const BdGoal *goal,
                BdCausalName name,
                BdCriticalPath *path)
{
  const BdObjective *rows = graph->objectives;
  guint32 i;

  BD_BISECT (i, 0, graph->n_objectives, rows[probe].time_ns <= path->range.end_ns);
  while (i-- > 0 && rows[i].time_ns >= path->range.start_ns)
    if (rows[i].name == name && i != goal->index)
      {
        bd_column_append (
            allocator, &path->needs,
            (BdNeed){ .time_ns = rows[i].task_time_ns, .task = rows[i].task, .name = name });
        return;
      }
}

/* The task being on the path is not enough: the path may have left it before the need was met. */
static gboolean
is_on_path (const BdCriticalPath *path, const BdNeed *need)
{
  const BdSegment *segments = path->segments.items;
  guint32 i;

  BD_BISECT (i, 0, path->segments.len, segments[probe].end_ns < need->time_ns);
  for (; i < path->segments.len && segments[i].start_ns <= need->time_ns; i++)
    if (segments[i].task == need->task)
      return TRUE;

  return FALSE;
}

static void
measure_slack (BdCriticalPath *path)
{
  gint64 due_ns = path->range.end_ns;

  for (guint32 i = path->needs.len; i-- > 0;)
    {
      BdNeed *need = &path->needs.items[i];

      need->is_on_path = is_on_path (path, need);
      if (need->is_on_path)
        due_ns = need->time_ns;

      need->slack_ns = MAX (due_ns - need->time_ns, 0);
    }
}

/* Stops where it joins an earlier walk, so all needs together take each edge at most once. */
static void
mark_related (BdWalker *self, BdTaskPoint point)
{
  while (point.task != BD_NONE)
    {
      BdStep step = bd_walker_step (self, point);

      bd_marks_add (&self->related_tasks, point.task);
      if (!bd_marks_add (&self->taken_edges, step.edge))
        return;

      bd_marks_add (&self->related_requests, self->graph->edges[step.edge].request);
      point = step.cause;
    }
}

void
bd_walker_add_needs (BdWalker *self,
                     BdAllocator *allocator,
                     const BdGoal *goal,
                     BdCriticalPath *path)
{
  add_graph_needs (self->graph, allocator, goal->index, path);
  for (guint32 i = 0; i < goal->n_needs; i++)
    add_named_need (self->graph, allocator, goal, goal->needs[i], path);

  bd_time_sort_rows (allocator, path->needs.items, path->needs.len, sizeof (BdNeed));
  measure_slack (path);

  for (guint32 i = 0; i < path->needs.len; i++)
    mark_related (self, (BdTaskPoint){ path->needs.items[i].task, path->needs.items[i].time_ns });
}
