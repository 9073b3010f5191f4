#pragma once

#include "analysis/calls/bd-breakdown.h"

/* A function's costs with its direct callers and callees, as the details pane shows them. */

typedef struct
{
  BdFunctionIndex function;
  BdCategoryIndex category;
  double weight; /* of the stacks that hold this call, each counted once */
} BdNeighbor;

typedef BD_COLUMN (BdNeighbor) BdNeighborColumn;

/* One function over all its calls in a breakdown. Under recursion a stack can hold calls from
 * several callers, so the callers may add up to more than the total; so may the callees.
 */
typedef struct
{
  BdCost cost;
  BdCategoryIndex category; /* of its heaviest path */
  BdNeighborColumn callers; /* heaviest first */
  BdNeighborColumn callees;
  BdIndexColumn tiers; /* strings: the JIT tiers that its frames name, in the whole profile */
} BdFunctionSummary;

/* Fails only when memory runs out. */
BdFunctionSummary *
bd_function_summary_new (const BdBreakdown *breakdown, BdFunctionIndex function, GError **error);
void bd_function_summary_free (BdFunctionSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdFunctionSummary, bd_function_summary_free)
