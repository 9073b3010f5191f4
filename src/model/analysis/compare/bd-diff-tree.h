#pragma once

#include "analysis/calls/bd-call-tree.h"
#include "analysis/compare/bd-sum-verdicts.h"

/* The call tree behind the red and green flame graph of a comparison. */

typedef enum
{
  BD_DIFF_SELF,  /* marks where the change arises */
  BD_DIFF_TOTAL, /* marks its callers too */
} BdDiffMeasure;

/* The call trees of A and B as one, with a verdict for each node. Normalising and the threshold are
 * options of the comparison. Like its call tree, it is for one thread at a time.
 */
typedef struct
{
  BdComparison *comparison;
  BdDiffMeasure measure;
  BdSideIndex widths;

  /* Top-down, over the catalog, for the flame graph. A node's cost is the mean of the side that
   * gives the widths, and its second cost that of the other.
   */
  BdCallTree *tree;

  double largest; /* the size of the largest change that is not noise, for a scale of colours */

  BdBreakdown *means[BD_N_SIDES];
  BdConfirmedPart *confirmed; /* for each path */
} BdDiffTree;

/* Takes time linear in the paths, so make it in a worker. Fails only when memory runs out. */
BdDiffTree *bd_diff_tree_new (const BdComparison *comparison,
                              BdDiffMeasure measure,
                              BdSideIndex widths,
                              GError **error);
void bd_diff_tree_free (BdDiffTree *self);

/* The change in the tree's measure. The root has that of the whole comparison. */
BdChange bd_diff_tree_get_change (const BdDiffTree *self, BdNodeIndex node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdDiffTree, bd_diff_tree_free)
