#pragma once

#include "analysis/calls/bd-call-tree.h"
#include "analysis/calls/bd-function-table.h"
#include "analysis/query/bd-search.h"

/* What the pages share of a query's result. It is made in a worker; from then on its tree belongs
 * to the main thread. Reference-counted.
 */
typedef struct
{
  BdQuery *query;
  BdBreakdown *breakdown;
  BdCallTree *tree;
  BdFunctionTable *functions; /* by self cost */
  BdSearch *search;           /* NULL without a search, or with a bad one */
  GError *search_error;
} BdQueryResult;

/* @previous is NULL or a result for the same profile. The two share every part that the change
 * of query leaves as it was, so comparing pointers tells what changed.
 */
BdQueryResult *bd_query_result_new (const BdProfile *profile,
                                    const BdQuery *query,
                                    const BdQueryResult *previous,
                                    GCancellable *cancellable,
                                    GError **error);
BdQueryResult *bd_query_result_ref (BdQueryResult *self);
void bd_query_result_unref (BdQueryResult *self);

/* Returns the match @step places from @function in the order of self cost, wrapping around, or
 * BD_NONE when nothing matches. @step is 1 or -1, and @function may be BD_NONE.
 */
BdFunctionIndex
bd_query_result_step_match (const BdQueryResult *self, BdFunctionIndex function, int step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdQueryResult, bd_query_result_unref)
