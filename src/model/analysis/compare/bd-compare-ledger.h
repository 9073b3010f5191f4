#pragma once

#include "analysis/calls/bd-breakdown.h"
#include "analysis/compare/bd-cost-table.h"
#include "analysis/compare/bd-function-match.h"

/* The ledger holds the cost of every call path in every run. Each table and tree of a comparison
 * is a tally of it.
 */

/* A path in which stacks of a run end. A run may have several entries for one path. */
typedef struct
{
  BdAmount amount;
  BdCallPathIndex path;
} BdCompareLedgerEntry;

typedef struct
{
  BdSideIndex side;
  const BdRun *run;
  const BdMatchedProfile *owner;
  BD_COLUMN (BdCompareLedgerEntry) entries; /* not scaled */
  BdAmount total;                           /* likewise */
  double scale;                             /* 1 unless the runs are normalised */
  double usual_weight;                      /* see bd_run_find_usual_weight() */
  BdRange times; /* of its rows, on its profile's clock; empty if they have none */
  gboolean has_samples;
} BdCompareLedgerRun;

/* What each run of a comparison spent where, on one tree of paths through the catalog's functions.
 * Its size follows the paths that have a cost, however many runs a file is split into.
 */
typedef struct
{
  BdCallPathTable *paths;
  BdCompareLedgerRun *runs; /* those before, then those after */
  guint32 n_runs;
} BdCompareLedger;

/* Borrows the sides. Fails as bd_breakdown_new() does. */
BdCompareLedger *bd_compare_ledger_new (const BdSide *before,
                                        const BdSide *after,
                                        const BdFunctionMatch *match,
                                        GCancellable *cancellable,
                                        GError **error);
void bd_compare_ledger_free (BdCompareLedger *self);

/* Rebuilds the paths with each function replaced by its entry in @replacements. */
void bd_compare_ledger_replace_functions (BdCompareLedger *self,
                                          const BdFunctionIndex *replacements,
                                          BdAllocator *allocator);

/* The mean cost of each path over the runs of @side. Returns NULL if memory runs out. */
BdBreakdown *bd_compare_ledger_get_breakdown (const BdCompareLedger *self,
                                              const BdProfile *catalog,
                                              BdSideIndex side,
                                              BdAllocator *allocator);

/* Tallies the self or the total cost of paths by key: @keys has a row for each path, or BD_NONE. */
BdCostTable bd_compare_ledger_tally (const BdCompareLedger *self,
                                     const guint32 *keys,
                                     gboolean with_callees,
                                     BdAllocator *allocator);

static inline BdAmount
bd_compare_ledger_run_scale (const BdCompareLedgerRun *self, BdAmount amount)
{
  return (BdAmount){ amount.value * self->scale, amount.lateness * self->scale, amount.n_samples,
                     amount.variance * self->scale * self->scale };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCompareLedger, bd_compare_ledger_free)
