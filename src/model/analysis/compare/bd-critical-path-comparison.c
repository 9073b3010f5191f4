#include "analysis/compare/bd-critical-path-comparison.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/compare/bd-objective-changes.h"
#include "analysis/compare/bd-sequence-alignment.h"
#include "analysis/compare/bd-stable-name.h"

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
  BdRunWalker walker;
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
  bd_run_walker_clear (&self->walker);
  g_string_free (self->key, TRUE);
  bd_interner_clear (&self->step_keys);
  bd_interner_clear (&self->blocker_keys);
  bd_column_clear (&self->longest_ns);
  bd_allocator_clear (&self->allocator);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparer, comparer_clear)

static gboolean
walk_run (Comparer *self, const BdCompareLedgerRun *run, const char *name, GError **error)
{
  BdCriticalPath *path = bd_run_walker_walk (&self->walker, run, name, error);
  Walk walk = { run->side, run->run, self->walker.graph, path };

  if (path != NULL)
    g_array_append_val (self->walks, walk);

  return path != NULL;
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

  row->blocked_ns[walk->side] +=
      (double) length_ns / result->comparison->judge.facts.n_runs[walk->side];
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
  const BdJudge *judge = &result->comparison->judge;
  double share = bd_comparison_get_objective_share (result->comparison);
  g_auto (BdCostTable) times = { 0 }; /* a row for each kind, and then one for the whole */

  for (guint i = 0; i < self->walks->len; i++)
    {
      const Walk *walk = &g_array_index (self->walks, Walk, i);
      const BdCriticalPath *path = walk->path;

      result->n_incomplete += path->end != BD_WALK_ORIGIN;
      bd_cost_table_add (&times, &self->allocator, BD_N_SEGMENT_KINDS, i,
                         bd_amount_measured ((double) get_length_ns (path->range)));
      for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
        bd_cost_table_add (&times, &self->allocator, kind, i,
                           bd_amount_measured ((double) path->by_kind_ns[kind]));
      for (guint32 j = 0; j < path->blockers.len; j++)
        add_blocker (self, walk, &path->blockers.items[j]);
    }

  result->total_ns = bd_judge_test (judge, &times, BD_N_SEGMENT_KINDS, BD_ROW_DURATION, share);

  /* Once the whole has a verdict, the kinds only tell where it comes from. */
  if (bd_verdict_get_direction (result->total_ns.verdict) == 0)
    share /= BD_N_SEGMENT_KINDS;

  for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    {
      BdChange *change = &result->by_kind_ns[kind];

      *change = bd_judge_test (judge, &times, kind, BD_ROW_DURATION, share);
      if (change->before == result->total_ns.before && change->after == result->total_ns.after)
        *change = result->total_ns;
      else if (fabs (bd_change_get_difference (change)) <
               judge->min_effect * result->total_ns.before)
        change->verdict =
            bd_verdict_get_direction (change->verdict) != 0 ? BD_VERDICT_SMALL : BD_VERDICT_NOISE;
    }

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
  const guint32 *n_runs = self->result->comparison->judge.facts.n_runs;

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
  self->objective = g_strdup (objective);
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
  g_free (self->objective);
  g_free (self);
}
