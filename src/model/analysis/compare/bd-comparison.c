#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/compare/bd-comparison-private.h"
#include "analysis/compare/bd-objective-changes.h"
#include "analysis/compare/bd-sum-verdicts.h"
#include "analysis/memory/bd-gc-list.h"
#include "profile/bd-runs.h"

/* Bytes, and counts of events such as allocations or instructions, are the same on any machine. */
static gboolean
is_timelike (const BdProfile *catalog)
{
  const char *id = bd_profile_get_string (catalog, catalog->metrics[0].id);

  if (catalog->metrics[0].unit == BD_UNIT_COUNT)
    return g_str_equal (id, BD_METRIC_SAMPLES) || strstr (id, "cycles") != NULL;

  return catalog->metrics[0].unit != BD_UNIT_BYTES;
}

static BdRunOrder
find_order (const BdComparison *self, const guint32 n_runs[BD_N_SIDES], BdAllocator *allocator)
{
  const BdCompareLedger *ledger = self->ledger;
  g_autofree BdRange *times = bd_allocator_new0 (allocator, BdRange, ledger->n_runs);

  if (times == NULL)
    return (BdRunOrder){ FALSE };

  for (guint32 i = 0; i < ledger->n_runs; i++)
    {
      const BdRuns *runs = bd_runs_get (ledger->runs[i].run->profile, NULL);
      BdRange own = ledger->runs[i].times;

      if (runs != NULL && own.start_ns < own.end_ns)
        times[i] = (BdRange){ bd_runs_get_recorded_time (runs, own.start_ns),
                              bd_runs_get_recorded_time (runs, own.end_ns - 1) + 1 };
    }

  BdRunOrder order = bd_run_order_find (times, n_runs, allocator);

  order.is_in_turns |= self->options.is_in_turns && MIN (n_runs[BD_BEFORE], n_runs[BD_AFTER]) > 1;
  return order;
}

/* Gives the judge all but the costs, and scales the runs if they are to be normalised. */
static void
brief_judge (BdComparison *self, BdAllocator *allocator)
{
  BdCompareLedgerRun *runs = self->ledger->runs;
  BdRunFacts facts = { { bd_side_get_n_runs (self->sides[BD_BEFORE]),
                         bd_side_get_n_runs (self->sides[BD_AFTER]) },
                       TRUE,
                       is_timelike (self->catalog) };
  double before = 0;

  for (guint32 i = 0; i < self->ledger->n_runs; i++)
    {
      before += runs[i].side == BD_BEFORE ? runs[i].total.value : 0;
      facts.has_samples &= runs[i].has_samples;
    }
  before /= facts.n_runs[BD_BEFORE];

  self->judge =
      (BdJudge){ facts, find_order (self, facts.n_runs, allocator), self->options.false_alarms,
                 self->options.min_effect,
                 MAX (self->options.min_effect * fabs (before), self->options.threshold) };

  for (guint32 i = 0; self->options.normalize && i < self->ledger->n_runs; i++)
    if (runs[i].total.value != 0 && before != 0)
      runs[i].scale = fabs (before / runs[i].total.value); /* A loss must stay one. */
}

/* A function's total is that of the paths on which it is not among its own callers. */
static BdCostTable
tally_totals (const BdComparison *self, BdAllocator *allocator)
{
  const BdCallPathTable *paths = self->ledger->paths;
  g_autofree guint8 *outermost =
      bd_call_path_table_find_outermost (paths, allocator, self->catalog->n_functions);
  g_autofree guint32 *keys =
      bd_allocator_new0 (allocator, guint32, bd_call_path_table_get_size (paths));

  for (BdCallPathIndex path = 0; keys != NULL && path < bd_call_path_table_get_size (paths); path++)
    keys[path] = outermost[path] ? bd_call_path_table_get_function (paths, path) : BD_NONE;

  return bd_compare_ledger_tally (self->ledger, keys, TRUE, allocator);
}

static BdFunctionChange
judge_function (const BdJudge *judge,
                BdFunctionIndex function,
                const BdCostTable *selves,
                const BdCostTable *totals)
{
  /* A total that is nearly the whole must not be easier to confirm than the whole is. */
  double total_share =
      MIN (BD_FUNCTIONS_SHARE * bd_judge_weigh (judge, totals, function), BD_TOTAL_SHARE);
  BdFunctionChange row = { function, BD_NONE,
                           bd_judge_test (judge, selves, function, BD_ROW_FUNCTION,
                                          BD_FUNCTIONS_SHARE *
                                              bd_judge_weigh (judge, selves, function)),
                           bd_judge_test (judge, totals, function, BD_ROW_SUM, total_share) };

  row.net_change = bd_change_get_difference (&row.self);
  if (row.self.verdict == BD_VERDICT_SLOWER && row.total.before == 0)
    row.self.verdict = BD_VERDICT_ADDED;
  else if (row.self.verdict == BD_VERDICT_FASTER && row.total.after == 0)
    row.self.verdict = BD_VERDICT_REMOVED;

  return row;
}

static void
judge_functions (BdComparison *self, BdAllocator *allocator)
{
  guint32 n_functions = self->catalog->n_functions;
  g_auto (BdCostTable) selves = bd_compare_ledger_tally (
      self->ledger, self->ledger->paths->tree.keys.items, FALSE, allocator);
  g_auto (BdCostTable) totals = tally_totals (self, allocator);

  bd_judge_prepare (&self->judge, &selves, allocator);
  self->functions = bd_allocator_new0 (allocator, BdFunctionChange, n_functions);
  self->function_rows = bd_allocator_new0 (allocator, guint32, n_functions);
  if (bd_allocator_failed (allocator))
    return;

  for (BdFunctionIndex function = 0; function < n_functions; function++)
    {
      self->function_rows[function] = BD_NONE;
      if (bd_cost_table_get_first (&totals, function) == NULL)
        continue;

      self->function_rows[function] = self->n_functions;
      self->functions[self->n_functions++] =
          judge_function (&self->judge, function, &selves, &totals);
    }

  /* The speeds of scaled runs say nothing of the machine. */
  if (self->options.normalize)
    self->judge.machine_ratio = NAN;
}

