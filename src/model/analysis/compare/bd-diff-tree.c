#include "analysis/compare/bd-diff-tree.h"

#include <math.h>

static void
judge_paths (BdDiffTree *self, BdAllocator *allocator)
{
  const BdCompareLedger *ledger = self->comparison->ledger;
  guint32 n_paths = bd_call_path_table_get_size (ledger->paths);
  g_autofree BdTally *tallies =
      bd_compare_ledger_tally (ledger, NULL, n_paths, self->measure == BD_DIFF_TOTAL, allocator);

  self->changes = bd_allocator_new0 (allocator, BdChange, n_paths);
  if (self->changes == NULL)
    return;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    self->changes[path] =
        bd_judge_test (&self->comparison->judge, &tallies[(gsize) path * BD_N_SIDES]);
  bd_changes_correct (self->changes, n_paths, sizeof *self->changes, allocator);

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    if (self->changes[path].verdict != BD_VERDICT_NOISE)
      self->largest = MAX (self->largest, fabs (bd_change_get_difference (&self->changes[path])));
}

BdDiffTree *
bd_diff_tree_new (const BdComparison *comparison,
                  BdDiffMeasure measure,
                  BdSideIndex widths,
                  GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdDiffTree) self = g_new0 (BdDiffTree, 1);

  *self =
      (BdDiffTree){ bd_comparison_ref (comparison), measure, widths, .root = comparison->total };
  if (comparison->options.normalize)
    self->root = (BdChange){ self->root.before, self->root.before, .p = NAN };
  judge_paths (self, &allocator);

  g_autoptr (BdBreakdown) shown =
      bd_compare_ledger_get_breakdown (comparison->ledger, comparison->catalog, widths, &allocator);
  g_autoptr (BdBreakdown) other = bd_compare_ledger_get_breakdown (
      comparison->ledger, comparison->catalog, !widths, &allocator);

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  self->tree = bd_call_tree_new (shown, other, FALSE, error);
  return self->tree != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_diff_tree_free (BdDiffTree *self)
{
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  bd_comparison_unref (self->comparison);
  g_free (self->changes);
  g_free (self);
}

BdChange
bd_diff_tree_get_change (const BdDiffTree *self, BdNodeIndex node)
{
  return node == BD_NODE_ROOT ? self->root
                              : self->changes[bd_call_tree_get_call_path (self->tree, node)];
}
