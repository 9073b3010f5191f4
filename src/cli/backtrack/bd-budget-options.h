#pragma once

#include "analysis/backtrack/bd-budgets.h"
#include "io/json/bd-json-writer.h"

/* Budgets on the command line, where they are a gate. */

/* Reads the texts of --budget, --without and --percentile, each of which may be NULL. */
gboolean bd_budgets_parse (BdBudgets *self,
                           GStrv budgets,
                           GStrv without,
                           const char *percentile,
                           GError **error);

/* Returns whether they are met, and says on standard error why not. */
gboolean bd_budgets_check (const BdBudgets *self, BdCriticalPathSummary *summary);

/* Adds "budgets" to the open object. */
void
bd_budgets_add_json (const BdBudgets *self, BdCriticalPathSummary *summary, BdJsonWriter *json);
