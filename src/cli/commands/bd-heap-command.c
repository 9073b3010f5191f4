#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "cli/bd-command.h"
#include "profile/bd-format.h"
#include "report/results/bd-heap-tables.h"
#include "report/wording/bd-heap-text.h"

#define DEFAULT_LIMIT 20
#define DEFAULT_PATHS 5

static guint32 limit = BD_NONE;
static char *retained_class;
static GStrv base_paths;
static gboolean lists_detached;
static gboolean lists_duplicates;

static gboolean
keeps_group (gconstpointer filter, BdItem item)
{
  const BdHeapSummary *summary = filter;

  return summary->request.n_bases == 0 ||
         bd_heap_group_has_changed (&summary->groups.items[item], summary);
}

/* A class is named whole. A string may be named by its start. */
static BdHeapPaths *
find_paths (const BdHeapSummary *summary, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdIndexColumn) groups = { 0 };

  for (guint32 i = 0; i < summary->groups.len; i++)
    if (lists_duplicates ? g_str_has_prefix (summary->groups.items[i].name, retained_class)
                         : g_str_equal (summary->groups.items[i].name, retained_class))
      bd_column_append (&allocator, &groups, i);

  if (!bd_allocator_check (&allocator, error))
    return NULL;
  if (groups.len > 0)
    return bd_heap_paths_new_for_groups (summary, groups.items, groups.len, error);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
               _ ("Nothing is listed as “%s”. Without --retainers, the command lists all names."),
               retained_class);
  return NULL;
}

/* Every step to the nearest of the objects that the first path stands for. */
static void
add_whole_path (BdReport *report, BdJsonWriter *json, const BdHeapPaths *paths)
{
  const BdHeapGraph *graph = paths->summary->graph;
  g_auto (BdIndexColumn) steps = { 0 };

  if (paths->paths.len > 0)
    bd_heap_trace_path (graph, paths->paths.items->nearest, &steps, &report->allocator);

  bd_json_writer_begin_array (json, "path");
  for (guint32 i = 0; i < steps.len; i++)
    {
      BdObjectIndex object = graph->references.items[steps.items[i]].target;
      g_autofree char *edge = bd_heap_dup_edge_name (graph, steps.items[i]);

      bd_json_writer_begin_object (json, NULL);
      bd_json_writer_add_string (json, "edge", edge);
      bd_json_writer_add_string (json, "name", bd_heap_get_object_name (graph, object));
      bd_json_writer_add_uint (json, "id", graph->objects.items[object].id);
      bd_json_writer_add_int (json, "retained", graph->retained_bytes[object]);
      bd_json_writer_end_object (json);
    }
  bd_json_writer_end_array (json);
}

static gboolean
keeps_path (gconstpointer filter, BdItem item)
{
  const BdHeapPaths *paths = filter;

  return item >= paths->paths.len || limit == 0 ||
         item < (limit != BD_NONE ? limit : DEFAULT_PATHS);
}

static void
add_paths (BdReport *report, BdJsonWriter *json, const BdHeapPaths *paths)
{
  static const BdShownColumn shown[] = { { "count" }, { "retained" }, { "name" }, { NULL } };
  gboolean is_for_people = bd_report_format_is_for_people (report->format);
  guint32 n_more = paths->n_paths_left_out;

  for (BdItem item = 0; is_for_people && item < paths->paths.len; item++)
    n_more += !keeps_path (paths, item);

  if (json != NULL)
    {
      add_whole_path (report, json, paths);
      bd_json_writer_add_uint (json, "paths_left_out", n_more);
    }

  bd_report_add_gap (report);
  if (paths->paths.len == 0)
    bd_report_add_line (report, _ ("No such object is new."));
  if (!bd_report_skips (report, paths->paths.len))
    bd_report_add_table (report, &(BdReportTable){ "paths", &bd_heap_path_source,
                                                   bd_unconst (paths), .shown = shown,
                                                   .keeps = is_for_people ? keeps_path : NULL,
                                                   .filter = paths, .shows_details = TRUE });
  if (n_more > 0)
    bd_report_add_line (
        report, ngettext ("%u smaller path is left out.", "%u smaller paths are left out.", n_more),
        n_more);
}

static void
add_groups (BdReport *report, const BdHeapSummary *summary)
{
  gboolean is_for_people = bd_report_format_is_for_people (report->format);
  BdShownColumn shown[BD_N_HEAP_COLUMNS + 1];
  BdReportTable table = { lists_duplicates ? "strings" : "classes",
                          &bd_heap_group_source,
                          bd_unconst (summary),
                          summary->groups.len,
                          shown,
                          .keeps = is_for_people ? keeps_group : NULL,
                          .filter = summary,
                          .shows_details = TRUE };
  guint32 n_rows = bd_report_count_rows (report, &table);

  bd_heap_choose_columns (summary, shown);
  table.limit = limit != BD_NONE ? limit : is_for_people ? DEFAULT_LIMIT : 0;
  if (bd_report_skips (report, n_rows))
    return;

  bd_report_add_gap (report);
  bd_report_add_table (report, &table);
  if (table.limit > 0 && n_rows > table.limit)
    bd_report_add_line (report,
                        ngettext ("%u more row is left out; --limit 0 lists all.",
                                  "%u more rows are left out; --limit 0 lists all.",
                                  n_rows - table.limit),
                        n_rows - table.limit);
}

