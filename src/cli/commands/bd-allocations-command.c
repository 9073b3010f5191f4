#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/calls/bd-tree-walk.h"
#include "analysis/memory/bd-class-table.h"
#include "base/bd-error.h"
#include "cli/bd-option-values.h"
#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"

#define DEFAULT_DEPTH 3
#define HELD_WORDS "end|peak"

static gboolean top_down;
static gboolean by_class;
static char *held_text;
static char *depth_text;
static char *min_share_text;

/* What is too deep or too small to be listed. */
typedef struct
{
  guint32 depth;
  double min_bytes;
} Limits;

static void
add_count (BdJsonWriter *json, const char *key, const BdAllocationTree *tree, double count)
{
  bd_json_writer_add_double (json, key, tree->counts != NULL ? count : (double) NAN);
}

static BdJsonWriter
begin_json (BdOutput *output, const BdAllocationTree *tree)
{
  const BdProfile *profile = tree->bytes->profile;
  BdJsonWriter json = bd_report_begin_json (output);

  bd_report_add_metric (&json, profile, tree->bytes->metric);
  bd_metric_write_note_json (profile, tree->bytes->metric, &json);
  bd_json_writer_add_double (&json, "total_bytes", tree->bytes->total);
  add_count (&json, "total_count", tree, tree->counts != NULL ? tree->counts->total : 0);

  return json;
}

static gboolean
write_tree_json (BdOutput *output, const BdAllocationTree *tree, BdTreeWalk *walk, GError **error)
{
  const BdProfile *profile = tree->bytes->profile;
  BdJsonWriter json = begin_json (output, tree);

  bd_json_writer_add_boolean (&json, "inverted", !top_down);
  bd_json_writer_begin_array (&json, "nodes");
  while (!bd_output_failed (output) && bd_tree_walk_next (walk))
    {
      bd_json_writer_begin_object (&json, NULL);
      bd_report_add_node (&json, profile, walk);
      add_count (&json, "self_count", tree, walk->node.second_cost.self);
      bd_json_writer_add_double (&json, "self_bytes", walk->node.cost.self);
      add_count (&json, "total_count", tree, walk->node.second_cost.total);
      bd_json_writer_add_double (&json, "total_bytes", walk->node.cost.total);
      bd_json_writer_end_object (&json);
    }

  if (!bd_tree_walk_check (walk, error))
    return FALSE;

  bd_json_writer_end_array (&json);
  bd_report_add_warnings (&json, profile);
  bd_report_end_json (&json);
  return TRUE;
}

static void
print_costs (BdTextTable *table, const BdAllocationTree *tree, double count, double bytes)
{
  if (tree->counts != NULL)
    bd_text_table_add_cost (table, count, tree->counts->share_base, BD_UNIT_COUNT);
  bd_text_table_add_cost (table, bytes, tree->bytes->share_base, BD_UNIT_BYTES);
}

static gboolean
write_tree_text (BdOutput *output, const BdAllocationTree *tree, BdTreeWalk *walk, GError **error)
{
  static const BdTextColumn columns[] = {
    { N_ ("Self Count"), BD_ALIGN_RIGHT },  { NULL, BD_ALIGN_RIGHT },
    { N_ ("Self Bytes"), BD_ALIGN_RIGHT },  { NULL, BD_ALIGN_RIGHT },
    { N_ ("Total Count"), BD_ALIGN_RIGHT }, { NULL, BD_ALIGN_RIGHT },
    { N_ ("Total Bytes"), BD_ALIGN_RIGHT }, { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT },
  };
  static const BdTextColumn byte_columns[] = {
    { N_ ("Self Bytes"), BD_ALIGN_RIGHT },  { NULL, BD_ALIGN_RIGHT },
    { N_ ("Total Bytes"), BD_ALIGN_RIGHT }, { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT },
  };
  g_autoptr (BdTextTable) table =
      tree->counts != NULL ? bd_text_table_new (output, columns, G_N_ELEMENTS (columns))
                           : bd_text_table_new (output, byte_columns, G_N_ELEMENTS (byte_columns));

  bd_report_print_total (output, tree->bytes);
  bd_output_put (output, '\n');

  while (!bd_output_failed (output) && bd_tree_walk_next (walk))
    {
      print_costs (table, tree, walk->node.second_cost.self, walk->node.cost.self);
      print_costs (table, tree, walk->node.second_cost.total, walk->node.cost.total);
      bd_text_table_take (table, bd_report_describe_node (tree->bytes->profile, walk->node.function,
                                                          walk->node.depth));
    }
  bd_text_table_finish (table);

  return bd_tree_walk_check (walk, error);
}

