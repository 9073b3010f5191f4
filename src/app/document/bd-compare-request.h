#pragma once

#include "analysis/compare/bd-gc-changes.h"
#include "app/document/bd-compare-settings.h"

/* A copy of all that a comparison depends on, for a worker. */
typedef struct BdCompareRequest BdCompareRequest;

typedef struct
{
  BdComparison *comparison;
  BdGcChanges collections;
  GStrv warnings; /* the comparison's, then those of the files */
} BdCompareResult;

/* Each of @sides holds at least one BdDocument. The first gives the side its threads and range:
 * the others take the threads of the same names, and the same time since their start.
 */
BdCompareRequest *bd_compare_request_new (GPtrArray *const sides[BD_N_SIDES],
                                          const BdCompareSettings *settings);
void bd_compare_request_free (BdCompareRequest *self);

BdCompareResult *
bd_compare_request_run (const BdCompareRequest *self, GCancellable *cancellable, GError **error);
void bd_compare_result_free (BdCompareResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCompareResult, bd_compare_result_free)
