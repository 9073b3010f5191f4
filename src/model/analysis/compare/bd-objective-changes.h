#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "analysis/compare/bd-comparison.h"

/* The objectives that the runs of a comparison share, and how long each run took to reach them. */

/* The names of the objectives that every run has, the likeliest goal first. They are borrowed from
 * the profiles. Fails only when memory runs out.
 */
GPtrArray *bd_comparison_list_objectives (const BdComparison *comparison, GError **error);

/* Walks critical paths in one run after another. A zeroed one is ready for use. */
typedef struct
{
  const BdCausalGraph *graph; /* of the last run */
  BdWalker *walker;
} BdRunWalker;

/* Returns the path to the first objective called @name in the run's range; one on the run's own
 * threads comes first. Fails with BD_ERROR_BAD_QUERY if there is none.
 */
BdCriticalPath *bd_run_walker_walk (BdRunWalker *self,
                                    const BdCompareLedgerRun *run,
                                    const char *name,
                                    GError **error);
void bd_run_walker_clear (BdRunWalker *self);

/* The part of the budget of false alarms that each objective gets. */
double bd_comparison_get_objective_share (const BdComparison *self);

/* For bd_comparison_new(): fills in the objectives. */
gboolean
bd_comparison_judge_objectives (BdComparison *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdRunWalker, bd_run_walker_clear)
