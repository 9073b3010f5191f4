#include "config.h"

#include <glib/gi18n.h>

#include "cli/backtrack/bd-recording.h"
#include "cli/bd-command.h"
#include "report/results/bd-backtrack-tables.h"

static const BdShownColumn shown[] = {
  { "count" }, { "median_ms" }, { "p95_ms" }, { "worst_ms" },
  { "kind" },  { "origins" },   { "name" },   { NULL },
};

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_autoptr (BdRecording) recording =
      bd_recording_open (&invocation->load, invocation->files[0], error);
  if (recording == NULL)
    return FALSE;

  g_autoptr (BdQuery) query =
      bd_query_choice_resolve (&invocation->query, recording->profile, error);
  g_autoptr (BdObjectiveList) list =
      query != NULL ? bd_objective_list_new (recording->graph, recording->walker, query, error)
                    : NULL;

  if (list == NULL)
    return FALSE;

  BdObjectiveRows rows = { recording->profile, recording->graph, list, list->groups.len };
  BdReport *report = &invocation->report;
  guint32 max_depth = bd_report_format_is_for_people (report->format) ? 1 : 0;

  bd_report_begin (report);
  if (!bd_report_skips (report, list->groups.len))
    bd_report_add_table (report, &(BdReportTable){ "objectives", &bd_objective_source, &rows,
                                                   .shown = shown, .max_depth = max_depth });
  else if (recording->objectives->groups.len > 0)
    bd_report_add_line (report, _ ("No objective lies in the chosen threads and range."));
  else
    bd_report_add_line (report,
                        _ ("The profile has no marks, paints, interactions or long tasks."));

  if (!bd_report_finish (report, recording->profile, recording->graph->warnings, error))
    return FALSE;

  bd_invocation_note_page (invocation, recording->profile, query);
  return TRUE;
}

static const BdExample examples[] = {
  { "trace.json", N_ ("What can be followed back, and how long did each take?") },
  { NULL },
};

const BdCommand bd_objectives_command = {
  .name = "objectives",
  .summary = N_ ("List marks, paints, interactions and jank, with their latencies"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_ALWAYS,
  .run = run,
};
