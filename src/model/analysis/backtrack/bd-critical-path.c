#include "analysis/backtrack/bd-walker-private.h"

/* A wait that the walk has left its thread for, and will come back from. */
typedef struct
{
  const BdEdge *edge;
  BdTaskPoint start;    /* of the wait */
  gint64 outer_from_ns; /* the walk's limit before it left */
} Detour;

/* A path under construction. Its segments are made last first. */
typedef struct
{
  BdWalker *walker;
  const BdCausalGraph *graph;
  BdAllocator *allocator;
  BdCriticalPath *path;
  gint64 from_ns; /* the goal's limit, or the start of the wait of the innermost detour */
  BD_COLUMN (Detour) detours;
} Walk;

BdGoal
bd_goal_for_objective (const BdCausalGraph *graph, guint32 objective)
{
  return (BdGoal){ .objective = graph->objectives[objective],
                   .index = objective,
                   .track = graph->tasks[graph->objectives[objective].task].track,
                   .from_ns = -BD_TIME_LIMIT };
}

/* Returns the start of the task that a thread is woken into, if it is blocked at @time_ns. */
static BdTaskPoint
find_point (const BdCausalGraph *graph, BdTrackIndex track, gint64 time_ns)
{
  BdTaskPoint point = { bd_causal_graph_find_task (graph, track, time_ns), time_ns };

  if (point.task != BD_NONE || track >= graph->n_tracks)
    return point;

  BdTaskIndex next = bd_causal_graph_seek_task (graph, track, time_ns);
  const BdEdge *wake_up =
      next < graph->track_starts[track + 1] ? bd_walker_find_wake_up (graph, next) : NULL;

  /* Before its first wake-up, a thread may not have existed. */
  if (wake_up != NULL && (next > graph->track_starts[track] || wake_up->at_ns <= time_ns))
    return (BdTaskPoint){ next, graph->tasks[next].start_ns };

  return point;
}

BdGoal
bd_goal_for_point (const BdCausalGraph *graph, BdTrackIndex track, gint64 time_ns)
{
  BdTaskPoint point = find_point (graph, track, time_ns);

  return (BdGoal){ .objective = { .time_ns = time_ns,
                                  .task_time_ns = point.time_ns,
                                  .task = point.task,
                                  .kind = BD_OBJECTIVE_POINT },
                   .index = BD_NONE,
                   .track = track,
                   .from_ns = -BD_TIME_LIMIT };
}

static BdSegment
segment_in (const Walk *walk, BdTaskIndex task, BdSegmentKind kind, BdCausalName name)
{
  return (BdSegment){ .kind = kind,
                      .track = walk->graph->tasks[task].track,
                      .task = task,
                      .name = name,
                      .request = BD_NONE,
                      .wait = BD_NONE,
                      .stack = BD_NONE };
}

/* Extends the path back to @start_ns. Since a segment ends where the path began, they tile. */
static void
extend (Walk *walk, gint64 start_ns, BdSegment segment)
{
  BdCriticalPath *path = walk->path;

  segment.start_ns = MAX (start_ns, walk->from_ns);
  segment.end_ns = path->range.start_ns;
  if (segment.start_ns >= segment.end_ns)
    return;

  segment.is_inferred =
      segment.evidence != BD_EVIDENCE_RECORDED && !bd_link_evidence_is_absent (segment.evidence);
  bd_column_append (walk->allocator, &path->segments, segment);
  path->by_kind_ns[segment.kind] += segment.end_ns - segment.start_ns;
  path->range.start_ns = segment.start_ns;
}

/* Adds the run of @task from @start_ns on, with its waits carved out. */
static void
extend_by_run (Walk *walk, BdTaskIndex task, gint64 start_ns, BdLinkEvidence evidence)
{
  const BdWait *waits = walk->graph->waits;
  gint64 end_ns = walk->path->range.start_ns;
  BdSegment run = segment_in (walk, task, BD_SEGMENT_RUN, walk->graph->tasks[task].name);
  guint32 i;

  run.evidence = evidence;
  BD_BISECT (i, 0, walk->graph->n_waits,
             waits[probe].task < task ||
                 (waits[probe].task == task && waits[probe].start_ns < end_ns));

  while (i-- > 0 && waits[i].task == task && waits[i].end_ns > MAX (start_ns, walk->from_ns))
    {
      BdSegment wait = segment_in (walk, task, waits[i].kind, waits[i].name);

      wait.wait = i;
      wait.evidence = waits[i].evidence;
      wait.stack = waits[i].stack;
      wait.is_off_cpu = TRUE;
      extend (walk, waits[i].end_ns, run);
      extend (walk, MAX (waits[i].start_ns, start_ns), wait);
    }

  extend (walk, start_ns, run);
}

