#include "app/pages/backtrack/bd-backtrack-work.h"

#include "analysis/backtrack/bd-critical-path-text.h"
#include "base/bd-time-sort.h"
#include "session/bd-open-request.h"

static BdWalker *
new_walker (const BdProfile *profile, const BdCausalGraph **graph, GError **error)
{
  *graph = bd_causal_graph_get (profile, error);
  return *graph != NULL ? bd_walker_new (*graph, error) : NULL;
}

BdQuery *
bd_objectives_query_new (const BdProfile *profile, gboolean includes_browser)
{
  BdQuery *query = bd_query_new (profile);

  if (!includes_browser)
    bd_query_choose_page (query, profile);

  return query;
}

gpointer
bd_catalog_make (gpointer input, GCancellable *cancellable, GError **error)
{
  const BdJobInput *order = input;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCatalog) self = g_new0 (BdCatalog, 1);
  g_autoptr (BdWalker) walker = new_walker (order->profile, &self->graph, error);

  self->profile = bd_profile_ref (order->profile);
  if (walker == NULL ||
      (self->list = bd_objective_list_new (self->graph, walker, order->query, error)) == NULL)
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
bd_recordings_order_free (BdRecordingsOrder *self)
{
  bd_session_unref (self->session);
  g_strfreev (self->paths);
  g_free (self);
}

GHashTable *
bd_recordings_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) bd_profile_unref);
}

static gboolean
open_recording (GHashTable *recordings,
                BdSession *session,
                char *path,
                GCancellable *cancellable,
                GError **error)
{
  BdOpenRequest request = { session, (char *[]){ path, NULL } };
  g_autoptr (BdJobInput) opened = bd_open_request_run (&request, cancellable, error);

  if (opened != NULL)
    g_hash_table_insert (recordings, g_canonicalize_filename (path, NULL),
                         bd_profile_ref (opened->profile));

  return opened != NULL;
}

gpointer
bd_recordings_make (gpointer input, GCancellable *cancellable, GError **error)
{
  const BdRecordingsOrder *order = input;
  g_autoptr (GHashTable) recordings = bd_recordings_new ();

  for (GStrv path = order->paths; *path != NULL; path++)
    {
      g_auto (BdArchivePath) found = { 0 };

      /* Opening what cannot be looked into gives the error, with the file's name. */
      if (!bd_archive_path_look (&found, order->session->archives, *path, NULL) ||
          found.profiles == NULL)
        {
          if (!open_recording (recordings, order->session, *path, cancellable, error))
            return NULL;
          continue;
        }

      for (guint i = 0; i < found.profiles->len; i++)
        {
          g_autofree char *member = bd_archive_path_dup_path (&found, found.profiles->pdata[i]);

          if (!open_recording (recordings, order->session, member, cancellable, error))
            return NULL;
        }
    }

  return g_steal_pointer (&recordings);
}

void
bd_walk_order_free (BdWalkOrder *self)
{
  bd_profile_unref (self->profile);
  g_array_unref (self->objectives);
  g_array_unref (self->needs);
  g_ptr_array_unref (self->others);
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
  self->n_recordings = 1;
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
}

static gboolean
tally_order (BdCriticalPathTally *self,
             const BdWalkOrder *order,
             GCancellable *cancellable,
             GError **error)
{
  const BdCausalGraph *graph;
  g_autoptr (BdWalker) walker = new_walker (order->profile, &graph, error);

  for (guint i = 0; walker != NULL && i < order->objectives->len; i++)
    {
      BdGoal goal = get_goal (order, graph, i);
      g_autoptr (BdCriticalPath) path = bd_walker_walk (walker, &goal, error);

      if (path == NULL || !tally_add (self, order->profile, graph, path, error) ||
          g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }

  return walker != NULL;
}

/* Finds in @catalog the objectives that have the @name of one in @graph, or else returns NULL. */
static const BdObjectiveGroup *
find_namesakes (const BdCatalog *catalog, const BdCausalGraph *graph, BdCausalName name)
{
  for (guint32 i = 0; i < catalog->list->groups.len; i++)
    if (g_str_equal (bd_causal_graph_get_name (catalog->graph, catalog->list->groups.items[i].name),
                     bd_causal_graph_get_name (graph, name)))
      return &catalog->list->groups.items[i];

  return NULL;
}

static gboolean
tally_other (BdCriticalPathTally *self,
             const BdWalkOrder *order,
             BdProfile *profile,
             GCancellable *cancellable,
             GError **error)
{
  const BdCausalGraph *graph = bd_causal_graph_get (order->profile, NULL);
  g_autoptr (BdQuery) query = bd_objectives_query_new (profile, order->includes_browser);
  g_autoptr (BdCatalog) catalog =
      bd_catalog_make (&(BdJobInput){ profile, query }, cancellable, error);

  if (catalog == NULL)
    return FALSE;

  const BdObjectiveGroup *group = find_namesakes (
      catalog, graph, graph->objectives[g_array_index (order->objectives, guint32, 0)].name);
  g_autoptr (GArray) objectives = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) needs = g_array_new (FALSE, FALSE, sizeof (BdCausalName));

  for (guint32 i = 0; group != NULL && i < group->n_occurrences; i++)
    g_array_append_vals (objectives, &group->occurrences[i].objective, 1);
  for (guint i = 0; i < order->needs->len; i++)
    {
      const BdObjectiveGroup *need =
          find_namesakes (catalog, graph, g_array_index (order->needs, BdCausalName, i));

      if (need != NULL)
        g_array_append_vals (needs, &need->name, 1);
    }

  self->n_recordings++;
  self->n_lacking += group == NULL;
  return tally_order (self, &(BdWalkOrder){ profile, objectives, .needs = needs }, cancellable,
                      error);
}

gpointer
bd_critical_path_tally_make (gpointer input, GCancellable *cancellable, GError **error)
{
  const BdWalkOrder *order = input;
  g_autoptr (BdCriticalPathTally) self = tally_new ();

  if (!tally_order (self, order, cancellable, error))
    return NULL;

  for (guint i = 0; i < order->others->len; i++)
    if (!tally_other (self, order, order->others->pdata[i], cancellable, error))
      return NULL;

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
  self->answer =
      bd_critical_path_dup_answer (self->path, self->graph, bd_packet_log_get (self->profile));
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