static gboolean
write_tree (BdInvocation *invocation, const BdAllocationTree *tree, Limits limits, GError **error)
{
  g_auto (BdTreeWalk) walk = bd_tree_walk (tree->tree);

  walk.max_depth = limits.depth;
  walk.min_total = limits.min_bytes;

  return invocation->json ? write_tree_json (invocation->output, tree, &walk, error)
                          : write_tree_text (invocation->output, tree, &walk, error);
}

/* Returns how many of a class's functions are to be listed. They are heaviest first. */
static guint32
count_listed (const BdClassRow *first, guint32 n_rows, Limits limits)
{
  guint32 n_listed = 0;

  while (limits.depth >= 2 && n_listed < n_rows && first[n_listed].magnitude >= limits.min_bytes)
    n_listed++;

  return n_listed;
}

static void
write_classes_json (BdOutput *output,
                    const BdAllocationTree *tree,
                    const BdClassTable *classes,
                    Limits limits)
{
  const BdProfile *profile = tree->bytes->profile;
  BdJsonWriter json = begin_json (output, tree);

  bd_json_writer_begin_array (&json, "classes");
  for (guint32 i = 0; i < classes->n_classes; i++)
    {
      const BdClassRow *row = &classes->rows[i];
      const BdClassRow *first = &classes->rows[row->first_child];
      const BdClassRow *end = first + count_listed (first, row->n_children, limits);

      if (row->magnitude < limits.min_bytes)
        continue;

      bd_json_writer_begin_object (&json, NULL);
      bd_report_add_string (&json, "name", profile, row->name);
      add_count (&json, "count", tree, row->count);
      bd_json_writer_add_double (&json, "bytes", row->bytes);
      bd_json_writer_begin_array (&json, "functions");
      for (const BdClassRow *child = first; child < end; child++)
        {
          bd_json_writer_begin_object (&json, NULL);
          bd_report_add_function (&json, profile, child->function);
          add_count (&json, "count", tree, child->count);
          bd_json_writer_add_double (&json, "bytes", child->bytes);
          bd_json_writer_end_object (&json);
        }
      bd_json_writer_end_array (&json);
      bd_json_writer_end_object (&json);
    }
  bd_json_writer_end_array (&json);

  bd_report_add_warnings (&json, profile);
  bd_report_end_json (&json);
}