static void
extend_to_origin (Walk *walk, const BdOrigin *origin)
{
  gint64 start_ns = MAX (walk->graph->tasks[origin->task].start_ns, origin->time_ns);

  extend_by_run (walk, origin->task, start_ns, BD_EVIDENCE_RECORDED);
  extend (walk, origin->time_ns, segment_in (walk, origin->task, BD_SEGMENT_QUEUE, origin->name));
}

static void
extend_along_edge (Walk *walk, const BdEdge *edge, gint64 at_ns)
{
  const BdTask *task = &walk->graph->tasks[edge->target];
  gint64 begin_ns = MAX (MAX (task->start_ns, at_ns), MIN (edge->ready_ns, edge->scope_start_ns));
  BdSegment wait = segment_in (walk, edge->target, BD_SEGMENT_QUEUE, edge->name);

  wait.evidence = edge->is_inferred ? edge->evidence : BD_EVIDENCE_RECORDED;
  walk->path->is_ambiguous = edge->evidence == BD_EVIDENCE_AMBIGUOUS;
  walk->path->n_inferred_links += edge->is_inferred && walk->path->range.start_ns > walk->from_ns;

  wait.is_off_cpu = edge->ends_wait;
  wait.stack = edge->ends_wait ? edge->wait_stack : BD_NONE;

  /* Where only the input is known, it is the steps before the run that are unexplained. */
  extend_by_run (walk, edge->target, begin_ns,
                 wait.evidence == BD_EVIDENCE_INPUT_ONLY ? BD_EVIDENCE_ATTRIBUTED : wait.evidence);
  if (edge->kind != BD_SEGMENT_QUEUE)
    extend (walk, MAX (edge->ready_ns, at_ns), wait);

  wait.kind = edge->kind;
  if (edge->kind == BD_SEGMENT_NETWORK)
    wait.request = edge->request;
  extend (walk, at_ns, wait);
}

/* Returns the point in the waker at which the detour of @step from @point begins. */
static BdTaskPoint
begin_detour (Walk *walk, const BdStep *step, BdTaskPoint point)
{
  const BdEdge *edge = &walk->graph->edges[step->edge];

  if (walk->graph->tasks[point.task].start_ns > walk->from_ns)
    {
      bd_marks_add (&walk->walker->taken_edges, step->edge);
      bd_column_append (walk->allocator, &walk->detours,
                        (Detour){ edge, step->cause, walk->from_ns });
      walk->from_ns = MAX (MAX (walk->from_ns, step->cause.time_ns),
                           MIN (edge->unexplained.end_ns, walk->graph->tasks[point.task].start_ns));
    }

  return (BdTaskPoint){ edge->source, MIN (edge->at_ns, point.time_ns) };
}

/* Follows edges to an origin, a dead end or the walk's limit. It enters detours, and ends in them.
 */
static BdWalkEnd
follow_chain (Walk *walk, BdTaskPoint point)
{
  BdWalker *walker = walk->walker;
  const BdCausalGraph *graph = walk->graph;

  for (;;)
    {
      BdStep step = bd_walker_step (walker, point);

      bd_marks_add (&walker->related_tasks, point.task);
      if (step.origin != BD_NONE)
        {
          extend_to_origin (walk, &graph->origins[step.origin]);
          if (graph->origins[step.origin].time_ns < walk->from_ns || walk->detours.len > 0)
            return BD_WALK_LIMIT;

          walk->path->origin = step.origin;
          return BD_WALK_ORIGIN;
        }

      const BdEdge *edge = step.edge != BD_NONE ? &graph->edges[step.edge] : NULL;

      if (edge == NULL)
        extend_by_run (walk, point.task, graph->tasks[point.task].start_ns, BD_EVIDENCE_RECORDED);
      else if (bd_marks_has (&walker->taken_edges, step.edge))
        return BD_WALK_CYCLE;
      else
        {
          if (step.is_detour)
            step.cause = begin_detour (walk, &step, point);

          bd_marks_add (&walker->related_requests, edge->request);
          extend_along_edge (walk, edge, step.cause.time_ns);
        }

      /* An edge at which a detour stops is not taken yet: the path may well come to it again. */
      if (walk->path->range.start_ns <= walk->from_ns)
        return BD_WALK_LIMIT;

      bd_marks_add (&walker->taken_edges, step.edge);
      if (step.cause.task == BD_NONE)
        return step.end;

      point = step.cause;
    }
}

