#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-error.h"
#include "cli/bd-listing.h"
#include "report/results/bd-size-table.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"

#define DEFAULT_DEPTH 3

static gboolean top_down;
static gboolean by_class;
static gboolean by_size;
static guint held = BD_NONE;
static guint32 depth = BD_NONE;
static double min_share;

typedef struct
{
  const BdClassTable *classes;
  double min_bytes;
} ClassFilter;

/* Returns what bd_report_begin() does. */
static BdJsonWriter *
begin_report (BdReport *report, const BdAllocationTree *tree)
{
  const BdProfile *profile = tree->bytes->profile;
  double factor = bd_allocations_get_sampling_factor (profile, tree->bytes->metric);
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    {
      bd_report_add_metric (json, profile, tree->bytes->metric);
      bd_metric_write_note_json (profile, tree->bytes->metric, json);
      bd_json_writer_add_double (json, "total_bytes", tree->bytes->total);
      bd_json_writer_add_double (json, "total_count",
                                 tree->counts != NULL ? tree->counts->total : (double) NAN);
      bd_json_writer_add_double (json, "estimated_total_bytes",
                                 factor > 0 ? factor * tree->bytes->total : (double) NAN);
    }
  bd_listing_add_total (report, tree->bytes);
  if (factor > 0)
    {
      g_autofree char *estimate = bd_describe_estimate (tree->bytes->total, factor);

      bd_report_add_line (report, "%s", estimate);
    }

  return json;
}

static gboolean
write_tree (BdReport *report, const BdAllocationTree *tree, GError **error)
{
  const BdShownColumn shown[] = {
    { "self_count", .is_hidden = tree->counts == NULL },
    { "self_bytes" },
    { "total_count", .is_hidden = tree->counts == NULL },
    { "total_bytes" },
    { "name" },
    { NULL },
  };
  BdTreeRows rows = { tree->tree, tree->counts };
  BdJsonWriter *json = begin_report (report, tree);

  if (json != NULL)
    bd_json_writer_add_boolean (json, "inverted", !top_down);

  return bd_listing_finish_tree (report,
                                 (BdReportTable){ "nodes", &bd_allocation_tree_source, &rows,
                                                  .shown = shown, .max_depth = depth },
                                 min_share, error);
}

static gboolean
keeps_class_row (gconstpointer filter, BdItem item)
{
  const ClassFilter *self = filter;

  return self->classes->rows[item].magnitude >= self->min_bytes;
}

static gboolean
write_classes (BdReport *report, const BdQuery *query, const BdAllocationTree *tree, GError **error)
{
  const BdProfile *profile = tree->bytes->profile;
  const BdShownColumn shown[] = {
    { "count", .is_hidden = tree->counts == NULL },
    { "bytes" },
    { "name", _ ("Class and Function") },
    { NULL },
  };

  if (!bd_class_table_is_available (profile, tree->bytes->metric))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                           _ ("This profile does not name the classes of its allocations."));
      return FALSE;
    }

  g_autoptr (BdClassTable) classes = bd_class_table_new (
      profile, query, bd_metric_pair_for_metric (profile, tree->bytes->metric), NULL, error);

  if (classes == NULL)
    return FALSE;

  BdClassRows rows = { tree, classes };
  const ClassFilter filter = { classes, bd_listing_get_min_cost (tree->bytes, min_share) };

  begin_report (report, tree);
  bd_report_add_gap (report);
  bd_report_add_table (report, &(BdReportTable){ "classes", &bd_class_source, &rows, .shown = shown,
                                                 .keeps = keeps_class_row, .filter = &filter,
                                                 .max_depth = depth, .shows_details = TRUE });
  return bd_report_finish (report, profile, NULL, error);
}

