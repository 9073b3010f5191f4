#pragma once

#include "analysis/memory/bd-gc-list.h"

/* The functions that stand out in a collection's window. */

typedef struct
{
  BdFunctionIndex function;
  double weight; /* its self cost, in the metric of the ranking */
  double count;  /* of allocations; 0 for a function that was only running */
} BdWindowFunction;

typedef struct
{
  /* Without allocation stacks these are the functions that were running, which need not be the
   * ones that allocated. Say so wherever they are shown.
   */
  gboolean is_running;
  BdMetricIndex metric; /* BD_NONE if the thread has no stacks at all */
  double total;
  const BdWindowFunction *functions; /* heaviest first */
  guint32 n_functions;
} BdWindowRanking;

/* Ranks one window after another, each in time proportional to the rows in it. */
typedef struct BdWindowRanker BdWindowRanker;

/* Of @query only what shapes the stacks counts. Borrows @profile. */
BdWindowRanker *
bd_window_ranker_new (const BdProfile *profile, const BdQuery *query, GError **error);
void bd_window_ranker_free (BdWindowRanker *self);

/* The result is valid until the next call. */
BdWindowRanking bd_window_ranker_rank (BdWindowRanker *self, const BdGc *gc);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdWindowRanker, bd_window_ranker_free)
