#pragma once

#include "analysis/compare/bd-comparison.h"

/* The steps of bd_comparison_new() that have files of their own. */

/* Marks the renames among the rows, which are judged but not yet sorted. */
void bd_comparison_find_renames (BdComparison *self, BdAllocator *allocator);

const BdDiagnostic *const *bd_comparison_list_warnings (const BdComparison *self);

/* A count of samples measures work only while samples come at one pace. A profiler may be set to
 * another interval, and it falls behind on a busy machine whatever its setting. If the metric is
 * that count, this returns a diagnostic with two intervals that differ, or else NULL.
 */
BdDiagnostic *bd_comparison_describe_uneven_pace (const BdComparison *self);
