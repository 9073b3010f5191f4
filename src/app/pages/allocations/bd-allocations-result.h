#pragma once

#include "analysis/calls/bd-function-table.h"
#include "analysis/memory/bd-class-table.h"
#include "analysis/memory/bd-pause-blame.h"
#include "analysis/memory/bd-size-histogram.h"
#include "session/bd-job.h"

/* All that the Allocations page shows for one query. It is made in a worker. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;

  BdAllocationTree *allocations; /* NULL when the query's metric is not one of allocations */
  BdClassTable *classes;         /* NULL where the file has none */
  BdSizeHistogram *sizes;        /* of all blocks, whatever sizes the query keeps; NULL likewise */

  const BdGcList *gcs;
  BdGcSummary summary; /* of the query's threads, over the whole recording */

  /* NULL without both GCs and stacks that take the blame for them. */
  BdPauseBlame *blame;
  BdFunctionTable *causes;
} BdAllocationsResult;

BdAllocationsResult *
bd_allocations_result_new (const BdJobInput *input, GCancellable *cancellable, GError **error);
void bd_allocations_result_free (BdAllocationsResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdAllocationsResult, bd_allocations_result_free)
