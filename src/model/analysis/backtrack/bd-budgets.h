#pragma once

#include "analysis/backtrack/bd-critical-path-summary.h"

/* Budgets are limits on the time of critical paths, by kind and in total. A small value. */

#define BD_BUDGET_TOTAL BD_N_SEGMENT_KINDS

typedef struct
{
  BdSegmentKinds counted; /* in the total */
  double percentile;      /* of the paths at which the limits must hold, from 0 to 100 */
  gint64 limits_ns[BD_BUDGET_TOTAL + 1]; /* of each kind and then of the total; -1 for none */
} BdBudgets;

/* No limits, with all kinds counted, at the median. */
BdBudgets bd_budgets (void);

/* The first replaces the limits with those in a text like "total=300,queue=20". The second counts
 * all kinds but those in a text like "network,timer". An empty text names none. A failure is a
 * G_OPTION_ERROR that calls the text's place @option, and changes nothing.
 */
gboolean
bd_budgets_parse_limits (BdBudgets *self, const char *option, const char *text, GError **error);
gboolean
bd_budgets_parse_without (BdBudgets *self, const char *option, const char *text, GError **error);

/* The reverse of the second. Free it with g_free(). */
char *bd_budgets_format_without (const BdBudgets *self);

/* That of a kind, or "total". */
const char *bd_budget_get_id (guint budget);

gboolean bd_budgets_has_any (const BdBudgets *self);

/* The time that the limit of @budget is held against. */
gint64 bd_budgets_measure (const BdBudgets *self, BdCriticalPathSummary *summary, guint budget);

/* Returns a sentence for each reason why the budgets are not met. A path whose origin is unknown
 * may be longer than it seems, so it meets no budget.
 */
GStrv bd_budgets_list_faults (const BdBudgets *self, BdCriticalPathSummary *summary);
