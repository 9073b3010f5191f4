#pragma once

#include "analysis/calls/bd-call-tree.h"

/* The allocations of a profile, in bytes and in number together. */

/* Which allocations are meant. */
typedef enum
{
  BD_ALLOCATIONS_ALL,
  BD_ALLOCATIONS_HELD_AT_END,
  BD_ALLOCATIONS_HELD_AT_PEAK,
  BD_ALLOCATIONS_TEMPORARY,
} BdAllocationSet;

#define BD_N_ALLOCATION_SETS 4

/* The two metrics that measure the same allocations. Either may be BD_NONE. */
typedef struct
{
  BdMetricIndex bytes;
  BdMetricIndex count;
} BdMetricPair;

BdMetricPair bd_metric_pair_for_set (const BdProfile *profile, BdAllocationSet set);

/* Returns the pair that @metric is one of. A metric that is neither bytes nor a count of what
 * another has the bytes of gives a pair without bytes.
 */
BdMetricPair bd_metric_pair_for_metric (const BdProfile *profile, BdMetricIndex metric);

/* Returns the bytes of the first set that the profile has, or BD_NONE. */
BdMetricIndex bd_allocations_find_metric (const BdProfile *profile);

/* Where @metric holds only a sample of the allocations, unscaled, this returns the factor that
 * gives an estimate of the true amounts. For any other metric, and for BD_NONE, it returns 0.
 */
double bd_allocations_get_sampling_factor (const BdProfile *profile, BdMetricIndex metric);

/* The call tree by bytes, with counts as its second cost. */
typedef struct
{
  BdBreakdown *bytes;
  BdBreakdown *counts; /* NULL where the file has none */
  BdCallTree *tree;
} BdAllocationTree;

/* Answers @query in the metrics of @pair, which has bytes, and not in its own. */
BdAllocationTree *bd_allocation_tree_new (const BdProfile *profile,
                                          const BdQuery *query,
                                          BdMetricPair pair,
                                          GCancellable *cancellable,
                                          GError **error);
void bd_allocation_tree_free (BdAllocationTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdAllocationTree, bd_allocation_tree_free)
