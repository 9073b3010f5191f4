#include "analysis/backtrack/bd-walker-private.h"

/* A sender can write its event a little after the receiver has begun. More than this is a fault. */
#define MAX_SKEW_NS (1000 * 1000)

/* Added to an origin in `known_origins`, which turns BD_NONE into 1. */
#define ORIGIN_BIAS 2

static BdMarks
marks_new (BdAllocator *allocator, guint32 n_rows)
{
  return (BdMarks){ bd_allocator_new0 (allocator, guint64, n_rows), 1 };
}

static void
link_outer_edges (BdWalker *self)
{
  const BdEdge *edges = self->graph->edges;

  for (guint32 i = 0; i < self->graph->n_edges; i++)
    {
      gboolean has_rival =
          i > 0 && edges[i - 1].target == edges[i].target && edges[i - 1].rank == edges[i].rank;
      guint32 outer = has_rival ? i - 1 : BD_NONE;

      while (outer != BD_NONE && edges[outer].scope_end_ns <= edges[i].scope_end_ns)
        outer = self->outer_edges[outer];
      self->outer_edges[i] = outer;
    }
}

BdWalker *
bd_walker_new (const BdCausalGraph *graph, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdWalker) self = g_new0 (BdWalker, 1);

  self->graph = graph;
  self->outer_edges = bd_allocator_new0 (&allocator, guint32, graph->n_edges);
  self->known_origins = bd_allocator_new0 (&allocator, guint32, graph->n_edges);
  self->taken_edges = marks_new (&allocator, graph->n_edges);
  self->related_tasks = marks_new (&allocator, graph->n_tasks);
  self->related_requests = marks_new (&allocator, graph->n_requests);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  link_outer_edges (self);
  return g_steal_pointer (&self);
}

void
bd_walker_free (BdWalker *self)
{
  g_free (self->outer_edges);
  g_free (self->known_origins);
  g_free (self->taken_edges.stamps);
  g_free (self->related_tasks.stamps);
  g_free (self->related_requests.stamps);
  g_free (self);
}

static guint32
find_dispatched_origin (const BdCausalGraph *graph, BdTaskPoint point)
{
  const BdOrigin *origins = graph->origins;
  guint32 after;

  BD_BISECT (after, 0, graph->n_origins,
             origins[probe].task < point.task || (origins[probe].task == point.task &&
                                                  origins[probe].dispatch_ns <= point.time_ns));

  return after > 0 && origins[after - 1].task == point.task &&
                 bd_origin_explains (&origins[after - 1], point.time_ns)
             ? after - 1
             : BD_NONE;
}

/* A thread that is one long span has all its edges in one task, so they are never scanned. */
static guint32
find_edge (const BdWalker *self, BdTaskPoint point)
{
  const BdEdge *edges = self->graph->edges;
  guint32 first = self->graph->edge_starts[point.task];
  guint32 rank_start;

  for (guint32 end = self->graph->edge_starts[point.task + 1]; end > first; end = rank_start)
    {
      guint32 after;

      BD_BISECT (rank_start, first, end, edges[probe].rank < edges[end - 1].rank);
      BD_BISECT (after, rank_start, end, edges[probe].scope_start_ns <= point.time_ns);

      guint32 edge = after > rank_start ? after - 1 : BD_NONE;

      while (edge != BD_NONE && edges[edge].scope_end_ns < point.time_ns)
        edge = self->outer_edges[edge];
      if (edge != BD_NONE)
        return edge;
    }

  return BD_NONE;
}

static gboolean
runs_backwards (const BdCausalGraph *graph, const BdEdge *edge, gint64 time_ns)
{
  if (edge->at_ns <= time_ns)
    return FALSE;

  return edge->at_ns - time_ns > MAX_SKEW_NS ||
         (edge->source != BD_NONE && graph->tasks[edge->source].start_ns > time_ns);
}

const BdEdge *
bd_walker_find_wake_up (const BdCausalGraph *graph, BdTaskIndex task)
{
  guint32 first = graph->edge_starts[task];

  return first < graph->edge_starts[task + 1] && graph->edges[first].ends_wait
             ? &graph->edges[first]
             : NULL;
}

BdStep
bd_walker_step (const BdWalker *self, BdTaskPoint point)
{
  BdStep step = {
    find_dispatched_origin (self->graph, point), BD_NONE, { BD_NONE, 0 }, BD_WALK_ORIGIN
  };

  if (step.origin != BD_NONE)
    return step;

  guint32 index = find_edge (self, point);

  step.end = BD_WALK_NO_LINK;
  if (index == BD_NONE)
    return step;

  const BdEdge *edge = &self->graph->edges[index];

  if (runs_backwards (self->graph, edge, point.time_ns))
    {
      step.end = BD_WALK_BACKWARDS;
      return step;
    }

  step.edge = index;
  step.cause = (BdTaskPoint){ edge->source, MIN (edge->at_ns, point.time_ns) };

  /* A cut may have taken the task to come back to. */
  step.is_detour = edge->is_detour &&
                   point.task > self->graph->track_starts[self->graph->tasks[point.task].track];
  if (step.is_detour)
    {
      const BdTask *before = &self->graph->tasks[point.task - 1];

      step.cause = (BdTaskPoint){ point.task - 1, CLAMP (edge->unexplained.start_ns,
                                                         before->start_ns, before->end_ns) };
    }

  return step;
}

/* Where a step had to move its cause for skew, what follows depends on more than the edge. */
static gboolean
is_repeatable (const BdWalker *self, const BdStep *step)
{
  return step->is_detour || step->cause.time_ns == self->graph->edges[step->edge].at_ns;
}

guint32
bd_walker_trace (BdWalker *self, BdTaskPoint point)
{
  BdStep step = bd_walker_step (self, point);
  guint32 origin = BD_NONE;
  guint32 n_steps = 0;

  self->taken_edges.current++;
  for (;; step = bd_walker_step (self, step.cause), n_steps++)
    {
      origin = step.origin;
      if (step.cause.task == BD_NONE || !bd_marks_add (&self->taken_edges, step.edge))
        break;

      if (is_repeatable (self, &step) && self->known_origins[step.edge] != 0)
        {
          origin = self->known_origins[step.edge] - ORIGIN_BIAS;
          break;
        }
    }

  /* Going over the new steps again is cheaper than keeping a list of them. */
  for (; n_steps > 0; n_steps--, point = step.cause)
    {
      step = bd_walker_step (self, point);
      if (is_repeatable (self, &step))
        self->known_origins[step.edge] = origin + ORIGIN_BIAS;
    }

  return origin;
}

guint32
bd_walker_find_origin (BdWalker *self, guint32 objective)
{
  const BdObjective *row = &self->graph->objectives[objective];

  return bd_walker_trace (self, (BdTaskPoint){ row->task, row->task_time_ns });
}
