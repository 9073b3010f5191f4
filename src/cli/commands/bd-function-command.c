#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-calls.h"
#include "analysis/query/bd-transform-choice.h"
#include "base/bd-error.h"
#include "cli/bd-console.h"
#include "cli/bd-listing.h"
#include "profile/bd-wording.h"

#define INDENT 2

static guint32 limit = 10;

static void
introduce (BdReport *report, const BdFunctionRows *rows, BdItem item)
{
  const BdProfile *profile = rows->breakdown->profile;
  const BdFunctionRow *row = &rows->functions->rows[item];
  guint32 n_calls = rows->calls[row->function];
  g_autofree char *origin = bd_wording_origin (profile, row->function);
  g_autofree char *own = bd_wording_amount (profile, rows->breakdown->metric, row->cost.self);
  g_autofree char *total = bd_wording_amount (profile, rows->breakdown->metric, row->cost.total);
  g_autofree char *heading = g_strconcat (bd_profile_get_function_name (profile, row->function),
                                          *origin != '\0' ? "  " : "", origin, NULL);

  bd_report_add_heading (report, heading);
  bd_report_add_line (report, _ ("Self: %s. Total: %s."), own, total);
  if (n_calls > 0)
    bd_report_add_line (report, ngettext ("%'u call.", "%'u calls.", n_calls), n_calls);
}

static void
add_neighbors (BdReport *report, const char *id, const char *title, BdNeighborRows rows)
{
  const BdShownColumn shown[] = { { "total" }, { "name", title }, { "origin" }, { NULL } };

  if (bd_report_skips (report, rows.neighbors->len))
    return;

  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ id, &bd_neighbor_source, &rows,
                                                 rows.neighbors->len, shown, .indent = INDENT });
}

static void
add_lines (BdReport *report, BdLineRows rows)
{
  static const BdShownColumn shown[] = { { "self" }, { "total" }, { "line" }, { NULL } };
  guint32 n_rows = rows.lines->rows.len;

  if (bd_report_skips (report, bd_line_table_find_hottest (rows.lines) != 0 ? n_rows : 0))
    return;

  bd_report_add_gap (report);
  bd_report_add_table (
      report, &(BdReportTable){ "lines", &bd_line_source, &rows, n_rows, shown, .indent = INDENT });
}

/* @position is that of the function among those that are described. */
static gboolean
add_parts (BdReport *report,
           const BdBreakdown *breakdown,
           const BdQuery *query,
           BdFunctionIndex function,
           guint32 position,
           GError **error)
{
  g_autoptr (BdFunctionSummary) summary = bd_function_summary_new (breakdown, function, error);
  if (summary == NULL)
    return FALSE;

  g_autoptr (BdLineTable) lines =
      bd_line_table_new (breakdown->profile, query, function, BD_LINES_OF_FUNCTION, NULL, error);
  if (lines == NULL)
    return FALSE;

  add_neighbors (report, "callers", _ ("Caller"),
                 (BdNeighborRows){ breakdown, &summary->callers, position });
  add_neighbors (report, "callees", _ ("Callee"),
                 (BdNeighborRows){ breakdown, &summary->callees, position });
  add_lines (report,
             (BdLineRows){ lines, breakdown->profile->metrics[breakdown->metric].unit, position });
  return TRUE;
}

static gboolean
write_report (BdReport *report, BdFunctionRows *rows, const BdQuery *query, GError **error)
{
  BdJsonWriter *json = bd_listing_begin (report, rows->breakdown);
  guint32 n_rows = rows->functions->n_rows;

  /* JSON nests the parts in the row of their function, and people get that row as sentences. */
  if (json != NULL)
    bd_json_writer_begin_array (json, "functions");
  else if (report->format == BD_REPORT_CSV)
    bd_report_add_table (report,
                         &(BdReportTable){ "functions", &bd_function_source, rows, n_rows });

  for (BdItem item = 0; item < n_rows; item++)
    {
      if (json != NULL)
        {
          bd_json_writer_begin_object (json, NULL);
          bd_report_add_row (json, &bd_function_source, rows, item);
        }
      introduce (report, rows, item);
      if (!add_parts (report, rows->breakdown, query, rows->functions->rows[item].function, item,
                      error))
        return FALSE;
      if (json != NULL)
        bd_json_writer_end_object (json);
    }

  if (json != NULL)
    bd_json_writer_end_array (json);
  return bd_report_finish (report, rows->breakdown->profile, NULL, error);
}

/* The functions called @name that have a cost, heaviest first. Only the rows of the result hold. */
static BdFunctionTable *
find_namesakes (const BdBreakdown *breakdown,
                const BdQuery *query,
                const char *name,
                GError **error)
{
  const BdProfile *profile = breakdown->profile;
  g_autoptr (BdTransform) known =
      bd_choose_transform (profile, query, BD_TRANSFORM_FOCUS_FUNCTION, name, error);
  g_autoptr (BdFunctionTable) table =
      known != NULL ? bd_function_table_new (breakdown, BD_SORT_BY_TOTAL, error) : NULL;
  guint32 n_kept = 0;

  if (table == NULL)
    return NULL;

  for (guint32 i = 0; i < table->n_rows; i++)
    if (g_str_equal (bd_profile_get_function_name (profile, table->rows[i].function), name))
      table->rows[n_kept++] = table->rows[i];

  table->n_rows = n_kept;
  if (n_kept > 0)
    return g_steal_pointer (&table);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
               _ ("“%s” has no cost in the chosen metric, threads, range and frames."), name);
  return NULL;
}

static gboolean
check_name (BdInvocation *invocation, GError **error)
{
  return invocation->n_files == 2 ||
         bd_option_refuse (error, _ ("The function’s name is missing."));
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  g_autoptr (BdBreakdown) breakdown = bd_listing_new_breakdown (invocation->profile, query, error);
  g_autofree char *name = g_utf8_make_valid (invocation->files[1], -1);
  g_autoptr (BdFunctionTable) functions =
      breakdown != NULL ? find_namesakes (breakdown, query, name, error) : NULL;

  if (functions == NULL)
    return FALSE;

  if (limit > 0 && functions->n_rows > limit)
    {
      bd_console_warn (ngettext ("%'u function has that name; --limit 0 describes all.",
                                 "%'u functions have that name; --limit 0 describes all.",
                                 functions->n_rows),
                       functions->n_rows);
      functions->n_rows = limit;
    }

  g_autofree guint32 *calls = bd_function_calls_count (breakdown->profile, query, error);

  return calls != NULL &&
         write_report (&invocation->report, &(BdFunctionRows){ breakdown, functions, calls }, query,
                       error);
}

static const GOptionEntry options[] = {
  { "limit", 'n', 0, BD_OPTION_COUNT, &limit,
    N_ ("How many functions of that name; 0 for all (default: 10)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "cpu.pprof main.parse", N_ ("Who calls it, what does it call, and which line is slow?") },
  { NULL },
};

const BdCommand bd_function_command = {
  .name = "function",
  .operands = N_ ("FILE NAME"),
  .summary = N_ ("Show a function’s callers, callees and lines"),
  .examples = examples,
  .min_files = 1,
  .max_files = 2,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_IN_ACTIVITY,
  .options = options,
  .tables = "functions|callers|callees|lines",
  .run = check_name,
  .run_on_profile = run,
};
