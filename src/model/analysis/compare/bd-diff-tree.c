#include "analysis/compare/bd-diff-tree.h"

#include <math.h>

/* Sums that were taken in another order differ by less than this. */
#define ROUNDING 1e-9

static double
get_cost (const BdDiffTree *self, BdSideIndex side, BdCallPathIndex path)
{
  const BdCost *cost = &self->means[side]->costs[path];

  return self->measure == BD_DIFF_SELF ? cost->self : cost->total;
}

/* A path is not tested by itself, or it could contradict its function. It has the function's
 * verdict if it takes part in that change.
 */
static BdChange
judge_path (const BdDiffTree *self, BdCallPathIndex path)
{
  const BdComparison *comparison = self->comparison;
  BdFunctionIndex function = bd_call_path_table_get_function (comparison->ledger->paths, path);
  const BdFunctionChange *row = &comparison->functions[comparison->function_rows[function]];
  const BdChange *whole = self->measure == BD_DIFF_SELF ? &row->self : &row->total;
  BdChange change = { get_cost (self, BD_BEFORE, path), get_cost (self, BD_AFTER, path), NAN };
  int direction = bd_verdict_get_direction (whole->verdict);

  if (row->renamed == BD_NONE &&
      fabs (change.before - whole->before) + fabs (change.after - whole->after) <=
          ROUNDING * (fabs (whole->before) + fabs (whole->after)))
    return *whole;

  if (direction != 0 && whole->after != 0)
    change.correction = whole->correction * change.after / whole->after;
  if (bd_change_get_adjusted (&change) * direction > 0 &&
      (self->measure == BD_DIFF_SELF ||
       bd_comparison_explains (comparison, &self->confirmed[path], direction)))
    change.verdict = whole->verdict;
  else
    change.verdict = bd_judge_leave_open (&comparison->judge, &change);

  return change;
}

BdDiffTree *
bd_diff_tree_new (const BdComparison *comparison,
                  BdDiffMeasure measure,
                  BdSideIndex widths,
                  GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdDiffTree) self = g_new0 (BdDiffTree, 1);

  *self = (BdDiffTree){ bd_comparison_ref (comparison), measure, widths };
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    self->means[side] =
        bd_compare_ledger_get_breakdown (comparison->ledger, comparison->catalog, side, &allocator);
  self->confirmed = bd_comparison_find_confirmed_parts (comparison, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (comparison->ledger->paths);
       path++)
    {
      BdChange change = judge_path (self, path);

      if (!bd_verdict_is_noise (change.verdict))
        self->largest = MAX (self->largest, fabs (bd_change_get_adjusted (&change)));
    }

  self->tree = bd_call_tree_new (self->means[widths], self->means[!widths], FALSE, error);
  return self->tree != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_diff_tree_free (BdDiffTree *self)
{
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  bd_comparison_unref (self->comparison);
  g_clear_pointer (&self->means[BD_BEFORE], bd_breakdown_unref);
  g_clear_pointer (&self->means[BD_AFTER], bd_breakdown_unref);
  g_free (self->confirmed);
  g_free (self);
}

BdChange
bd_diff_tree_get_change (const BdDiffTree *self, BdNodeIndex node)
{
  const BdChange *total = &self->comparison->total;

  if (node != BD_NODE_ROOT)
    return judge_path (self, bd_call_tree_get_call_path (self->tree, node));

  return self->comparison->options.normalize ? bd_change_untested (total->before, total->before)
                                             : *total;
}
