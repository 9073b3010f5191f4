#pragma once

#include "analysis/compare/bd-comparison.h"

/* The steps of bd_comparison_new() that have files of their own. */

/* Marks the renames among the rows, which are judged but not yet sorted. */
void bd_comparison_find_renames (BdComparison *self, BdAllocator *allocator);

const BdDiagnostic *const *bd_comparison_list_warnings (const BdComparison *self);
