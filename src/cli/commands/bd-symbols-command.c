#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-command.h"
#include "report/results/bd-profile-tables.h"
#include "symbols/bd-library-list.h"

static const BdShownColumn shown[] = { { "self" },     { "unnamed" }, { "name" },
                                       { "build_id" }, { "status" },  { NULL } };

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  const BdProfile *profile = invocation->profile;
  g_autoptr (BdLibraryList) list = bd_library_list_new (profile, profile->default_metric, error);
  if (list == NULL)
    return FALSE;

  BdReport *report = &invocation->report;
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    {
      bd_report_add_metric (json, profile, list->metric);
      bd_json_writer_add_double (json, "total", profile->metrics[list->metric].total);
    }

  if (bd_report_skips (report, list->rows.len))
    bd_report_add_line (report, "%s", _ ("The profile names no libraries."));
  else
    bd_report_add_table (
        report, &(BdReportTable){ "libraries", &bd_library_source, list, list->rows.len, shown });

  return bd_report_finish (report, profile, NULL, error);
}

static const BdExample examples[] = {
  { "perf.data", N_ ("Which libraries lack names, and why?") },
  { "profile.json.gz --symbols build/ --symbols symbols.zip",
    N_ ("Do these symbols belong to the recorded build?") },
  { NULL },
};

const BdCommand bd_symbols_command = {
  .name = "symbols",
  .summary = N_ ("List the libraries, and where their symbols came from"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_FORMAT,
  .run_on_profile = run,
};
