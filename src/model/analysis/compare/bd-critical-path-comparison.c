#include "config.h"

#include "analysis/compare/bd-critical-path-comparison.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/compare/bd-sequence-alignment.h"
#include "analysis/compare/bd-stable-name.h"
#include "base/bd-error.h"

typedef struct
{
  BdSideIndex side;
  const BdRun *run;
  const BdCausalGraph *graph;
  BdCriticalPath *path;
} Walk;

typedef struct
{
  BdCriticalPathComparison *result;
  BdAllocator allocator;
  GArray *walks;
  GString *key;
  BdInterner step_keys;
  BdInterner blocker_keys; /* numbered as the result's blockers */
  BdTimeColumn longest_ns; /* for each of those */
  const Walk *medians[BD_N_SIDES];
  guint32 next_segments[BD_N_SIDES];
} Comparer;

static void
comparer_clear (Comparer *self)
{
  for (guint i = 0; i < self->walks->len; i++)
    g_clear_pointer (&g_array_index (self->walks, Walk, i).path, bd_critical_path_free);

  g_array_unref (self->walks);
  g_string_free (self->key, TRUE);
  bd_interner_clear (&self->step_keys);
  bd_interner_clear (&self->blocker_keys);
  bd_column_clear (&self->longest_ns);
  bd_allocator_clear (&self->allocator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparer, comparer_clear)

/* Counts @run for each name that all @n_earlier runs had too. Appends to @common, if not NULL. */
static void
count_objectives (const BdRun *run,
                  const BdCausalGraph *graph,
                  guint n_earlier,
                  GHashTable *counts,
                  GPtrArray *common)
{
  static const BdObjectiveKind kinds[] = { BD_OBJECTIVE_MARK, BD_OBJECTIVE_INTERACTION,
                                           BD_OBJECTIVE_MILESTONE, BD_OBJECTIVE_LONG_TASK,
                                           BD_OBJECTIVE_LONG_FRAME };

  /* The last of a kind is the likeliest goal. */
  for (guint k = 0; k < G_N_ELEMENTS (kinds); k++)
    for (guint32 i = graph->n_objectives; i-- > 0;)
      {
        const BdObjective *objective = &graph->objectives[i];
        gpointer name = bd_unconst (bd_causal_graph_get_name (graph, objective->name));

        if (objective->kind != kinds[k] || objective->time_ns < run->query->range.start_ns ||
            objective->time_ns > run->query->range.end_ns ||
            GPOINTER_TO_UINT (g_hash_table_lookup (counts, name)) != n_earlier)
          continue;

        g_hash_table_insert (counts, name, GUINT_TO_POINTER (n_earlier + 1));
        if (common != NULL)
          g_ptr_array_add (common, name);
      }
}

GPtrArray *
bd_comparison_list_objectives (const BdComparison *comparison, GError **error)
{
  const BdCompareLedger *ledger = comparison->ledger;
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) common = g_ptr_array_new ();

  for (guint32 i = 0; i < ledger->n_runs; i++)
    {
      const BdCausalGraph *graph = bd_causal_graph_get (ledger->runs[i].run->profile, error);

      if (graph == NULL)
        return NULL;
      count_objectives (ledger->runs[i].run, graph, i, counts,
                        i + 1 == ledger->n_runs ? common : NULL);
    }

  if (common->len > 0)
    return g_steal_pointer (&common);

  g_set_error_literal (
      error, BD_ERROR, BD_ERROR_BAD_QUERY,
      _ ("No objective is in every run. A critical path leads to a mark, a paint or "
         "the end of an interaction that both sides have."));
  return NULL;
}

static guint32
find_objective (const BdCausalGraph *graph, const BdQuery *query, const char *name)
{
  guint32 elsewhere = BD_NONE;

  for (guint32 i = 0; i < graph->n_objectives; i++)
    {
      const BdObjective *objective = &graph->objectives[i];

      if (objective->time_ns < query->range.start_ns || objective->time_ns > query->range.end_ns ||
          !g_str_equal (bd_causal_graph_get_name (graph, objective->name), name))
        continue;
      if (objective->task != BD_NONE &&
          bd_query_has_track (query, graph->tasks[objective->task].track))
        return i;
      elsewhere = MIN (elsewhere, i);
    }

  return elsewhere;
}

