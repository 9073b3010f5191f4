#pragma once

#include "analysis/compare/bd-change.h"
#include "base/bd-column.h"
#include "profile/bd-tables.h"

/* The order in which the runs of a comparison were recorded. If the sides took turns, a busy spell
 * of the machine hit both, and a difference between them cannot be the machine's.
 */
typedef struct
{
  gboolean is_in_turns; /* no runs overlap, and the side changes three times or more */

  /* If the runs fall into pairs of neighbours with one run of each side, as in AB BA AB, this has
   * the number of each run's pair. Otherwise it is NULL.
   */
  guint32 *pairs;
} BdRunOrder;

/* @times has the runs of A, and then those of B. An empty range is an unknown time. */
BdRunOrder
bd_run_order_find (const BdRange *times, const guint32 n_runs[BD_N_SIDES], BdAllocator *allocator);
