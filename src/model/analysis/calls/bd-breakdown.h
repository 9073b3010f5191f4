#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-call-path-table.h"

/* A breakdown gives the cost of each call path under a query. It is the step between a profile's
 * rows and every tree and table of functions.
 */

typedef struct
{
  double self;  /* of the stacks that end here */
  double total; /* of the stacks that pass through, each counted once */
} BdCost;

/* The answer to a query: what each path costs. Call trees, function tables and searches are all
 * read from one. Immutable and reference-counted.
 *
 * Costs are sums with signs. A path whose callees cost 5 and -3 has a total of 2 and a magnitude of
 * 8. Totals are shown and ranked; magnitudes give widths, and tell a path whose parts cancel out
 * from one that is empty.
 */
typedef struct
{
  BdProfile *profile;
  BdCallPathTable *paths;
  BdMetricIndex metric;
  BdCost *costs; /* for each path */
  double total;
  double magnitude;   /* of all self costs, without their signs */
  double *magnitudes; /* for each path; NULL unless some weight is negative */
  double share_base;  /* what counts as 100%: the total, unless some weight is negative */
  BdQuery *query;     /* NULL if the costs were given */
} BdBreakdown;

static inline gboolean
bd_breakdown_is_signed (const BdBreakdown *self)
{
  return self->magnitudes != NULL;
}

/* Adds up the self costs at and below @path without their signs. */
static inline double
bd_breakdown_get_magnitude (const BdBreakdown *self, BdCallPathIndex path)
{
  return self->magnitudes != NULL ? self->magnitudes[path] : self->costs[path].total;
}

/* Takes time linear in the rows in range plus the stacks. Fails when cancelled or out of memory. */
BdBreakdown *bd_breakdown_new (const BdProfile *profile,
                               const BdQuery *query,
                               GCancellable *cancellable,
                               GError **error);

/* The same, with @paths made earlier for a query that shows the same frames. */
BdBreakdown *bd_breakdown_new_for_paths (const BdProfile *profile,
                                         const BdCallPathTable *paths,
                                         const BdQuery *query,
                                         GCancellable *cancellable,
                                         GError **error);

/* Takes @costs, one for each path with only the self cost set, and fills in the totals. The result
 * can only be freed if @allocator has failed.
 */
BdBreakdown *bd_breakdown_new_for_costs (const BdProfile *profile,
                                         const BdCallPathTable *paths,
                                         BdMetricIndex metric,
                                         BdCost *costs,
                                         BdAllocator *allocator);

/* The number of samples behind a cost tells how far to trust it. This sets @samples to the same
 * breakdown in samples, or to NULL if the metric does not weigh samples or counts them already.
 */
gboolean
bd_breakdown_count_samples (const BdBreakdown *self, BdBreakdown **samples, GError **error);

BdBreakdown *bd_breakdown_ref (const BdBreakdown *self);
void bd_breakdown_unref (BdBreakdown *self);

/* Returns the weight of each of the profile's stacks under @query, before any frame is hidden.
 * A stack that a transform drops weighs nothing. Free it with g_free().
 */
double *bd_query_sum_stacks (const BdQuery *query,
                             const BdProfile *profile,
                             GCancellable *cancellable,
                             GError **error);

/* Gives bd_profile_get_share_base() of the rows that @query takes. Fails as a BdRowFilter does. */
gboolean bd_query_find_share_base (const BdQuery *query,
                                   const BdProfile *profile,
                                   double *base,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBreakdown, bd_breakdown_unref)