static gboolean
walk_run (Comparer *self, const BdCompareLedgerRun *run, const char *name, GError **error)
{
  Walk walk = { run->side, run->run, bd_causal_graph_get (run->run->profile, error) };

  if (walk.graph == NULL)
    return FALSE;

  guint32 objective = find_objective (walk.graph, walk.run->query, name);

  if (objective == BD_NONE)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   _ ("A run of side %s has no objective named “%s”."),
                   run->side == BD_BEFORE ? "A" : "B", name);
      return FALSE;
    }

  g_autoptr (BdWalker) walker = bd_walker_new (walk.graph, error);
  BdGoal goal = bd_goal_for_objective (walk.graph, objective);

  walk.path = walker != NULL ? bd_walker_walk (walker, &goal, error) : NULL;
  g_array_append_val (self->walks, walk);
  self->result->objective = bd_causal_graph_get_name (walk.graph, goal.objective.name);
  return walk.path != NULL;
}

static gint64
get_length_ns (BdRange range)
{
  return range.end_ns - range.start_ns;
}

static const char *
get_thread_name (const BdRun *run, BdTrackIndex track)
{
  return track != BD_NONE ? bd_profile_get_string (run->profile, run->profile->tracks[track].name)
                          : "";
}

/* Threads of a pool, such as "Worker #3", stand in for each other. */
static guint32
add_key (Comparer *self, BdInterner *keys, const char *name, const char *thread, guint kind)
{
  bd_stable_name_of_text (self->key, name);
  g_string_append_printf (self->key, "\n%u\n%.*s", kind, (int) strcspn (thread, "#0123456789"),
                          thread);

  return bd_interner_add (keys, &self->allocator, bd_slice_from_string (self->key->str));
}

static void
add_blocker (Comparer *self, const Walk *walk, const BdBlocker *blocker)
{
  BdCriticalPathComparison *result = self->result;
  const BdProfile *profile = walk->run->profile;
  BdBlockerChange first = { bd_task_get_title (walk->graph, blocker->task),
                            get_thread_name (walk->run, blocker->track), "", blocker->is_related };
  guint32 index = add_key (self, &self->blocker_keys, first.name, first.thread, 0);
  gint64 length_ns = get_length_ns (blocker->range);

  if (index == result->blockers.len)
    {
      bd_column_append (&self->allocator, &result->blockers, first);
      bd_column_append (&self->allocator, &self->longest_ns, 0);
    }
  if (bd_allocator_failed (&self->allocator))
    return;

  BdBlockerChange *row = &result->blockers.items[index];

  row->blocked_ns[walk->side] += (double) length_ns / result->comparison->judge.n_runs[walk->side];
  if (length_ns > self->longest_ns.items[index])
    {
      BdCriticalPathFunctions sampled =
          bd_critical_path_functions_for_range (profile, blocker->track, blocker->range);

      self->longest_ns.items[index] = length_ns;
      row->is_related = blocker->is_related;
      row->function =
          sampled.len > 0 ? bd_profile_get_function_name (profile, sampled.items[0]) : "";
    }
}

static int
compare_blockers (const void *a, const void *b)
{
  const BdBlockerChange *first = a;
  const BdBlockerChange *second = b;
  double gap = fabs (second->blocked_ns[BD_AFTER] - second->blocked_ns[BD_BEFORE]) -
               fabs (first->blocked_ns[BD_AFTER] - first->blocked_ns[BD_BEFORE]);

  return gap != 0 ? (gap > 0) - (gap < 0) : strcmp (first->name, second->name);
}

static void
sum_up (Comparer *self)
{
  BdCriticalPathComparison *result = self->result;
  BdTally totals[BD_N_SIDES] = { 0 };
  BdTally kinds[BD_N_SEGMENT_KINDS][BD_N_SIDES] = { 0 };

  for (guint i = 0; i < self->walks->len; i++)
    {
      const Walk *walk = &g_array_index (self->walks, Walk, i);
      const BdCriticalPath *path = walk->path;

      result->n_incomplete += path->end != BD_WALK_ORIGIN;
      bd_tally_add_run (&totals[walk->side], (BdAmount){ (double) get_length_ns (path->range) });
      for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
        bd_tally_add_run (&kinds[kind][walk->side], (BdAmount){ (double) path->by_kind_ns[kind] });
      for (guint32 j = 0; j < path->blockers.len; j++)
        add_blocker (self, walk, &path->blockers.items[j]);
    }

  result->total_ns = bd_comparison_test_measure (result->comparison, totals);

  double least = result->comparison->options.min_effect * result->total_ns.before;

  for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      result->by_kind_ns[kind] = bd_comparison_test_measure (result->comparison, kinds[kind]);
      if (fabs (bd_change_get_difference (&result->by_kind_ns[kind])) < least)
        result->by_kind_ns[kind].verdict = BD_VERDICT_NOISE;
    }

  bd_changes_correct (result->by_kind_ns, BD_N_SEGMENT_KINDS, sizeof (BdChange), &self->allocator);
  if (result->blockers.len > 1)
    qsort (result->blockers.items, result->blockers.len, sizeof (BdBlockerChange),
           compare_blockers);
}