static gboolean
write_sizes (BdReport *report, const BdQuery *query, const BdAllocationTree *tree, GError **error)
{
  static const BdShownColumn shown[] = { { "sizes" }, { "count" }, { "bytes" }, { NULL } };
  const BdProfile *profile = tree->bytes->profile;

  if (!bd_block_sizes_require (profile, tree->bytes->metric, error))
    return FALSE;

  g_autofree BdSizeHistogram *sizes = bd_size_histogram_new (
      profile, query, bd_metric_pair_for_metric (profile, tree->bytes->metric), error);

  if (sizes == NULL)
    return FALSE;

  begin_report (report, tree);
  bd_report_add_gap (report);
  bd_report_add_table (report,
                       &(BdReportTable){ "sizes", &bd_size_source, sizes, sizes->n_bins, shown });
  return bd_report_finish (report, profile, NULL, error);
}

/* Returns BD_NONE on failure. */
static BdMetricIndex
choose_metric (const BdInvocation *invocation, const BdQuery *query, GError **error)
{
  static const BdAllocationSet sets[] = { BD_ALLOCATIONS_HELD_AT_END, BD_ALLOCATIONS_HELD_AT_PEAK };
  const BdProfile *profile = invocation->profile;
  BdMetricIndex metric = bd_allocations_find_metric (profile);
  const char *complaint = _ ("This profile records no allocation stacks. For its garbage "
                             "collections, if it has any, use the command “gc”.");

  if (invocation->query.metric != NULL)
    {
      metric = bd_metric_pair_for_metric (profile, query->metric).bytes;
      complaint = _ ("That metric does not measure allocations.");
    }
  else if (held != BD_NONE && metric != BD_NONE)
    {
      metric = bd_metric_pair_for_set (profile, sets[held]).bytes;
      complaint = _ ("This profile does not record what was held at that point.");
    }

  if (metric == BD_NONE)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, complaint);

  return metric;
}

static gboolean
check_options (BdInvocation *invocation, GError **error)
{
  if (by_class && by_size)
    return bd_option_refuse (error, _ ("--by-class cannot go with --by-size."));

  return held == BD_NONE || invocation->query.metric == NULL ||
         bd_option_refuse (error, _ ("--held chooses the metric, so it cannot go with --metric."));
}

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  const BdProfile *profile = invocation->profile;
  BdReport *report = &invocation->report;
  BdMetricIndex metric = choose_metric (invocation, query, error);

  if (metric == BD_NONE)
    return FALSE;
  if (depth == BD_NONE)
    depth = top_down || !bd_report_format_is_for_people (report->format) ? 0 : DEFAULT_DEPTH;
  query->inverted = !top_down;

  g_autoptr (BdAllocationTree) tree = bd_allocation_tree_new (
      profile, query, bd_metric_pair_for_metric (profile, metric), NULL, error);
  if (tree == NULL)
    return FALSE;

  if (by_size)
    return write_sizes (report, query, tree, error);

  return by_class ? write_classes (report, query, tree, error) : write_tree (report, tree, error);
}

static const GOptionEntry options[] = {
  { "top-down", 0, 0, G_OPTION_ARG_NONE, &top_down,
    N_ ("Start from the roots, not from the functions that allocated") },
  { "by-class", 0, 0, G_OPTION_ARG_NONE, &by_class, N_ ("Group by the class of the objects") },
  { "by-size", 0, 0, G_OPTION_ARG_NONE, &by_size, N_ ("Group by the size of the blocks") },
  { "held", 0, 0, BD_OPTION_WORD, &held,
    N_ ("Only what was not yet freed at the end, or at the peak"), "end|peak" },
  { "depth", 0, 0, BD_OPTION_COUNT, &depth,
    N_ ("How many levels; 0 for all (default: 3, or all in JSON, CSV and --top-down)"), N_ ("N") },
  { "min-share", 0, 0, BD_OPTION_SHARE, &min_share,
    N_ ("Leave out rows below this share of the bytes"), N_ ("PERCENT") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --min-share 1", N_ ("Who allocates, and who calls them?") },
  { "heaptrack.app.zst --held end", N_ ("What was never freed?") },
  { "heaptrack.app.zst --metric temporary-count", N_ ("What was freed at once?") },
  { NULL },
};

const BdCommand bd_allocations_command = {
  .name = "allocations",
  .summary = N_ ("List the functions that allocated, with their callers"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_METRIC |
                    BD_OPTIONS_FRAMES | BD_OPTIONS_FORMAT,
  .options = options,
  .run = check_options,
  .run_on_profile = run,
};
