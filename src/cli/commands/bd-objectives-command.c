#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/backtrack/bd-objective-list.h"
#include "cli/backtrack/bd-critical-path-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-format.h"

static void
add_latency (BdJsonWriter *json, const char *key, gint64 latency_ns)
{
  if (latency_ns < 0)
    bd_json_writer_add_null (json, key);
  else
    bd_report_add_duration (json, key, latency_ns);
}

static void
add_occurrence (BdJsonWriter *json, const BdRecording *recording, const BdOccurrence *occurrence)
{
  const BdProfile *profile = recording->profile;
  const BdObjective *objective = &recording->graph->objectives[occurrence->objective];
  BdTrackIndex track = recording->graph->tasks[objective->task].track;

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_time (json, "time_ms", profile, objective->time_ns);
  bd_report_add_string (json, "tid", profile, profile->tracks[track].tid);
  bd_json_writer_add_string (json, "origin",
                             bd_recording_get_origin_name (recording, occurrence->origin));
  add_latency (json, "latency_ms", occurrence->latency_ns);
  bd_json_writer_end_object (json);
}

static void
write_json (BdOutput *output, const BdRecording *recording, const BdObjectiveList *list)
{
  BdJsonWriter json = bd_report_begin_json (output);

  bd_json_writer_begin_array (&json, "objectives");
  for (guint32 i = 0; i < list->groups.len; i++)
    {
      const BdObjectiveGroup *group = &list->groups.items[i];

      bd_json_writer_begin_object (&json, NULL);
      bd_json_writer_add_string (&json, "name",
                                 bd_causal_graph_get_name (recording->graph, group->name));
      bd_json_writer_add_string (&json, "kind", bd_objective_kind_get_id (group->kind));
      bd_json_writer_add_uint (&json, "count", group->n_occurrences);
      add_latency (&json, "median_ms", group->median_ns);
      add_latency (&json, "p95_ms", group->p95_ns);
      add_latency (&json, "worst_ms", group->worst_ns);
      bd_json_writer_begin_array (&json, "occurrences");
      for (guint32 n = 0; n < group->n_occurrences; n++)
        add_occurrence (&json, recording, &group->occurrences[n]);
      bd_json_writer_end_array (&json);
      bd_json_writer_end_object (&json);
    }
  bd_json_writer_end_array (&json);

  bd_report_add_more_warnings (&json, recording->profile, recording->graph->warnings);
  bd_report_end_json (&json);
}

static char *
format_latency (gint64 latency_ns)
{
  return latency_ns >= 0 ? bd_format_duration ((double) latency_ns) : g_strdup ("-");
}

static char *
format_origin (const BdRecording *recording, const BdObjectiveGroup *group)
{
  const char *name =
      bd_recording_get_origin_name (recording, group->occurrences[group->worst].origin);
  guint32 n_unknown = group->n_occurrences - group->n_known;

  if (name == NULL)
    return g_strdup (C_ ("origin", "unknown"));
  if (n_unknown == 0)
    return g_strdup (name);

  /* Translators: an input's name, and how many occurrences have no known origin. */
  return g_strdup_printf (ngettext ("%s (%'u unknown)", "%s (%'u unknown)", n_unknown), name,
                          n_unknown);
}

static void
write_text (BdOutput *output, const BdRecording *recording, const BdObjectiveList *list)
{
  static const BdTextColumn columns[] = {
    { N_ ("Count"), BD_ALIGN_RIGHT },    { N_ ("Median"), BD_ALIGN_RIGHT },
    { N_ ("95th"), BD_ALIGN_RIGHT },     { N_ ("Worst"), BD_ALIGN_RIGHT },
    { N_ ("Kind"), BD_ALIGN_LEFT },      { N_ ("Origin"), BD_ALIGN_LEFT },
    { N_ ("Objective"), BD_ALIGN_LEFT },
  };

  if (list->groups.len == 0)
    {
      bd_report_print_line (
          output, recording->objectives->groups.len > 0
                      ? _ ("No objective lies in the chosen threads and range.")
                      : _ ("The profile has no marks, paints, interactions or long tasks."));
      return;
    }

  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < list->groups.len; i++)
    {
      const BdObjectiveGroup *group = &list->groups.items[i];

      bd_text_table_take (table, bd_format_value (group->n_occurrences, BD_UNIT_COUNT));
      bd_text_table_take (table, format_latency (group->median_ns));
      bd_text_table_take (table, format_latency (group->p95_ns));
      bd_text_table_take (table, format_latency (group->worst_ns));
      bd_text_table_add (table, bd_objective_kind_get_title (group->kind));
      bd_text_table_take (table, format_origin (recording, group));
      bd_text_table_add (table, bd_causal_graph_get_name (recording->graph, group->name));
    }
  bd_text_table_finish (table);
}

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
      query != NULL
          ? bd_objective_list_new_for_query (recording->graph, recording->walker, query, error)
          : NULL;

  if (list == NULL)
    return FALSE;

  (invocation->json ? write_json : write_text) (invocation->output, recording, list);
  return TRUE;
}

static const BdExample examples[] = {
  { "trace.json", N_ ("What can be followed back, and how long did each take?") },
  { NULL },
};

const BdCommand bd_objectives_command = {
  .name = "objectives",
  .operands = N_ ("FILE"),
  .summary = N_ ("List marks, paints, interactions and jank, with their latencies"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_JSON,
  .run = run,
};
