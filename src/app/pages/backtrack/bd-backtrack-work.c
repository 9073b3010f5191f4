#include "app/pages/backtrack/bd-backtrack-work.h"

#include "analysis/backtrack/bd-critical-path-text.h"
#include "base/bd-time-sort.h"

static BdWalker *
new_walker (const BdProfile *profile, const BdCausalGraph **graph, GError **error)
{
  *graph = bd_causal_graph_get (profile, error);
  return *graph != NULL ? bd_walker_new (*graph, error) : NULL;
}

gpointer
bd_catalog_make (gpointer profile, GCancellable *cancellable, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCatalog) self = g_new0 (BdCatalog, 1);
  g_autoptr (BdWalker) walker = new_walker (profile, &self->graph, error);

  self->profile = bd_profile_ref (profile);
  if (walker == NULL ||
      (self->list = bd_objective_list_new (self->graph, walker, NULL, error)) == NULL)
    return NULL;

  self->group_of_occurrence = bd_allocator_new0 (&allocator, guint32, self->graph->n_objectives);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (guint32 i = 0; i < self->list->groups.len; i++)
    {
      const BdObjectiveGroup *group = &self->list->groups.items[i];

      for (guint32 j = 0; j < group->n_occurrences; j++)
        self->group_of_occurrence[&group->occurrences[j] - self->list->occurrences] = i;
    }

  return g_steal_pointer (&self);
}

void
bd_catalog_free (BdCatalog *self)
{
  g_clear_pointer (&self->list, bd_objective_list_free);
  g_free (self->group_of_occurrence);
  bd_profile_unref (self->profile);
  g_free (self);
}

void
bd_walk_order_free (BdWalkOrder *self)
{
  bd_profile_unref (self->profile);
  g_array_unref (self->objectives);
  g_array_unref (self->needs);
  g_free (self);
}

static BdGoal
get_goal (const BdWalkOrder *order, const BdCausalGraph *graph, guint position)
{
  BdGoal goal =
      order->objectives->len > 0
          ? bd_goal_for_objective (graph, g_array_index (order->objectives, guint32, position))
          : bd_goal_for_point (graph, order->track, order->time_ns);

  goal.needs = (gconstpointer) order->needs->data;
  goal.n_needs = order->needs->len;
  return goal;
}

static BdCriticalPathTally *
tally_new (void)
{
  BdCriticalPathTally *self = g_new0 (BdCriticalPathTally, 1);

  self->summary = bd_critical_path_summary_new ();
  return self;
}

static gboolean
tally_add (BdCriticalPathTally *self,
           const BdProfile *profile,
           const BdCausalGraph *graph,
           const BdCriticalPath *path,
           GError **error)
{
  self->ranking.total_ns += path->range.end_ns - path->range.start_ns;
  return bd_critical_path_summary_add (self->summary, profile, graph, path, error);
}

static void
tally_finish (BdCriticalPathTally *self)
{
  self->ranking.blockers =
      bd_critical_path_summary_rank_blockers (self->summary, &self->ranking.n_blockers);
  self->times = bd_kind_times (self->summary, BD_SEGMENT_KINDS_ALL);
}

gpointer
bd_critical_path_tally_make (gpointer input, GCancellable *cancellable, GError **error)
{
  const BdWalkOrder *order = input;
  const BdCausalGraph *graph;
  g_autoptr (BdWalker) walker = new_walker (order->profile, &graph, error);
  g_autoptr (BdCriticalPathTally) self = tally_new ();

  if (walker == NULL)
    return NULL;

  for (guint i = 0; i < order->objectives->len; i++)
    {
      BdGoal goal = get_goal (order, graph, i);
      g_autoptr (BdCriticalPath) path = bd_walker_walk (walker, &goal, error);

      if (path == NULL || !tally_add (self, order->profile, graph, path, error) ||
          g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
    }

  tally_finish (self);
  return g_steal_pointer (&self);
}

void
bd_critical_path_tally_free (BdCriticalPathTally *self)
{
  bd_critical_path_summary_free (self->summary);
  g_free (self);
}

static gboolean
is_own_need (const BdGoal *goal, BdCausalName name)
{
  for (guint32 i = 0; i < goal->n_needs; i++)
    if (goal->needs[i] == name)
      return TRUE;

  return FALSE;
}

/* Of each name the last occurrence is offered, since that is the one that the walk takes. */
static gboolean
list_choices (BdWalk *self, const BdGoal *goal, GError **error)
{
  const BdCausalGraph *graph = self->graph;
  const BdCriticalPath *path = self->path;
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree guint8 *is_listed =
      bd_allocator_new0 (&allocator, guint8, bd_interner_get_size (&graph->side.names));

  if (!bd_allocator_check (&allocator, error))
    return FALSE;

  for (guint32 i = 0; i < path->needs.len; i++)
    {
      const BdNeed *need = &path->needs.items[i];

      is_listed[need->name] = TRUE;
      bd_column_append (
          &allocator, &self->choices,
          (BdNeedChoice){ need->time_ns, need->name, i, is_own_need (goal, need->name) });
    }

  for (guint32 i = graph->n_objectives; i-- > 0;)
    {
      const BdObjective *row = &graph->objectives[i];

      if (row->time_ns < path->range.start_ns || row->time_ns > path->range.end_ns ||
          (row->kind != BD_OBJECTIVE_MARK && row->kind != BD_OBJECTIVE_MILESTONE) ||
          i == goal->index || is_listed[row->name])
        continue;

      is_listed[row->name] = TRUE;
      bd_column_append (&allocator, &self->choices,
                        (BdNeedChoice){ row->task_time_ns, row->name, BD_NONE, TRUE });
    }

  bd_time_sort_rows (&allocator, self->choices.items, self->choices.len, sizeof (BdNeedChoice));
  return bd_allocator_check (&allocator, error);
}

gpointer
bd_walk_make (gpointer input, GCancellable *cancellable, GError **error)
{
  const BdWalkOrder *order = input;
  g_autoptr (BdWalk) self = g_new0 (BdWalk, 1);
  g_autoptr (BdWalker) walker = new_walker (order->profile, &self->graph, error);

  self->profile = bd_profile_ref (order->profile);
  self->tally = tally_new ();
  if (walker == NULL)
    return NULL;

  BdGoal goal = get_goal (order, self->graph, 0);

  self->path = bd_walker_walk (walker, &goal, error);
  if (self->path == NULL || g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !tally_add (self->tally, self->profile, self->graph, self->path, error) ||
      !list_choices (self, &goal, error))
    return NULL;

  tally_finish (self->tally);
  self->answer = bd_critical_path_dup_answer (self->path, self->graph);
  self->lanes = bd_critical_path_lanes_new (self->profile, self->graph, self->path, error);
  return self->lanes != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_walk_free (BdWalk *self)
{
  g_clear_pointer (&self->lanes, bd_critical_path_lanes_free);
  g_clear_pointer (&self->path, bd_critical_path_free);
  bd_critical_path_tally_free (self->tally);
  bd_column_clear (&self->choices);
  g_free (self->answer);
  bd_profile_unref (self->profile);
  g_free (self);
}
