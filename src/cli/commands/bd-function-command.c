#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-calls.h"
#include "analysis/calls/bd-function-summary.h"
#include "analysis/calls/bd-function-table.h"
#include "analysis/calls/bd-line-table.h"
#include "analysis/query/bd-transform-choice.h"
#include "base/bd-error.h"
#include "cli/bd-console.h"
#include "cli/bd-option-values.h"
#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-wording.h"

#define DEFAULT_LIMIT 10

static char *limit_text;

typedef struct
{
  const BdBreakdown *breakdown;
  BdFunctionIndex function;
  guint32 n_calls;
  const BdFunctionSummary *summary;
  const BdLineTable *lines;
} Subject;

static void
add_neighbors (BdJsonWriter *json,
               const char *key,
               const BdProfile *profile,
               const BdNeighborColumn *neighbors)
{
  bd_json_writer_begin_array (json, key);
  for (guint32 i = 0; i < neighbors->len; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, profile, neighbors->items[i].function);
      bd_json_writer_add_double (json, "total", neighbors->items[i].weight);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
add_subject (BdJsonWriter *json, const Subject *subject)
{
  const BdProfile *profile = subject->breakdown->profile;

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_function (json, profile, subject->function);
  bd_report_add_cost (json, subject->summary->cost);
  bd_report_add_nonzero (json, "calls", subject->n_calls);
  add_neighbors (json, "callers", profile, &subject->summary->callers);
  add_neighbors (json, "callees", profile, &subject->summary->callees);

  bd_json_writer_begin_array (json, "lines");
  for (guint32 i = 0; i < subject->lines->rows.len; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_report_add_nonzero (json, "line", subject->lines->rows.items[i].line);
      bd_report_add_cost (json, subject->lines->rows.items[i].cost);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
  bd_json_writer_end_object (json);
}

static void
add_cost (BdTextTable *table, const BdBreakdown *breakdown, double cost)
{
  bd_text_table_add_cost (table, cost, breakdown->share_base,
                          breakdown->profile->metrics[breakdown->metric].unit);
}

static BdTextTable *
begin_table (BdOutput *output, const BdTextColumn *columns, guint n_columns)
{
  BdTextTable *table = bd_text_table_new (output, columns, n_columns);

  bd_output_put (output, '\n');
  bd_text_table_set_indent (table, 2);
  return table;
}

static void
print_neighbors (BdOutput *output,
                 const char *title,
                 const BdBreakdown *breakdown,
                 const BdNeighborColumn *neighbors)
{
  if (neighbors->len == 0)
    return;

  const BdTextColumn columns[] = { { N_ ("Total"), BD_ALIGN_RIGHT },
                                   { NULL, BD_ALIGN_RIGHT },
                                   { title, BD_ALIGN_LEFT },
                                   { N_ ("Origin"), BD_ALIGN_LEFT } };
  g_autoptr (BdTextTable) table = begin_table (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < neighbors->len; i++)
    {
      BdFunctionIndex function = neighbors->items[i].function;

      add_cost (table, breakdown, neighbors->items[i].weight);
      bd_text_table_add (table, bd_profile_get_function_name (breakdown->profile, function));
      bd_text_table_take (table, bd_wording_origin (breakdown->profile, function));
    }
  bd_text_table_finish (table);
}

static void
print_lines (BdOutput *output, const Subject *subject)
{
  static const BdTextColumn columns[] = { { N_ ("Self"), BD_ALIGN_RIGHT },
                                          { NULL, BD_ALIGN_RIGHT },
                                          { N_ ("Total"), BD_ALIGN_RIGHT },
                                          { NULL, BD_ALIGN_RIGHT },
                                          { N_ ("Line"), BD_ALIGN_LEFT } };

  if (bd_line_table_find_hottest (subject->lines) == 0)
    return;

  g_autoptr (BdTextTable) table = begin_table (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < subject->lines->rows.len; i++)
    {
      const BdLineRow *row = &subject->lines->rows.items[i];

      add_cost (table, subject->breakdown, row->cost.self);
      add_cost (table, subject->breakdown, row->cost.total);
      bd_text_table_take (table, row->line != 0 ? g_strdup_printf ("%u", row->line)
                                                : g_strdup (_ ("unknown")));
    }
  bd_text_table_finish (table);
}

static void
print_subject (BdOutput *output, const Subject *subject)
{
  const BdBreakdown *breakdown = subject->breakdown;
  const BdProfile *profile = breakdown->profile;
  g_autofree char *origin = bd_wording_origin (profile, subject->function);
  g_autofree char *own =
      bd_wording_amount (profile, breakdown->metric, subject->summary->cost.self);
  g_autofree char *total =
      bd_wording_amount (profile, breakdown->metric, subject->summary->cost.total);

  bd_output_put (output, '\n');
  bd_report_print_line (output, "%s%s%s", bd_profile_get_function_name (profile, subject->function),
                        *origin != '\0' ? "  " : "", origin);
  bd_report_print_line (output, _ ("Self: %s. Total: %s."), own, total);
  if (subject->n_calls > 0)
    bd_report_print_line (output, ngettext ("%'u call.", "%'u calls.", subject->n_calls),
                          subject->n_calls);

  print_neighbors (output, N_ ("Caller"), breakdown, &subject->summary->callers);
  print_neighbors (output, N_ ("Callee"), breakdown, &subject->summary->callees);
  print_lines (output, subject);
}

/* Describes each function of that name that has a cost, heaviest first. @json is NULL for text. */
static gboolean
write_subjects (BdOutput *output,
                BdJsonWriter *json,
                const BdBreakdown *breakdown,
                const BdQuery *query,
                const GArray *functions,
                GError **error)
{
  g_autofree guint32 *calls = bd_function_calls_count (breakdown->profile, query, error);

  for (guint i = 0; calls != NULL && i < functions->len; i++)
    {
      BdFunctionIndex function = g_array_index (functions, BdFunctionIndex, i);
      g_autoptr (BdFunctionSummary) summary = bd_function_summary_new (breakdown, function, error);
      if (summary == NULL)
        return FALSE;

      g_autoptr (BdLineTable) lines = bd_line_table_new (breakdown->profile, query, function,
                                                         BD_LINES_OF_FUNCTION, NULL, error);
      if (lines == NULL)
        return FALSE;

      Subject subject = { breakdown, function, calls[function], summary, lines };

      if (json != NULL)
        add_subject (json, &subject);
      else
        print_subject (output, &subject);
    }

  return calls != NULL;
}

/* The functions called @name that have a cost, heaviest first. */
static GArray *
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

  if (table == NULL)
    return NULL;

  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex));

  for (guint32 i = 0; i < table->n_rows; i++)
    if (g_str_equal (bd_profile_get_function_name (profile, table->rows[i].function), name))
      g_array_append_val (functions, table->rows[i].function);

  if (functions->len > 0)
    return g_steal_pointer (&functions);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
               _ ("“%s” has no cost in the chosen metric, threads, range and frames."), name);
  return NULL;
}

