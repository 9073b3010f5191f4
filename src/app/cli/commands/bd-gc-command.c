#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/bd-function-table.h"
#include "analysis/bd-pause-sentences.h"
#include "analysis/bd-window-ranking.h"
#include "bd-console.h"
#include "bd-option-values.h"
#include "bd-report.h"
#include "bd-text-table.h"
#include "text/bd-collection-labels.h"
#include "text/bd-format.h"
#include "text/bd-labels.h"

#define DEFAULT_TOP 10
#define KIND_WORDS "minor|major"

static char *kind_text;
static char *top_text;

typedef struct
{
  BdProfile *profile;
  BdQuery *query;
  const BdCollections *collections;
  BdCollectionSummary summary;
  BdWindowRanker *ranker;
  BdPauseBlame *blame;
  BdFunctionTable *causes;

  guint kind; /* of the collections to list, or BD_NONE */
  guint32 n_top;
} Report;

static void
report_clear (Report *self)
{
  g_clear_pointer (&self->causes, bd_function_table_free);
  g_clear_pointer (&self->blame, bd_pause_blame_free);
  g_clear_pointer (&self->ranker, bd_window_ranker_free);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

/* Returns the collection at @position in time, or NULL if it is not to be listed. */
static const BdCollection *
get_listed (const Report *self, guint32 position)
{
  const BdCollection *row = &self->collections->rows[self->collections->time_order[position]];

  return bd_collection_is_in_query (row, self->query) &&
                 (self->kind == BD_NONE || self->kind == row->kind)
             ? row
             : NULL;
}

/* The table lists callers too, after the functions that allocated. */
static guint32
count_causes (const Report *self)
{
  guint32 n_rows = 0;

  while (n_rows < MIN (self->causes->n_rows, self->n_top) &&
         self->causes->rows[n_rows].cost.self > 0)
    n_rows++;

  return n_rows;
}

static void
add_bytes (BdJsonWriter *json, const char *key, double bytes)
{
  bd_json_writer_add_double (json, key, bytes != BD_BYTES_UNKNOWN ? bytes : (double) NAN);
}

static void
add_word (BdJsonWriter *json, const char *key, const char *word)
{
  bd_json_writer_add_string (json, key, *word != '\0' ? word : NULL);
}

static void
add_pause (BdJsonWriter *json, const char *key, double pause_ns)
{
  bd_json_writer_add_double (json, key, round (pause_ns) / 1e6);
}

static void
add_ranked (BdJsonWriter *json, const Report *self, const BdWindowRanking *ranking)
{
  for (guint32 i = 0; i < MIN (ranking->n_functions, self->n_top); i++)
    {
      const BdWindowFunction *row = &ranking->functions[i];

      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, row->function);
      if (ranking->is_running)
        bd_json_writer_add_double (json, "share", row->weight / ranking->total);
      else
        {
          bd_json_writer_add_double (json, "bytes", row->weight);
          bd_json_writer_add_double (json, "count", row->count);
        }
      bd_json_writer_end_object (json);
    }
}

static void
add_window (BdJsonWriter *json, const Report *self, const BdCollection *row)
{
  BdWindowRanking ranking = bd_window_ranker_rank (self->ranker, row);

  bd_json_writer_begin_object (json, "window");
  bd_report_add_time (json, "start_ms", self->profile, row->window.start_ns);
  bd_report_add_time (json, "end_ms", self->profile, row->window.end_ns);
  add_bytes (json, "bytes", row->window_bytes);

  bd_json_writer_begin_array (json, "top");
  if (!ranking.is_running)
    add_ranked (json, self, &ranking);
  bd_json_writer_end_array (json);

  bd_json_writer_begin_array (json, "running");
  if (ranking.is_running)
    add_ranked (json, self, &ranking);
  bd_json_writer_end_array (json);

  bd_json_writer_end_object (json);
}

