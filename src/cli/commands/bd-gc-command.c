#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-command.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-gc-table.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"

static guint kind = BD_NONE; /* a BdGcKind */
static guint32 n_top = 10;

/* The GCs that are listed. */
typedef struct
{
  const BdGcList *gcs;
  const BdQuery *query;
} GcFilter;

static void
add_pause (BdJsonWriter *json, const char *key, double pause_ns)
{
  bd_json_writer_add_double (json, key, bd_pause_to_ms (pause_ns));
}

static void
add_summary (BdJsonWriter *json, const BdGcSummary *summary, const BdGcList *gcs)
{
  bd_json_writer_begin_object (json, "summary");
  bd_json_writer_add_uint (json, "major", summary->n_gcs[BD_GC_MAJOR]);
  bd_json_writer_add_uint (json, "minor", summary->n_gcs[BD_GC_MINOR]);
  bd_json_writer_add_uint (json, "allocation_triggered", summary->n_triggered);
  bd_json_writer_add_uint (json, "threads", summary->n_tracks);
  add_pause (json, "pause_ms", summary->pause_ns);
  bd_json_writer_add_double (
      json, "pause_share", summary->recorded_ns > 0 ? summary->pause_ns / summary->recorded_ns : 0);
  bd_report_add_duration (json, "worst_pause_ms",
                          summary->worst != BD_NONE ? gcs->rows[summary->worst].longest_slice_ns
                                                    : 0);
  bd_json_writer_end_object (json);
}

static void
add_attribution (BdJsonWriter *json, const BdPauseBlame *blame)
{
  bd_json_writer_begin_object (json, "attribution");
  bd_json_writer_add_boolean (json, "inferred", blame->is_inferred);
  add_pause (json, "attributed_ms", blame->attributed_ns);
  add_pause (json, "unattributed_ms", bd_pause_blame_get_unattributed (blame));
  add_pause (json, "untriggered_ms", blame->untriggered_ns);
  add_pause (json, "unsampled_ms", blame->unsampled_ns);
  add_pause (json, "filtered_ms", blame->filtered_ns);
  bd_json_writer_add_double (json, "bytes", blame->bytes);
  bd_json_writer_add_double (json, "bytes_during_cycles", blame->bytes_during_cycles);
  bd_json_writer_add_double (json, "bytes_in_no_window", blame->bytes_in_no_window);
  bd_json_writer_end_object (json);
}

static gboolean
keeps_gc (gconstpointer filter, BdItem item)
{
  const GcFilter *self = filter;
  const BdGc *gc = &self->gcs->rows[self->gcs->time_order[item]];

  return bd_gc_is_in_query (gc, self->query) && (kind == BD_NONE || kind == gc->kind);
}

static void
add_gcs (BdReport *report, BdGcRows *rows, const GcFilter *filter)
{
  gboolean is_sampled = bd_gc_windows_get_sampling_factor (rows->profile) > 0;
  const BdShownColumn shown[] = {
    { "range_start" },
    { "tid" },
    { "kind" },
    { "duration_ms" },
    { "pause_ms" },
    { "longest_slice_ms" },
    { "heap" },
    { "window.bytes", is_sampled ? _ ("Sampled") : NULL },
    { "window.estimated_bytes", .is_hidden = !is_sampled },
    { "reason" },
    { "trigger" },
    { NULL },
  };

  bd_report_add_gap (report);
  bd_report_add_table (report,
                       &(BdReportTable){ "collections", &bd_gc_source, rows, rows->gcs->n_rows,
                                         shown, .keeps = keeps_gc, .filter = filter });
}

/* The table of causes lists callers too, after the functions that allocated. */
static gboolean
keeps_cause (gconstpointer causes, BdItem item)
{
  return ((const BdFunctionTable *) causes)->rows[item].cost.self > 0;
}

static void
add_causes (BdReport *report, BdCauseRows rows)
{
  const BdShownColumn shown[] = {
    { "pause_ms", _ ("Pause Caused") }, { "name" }, { "origin" }, { NULL }
  };
  const BdBreakdown *pauses = rows.blame->pauses;
  g_autofree char *text = bd_describe_pause_blame (rows.blame);
  g_autofree char *note = bd_metric_describe_note (pauses->profile, pauses->metric);

  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ "causes", &bd_cause_source, &rows,
                                                 rows.causes->n_rows, shown, .keeps = keeps_cause,
                                                 .filter = rows.causes, .limit = n_top });
  bd_report_add_gap (report);
  bd_report_add_line (report, "%s", text);
  if (*note != '\0')
    bd_report_add_line (report, "%s", note);
}

static gboolean
write_report (BdReport *report, BdGcRows *rows, const GcFilter *filter, GError **error)
{
  g_autoptr (BdPauseBlame) blame = bd_pause_blame_new (rows->profile, filter->query, NULL, error);
  g_autoptr (BdFunctionTable) causes =
      blame != NULL ? bd_function_table_new (blame->pauses, BD_SORT_BY_SELF, error) : NULL;

  if (causes == NULL)
    return FALSE;

  BdGcSummary summary = bd_gc_list_summarize (rows->gcs, filter->query);
  g_autofree char *sentences = bd_describe_gcs (&summary, rows->gcs, rows->profile);
  gboolean has_gcs = summary.worst != BD_NONE;
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    add_summary (json, &summary, rows->gcs);
  bd_report_add_line (report, "%s", sentences);
  if (!bd_report_skips (report, has_gcs))
    add_gcs (report, rows, filter);

  if (json != NULL)
    add_attribution (json, blame);
  if (!bd_report_skips (report, has_gcs && (blame->bytes > 0 || blame->attributed_ns > 0)))
    add_causes (report, (BdCauseRows){ blame, causes });

  return bd_report_finish (report, rows->profile, rows->gcs->warnings, error);
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  const BdProfile *profile = invocation->profile;
  const BdGcList *gcs = bd_gc_list_get (profile, error);
  g_autoptr (BdWindowRanker) ranker =
      gcs != NULL ? bd_window_ranker_new (profile, query, error) : NULL;

  if (ranker == NULL)
    return FALSE;

  BdGcRows rows = { profile, gcs, gcs->time_order, ranker, n_top > 0 ? n_top : G_MAXUINT32 };

  bd_loading_warn (invocation->files[0], gcs->warnings);
  return write_report (&invocation->report, &rows, &(GcFilter){ gcs, query }, error);
}

static const GOptionEntry options[] = {
  { "kind", 0, 0, BD_OPTION_WORD, &kind, N_ ("List only this kind; the totals still count both"),
    "minor|major" },
  { "top", 0, 0, BD_OPTION_COUNT, &n_top,
    N_ ("How many functions in each ranking; 0 for all (default: 10)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --kind major", N_ ("Which functions made the collector run?") },
  { "trace.json --range 1200..1500 --json", N_ ("The collections during one slow moment") },
  { NULL },
};

const BdCommand bd_gc_command = {
  .name = "gc",
  .summary = N_ ("List garbage collections and what triggered them"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES |
                    BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_ALWAYS,
  .options = options,
  .tables = "collections|causes",
  .run_on_profile = run,
};