static int
compare_walks (gconstpointer a, gconstpointer b)
{
  const Walk *first = a;
  const Walk *second = b;
  gint64 gap = get_length_ns (first->path->range) - get_length_ns (second->path->range);

  return first->side != second->side ? (int) first->side - (int) second->side
                                     : (gap > 0) - (gap < 0);
}

static BdCriticalPathStep
make_step (const Comparer *self, BdSideIndex side, guint32 index)
{
  const Walk *walk = self->medians[side];
  const BdSegment *segment = &walk->path->segments.items[index];
  BdCriticalPathStep step = { .kind = segment->kind,
                              .name = bd_causal_graph_get_name (walk->graph, segment->name),
                              .thread = get_thread_name (walk->run, segment->track) };

  step.durations_ns[side] = (double) (segment->end_ns - segment->start_ns);
  return step;
}

static void
add_lone_steps (Comparer *self, BdSideIndex side, guint32 end)
{
  for (guint32 i = self->next_segments[side]; i < end; i++)
    bd_column_append (&self->allocator, &self->result->steps, make_step (self, side, i));
  self->next_segments[side] = end + 1;
}

static void
add_paired_step (guint32 before, guint32 after, gpointer data)
{
  Comparer *self = data;
  BdCriticalPathStep step = make_step (self, BD_AFTER, after);

  step.durations_ns[BD_BEFORE] = make_step (self, BD_BEFORE, before).durations_ns[BD_BEFORE];
  add_lone_steps (self, BD_BEFORE, before);
  add_lone_steps (self, BD_AFTER, after);
  bd_column_append (&self->allocator, &self->result->steps, step);
}

/* Segments weigh their time, so the many tiny ones cannot pull the large ones apart. */
static BdAlignedItem *
list_items (Comparer *self, BdSideIndex side)
{
  guint32 n_segments = self->medians[side]->path->segments.len;
  BdAlignedItem *items = bd_allocator_new0 (&self->allocator, BdAlignedItem, n_segments);

  for (guint32 i = 0; items != NULL && i < n_segments; i++)
    {
      BdCriticalPathStep step = make_step (self, side, i);

      items[i] =
          (BdAlignedItem){ add_key (self, &self->step_keys, step.name, step.thread, step.kind), 0,
                           (float) step.durations_ns[side], i };
    }

  return items;
}

static void
align_medians (Comparer *self)
{
  const guint32 *n_runs = self->result->comparison->judge.n_runs;

  g_array_sort (self->walks, compare_walks);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      self->medians[side] =
          &g_array_index (self->walks, Walk, side * n_runs[BD_BEFORE] + (n_runs[side] - 1) / 2);
      memcpy (self->result->median_by_kind_ns[side], self->medians[side]->path->by_kind_ns,
              sizeof self->result->median_by_kind_ns[side]);
    }

  guint32 n_before = self->medians[BD_BEFORE]->path->segments.len;
  guint32 n_after = self->medians[BD_AFTER]->path->segments.len;
  g_autofree BdAlignedItem *before = list_items (self, BD_BEFORE);
  g_autofree BdAlignedItem *after = list_items (self, BD_AFTER);

  if (after == NULL)
    return;

  bd_sequences_align (before, n_before, after, n_after, add_paired_step, self);
  add_lone_steps (self, BD_BEFORE, n_before);
  add_lone_steps (self, BD_AFTER, n_after);
}

BdCriticalPathComparison *
bd_critical_path_comparison_new (const BdComparison *comparison,
                                 const char *objective,
                                 GError **error)
{
  g_autoptr (BdCriticalPathComparison) self = g_new0 (BdCriticalPathComparison, 1);
  g_auto (Comparer) comparer = { self, .walks = g_array_new (FALSE, FALSE, sizeof (Walk)),
                                 .key = g_string_new (NULL) };

  self->comparison = bd_comparison_ref (comparison);
  for (guint32 i = 0; i < comparison->ledger->n_runs; i++)
    if (!walk_run (&comparer, &comparison->ledger->runs[i], objective, error))
      return NULL;

  sum_up (&comparer);
  align_medians (&comparer);
  return bd_allocator_check (&comparer.allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_critical_path_comparison_free (BdCriticalPathComparison *self)
{
  bd_column_clear (&self->steps);
  bd_column_clear (&self->blockers);
  bd_comparison_unref (self->comparison);
  g_free (self);
}