static gboolean
judge_gcs (BdComparison *self, BdAllocator *allocator, GError **error)
{
  g_auto (BdCostTable) counts = { 0 };
  g_auto (BdCostTable) pauses = { 0 };

  for (guint32 i = 0; i < self->ledger->n_runs; i++)
    {
      const BdRun *run = self->ledger->runs[i].run;
      const BdGcList *gcs = bd_gc_list_get (run->profile, error);

      if (gcs == NULL)
        return FALSE;

      BdGcSummary summary = bd_gc_list_summarize (gcs, run->query);

      for (guint kind = 0; kind < BD_N_GC_KINDS; kind++)
        bd_cost_table_add (&counts, allocator, 0, i, bd_amount_measured (summary.n_gcs[kind]));
      bd_cost_table_add (&pauses, allocator, 0, i, bd_amount_measured (summary.pause_ns));
    }

  self->gc_count = bd_judge_test (&self->judge, &counts, 0, BD_ROW_COUNT, BD_GCS_SHARE / 2);
  self->gc_pause_ns = bd_judge_test (&self->judge, &pauses, 0, BD_ROW_DURATION, BD_GCS_SHARE / 2);
  return TRUE;
}

/* The total gets the parts of the budget for which these profiles have no use. */
static void
judge_total (BdComparison *self, BdAllocator *allocator)
{
  g_auto (BdCostTable) totals = { 0 };
  double share = BD_TOTAL_SHARE + (self->objectives.len > 0 ? 0 : BD_OBJECTIVES_SHARE) +
                 (bd_comparison_has_gcs (self) ? 0 : BD_GCS_SHARE);

  for (guint32 i = 0; i < self->ledger->n_runs; i++)
    bd_cost_table_add (&totals, allocator, 0, i, self->ledger->runs[i].total);

  /* Runs are normalised because their totals differ for a known reason, so those get no verdict. */
  self->total =
      bd_judge_test (&self->judge, &totals, 0, BD_ROW_SUM, self->options.normalize ? 0 : share);
}

BdFunctionIndex
bd_comparison_follow_rename (const BdComparison *self, BdFunctionIndex function)
{
  if (function == BD_NONE || self->function_rows[function] == BD_NONE)
    return function;

  const BdFunctionChange *row = &self->functions[self->function_rows[function]];

  return row->renamed != BD_NONE && row->total.after == 0 ? row->renamed : function;
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer catalog)
{
  const BdFunctionChange *first = a;
  const BdFunctionChange *second = b;
  int order =
      bd_change_compare (&first->self, first->net_change, &second->self, second->net_change);
  double gap = fabs (bd_change_get_difference (&second->total)) -
               fabs (bd_change_get_difference (&first->total));

  if (order == 0)
    order = (gap > 0) - (gap < 0);

  return order != 0 ? order
                    : bd_profile_compare_functions (catalog, first->function, second->function);
}

static void
sort_functions (BdComparison *self)
{
  qsort_r (self->functions, self->n_functions, sizeof *self->functions, compare_rows,
           bd_unconst (self->catalog));
  for (guint32 i = 0; i < self->n_functions; i++)
    self->function_rows[self->functions[i].function] = i;
}

BdComparison *
bd_comparison_new (const BdSide *before,
                   const BdSide *after,
                   const BdCompareOptions *options,
                   GCancellable *cancellable,
                   GError **error)
{
  g_return_val_if_fail (bd_side_get_n_runs (before) > 0 && bd_side_get_n_runs (after) > 0, NULL);

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdComparison) self = g_atomic_rc_box_new0 (BdComparison);

  *self = (BdComparison){ { bd_side_ref (before), bd_side_ref (after) }, *options };
  self->match = bd_function_match_new (before, after, error);
  if (self->match == NULL)
    return NULL;

  self->catalog = self->match->catalog;
  self->ledger = bd_compare_ledger_new (before, after, self->match, cancellable, error);
  if (self->ledger == NULL)
    return NULL;

  brief_judge (self, &allocator);
  judge_functions (self, &allocator);
  if (!bd_allocator_check (&allocator, error) || !judge_gcs (self, &allocator, error) ||
      !bd_comparison_judge_objectives (self, cancellable, error))
    return NULL;

  judge_total (self, &allocator);
  bd_comparison_find_renames (self, &allocator);
  sort_functions (self);
  bd_comparison_settle_totals (self, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  self->warnings = bd_comparison_list_warnings (self);
  return g_steal_pointer (&self);
}

BdComparison *
bd_comparison_ref (const BdComparison *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
comparison_clear (gpointer data)
{
  BdComparison *self = data;

  bd_diagnostics_free (self->warnings);
  bd_judge_clear (&self->judge);
  bd_id_map_clear (&self->rows_by_cost);
  bd_column_clear (&self->objectives);
  g_free (self->function_rows);
  g_free (self->functions);
  g_clear_pointer (&self->ledger, bd_compare_ledger_free);
  g_clear_pointer (&self->match, bd_function_match_free);
  bd_side_unref (self->sides[BD_BEFORE]);
  bd_side_unref (self->sides[BD_AFTER]);
}

void
bd_comparison_unref (BdComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}
