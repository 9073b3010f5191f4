#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"
#include "symbols/bd-library-list.h"

static void
write_json (BdOutput *output, const BdLibraryList *list)
{
  BdJsonWriter json = bd_report_begin_json (output);

  bd_report_add_metric (&json, list->profile, list->metric);
  bd_json_writer_add_double (&json, "total", list->profile->metrics[list->metric].total);

  bd_json_writer_begin_array (&json, "libraries");
  for (const BdLibraryRow *row = list->rows.items; row < list->rows.items + list->rows.len; row++)
    {
      bd_json_writer_begin_object (&json, NULL);
      bd_json_writer_add_string (&json, "name", row->name);
      bd_json_writer_add_string (&json, "path", row->path);
      bd_json_writer_add_string (&json, "build_id", row->build_id);
      bd_json_writer_add_double (&json, "self", row->self);
      bd_json_writer_add_double (&json, "unnamed", row->unnamed);
      bd_json_writer_add_string (&json, "status", bd_symbol_status_get_id (row->outcome.status));
      bd_json_writer_add_string (&json, "source", row->outcome.file);

      g_autofree char *problem = bd_diagnostic_describe (row->outcome.problem);

      bd_json_writer_add_string (&json, "problem", row->outcome.problem != NULL ? problem : NULL);
      bd_json_writer_add_boolean (&json, "unchecked", row->outcome.is_unchecked);
      bd_json_writer_end_object (&json);
    }
  bd_json_writer_end_array (&json);

  bd_report_add_warnings (&json, list->profile);
  bd_report_end_json (&json);
}

static void
write_text (BdOutput *output, const BdLibraryList *list)
{
  static const BdTextColumn columns[] = {
    { N_ ("Self"), BD_ALIGN_RIGHT },    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Unnamed"), BD_ALIGN_RIGHT }, { N_ ("Library"), BD_ALIGN_LEFT },
    { N_ ("Build id"), BD_ALIGN_LEFT }, { N_ ("Symbols"), BD_ALIGN_LEFT },
  };
  const BdMetric *metric = &list->profile->metrics[list->metric];
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (const BdLibraryRow *row = list->rows.items; row < list->rows.items + list->rows.len; row++)
    {
      bd_text_table_add_cost (
          table, row->self, bd_profile_get_metric_base (list->profile, list->metric), metric->unit);
      bd_text_table_take (table, bd_format_value (row->unnamed, metric->unit));
      bd_text_table_add (table, row->name);
      bd_text_table_add (table, row->build_id);
      bd_text_table_take (table, bd_symbol_outcome_describe (&row->outcome));
    }
  bd_text_table_finish (table);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_autoptr (BdProfile) profile = bd_loading_open (&invocation->load, invocation->files[0], error);
  if (profile == NULL)
    return FALSE;

  g_autoptr (BdLibraryList) list = bd_library_list_new (profile, profile->default_metric, error);
  if (list == NULL)
    return FALSE;

  if (invocation->json)
    write_json (invocation->output, list);
  else if (list->rows.len == 0)
    bd_report_print_line (invocation->output, "%s", _ ("The profile names no libraries."));
  else
    write_text (invocation->output, list);

  return TRUE;
}

static const BdExample examples[] = {
  { "perf.data", N_ ("Which libraries lack names, and why?") },
  { "profile.json.gz --symbols build/ --symbols symbols.zip",
    N_ ("Do these symbols belong to the recorded build?") },
  { NULL },
};

const BdCommand bd_symbols_command = {
  .name = "symbols",
  .operands = N_ ("FILE"),
  .summary = N_ ("List the libraries, and where their symbols came from"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_JSON,
  .run = run,
};
