#pragma once

#include "analysis/compare/bd-comparison.h"

/* A sum is a cost that several functions make up, such as a library's or a function's total. Its
 * verdict must agree with theirs, which tests of its own would not ensure.
 */

/* What the functions with a confirmed change contribute to a sum. */
typedef struct
{
  double change; /* adjusted for the machine */
  double cost;   /* of A and B together */
} BdConfirmedPart;

/* Adds @mean, which is a part of the mean self cost of @function on @side. */
void bd_confirmed_part_add (BdConfirmedPart *self,
                            const BdComparison *comparison,
                            BdFunctionIndex function,
                            BdSideIndex side,
                            double mean);

/* Returns the part of each of the ledger's paths, with its callees, for g_free(). */
BdConfirmedPart *bd_comparison_find_confirmed_parts (const BdComparison *self,
                                                     BdAllocator *allocator);

/* Whether the total or the functions in @part have a confirmed change in @direction. */
gboolean
bd_comparison_explains (const BdComparison *self, const BdConfirmedPart *part, int direction);

/* A sum that is just the total, or just one function, gets that one's test. A sum that is mostly
 * @part gets that part's verdict, though no interval.
 */
void bd_comparison_reconcile (const BdComparison *self, const BdConfirmedPart *part, BdChange *sum);

/* For bd_comparison_new(), once the self costs are judged and sorted. The totals of functions show
 * where a confirmed change leads, and confirm none by themselves, so they need no budget.
 */
void bd_comparison_settle_totals (BdComparison *self, BdAllocator *allocator);