static void
write_classes_text (BdOutput *output,
                    const BdAllocationTree *tree,
                    const BdClassTable *classes,
                    Limits limits)
{
  static const BdTextColumn columns[] = {
    { N_ ("Count"), BD_ALIGN_RIGHT },
    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Bytes"), BD_ALIGN_RIGHT },
    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Class and Function"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = tree->bytes->profile;
  guint first_column = tree->counts != NULL ? 0 : 2;
  g_autoptr (BdTextTable) table =
      bd_text_table_new (output, columns + first_column, G_N_ELEMENTS (columns) - first_column);

  bd_report_print_total (output, tree->bytes);
  bd_output_put (output, '\n');

  for (guint32 i = 0; i < classes->n_classes; i++)
    {
      const BdClassRow *row = &classes->rows[i];
      const BdClassRow *first = &classes->rows[row->first_child];
      const BdClassRow *end = first + count_listed (first, row->n_children, limits);

      if (row->magnitude < limits.min_bytes)
        continue;

      print_costs (table, tree, row->count, row->bytes);
      bd_text_table_add (table, bd_class_row_get_name (row, profile));
      for (const BdClassRow *child = first; child < end; child++)
        {
          print_costs (table, tree, child->count, child->bytes);
          bd_text_table_take (table, bd_report_describe_node (profile, child->function, 2));
        }
    }
  bd_text_table_finish (table);
}

static gboolean
write_classes (BdInvocation *invocation,
               const BdQuery *query,
               const BdAllocationTree *tree,
               Limits limits,
               GError **error)
{
  const BdProfile *profile = tree->bytes->profile;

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

  if (invocation->json)
    write_classes_json (invocation->output, tree, classes, limits);
  else
    write_classes_text (invocation->output, tree, classes, limits);

  return TRUE;
}

/* Returns BD_NONE on failure. @held is the position of --held's word, or BD_NONE. */
static BdMetricIndex
choose_metric (const BdInvocation *invocation,
               const BdProfile *profile,
               const BdQuery *query,
               guint held,
               GError **error)
{
  static const BdAllocationSet sets[] = { BD_ALLOCATIONS_HELD_AT_END, BD_ALLOCATIONS_HELD_AT_PEAK };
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
run (BdInvocation *invocation, GError **error)
{
  guint32 depth = invocation->json || top_down ? 0 : DEFAULT_DEPTH;
  double min_share = 0;
  guint held = BD_NONE;

  if (!bd_option_parse_count ("--depth", depth_text, &depth, error) ||
      !bd_option_parse_share ("--min-share", min_share_text, &min_share, error) ||
      !bd_option_parse_word ("--held", held_text, HELD_WORDS, &held, error))
    return FALSE;

  if (held != BD_NONE && invocation->query.metric != NULL)
    return bd_option_refuse (error,
                             _ ("--held chooses the metric, so it cannot go with --metric."));

  g_autoptr (BdProfile) profile = NULL;
  g_autoptr (BdQuery) query = bd_invocation_load (invocation, &profile, error);
  if (query == NULL)
    return FALSE;

  BdMetricIndex metric = choose_metric (invocation, profile, query, held, error);
  if (metric == BD_NONE)
    return FALSE;

  query->inverted = !top_down;

  g_autoptr (BdAllocationTree) tree = bd_allocation_tree_new (
      profile, query, bd_metric_pair_for_metric (profile, metric), NULL, error);
  if (tree == NULL)
    return FALSE;

  Limits limits = { depth > 0 ? depth : G_MAXUINT32,
                    bd_report_get_min_cost (tree->bytes, min_share) };

  return by_class ? write_classes (invocation, query, tree, limits, error)
                  : write_tree (invocation, tree, limits, error);
}

static const GOptionEntry options[] = {
  { "top-down", 0, 0, G_OPTION_ARG_NONE, &top_down,
    N_ ("Start from the roots, not from the functions that allocated") },
  { "by-class", 0, 0, G_OPTION_ARG_NONE, &by_class, N_ ("Group by the class of the objects") },
  { "held", 0, 0, BD_OPTION_TEXT, &held_text,
    N_ ("Only what was not yet freed at the end, or at the peak"), HELD_WORDS },
  { "depth", 0, 0, BD_OPTION_TEXT, &depth_text,
    N_ ("How many levels; 0 for all (default: 3, or all with --json or --top-down)"), N_ ("N") },
  { "min-share", 0, 0, BD_OPTION_TEXT, &min_share_text,
    N_ ("Leave out rows below this share of the bytes"), N_ ("PERCENT") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --min-share 1", N_ ("Who allocates, and who calls them?") },
  { "heaptrack.app.zst --held end", N_ ("What was never freed?") },
  { NULL },
};

const BdCommand bd_allocations_command = {
  .name = "allocations",
  .operands = N_ ("FILE"),
  .summary = N_ ("List the functions that allocated, with their callers"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_METRIC |
                    BD_OPTIONS_FRAMES | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
