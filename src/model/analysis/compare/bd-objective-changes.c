#include "config.h"

#include "analysis/compare/bd-objective-changes.h"

#include <glib/gi18n.h>

#include "base/bd-bisect.h"
#include "base/bd-error.h"

/* Each costs a walk in every run and a part of the budget. */
#define MAX_JUDGED_OF_A_KIND 8

/* The likeliest goals come first. A user waits for the first three; the others only end a delay. */
static const BdObjectiveKind kinds[] = { BD_OBJECTIVE_MARK, BD_OBJECTIVE_INTERACTION,
                                         BD_OBJECTIVE_MILESTONE, BD_OBJECTIVE_LONG_TASK,
                                         BD_OBJECTIVE_LONG_FRAME };

#define N_AWAITED_KINDS 3

/* Sets @first and @end around the objectives in @range. */
static void
find_in_range (const BdCausalGraph *graph, BdRange range, guint32 *first, guint32 *end)
{
  BD_BISECT (*first, 0, graph->n_objectives, graph->objectives[probe].time_ns < range.start_ns);
  BD_BISECT (*end, *first, graph->n_objectives, graph->objectives[probe].time_ns <= range.end_ns);
}

/* Adds the names of @kind that every run has, the last one reached first. */
static gboolean
list_kind (const BdCompareLedger *ledger,
           BdObjectiveKind kind,
           GPtrArray *common,
           guint limit,
           GError **error)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  guint most = common->len + limit;

  for (guint32 n_earlier = 0;
       n_earlier < ledger->n_runs && (n_earlier == 0 || g_hash_table_size (counts) > 0);
       n_earlier++)
    {
      const BdRun *run = ledger->runs[n_earlier].run;
      const BdCausalGraph *graph = bd_causal_graph_get (run->profile, error);
      guint32 first, end;

      if (graph == NULL)
        return FALSE;

      find_in_range (graph, run->query->range, &first, &end);
      for (guint32 i = end; i-- > first;)
        {
          gpointer name = bd_unconst (bd_causal_graph_get_name (graph, graph->objectives[i].name));

          if (graph->objectives[i].kind != kind ||
              GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) != n_earlier)
            continue;

          g_hash_table_insert (counts, name, GUINT_TO_POINTER (n_earlier + 1));
          if (n_earlier + 1 == ledger->n_runs && common->len < most)
            g_ptr_array_add (common, name);
        }
    }

  return TRUE;
}

static GPtrArray *
list_common (const BdCompareLedger *ledger, guint n_kinds, guint limit, GError **error)
{
  g_autoptr (GPtrArray) common = g_ptr_array_new ();

  for (guint i = 0; i < n_kinds; i++)
    if (!list_kind (ledger, kinds[i], common, limit, error))
      return NULL;

  return g_steal_pointer (&common);
}

GPtrArray *
bd_comparison_list_objectives (const BdComparison *comparison, GError **error)
{
  return list_common (comparison->ledger, G_N_ELEMENTS (kinds), G_MAXINT, error);
}

static guint32
find_objective (const BdCausalGraph *graph, const BdQuery *query, const char *name)
{
  guint32 elsewhere = BD_NONE;
  guint32 first, end;

  find_in_range (graph, query->range, &first, &end);
  for (guint32 i = first; i < end; i++)
    {
      const BdObjective *objective = &graph->objectives[i];

      if (!g_str_equal (bd_causal_graph_get_name (graph, objective->name), name))
        continue;
      if (objective->task != BD_NONE &&
          bd_query_has_track (query, graph->tasks[objective->task].track))
        return i;
      elsewhere = MIN (elsewhere, i);
    }

  return elsewhere;
}

BdCriticalPath *
bd_run_walker_walk (BdRunWalker *self,
                    const BdCompareLedgerRun *run,
                    const char *name,
                    GError **error)
{
  const BdCausalGraph *graph = bd_causal_graph_get (run->run->profile, error);

  if (graph == NULL)
    return NULL;

  guint32 objective = find_objective (graph, run->run->query, name);

  if (objective == BD_NONE)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   _ ("A run of side %s has no objective named “%s”."),
                   run->side == BD_BEFORE ? "A" : "B", name);
      return NULL;
    }

  if (graph != self->graph)
    {
      bd_run_walker_clear (self);
      *self = (BdRunWalker){ graph, bd_walker_new (graph, error) };
    }

  BdGoal goal = bd_goal_for_objective (graph, objective);

  return self->walker != NULL ? bd_walker_walk (self->walker, &goal, error) : NULL;
}

void
bd_run_walker_clear (BdRunWalker *self)
{
  g_clear_pointer (&self->walker, bd_walker_free);
}

double
bd_comparison_get_objective_share (const BdComparison *self)
{
  return BD_OBJECTIVES_SHARE / MAX (self->objectives.len, 1);
}

gboolean
bd_comparison_judge_objectives (BdComparison *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) names =
      list_common (self->ledger, N_AWAITED_KINDS, MAX_JUDGED_OF_A_KIND, error);
  gboolean lacks_origin[N_AWAITED_KINDS * MAX_JUDGED_OF_A_KIND] = { FALSE };
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdRunWalker) walker = { 0 };
  g_auto (BdCostTable) times = { 0 };

  if (names == NULL)
    return FALSE;

  for (guint32 run = 0; run < self->ledger->n_runs; run++)
    for (guint i = 0; i < names->len; i++)
      if (!lacks_origin[i])
        {
          g_autoptr (BdCriticalPath) path =
              bd_run_walker_walk (&walker, &self->ledger->runs[run], names->pdata[i], error);

          if (path == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
            return FALSE;

          lacks_origin[i] = path->end != BD_WALK_ORIGIN;
          bd_cost_table_add (
              &times, &allocator, i, run,
              bd_amount_measured ((double) (path->range.end_ns - path->range.start_ns)));
        }

  for (guint i = 0; i < names->len; i++)
    if (!lacks_origin[i])
      bd_column_append (&allocator, &self->objectives, (BdObjectiveChange){ names->pdata[i] });

  for (guint i = 0, kept = 0; i < names->len && kept < self->objectives.len; i++)
    if (!lacks_origin[i])
      self->objectives.items[kept++].time_ns = bd_judge_test (
          &self->judge, &times, i, BD_ROW_DURATION, bd_comparison_get_objective_share (self));

  return bd_allocator_check (&allocator, error);
}
