#include "cli/backtrack/bd-budget-options.h"

#include "cli/bd-console.h"
#include "cli/bd-options.h"
#include "report/bd-report.h"

/* An option may be repeated, and each of its values may be a list. */
static char *
join_lists (GStrv lists)
{
  return lists != NULL ? g_strjoinv (",", lists) : g_strdup ("");
}

gboolean
bd_budgets_parse (BdBudgets *self,
                  GStrv budgets,
                  GStrv without,
                  const char *percentile,
                  GError **error)
{
  g_autofree char *limits = join_lists (budgets);
  g_autofree char *kinds = join_lists (without);

  *self = bd_budgets ();

  double share = self->percentile / 100;

  /* An empty variable in a script must not turn the gate off, so it is read as one empty limit. */
  if (!bd_budgets_parse_limits (self, "--budget", budgets != NULL && *limits == '\0' ? "," : limits,
                                error) ||
      !bd_budgets_parse_without (self, "--without", kinds, error) ||
      !bd_option_parse_share ("--percentile", percentile, &share, error))
    return FALSE;

  self->percentile = share * 100;
  return TRUE;
}

gboolean
bd_budgets_check (const BdBudgets *self, BdCriticalPathSummary *summary)
{
  g_auto (GStrv) faults = bd_budgets_list_faults (self, summary);

  for (GStrv fault = faults; *fault != NULL; fault++)
    bd_console_warn ("%s", *fault);

  return faults[0] == NULL;
}

void
bd_budgets_add_json (const BdBudgets *self, BdCriticalPathSummary *summary, BdJsonWriter *json)
{
  bd_json_writer_begin_array (json, "budgets");
  for (guint budget = 0; budget <= BD_BUDGET_TOTAL; budget++)
    if (self->limits_ns[budget] >= 0)
      {
        gint64 actual_ns = bd_budgets_measure (self, summary, budget);

        bd_json_writer_begin_object (json, NULL);
        bd_json_writer_add_string (json, "kind", bd_budget_get_id (budget));
        bd_json_writer_add_double (json, "percentile", self->percentile);
        bd_report_add_duration (json, "limit_ms", self->limits_ns[budget]);
        bd_report_add_duration (json, "actual_ms", actual_ns);
        bd_json_writer_add_boolean (json, "exceeded", actual_ns > self->limits_ns[budget]);
        bd_json_writer_end_object (json);
      }
  bd_json_writer_end_array (json);
}
