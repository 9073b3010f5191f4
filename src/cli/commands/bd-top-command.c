#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-listing.h"

static guint sort;
static guint32 limit = 20;

static gboolean
write_report (BdReport *report, BdFunctionRows rows, GError **error)
{
  static const BdShownColumn shown[] = {
    { "self" }, { "total" }, { "name" }, { "origin" }, { NULL }
  };
  guint32 n_rows = rows.functions->n_rows;
  guint32 n_more = limit > 0 ? n_rows - MIN (limit, n_rows) : 0;
  g_autoptr (BdBreakdown) samples = NULL;
  g_autoptr (BdFunctionTable) counts = NULL;

  if (!bd_report_format_is_for_people (report->format) &&
      !bd_breakdown_count_samples (rows.breakdown, &samples, error))
    return FALSE;
  if (samples != NULL &&
      (rows.samples = counts = bd_function_table_new (samples, BD_SORT_BY_SELF, error)) == NULL)
    return FALSE;

  BdJsonWriter *json = bd_listing_begin (report, rows.breakdown);

  if (json != NULL && samples != NULL)
    bd_json_writer_add_double (json, "samples", samples->total);
  if (json != NULL)
    bd_json_writer_add_uint (json, "function_count", n_rows);

  if (!bd_report_skips (report, n_rows))
    {
      bd_report_add_gap (report);
      bd_report_add_table (report, &(BdReportTable){ "functions", &bd_function_source, &rows,
                                                     n_rows, shown, .limit = limit });
    }

  if (n_more > 0)
    {
      bd_report_add_gap (report);
      bd_report_add_line (report,
                          ngettext ("%'u more function is not shown; --limit 0 lists all.",
                                    "%'u more functions are not shown; --limit 0 lists all.",
                                    n_more),
                          n_more);
    }

  return bd_report_finish (report, rows.breakdown->profile, NULL, error);
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  static const BdCostOrder orders[] = { BD_SORT_BY_SELF, BD_SORT_BY_TOTAL };
  g_autoptr (BdBreakdown) breakdown = bd_listing_new_breakdown (invocation->profile, query, error);
  g_autoptr (BdFunctionTable) functions =
      breakdown != NULL ? bd_function_table_new (breakdown, orders[sort], error) : NULL;

  return functions != NULL &&
         write_report (&invocation->report, (BdFunctionRows){ breakdown, functions }, error);
}

static const GOptionEntry options[] = {
  { "sort", 0, 0, BD_OPTION_WORD, &sort, N_ ("Which cost to rank by (default: self)"),
    "self|total" },
  { "limit", 'n', 0, BD_OPTION_COUNT, &limit, N_ ("How many functions; 0 for all (default: 20)"),
    N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --hide-idle", N_ ("Where did the time go?") },
  { "profile.json.gz --frames js --thread GeckoMain --range 1200..1500",
    N_ ("Which scripts ran during one slow moment?") },
  { "stacks.folded --sort total --limit 0 --json",
    N_ ("Every function, for another program to read") },
  { NULL },
};

const BdCommand bd_top_command = {
  .name = "top",
  .summary = N_ ("List the functions that cost the most"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_IN_ACTIVITY,
  .options = options,
  .run_on_profile = run,
};
