#pragma once

#include <gio/gio.h>

#include "analysis/bd-path-table.h"

typedef struct
{
  double self;  /* of the stacks that end here */
  double total; /* of the stacks that pass through, each counted once */
} BdCost;

/* The answer to a query: what each path costs. Call trees, function tables and searches are all
 * read from one. Immutable and reference-counted.
 */
typedef struct
{
  BdProfile *profile;
  BdPathTable *paths;
  BdMetricIndex metric;
  BdCost *costs; /* for each path */
  double total;
} BdBreakdown;

/* Takes time linear in the rows in range plus the stacks. Fails when cancelled or out of memory. */
BdBreakdown *bd_breakdown_new (const BdProfile *profile,
                               const BdQuery *query,
                               GCancellable *cancellable,
                               GError **error);

/* The same, with @paths made earlier for a query that shows the same frames. */
BdBreakdown *bd_breakdown_new_for_paths (const BdProfile *profile,
                                         const BdPathTable *paths,
                                         const BdQuery *query,
                                         GCancellable *cancellable,
                                         GError **error);

/* Takes @costs, one for each path with only the self cost set, and fills in the totals. */
BdBreakdown *bd_breakdown_new_for_costs (const BdProfile *profile,
                                         const BdPathTable *paths,
                                         BdMetricIndex metric,
                                         BdCost *costs);

BdBreakdown *bd_breakdown_ref (const BdBreakdown *self);
void bd_breakdown_unref (BdBreakdown *self);

/* Returns the weight of each of the profile's stacks under @query, before any frame is hidden.
 * A stack that a transform drops weighs nothing. Free it with g_free().
 */
double *bd_query_sum_stacks (const BdQuery *query,
                             const BdProfile *profile,
                             GCancellable *cancellable,
                             GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBreakdown, bd_breakdown_unref)
