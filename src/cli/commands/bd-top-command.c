#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-table.h"
#include "cli/bd-option-values.h"
#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-wording.h"

#define DEFAULT_LIMIT 20
#define SORT_WORDS "self|total"

static char *sort_text;
static char *limit_text;

static void
add_sample_counts (BdJsonWriter *json, const BdFunctionTable *counts, BdFunctionIndex function)
{
  guint32 row = counts->function_rows[function];

  bd_json_writer_begin_object (json, "samples");
  bd_report_add_cost (json, row != BD_NONE ? counts->rows[row].cost : (BdCost){ 0 });
  bd_json_writer_end_object (json);
}

static gboolean
write_json (BdOutput *output,
            const BdBreakdown *breakdown,
            const BdFunctionTable *functions,
            guint32 n_shown,
            GError **error)
{
  g_autoptr (BdBreakdown) samples = NULL;

  if (!bd_breakdown_count_samples (breakdown, &samples, error))
    return FALSE;

  g_autoptr (BdFunctionTable) counts =
      samples != NULL ? bd_function_table_new (samples, BD_SORT_BY_SELF, error) : NULL;

  if (samples != NULL && counts == NULL)
    return FALSE;

  const BdProfile *profile = breakdown->profile;
  BdJsonWriter json = bd_report_begin_json (output);

  bd_report_add_metric (&json, profile, breakdown->metric);
  bd_json_writer_add_double (&json, "total", breakdown->total);
  if (samples != NULL)
    bd_json_writer_add_double (&json, "samples", samples->total);
  bd_json_writer_add_uint (&json, "function_count", functions->n_rows);

  bd_json_writer_begin_array (&json, "functions");
  for (const BdFunctionRow *row = functions->rows; row < functions->rows + n_shown; row++)
    {
      bd_json_writer_begin_object (&json, NULL);
      bd_report_add_function (&json, profile, row->function);
      bd_report_add_string (&json, "category", profile, profile->categories[row->category].name);
      bd_report_add_cost (&json, row->cost);
      if (counts != NULL)
        add_sample_counts (&json, counts, row->function);
      bd_json_writer_end_object (&json);
    }
  bd_json_writer_end_array (&json);

  bd_report_add_warnings (&json, profile);
  bd_report_end_json (&json);
  return TRUE;
}

static void
print_functions (BdOutput *output,
                 const BdBreakdown *breakdown,
                 const BdFunctionRow *rows,
                 guint32 n_rows)
{
  static const BdTextColumn columns[] = {
    { N_ ("Self"), BD_ALIGN_RIGHT },    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Total"), BD_ALIGN_RIGHT },   { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT }, { N_ ("Origin"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = breakdown->profile;
  BdUnit unit = profile->metrics[breakdown->metric].unit;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (const BdFunctionRow *row = rows; row < rows + n_rows && !bd_output_failed (output); row++)
    {
      bd_text_table_add_cost (table, row->cost.self, breakdown->share_base, unit);
      bd_text_table_add_cost (table, row->cost.total, breakdown->share_base, unit);
      bd_text_table_add (table, bd_profile_get_function_name (profile, row->function));
      bd_text_table_take (table, bd_wording_origin (profile, row->function));
    }
  bd_text_table_finish (table);
}

static void
write_text (BdOutput *output,
            const BdBreakdown *breakdown,
            const BdFunctionTable *functions,
            guint32 n_shown)
{
  guint32 n_more = functions->n_rows - n_shown;

  bd_report_print_total (output, breakdown);
  if (n_shown > 0)
    {
      bd_output_put (output, '\n');
      print_functions (output, breakdown, functions->rows, n_shown);
    }

  if (n_more > 0)
    {
      bd_output_put (output, '\n');
      bd_report_print_line (output,
                            ngettext ("%'u more function is not shown; --limit 0 lists all.",
                                      "%'u more functions are not shown; --limit 0 lists all.",
                                      n_more),
                            n_more);
    }
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  static const BdCostOrder orders[] = { BD_SORT_BY_SELF, BD_SORT_BY_TOTAL };
  guint sort = 0;
  guint32 limit = DEFAULT_LIMIT;

  if (!bd_option_parse_word ("--sort", sort_text, SORT_WORDS, &sort, error) ||
      !bd_option_parse_count ("--limit", limit_text, &limit, error))
    return FALSE;

  g_autoptr (BdBreakdown) breakdown = bd_report_load_breakdown (invocation, error);
  if (breakdown == NULL)
    return FALSE;

  g_autoptr (BdFunctionTable) functions = bd_function_table_new (breakdown, orders[sort], error);
  if (functions == NULL)
    return FALSE;

  guint32 n_shown = limit == 0 ? functions->n_rows : MIN (limit, functions->n_rows);

  if (invocation->json)
    return write_json (invocation->output, breakdown, functions, n_shown, error);

  write_text (invocation->output, breakdown, functions, n_shown);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "sort", 0, 0, BD_OPTION_TEXT, &sort_text, N_ ("Which cost to rank by (default: self)"),
    SORT_WORDS },
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
    N_ ("How many functions; 0 for all (default: 20)"), N_ ("N") },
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
  .operands = N_ ("FILE"),
  .summary = N_ ("List the functions that cost the most"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