static void
add_collection (BdJsonWriter *json, const Report *self, const BdCollection *row)
{
  static const char *const statuses[] = {
    [BD_COLLECTION_COMPLETED] = "completed",
    [BD_COLLECTION_ABORTED] = "aborted",
    [BD_COLLECTION_UNFINISHED] = "unfinished",
  };
  const BdTrack *track = &self->profile->tracks[row->track];

  bd_json_writer_begin_object (json, NULL);
  bd_report_add_string (json, "pid", self->profile, track->pid);
  bd_report_add_string (json, "tid", self->profile, track->tid);
  bd_json_writer_add_string (json, "kind", row->kind == BD_COLLECTION_MAJOR ? "major" : "minor");
  bd_json_writer_add_string (json, "status", statuses[row->status]);
  bd_report_add_time (json, "start_ms", self->profile, row->range.start_ns);
  bd_report_add_duration (json, "duration_ms", row->range.end_ns - row->range.start_ns);
  bd_report_add_duration (json, "pause_ms", row->pause_ns);
  bd_report_add_duration (json, "own_pause_ms", row->own_pause_ns);
  bd_report_add_duration (json, "longest_slice_ms", row->longest_slice_ns);
  bd_json_writer_add_uint (json, "slices", row->n_slices - row->n_early_slices);
  bd_report_add_duration (json, "marking_before_ms", row->early_ns);
  bd_json_writer_add_boolean (json, "nonincremental", row->is_nonincremental);
  add_word (json, "nonincremental_reason", row->nonincremental_reason);
  bd_json_writer_add_string (json, "reason", row->reason);
  add_word (json, "start_reason", row->start_reason);
  bd_json_writer_add_string (json, "explanation", bd_label_collection_cause (row->cause));
  bd_json_writer_add_boolean (json, "allocation_triggered", bd_collection_is_triggered (row));
  bd_json_writer_add_string (json, "heap", row->heap_is_nursery ? "nursery" : "whole");
  add_bytes (json, "heap_before", row->heap_before_bytes);
  add_bytes (json, "heap_after", row->heap_after_bytes);
  add_window (json, self, row);
  bd_json_writer_end_object (json);
}

static void
add_summary (BdJsonWriter *json, const Report *self)
{
  const BdCollectionSummary *summary = &self->summary;
  double thread_time_ns = bd_collection_summary_get_thread_time (summary);

  bd_json_writer_begin_object (json, "summary");
  bd_json_writer_add_uint (json, "major", summary->n_collections[BD_COLLECTION_MAJOR]);
  bd_json_writer_add_uint (json, "minor", summary->n_collections[BD_COLLECTION_MINOR]);
  bd_json_writer_add_uint (json, "allocation_triggered", summary->n_triggered);
  bd_json_writer_add_uint (json, "threads", summary->n_tracks);
  add_pause (json, "pause_ms", summary->pause_ns);
  bd_json_writer_add_double (json, "pause_share",
                             thread_time_ns > 0 ? summary->pause_ns / thread_time_ns : 0);
  bd_report_add_duration (
      json, "worst_pause_ms",
      summary->worst != BD_NONE ? self->collections->rows[summary->worst].longest_slice_ns : 0);
  bd_json_writer_end_object (json);
}

