#include "config.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/compare/bd-comparison-private.h"
#include "analysis/memory/bd-gc-list.h"

static void
judge_total (BdComparison *self)
{
  BdCompareLedgerRun *runs = self->ledger->runs;
  BdTally tallies[BD_N_SIDES] = { 0 };
  gboolean has_samples = TRUE;

  for (guint32 i = 0; i < self->ledger->n_runs; i++)
    {
      bd_tally_add_run (&tallies[runs[i].side], runs[i].total);
      has_samples &= runs[i].has_samples;
    }

  self->judge = bd_judge (bd_side_get_n_runs (self->sides[BD_BEFORE]),
                          bd_side_get_n_runs (self->sides[BD_AFTER]), has_samples);

  double before = tallies[BD_BEFORE].sum.value / self->judge.n_runs[BD_BEFORE];

  self->judge.min_change = MAX (self->options.min_effect * fabs (before), self->options.threshold);
  self->total = bd_judge_test (&self->judge, tallies);

  for (guint32 i = 0; self->options.normalize && i < self->ledger->n_runs; i++)
    if (runs[i].total.value != 0 && before != 0)
      runs[i].scale = fabs (before / runs[i].total.value); /* A loss must stay one. */
}

/* A function's total is that of the paths on which it is not among its own callers. */
static BdTally *
tally_totals (const BdComparison *self, BdAllocator *allocator)
{
  const BdCallPathTable *paths = self->ledger->paths;
  guint32 n_functions = self->catalog->n_functions;
  g_autofree guint8 *outermost = bd_call_path_table_find_outermost (paths, allocator, n_functions);
  g_autofree guint32 *keys =
      bd_allocator_new0 (allocator, guint32, bd_call_path_table_get_size (paths));

  for (BdCallPathIndex path = 0; keys != NULL && path < bd_call_path_table_get_size (paths); path++)
    keys[path] = outermost[path] ? bd_call_path_table_get_function (paths, path) : BD_NONE;

  return bd_compare_ledger_tally (self->ledger, keys, n_functions, TRUE, allocator);
}

static void
note_absence (BdChange *change, const BdTally *totals)
{
  if (change->verdict == BD_VERDICT_SLOWER && totals[BD_BEFORE].sum.n_samples == 0)
    change->verdict = BD_VERDICT_ADDED;
  else if (change->verdict == BD_VERDICT_FASTER && totals[BD_AFTER].sum.n_samples == 0)
    change->verdict = BD_VERDICT_REMOVED;
}

static void
judge_functions (BdComparison *self, BdAllocator *allocator)
{
  guint32 n_functions = self->catalog->n_functions;
  g_autofree BdTally *selves = bd_compare_ledger_tally (
      self->ledger, self->ledger->paths->tree.keys.items, n_functions, FALSE, allocator);
  g_autofree BdTally *totals = tally_totals (self, allocator);

  self->functions = bd_allocator_new0 (allocator, BdFunctionChange, n_functions);
  self->function_rows = bd_allocator_new0 (allocator, guint32, n_functions);
  if (bd_allocator_failed (allocator))
    return;

  for (BdFunctionIndex function = 0; function < n_functions; function++)
    {
      const BdTally *total = &totals[(gsize) function * BD_N_SIDES];

      self->function_rows[function] = BD_NONE;
      if (total[BD_BEFORE].sum.n_samples == 0 && total[BD_AFTER].sum.n_samples == 0 &&
          total[BD_BEFORE].squares == 0 && total[BD_AFTER].squares == 0)
        continue;

      BdFunctionChange row = { function, BD_NONE,
                               bd_judge_test (&self->judge, &selves[(gsize) function * BD_N_SIDES]),
                               bd_judge_test (&self->judge, total) };

      row.net_change = bd_change_get_difference (&row.self);
      note_absence (&row.self, total);
      note_absence (&row.total, total);
      self->function_rows[function] = self->n_functions;
      self->functions[self->n_functions++] = row;
    }

  gsize stride = sizeof *self->functions;

  bd_changes_correct (&self->functions->self, self->n_functions, stride, allocator);
  bd_changes_correct (&self->functions->total, self->n_functions, stride, allocator);
}

BdChange
bd_comparison_test_measure (const BdComparison *self, const BdTally tallies[BD_N_SIDES])
{
  BdJudge judge = bd_judge (self->judge.n_runs[BD_BEFORE], self->judge.n_runs[BD_AFTER], FALSE);

  judge.min_change =
      self->options.min_effect * fabs (tallies[BD_BEFORE].sum.value) / judge.n_runs[BD_BEFORE];
  return bd_judge_test (&judge, tallies);
}

static gboolean
judge_gcs (BdComparison *self, GError **error)
{
  const BdCompareLedger *ledger = self->ledger;
  BdTally counts[BD_N_SIDES] = { 0 };
  BdTally pauses[BD_N_SIDES] = { 0 };

  for (const BdCompareLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    {
      const BdGcList *gcs = bd_gc_list_get (run->run->profile, error);

      if (gcs == NULL)
        return FALSE;

      BdGcSummary summary = bd_gc_list_summarize (gcs, run->run->query);
      BdAmount count = { 0 };

      for (guint kind = 0; kind < BD_N_GC_KINDS; kind++)
        count.value += summary.n_gcs[kind];
      bd_tally_add_run (&counts[run->side], count);
      bd_tally_add_run (&pauses[run->side], (BdAmount){ summary.pause_ns });
    }

  self->gc_count = bd_comparison_test_measure (self, counts);
  self->gc_pause_ns = bd_comparison_test_measure (self, pauses);
  return TRUE;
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
  double gap = fabs (second->net_change) - fabs (first->net_change);

  if (gap == 0)
    gap = fabs (bd_change_get_difference (&second->total)) -
          fabs (bd_change_get_difference (&first->total));

  return gap != 0 ? (gap > 0) - (gap < 0)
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

  judge_total (self);
  judge_functions (self, &allocator);
  if (!bd_allocator_failed (&allocator))
    bd_comparison_find_renames (self, &allocator);
  if (!bd_allocator_check (&allocator, error) || !judge_gcs (self, error))
    return NULL;

  sort_functions (self);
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