static gboolean
write_json (BdOutput *output,
            const BdBreakdown *breakdown,
            const BdQuery *query,
            const GArray *functions,
            GError **error)
{
  BdJsonWriter json = bd_report_begin_json (output);

  bd_report_add_metric (&json, breakdown->profile, breakdown->metric);
  bd_json_writer_add_double (&json, "total", breakdown->total);
  bd_json_writer_begin_array (&json, "functions");
  if (!write_subjects (output, &json, breakdown, query, functions, error))
    return FALSE;

  bd_json_writer_end_array (&json);
  bd_report_add_warnings (&json, breakdown->profile);
  bd_report_end_json (&json);
  return TRUE;
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  guint32 limit = DEFAULT_LIMIT;

  if (!bd_option_parse_count ("--limit", limit_text, &limit, error))
    return FALSE;

  if (invocation->n_files < 2)
    return bd_option_refuse (error, _ ("The function’s name is missing."));

  g_autoptr (BdBreakdown) breakdown = bd_report_load_breakdown (invocation, error);
  if (breakdown == NULL)
    return FALSE;

  g_autofree char *name = g_utf8_make_valid (invocation->files[1], -1);
  g_autoptr (BdQuery) query =
      bd_query_choice_resolve (&invocation->query, breakdown->profile, error);
  g_autoptr (GArray) functions =
      query != NULL ? find_namesakes (breakdown, query, name, error) : NULL;
  if (functions == NULL)
    return FALSE;

  if (limit > 0 && functions->len > limit)
    {
      bd_console_warn (ngettext ("%'u function has that name; --limit 0 describes all.",
                                 "%'u functions have that name; --limit 0 describes all.",
                                 functions->len),
                       functions->len);
      g_array_set_size (functions, limit);
    }

  if (invocation->json)
    return write_json (invocation->output, breakdown, query, functions, error);

  bd_report_print_total (invocation->output, breakdown);
  return write_subjects (invocation->output, NULL, breakdown, query, functions, error);
}

static const GOptionEntry options[] = {
  { "limit", 'n', 0, BD_OPTION_TEXT, &limit_text,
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
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
