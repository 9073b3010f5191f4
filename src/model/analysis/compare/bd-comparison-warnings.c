#include <math.h>

#include "analysis/compare/bd-comparison-private.h"
#include "profile/bd-diagnostic-codes.h"

#define FEW_MATCHED 0.5
#define GREAT_RATIO 2.0
#define MINIFIED_LENGTH 2
#define MIN_MINIFIED 5
#define MINIFIED_SHARE 0.3
#define UNRESOLVED_SHARE 0.1

static void
check_totals (const BdComparison *self, GPtrArray *warnings)
{
  double before = fabs (self->total.before);
  double after = fabs (self->total.after);
  double ratio = MAX (before, after) / MIN (before, after);
  gboolean has_before = FALSE, has_after = FALSE;

  /* Weights of both signs can cancel out, so a total of 0 does not show that a side is empty. */
  for (guint32 i = 0; i < self->n_functions; i++)
    {
      has_before |= self->functions[i].self.before != 0;
      has_after |= self->functions[i].self.after != 0;
    }

  if (!has_before && !has_after)
    bd_diagnostics_add_new (warnings, BD_WARN_BOTH_SIDES_EMPTY);
  else if (!has_before)
    bd_diagnostics_add_new (warnings, BD_WARN_SIDE_A_EMPTY);
  else if (!has_after)
    bd_diagnostics_add_new (warnings, BD_WARN_SIDE_B_EMPTY);
  else if (isfinite (ratio) && ratio >= GREAT_RATIO && !self->options.normalize)
    bd_diagnostics_add_new (warnings, BD_WARN_TOTALS_DIFFER, ratio);
}

static const BdDiagnostic *
get_note (const BdRun *run)
{
  return bd_profile_get_note (run->profile, run->query->metric);
}

/* One id can stand for samples of different events, or for bytes that are scaled or not. */
static void
check_meanings (const BdComparison *self, GPtrArray *warnings)
{
  const BdDiagnostic *before = get_note (bd_side_get_run (self->sides[BD_BEFORE], 0));
  const BdDiagnostic *after = get_note (bd_side_get_run (self->sides[BD_AFTER], 0));

  if (bd_comparison_get_unit (self) == BD_UNIT_NS || before == NULL || after == NULL)
    return;

  /* A saved sentence may say just what the other side's code does. */
  if (bd_diagnostic_is (before, BD_WARN_SAVED_SENTENCE) ==
          bd_diagnostic_is (after, BD_WARN_SAVED_SENTENCE) &&
      !bd_diagnostic_equal (before, after))
    bd_diagnostics_add_new (warnings, BD_WARN_MEANINGS_DIFFER, before, after);
}

static gboolean
has_activity (const BdComparison *self, BdSideIndex side)
{
  const BdRun *run = bd_side_get_run (self->sides[side], 0);

  return run->query->metric == bd_profile_find_metric (run->profile, BD_METRIC_ACTIVITY);
}

/* Only another browser's samples can stand against Chromium's activity. */
static gboolean
browsers_differ (const BdComparison *self)
{
  return has_activity (self, BD_BEFORE) != has_activity (self, BD_AFTER);
}

static void
check_runs (const BdComparison *self, GPtrArray *warnings)
{
  const BdCompareLedger *ledger = self->ledger;
  guint n_empty = 0;
  guint n_sampled = 0;

  for (const BdCompareLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    {
      n_empty += run->entries.len == 0;
      n_sampled += run->entries.len > 0 && run->has_samples;
    }

  if (n_sampled > 0 && n_sampled + n_empty < ledger->n_runs && !browsers_differ (self))
    bd_diagnostics_add_new (warnings, BD_WARN_RUNS_PARTLY_SAMPLED);
  if (n_empty > 0 && self->total.before != 0 && self->total.after != 0)
    bd_diagnostics_add_new (warnings, BD_WARN_RUNS_EMPTY, n_empty);
}

static void
check_names (const BdComparison *self, GPtrArray *warnings)
{
  double all = 0;
  double matched = 0;
  double unresolved = 0;
  guint32 n_matched = 0;
  guint32 n_scripted = 0;
  guint32 n_short = 0;

  for (const BdFunctionChange *row = self->functions; row < self->functions + self->n_functions;
       row++)
    {
      const BdFunction *function = &self->catalog->functions[row->function];
      double cost = fabs (row->self.before) + fabs (row->self.after);
      gboolean is_matched = row->total.before != 0 && row->total.after != 0;
      gboolean is_native = function->library != 0 && !(function->flags & BD_FUNCTION_JS);

      all += cost;
      matched += is_matched ? cost : 0;
      unresolved += function->flags & BD_FUNCTION_UNRESOLVED ? cost : 0;
      n_matched += is_matched;
      n_scripted += !is_native;
      n_short += !is_native &&
                 bd_interner_get (&self->catalog->strings, function->name).len <= MINIFIED_LENGTH;
    }

  if (browsers_differ (self))
    bd_diagnostics_add_new (warnings, BD_WARN_BROWSERS_DIFFER);
  else if (self->total.before != 0 && self->total.after != 0 && matched < FEW_MATCHED * all)
    {
      if (n_matched == 0)
        bd_diagnostics_add_new (warnings, BD_WARN_NO_FUNCTIONS_MATCH);
      else
        bd_diagnostics_add_new (warnings, BD_WARN_FEW_FUNCTIONS_MATCH, matched / all);
    }

  if (unresolved > UNRESOLVED_SHARE * all)
    bd_diagnostics_add_new (warnings, BD_WARN_CODE_WITHOUT_SYMBOLS, unresolved / all);
  if (n_short >= MIN_MINIFIED && n_short >= MINIFIED_SHARE * n_scripted)
    bd_diagnostics_add_new (warnings, BD_WARN_NAMES_MINIFIED);
}

const BdDiagnostic *const *
bd_comparison_list_warnings (const BdComparison *self)
{
  GPtrArray *warnings = bd_diagnostics_new ();
  g_autoptr (BdDiagnostic) intervals = bd_comparison_describe_uneven_pace (self);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    bd_diagnostics_add_all (warnings, bd_diagnostics_get (self->sides[side]->warnings));

  check_meanings (self, warnings);
  if (intervals != NULL)
    bd_diagnostics_add_new (warnings, BD_WARN_INTERVALS_DIFFER, intervals);
  check_names (self, warnings);
  check_totals (self, warnings);
  check_runs (self, warnings);

  return bd_diagnostics_steal (warnings);
}
