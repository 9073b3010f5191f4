#pragma once

#include "analysis/compare/bd-collection-changes.h"
#include "document/bd-compare-settings.h"

/* A copy of all that a comparison depends on, for a worker. */
typedef struct BdCompareQuestion BdCompareQuestion;

typedef struct
{
  BdComparison *comparison;
  BdCollectionChanges collections;
  GStrv warnings; /* the comparison's, then those of the files */
} BdCompareResult;

/* Each of @sides holds at least one BdDocument. The first gives the side its threads and range:
 * the others take the threads of the same names, and the same time since their start.
 */
BdCompareQuestion *bd_compare_question_new (GPtrArray *const sides[BD_N_SIDES],
                                            const BdCompareSettings *settings);
void bd_compare_question_free (BdCompareQuestion *self);

BdCompareResult *bd_compare_question_answer (const BdCompareQuestion *self,
                                             GCancellable *cancellable,
                                             GError **error);
void bd_compare_result_free (BdCompareResult *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCompareResult, bd_compare_result_free)
