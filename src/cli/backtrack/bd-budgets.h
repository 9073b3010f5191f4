#pragma once

#include "analysis/backtrack/bd-critical-path-summary.h"
#include "io/json/bd-json-writer.h"

/* Limits on the time of critical paths, for use as a gate. */
typedef struct
{
  BdSegmentKinds counted; /* in the total */
  double percentile;
  gint64 limits_ns[BD_N_SEGMENT_KINDS + 1]; /* of each kind and then of the total; -1 for none */
} BdBudgets;

/* Reads the texts of --budget, --without and --percentile, each of which may be NULL. */
gboolean bd_budgets_parse (BdBudgets *self,
                           GStrv budgets,
                           GStrv without,
                           const char *percentile,
                           GError **error);

/* Says on standard error which are exceeded. A path whose origin is unknown may be longer than it
 * seems, so it meets no budget.
 */
gboolean bd_budgets_check (const BdBudgets *self, BdCriticalPathSummary *summary);

/* Adds "budgets" to the open object. */
void
bd_budgets_add_json (const BdBudgets *self, BdCriticalPathSummary *summary, BdJsonWriter *json);