/* For the part of the wait that the waker does not explain, only the thread's own stack is known.
 */
static void
end_detour (Walk *walk, const Detour *detour)
{
  gboolean is_request = detour->edge->evidence == BD_EVIDENCE_SHARED_SERVER;
  BdSegment wait =
      segment_in (walk, detour->edge->target, is_request ? BD_SEGMENT_NETWORK : BD_SEGMENT_TIMER,
                  detour->edge->name);

  wait.stack = detour->edge->wait_stack;
  wait.is_off_cpu = TRUE;
  wait.evidence = is_request ? BD_EVIDENCE_OTHER_CLIENT : BD_EVIDENCE_NO_WAKER;
  walk->from_ns = detour->outer_from_ns;
  extend (walk, detour->start.time_ns, wait);
}

static BdWalkEnd
walk_back (Walk *walk, BdTaskPoint point)
{
  BdWalkEnd end = follow_chain (walk, point);

  while (walk->detours.len > 0)
    {
      Detour detour = walk->detours.items[--walk->detours.len];

      end_detour (walk, &detour);
      end = walk->path->range.start_ns > walk->from_ns ? follow_chain (walk, detour.start)
                                                       : BD_WALK_LIMIT;
    }

  bd_column_clear (&walk->detours);
  return end;
}

static void
reverse_segments (BdCriticalPath *path)
{
  BdSegment *segments = path->segments.items;

  for (guint32 low = 0, high = path->segments.len; low + 1 < high; low++, high--)
    {
      BdSegment spare = segments[low];

      segments[low] = segments[high - 1];
      segments[high - 1] = spare;
    }
}

BdCriticalPath *
bd_walker_walk (BdWalker *self, const BdGoal *goal, GError **error)
{
  const BdObjective *objective = &goal->objective;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCriticalPath) path = g_new0 (BdCriticalPath, 1);
  Walk walk = { self, self->graph, &allocator, path, goal->from_ns };

  path->objective = *objective;
  path->track = goal->track;
  path->end = BD_WALK_NO_LINK;
  path->origin = BD_NONE;
  path->range = (BdRange){ objective->time_ns, objective->time_ns };
  if (objective->task == BD_NONE)
    return g_steal_pointer (&path);

  self->taken_edges.current++;
  self->related_tasks.current++;
  self->related_requests.current++;

  extend (&walk, objective->task_time_ns, segment_in (&walk, objective->task, BD_SEGMENT_FRAME, 0));
  path->end = walk_back (&walk, (BdTaskPoint){ objective->task, objective->task_time_ns });
  reverse_segments (path);

  bd_walker_add_needs (self, &allocator, goal, path);
  bd_walker_add_blockers (self, &allocator, path);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&path) : NULL;
}

void
bd_critical_path_free (BdCriticalPath *self)
{
  bd_column_clear (&self->segments);
  bd_column_clear (&self->blockers);
  bd_column_clear (&self->needs);
  g_free (self);
}

gboolean
bd_segment_get_phases (const BdSegment *self,
                       const BdCausalGraph *graph,
                       gint64 phases_ns[BD_N_NETWORK_PHASES])
{
  gboolean has_any = FALSE;

  for (guint phase = 0; phase < BD_N_NETWORK_PHASES; phase++)
    {
      BdRange range = self->request != BD_NONE ? graph->requests[self->request].phases[phase]
                                               : (BdRange){ 0, 0 };
      gint64 start_ns = MAX (range.start_ns, self->start_ns);
      gint64 end_ns = MIN (range.end_ns, self->end_ns);

      phases_ns[phase] = start_ns < end_ns ? end_ns - start_ns : 0;
      has_any |= phases_ns[phase] > 0;
    }

  return has_any;
}