static void
add_blame (BdJsonWriter *json, const Report *self)
{
  const BdPauseBlame *blame = self->blame;

  bd_json_writer_begin_object (json, "attribution");
  add_pause (json, "attributed_ms", blame->attributed_ns);
  add_pause (json, "unattributed_ms", bd_pause_blame_get_unattributed (blame));
  add_pause (json, "untriggered_ms", blame->untriggered_ns);
  add_pause (json, "unsampled_ms", blame->unsampled_ns);
  add_pause (json, "filtered_ms", blame->filtered_ns);
  bd_json_writer_add_double (json, "bytes", blame->bytes);
  bd_json_writer_add_double (json, "bytes_during_cycles", blame->bytes_during_cycles);
  bd_json_writer_add_double (json, "bytes_in_no_window", blame->bytes_in_no_window);
  bd_json_writer_end_object (json);

  bd_json_writer_begin_array (json, "causes");
  for (guint32 i = 0, n_causes = count_causes (self); i < n_causes; i++)
    {
      bd_json_writer_begin_object (json, NULL);
      bd_report_add_function (json, self->profile, self->causes->rows[i].function);
      add_pause (json, "pause_ms", self->causes->rows[i].cost.self);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static void
write_json (BdOutput *output, const Report *self)
{
  BdJsonWriter json = bd_report_begin_json (output);

  add_summary (&json, self);

  bd_json_writer_begin_array (&json, "collections");
  for (guint32 i = 0; i < self->collections->n_rows && !bd_output_failed (output); i++)
    if (get_listed (self, i) != NULL)
      add_collection (&json, self, get_listed (self, i));
  bd_json_writer_end_array (&json);

  add_blame (&json, self);
  bd_report_add_more_warnings (&json, self->profile, self->collections->warnings);
  bd_report_end_json (&json);
}

static char *
describe_reason (const BdCollection *row)
{
  const char *reason = bd_label_collection_reason (row);
  const char *remark = bd_label_collection_remark (row);

  return *remark != '\0' ? g_strdup_printf ("%s (%s)", reason, remark) : g_strdup (reason);
}

static char *
describe_trigger (const Report *self, const BdCollection *row)
{
  BdWindowRanking ranking = { 0 };

  if (bd_collection_is_triggered (row))
    ranking = bd_window_ranker_rank (self->ranker, row);
  if (ranking.n_functions == 0)
    return g_strdup ("");

  const char *name = bd_profile_get_function_name (self->profile, ranking.functions->function);
  g_autofree char *share = bd_format_share (ranking.functions->weight, ranking.total);

  if (ranking.is_running)
    /* Translators: a function, and its share of the time. It need not be what allocated. */
    return g_strdup_printf (_ ("running: %s %s"), name, share);

  return g_strdup_printf ("%s %s", name, share);
}

static void
print_collections (BdOutput *output, const Report *self)
{
  static const BdTextColumn columns[] = {
    { N_ ("Start"), BD_ALIGN_RIGHT },  { N_ ("Thread"), BD_ALIGN_RIGHT },
    { N_ ("Kind"), BD_ALIGN_LEFT },    { N_ ("Duration"), BD_ALIGN_RIGHT },
    { N_ ("Paused"), BD_ALIGN_RIGHT }, { N_ ("Longest"), BD_ALIGN_RIGHT },
    { N_ ("Heap"), BD_ALIGN_RIGHT },   { N_ ("Allocated"), BD_ALIGN_RIGHT },
    { N_ ("Reason"), BD_ALIGN_LEFT },  { N_ ("Trigger"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = self->profile;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < self->collections->n_rows && !bd_output_failed (output); i++)
    {
      const BdCollection *row = get_listed (self, i);

      if (row == NULL)
        continue;

      /* As --range takes it. */
      bd_text_table_take (
          table, g_strdup_printf (_ ("%.1f ms"),
                                  (double) (row->range.start_ns - profile->range.start_ns) / 1e6));
      bd_text_table_add (table, bd_profile_get_string (profile, profile->tracks[row->track].tid));
      bd_text_table_add (table, bd_label_collection_kind (row->kind));
      bd_text_table_take (table,
                          bd_format_duration ((double) (row->range.end_ns - row->range.start_ns)));
      bd_text_table_take (table, bd_format_duration ((double) row->pause_ns));
      bd_text_table_take (table, bd_format_duration ((double) row->longest_slice_ns));
      bd_text_table_take (table, bd_label_collection_heap (row));
      bd_text_table_take (table, row->window_bytes != BD_BYTES_UNKNOWN
                                     ? bd_format_value (row->window_bytes, BD_UNIT_BYTES)
                                     : g_strdup (""));
      bd_text_table_take (table, describe_reason (row));
      bd_text_table_take (table, describe_trigger (self, row));
    }
  bd_text_table_finish (table);
}

static void
print_causes (BdOutput *output, const Report *self)
{
  static const BdTextColumn columns[] = {
    { N_ ("Pause Caused"), BD_ALIGN_RIGHT },
    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT },
    { N_ ("Origin"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = self->profile;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));
  g_autofree char *text = bd_describe_pause_blame (self->blame);
  BdStringId note = profile->metrics[self->blame->pauses->metric].note;

  bd_output_put (output, '\n');
  for (guint32 i = 0, n_causes = count_causes (self); i < n_causes; i++)
    {
      const BdFunctionRow *row = &self->causes->rows[i];

      bd_text_table_add_cost (table, row->cost.self, self->summary.pause_ns, BD_UNIT_NS);
      bd_text_table_add (table, bd_profile_get_function_name (profile, row->function));
      bd_text_table_take (table, bd_label_origin (profile, row->function));
    }
  bd_text_table_finish (table);

  bd_output_put (output, '\n');
  bd_report_print_line (output, "%s", text);
  if (note != 0)
    bd_report_print_line (output, "%s", bd_profile_get_string (profile, note));
}

static void
write_text (BdOutput *output, const Report *self)
{
  g_autofree char *summary =
      bd_describe_collections (&self->summary, self->collections, self->profile);

  bd_report_print_line (output, "%s", summary);
  if (self->summary.worst == BD_NONE)
    return;

  bd_output_put (output, '\n');
  print_collections (output, self);
  if (self->blame->bytes > 0 || self->blame->attributed_ns > 0)
    print_causes (output, self);
}

static gboolean
analyze (Report *self, GError **error)
{
  self->collections = bd_collections_get (self->profile, error);
  if (self->collections == NULL)
    return FALSE;

  self->summary = bd_collections_summarize (self->collections, self->profile, self->query);
  self->ranker = bd_window_ranker_new (self->profile, self->query, error);
  if (self->ranker == NULL)
    return FALSE;

  self->blame = bd_pause_blame_new (self->profile, self->query, NULL, error);
  if (self->blame == NULL)
    return FALSE;

  self->causes = bd_function_table_new (self->blame->pauses, BD_SORT_BY_SELF, error);
  return self->causes != NULL;
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (Report) report = { .kind = BD_NONE, .n_top = DEFAULT_TOP };
  const char *path = invocation->files[0];

  if (!bd_option_parse_word ("--kind", kind_text, KIND_WORDS, &report.kind, error) ||
      !bd_option_parse_count ("--top", top_text, &report.n_top, error))
    return FALSE;
  if (report.n_top == 0)
    report.n_top = G_MAXUINT32;

  report.profile = bd_loading_open (&invocation->load, path, error);
  if (report.profile == NULL)
    return FALSE;

  report.query = bd_query_options_resolve (&invocation->query, report.profile, error);
  if (report.query == NULL || !analyze (&report, error))
    return FALSE;

  for (const char *const *warning = report.collections->warnings; *warning != NULL; warning++)
    bd_console_warn ("%s: %s", bd_loading_get_name (path), *warning);

  if (invocation->json)
    write_json (invocation->output, &report);
  else
    write_text (invocation->output, &report);

  return TRUE;
}

static const GOptionEntry options[] = {
  { "kind", 0, 0, BD_OPTION_TEXT, &kind_text,
    N_ ("List only this kind; the totals still count both"), KIND_WORDS },
  { "top", 0, 0, BD_OPTION_TEXT, &top_text,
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
  .operands = N_ ("FILE"),
  .summary = N_ ("List garbage collections and what triggered them"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options =
      BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