static void
add_totals (BdReport *report, BdJsonWriter *json, const BdHeapSummary *summary)
{
  g_autofree char *headline = bd_heap_summary_dup_headline (summary);
  g_autofree char *detached = bd_heap_summary_describe_detached (summary);
  g_autofree char *duplicates = bd_heap_summary_describe_duplicates (summary);

  bd_report_add_line (report, "%s", headline);
  if (detached != NULL)
    bd_report_add_line (report, "%s", detached);
  if (duplicates != NULL)
    bd_report_add_line (report, "%s", duplicates);
  if (json == NULL)
    return;

  bd_json_writer_add_uint (json, "objects", summary->n_objects);
  bd_json_writer_add_int (json, "bytes", summary->total_bytes);
  bd_json_writer_add_uint (json, "detached_objects", summary->detached.count);
  bd_json_writer_add_int (json, "detached_retained", summary->detached.retained_bytes);
  bd_json_writer_add_uint (json, "duplicate_strings", summary->n_spare_copies);
  bd_json_writer_add_int (json, "duplicate_bytes", summary->wasted_bytes);
  if (summary->request.n_bases > 0)
    {
      bd_json_writer_add_int (json, "base_bytes", summary->before_bytes);
      bd_json_writer_add_boolean (json, "same_process", summary->is_same_process);
    }
}

static BdHeapSummary *
summarize (BdInvocation *invocation, BdQuery *query, GError **error)
{
  g_autoptr (GPtrArray) bases = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);
  BdHeapRequest request = { invocation->profile, query,
                            lists_duplicates ? BD_HEAP_DUPLICATES
                            : lists_detached ? BD_HEAP_DETACHED
                                             : BD_HEAP_CLASSES };

  if (bd_profile_get_heap (invocation->profile, error) == NULL)
    {
      bd_loading_prefix_error (error, invocation->files[0]);
      return NULL;
    }

  for (GStrv path = base_paths; path != NULL && *path != NULL; path++)
    {
      BdProfile *base = bd_loading_open (&invocation->load, *path, error);

      if (base == NULL)
        return NULL;

      g_ptr_array_add (bases, request.bases[request.n_bases++] = base);
      if (bd_profile_get_heap (base, error) == NULL)
        {
          bd_loading_prefix_error (error, *path);
          return NULL;
        }
    }

  return bd_heap_summary_new (&request, NULL, error);
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  BdReport *report = &invocation->report;
  g_autoptr (BdHeapSummary) summary = summarize (invocation, query, error);
  g_autoptr (BdHeapPaths) paths =
      summary != NULL && retained_class != NULL ? find_paths (summary, error) : NULL;

  if (summary == NULL || (retained_class != NULL && paths == NULL))
    return FALSE;

  BdJsonWriter *json = bd_report_begin (report);

  add_totals (report, json, summary);
  if (paths == NULL || json != NULL)
    add_groups (report, summary);
  if (paths != NULL)
    add_paths (report, json, paths);

  return bd_report_finish (report, invocation->profile, NULL, error);
}

static gboolean
check_options (BdInvocation *invocation, GError **error)
{
  if (base_paths != NULL && g_strv_length (base_paths) > BD_HEAP_MAX_BASES)
    return bd_option_refuse (error, _ ("--base takes one or two earlier snapshots."));
  if (lists_duplicates && (lists_detached || base_paths != NULL))
    return bd_option_refuse (error, _ ("--duplicates cannot go with --detached or --base."));

  return TRUE;
}

static const GOptionEntry options[] = {
  { "retainers", 0, 0, BD_OPTION_TEXT, &retained_class,
    N_ ("Show why the objects of this class are alive"), N_ ("CLASS") },
  { "base", 0, 0, BD_OPTION_TEXTS, &base_paths,
    N_ ("Show what has changed since this snapshot; with two, what came between them and stayed"),
    N_ ("FILE") },
  { "detached", 0, 0, G_OPTION_ARG_NONE, &lists_detached,
    N_ ("List only the classes of detached DOM") },
  { "duplicates", 0, 0, G_OPTION_ARG_NONE, &lists_duplicates,
    N_ ("List the strings that are there more than once") },
  { "limit", 'n', 0, BD_OPTION_COUNT, &limit,
    N_ ("How many rows; 0 for all (default: 20, and all in JSON and CSV)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "app.heapsnapshot", N_ ("Which classes keep the most memory alive?") },
  { "after.heapsnapshot --base before.heapsnapshot", N_ ("What was added and removed?") },
  { "after.heapsnapshot --base before.heapsnapshot --retainers Session",
    N_ ("Who holds the sessions that were added?") },
  { NULL },
};

const BdCommand bd_heap_command = {
  .name = "heap",
  .summary = N_ ("List the classes of a heap snapshot, and what keeps them alive"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_FORMAT,
  .options = options,
  .run = check_options,
  .run_on_profile = run,
};
