#pragma once

#include "analysis/calls/bd-breakdown.h"
#include "analysis/memory/bd-gc-list.h"

/* Which stacks caused the collector's pauses. The pause of each collection that allocation
 * triggered is shared out among the allocations in its window, by their bytes. Without timed
 * allocations, all of it goes to the stack that called the collector, where that is known.
 *
 * The four times add up to the pause of bd_gc_list_summarize().
 */
typedef struct
{
  /* Its costs are nanoseconds, whatever its metric says. */
  BdBreakdown *pauses;
  gboolean is_inferred; /* from the stacks that called the collector */

  double attributed_ns;
  double untriggered_ns; /* something other than allocation caused the collection */
  double unsampled_ns;   /* no stack tells who allocated */
  double filtered_ns;    /* caused by stacks that the query leaves out */

  /* Of the allocations on the query's threads and in its range, before transforms. */
  double bytes;
  double bytes_during_cycles; /* while a major cycle ran: in no major window */
  double bytes_in_no_window;  /* of either kind: during a pause, or after the last collection */
} BdPauseBlame;

/* Returns the metric whose stacks take the blame, or BD_NONE. */
BdMetricIndex bd_pause_blame_find_metric (const BdProfile *profile);

/* Counts the collections that are in @query, each with all of its window. Takes time linear in
 * the allocations, collections and stacks. Fails when cancelled or out of memory.
 */
BdPauseBlame *bd_pause_blame_new (const BdProfile *profile,
                                  const BdQuery *query,
                                  GCancellable *cancellable,
                                  GError **error);
void bd_pause_blame_free (BdPauseBlame *self);

static inline double
bd_pause_blame_get_unattributed (const BdPauseBlame *self)
{
  return self->untriggered_ns + self->unsampled_ns + self->filtered_ns;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPauseBlame, bd_pause_blame_free)
