#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/memory/bd-gc-list.h"
#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-format.h"
#include "profile/bd-series-cursor.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"

typedef struct
{
  BdTrackIndex track;
  double total;
} ThreadCost;

static double
sum_track (const BdProfile *profile, const BdQuery *query, BdTrackIndex track, BdMetricIndex metric)
{
  const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

  return bd_series_cursor_sum (bd_series_cursor (series, query->range, query->hide_idle));
}

static BdWeightSum
sum_metric (const BdProfile *profile, const BdQuery *query, BdMetricIndex metric)
{
  BdWeightSum sum = { 0 };

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      bd_weight_sum_add (&sum,
                         bd_series_cursor (bd_track_get_series (&profile->tracks[track], metric),
                                           query->range, query->hide_idle));

  return sum;
}

static void
add_metrics (BdJsonWriter *json, const BdProfile *profile, const BdQuery *query)
{
  bd_json_writer_begin_array (json, "metrics");
  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_report_add_string (json, "id", profile, profile->metrics[metric].id);
      bd_report_add_string (json, "unit", profile, profile->metrics[metric].unit_name);
      bd_json_writer_add_double (json, "total", sum_metric (profile, query, metric).total);
      bd_metric_write_note_json (profile, metric, json);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
add_thread (BdJsonWriter *json, const BdProfile *profile, const BdQuery *query, BdTrackIndex track)
{
  const BdTrack *thread = &profile->tracks[track];
  const BdProcess *process = bd_profile_get_track_process (profile, track);

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_string (json, "pid", profile, process->pid);
  bd_report_add_string (json, "tid", profile, thread->tid);
  bd_report_add_string (json, "process", profile, process->name);
  bd_report_add_string (json, "name", profile, thread->name);
  bd_json_writer_add_string (json, "kind", thread->kind == BD_TRACK_LANE ? "lane" : "thread");
  bd_json_writer_add_boolean (json, "main", thread->is_main);
  bd_json_writer_add_uint (json, "span_count", thread->n_spans);
  bd_json_writer_add_uint (json, "marker_count", thread->n_markers);

  bd_json_writer_begin_object (json, "totals");
  for (const BdSeries *series = thread->series; series < thread->series + thread->n_series;
       series++)
    bd_json_writer_add_double (json,
                               bd_profile_get_string (profile, profile->metrics[series->metric].id),
                               sum_track (profile, query, track, series->metric));
  bd_json_writer_end_object (json);

  bd_json_writer_end_object (json);
}

static void
write_json (BdOutput *output,
            const BdProfile *profile,
            const BdQuery *query,
            const BdGcList *collections)
{
  BdJsonWriter json = bd_report_begin_json (output);

  bd_json_writer_add_string (&json, "format", profile->format);
  bd_report_add_string (&json, "product", profile, profile->product);
  bd_json_writer_add_boolean (&json, "has_time", profile->has_time);
  bd_report_add_duration (&json, "clock_origin_ms",
                          profile->has_time ? profile->range.start_ns : 0);
  bd_report_add_duration (&json, "duration_ms", profile->duration_ns);
  if (profile->interval_ns > 0)
    bd_report_add_duration (&json, "interval_ms", profile->interval_ns);
  else
    bd_json_writer_add_null (&json, "interval_ms");
  bd_report_add_string (&json, "default_metric", profile,
                        profile->metrics[profile->default_metric].id);
  add_metrics (&json, profile, query);

  bd_json_writer_begin_array (&json, "threads");
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      add_thread (&json, profile, query, track);
  bd_json_writer_end_array (&json);

  bd_report_add_more_warnings (&json, profile, collections->warnings);
  bd_report_end_json (&json);
}

static void
print_facts (BdOutput *output, const BdProfile *profile)
{
  static const BdTextColumn columns[] = { { NULL, BD_ALIGN_LEFT }, { NULL, BD_ALIGN_LEFT } };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  bd_text_table_add (table, _ ("Format"));
  bd_text_table_add (table, _ (profile->format_title));
  if (profile->product != 0)
    {
      bd_text_table_add (table, _ ("Product"));
      bd_text_table_add (table, bd_profile_get_string (profile, profile->product));
    }

  bd_text_table_add (table, _ ("Duration"));
  if (profile->has_time || profile->duration_ns > 0)
    bd_text_table_take (table, bd_format_duration ((double) profile->duration_ns));
  else
    bd_text_table_add (table, _ ("Not recorded"));

  if (profile->interval_ns > 0)
    {
      bd_text_table_add (table, _ ("Interval"));
      bd_text_table_take (table, bd_format_duration ((double) profile->interval_ns));
    }
  bd_text_table_finish (table);
}

static char *
describe_metric (const BdProfile *profile, BdMetricIndex metric)
{
  g_autofree char *note = bd_metric_describe_note (profile, metric);

  if (metric != profile->default_metric)
    return g_steal_pointer (&note);

  /* Translators: this marks the metric that is used when none is chosen. */
  return g_strchomp (g_strjoin (" ", _ ("The default."), note, NULL));
}

static void
print_metrics (BdOutput *output, const BdProfile *profile, const BdQuery *query)
{
  static const BdTextColumn columns[] = {
    { N_ ("Metric"), BD_ALIGN_LEFT },
    { N_ ("Total"), BD_ALIGN_RIGHT },
    { NULL, BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      const BdMetric *row = &profile->metrics[metric];
      double total = sum_metric (profile, query, metric).total;

      bd_text_table_add (table, bd_profile_get_string (profile, row->id));
      bd_text_table_take (table, row->unit == BD_UNIT_OTHER
                                     ? bd_wording_amount (profile, metric, total)
                                     : bd_format_value (total, row->unit));
      bd_text_table_take (table, describe_metric (profile, metric));
    }
  bd_text_table_finish (table);
}

static int
compare_costs (gconstpointer first, gconstpointer second)
{
  const ThreadCost *a = first;
  const ThreadCost *b = second;

  return (fabs (a->total) < fabs (b->total)) - (fabs (a->total) > fabs (b->total));
}

/* Returns the chosen threads as ThreadCost, heaviest first and otherwise in the file's order. */
static GArray *
rank_threads (const BdProfile *profile, const BdQuery *query)
{
  GArray *costs = g_array_new (FALSE, FALSE, sizeof (ThreadCost));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      {
        ThreadCost cost = { track, sum_track (profile, query, track, query->metric) };

        g_array_append_val (costs, cost);
      }
  g_array_sort (costs, compare_costs);

  return costs;
}

static void
print_threads (BdOutput *output, const BdProfile *profile, const BdQuery *query)
{
  g_autofree char *metric_label = bd_wording_metric (profile, query->metric);
  const BdTextColumn columns[] = {
    { metric_label, BD_ALIGN_RIGHT }, { NULL, BD_ALIGN_RIGHT },
    { N_ ("PID"), BD_ALIGN_RIGHT },   { N_ ("Process"), BD_ALIGN_LEFT },
    { N_ ("TID"), BD_ALIGN_RIGHT },   { N_ ("Thread"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));
  g_autoptr (GArray) costs = rank_threads (profile, query);
  BdWeightSum all = sum_metric (profile, query, query->metric);
  double base = bd_profile_get_share_base (profile, all.total, all.magnitude);

  for (guint i = 0; i < costs->len; i++)
    {
      const ThreadCost *cost = &g_array_index (costs, ThreadCost, i);
      BdTrackIndex track = cost->track;

      bd_text_table_add_cost (table, cost->total, base, profile->metrics[query->metric].unit);
      bd_text_table_add (table, bd_profile_get_string (
                                    profile, bd_profile_get_track_process (profile, track)->pid));
      bd_text_table_take (table, bd_wording_process (profile, track));
      bd_text_table_add (table, bd_profile_get_string (profile, profile->tracks[track].tid));
      bd_text_table_take (table, bd_wording_track (profile, track));
    }
  bd_text_table_finish (table);
}

static void
write_text (BdOutput *output, const BdProfile *profile, const BdQuery *query)
{
  print_facts (output, profile);
  bd_output_put (output, '\n');
  print_metrics (output, profile, query);
  bd_output_put (output, '\n');
  print_threads (output, profile, query);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_autoptr (BdProfile) profile = NULL;
  g_autoptr (BdQuery) query = bd_invocation_load (invocation, &profile, error);
  if (query == NULL)
    return FALSE;

  const BdGcList *collections = bd_gc_list_get (profile, error);
  if (collections == NULL)
    return FALSE;

  bd_loading_warn (invocation->files[0], collections->warnings);

  if (invocation->json)
    write_json (invocation->output, profile, query, collections);
  else
    write_text (invocation->output, profile, query);

  return TRUE;
}

static const BdExample examples[] = {
  { "profile.json.gz", N_ ("What is in this file?") },
  { "trace.json --metric cpu --range 2s..3s", N_ ("Which threads were busy in the third second?") },
  { NULL },
};

const BdCommand bd_info_command = {
  .name = "info",
  .operands = N_ ("FILE"),
  .summary = N_ ("Show a profile’s format, duration, metrics and threads"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | (BD_OPTIONS_QUERY & ~BD_OPTIONS_FRAMES) | BD_OPTIONS_JSON,
  .run = run,
};
