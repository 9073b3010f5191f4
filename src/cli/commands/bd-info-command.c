#include "config.h"

#include <glib/gi18n.h>

#include "analysis/memory/bd-gc-list.h"
#include "cli/bd-command.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/results/bd-profile-tables.h"

static void
add_json_facts (BdJsonWriter *json, const BdProfile *profile)
{
  bd_json_writer_add_string (json, "format", profile->format);
  bd_report_add_string (json, "product", profile, profile->product);
  bd_json_writer_add_boolean (json, "has_time", profile->has_time);
  bd_report_add_duration (json, "clock_origin_ms", profile->has_time ? profile->range.start_ns : 0);
  bd_report_add_duration (json, "duration_ms", profile->duration_ns);
  if (profile->interval_ns > 0)
    bd_report_add_duration (json, "interval_ms", profile->interval_ns);
  else
    bd_json_writer_add_null (json, "interval_ms");
  bd_report_add_string (json, "default_metric", profile,
                        profile->metrics[profile->default_metric].id);
}

static void
take_fact (GPtrArray *facts, const char *name, char *value)
{
  g_ptr_array_add (facts, g_strdup (name));
  g_ptr_array_add (facts, value);
}

static void
add_facts (BdReport *report, const BdProfile *profile)
{
  g_autoptr (GPtrArray) facts = g_ptr_array_new_with_free_func (g_free);

  take_fact (facts, _ ("Format"), g_strdup (_ (profile->format_title)));
  if (profile->product != 0)
    take_fact (facts, _ ("Product"), g_strdup (bd_profile_get_string (profile, profile->product)));
  take_fact (facts, _ ("Duration"),
             profile->has_time || profile->duration_ns > 0
                 ? bd_format_duration ((double) profile->duration_ns)
                 : g_strdup (_ ("Not recorded")));
  if (profile->interval_ns > 0)
    take_fact (facts, _ ("Interval"), bd_format_duration ((double) profile->interval_ns));

  bd_report_add_terms (report, facts, 0);
}

static void
add_metrics (BdReport *report, BdProfileRows *rows)
{
  static const BdShownColumn shown[] = { { "id" }, { "total" }, { "remark" }, { NULL } };

  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ "metrics", &bd_metric_source, rows,
                                                 rows->profile->n_metrics, shown });
}

static gboolean
keeps_track (gconstpointer query, BdItem track)
{
  return bd_query_has_track (query, track);
}

/* People get the heaviest thread first, and programs the order of the file. */
static gboolean
add_threads (BdReport *report, BdProfileRows *rows, GError **error)
{
  g_autofree char *metric = bd_wording_metric (rows->profile, rows->query->metric);
  const BdShownColumn shown[] = { { "total", metric }, { "pid" },  { "process" },
                                  { "tid" },           { "name" }, { NULL } };
  const BdSortOrder by_total = { bd_table_source_find (&bd_thread_source, "total")->field, TRUE };
  g_autoptr (BdOutline) outline =
      bd_outline_new (&bd_thread_source, rows, rows->profile->n_tracks,
                      bd_report_format_is_for_people (report->format) ? by_total : BD_UNSORTED);

  if (outline->allocator.error != NULL)
    {
      g_propagate_error (error, g_error_copy (outline->allocator.error));
      return FALSE;
    }

  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ "threads", &bd_thread_source, rows, .shown = shown,
                                                 .outline = outline, .keeps = keeps_track,
                                                 .filter = rows->query });
  return TRUE;
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  const BdProfile *profile = invocation->profile;
  const BdGcList *gcs = bd_gc_list_get (profile, error);
  if (gcs == NULL)
    return FALSE;

  bd_loading_warn (invocation->files[0], gcs->warnings);

  BdProfileRows rows = bd_profile_rows (profile, query);
  BdReport *report = &invocation->report;
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    add_json_facts (json, profile);
  add_facts (report, profile);
  add_metrics (report, &rows);

  return add_threads (report, &rows, error) &&
         bd_report_finish (report, profile, gcs->warnings, error);
}

static const BdExample examples[] = {
  { "profile.json.gz", N_ ("What is in this file?") },
  { "trace.json --metric cpu --range 2s..3s", N_ ("Which threads were busy in the third second?") },
  { NULL },
};

const BdCommand bd_info_command = {
  .name = "info",
  .summary = N_ ("Show a profile’s format, duration, metrics and threads"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | (BD_OPTIONS_QUERY & ~BD_OPTIONS_FRAMES) | BD_OPTIONS_FORMAT,
  .tables = "threads|metrics",
  .run_on_profile = run,
};
