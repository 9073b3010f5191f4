#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-tree-walk.h"
#include "cli/bd-option-values.h"
#include "cli/bd-report.h"
#include "cli/bd-text-table.h"

static gboolean inverted;
static char *depth_text;
static char *min_share_text;

/* The nodes form a flat list, because JSON parsers give up on nesting that real stacks reach. */
static gboolean
write_json (BdOutput *output, const BdBreakdown *breakdown, BdTreeWalk *walk, GError **error)
{
  const BdProfile *profile = breakdown->profile;
  BdJsonWriter json = bd_report_begin_json (output);

  bd_report_add_metric (&json, profile, breakdown->metric);
  bd_json_writer_add_double (&json, "total", breakdown->total);
  bd_json_writer_add_boolean (&json, "inverted", inverted);

  bd_json_writer_begin_array (&json, "nodes");
  while (!bd_output_failed (output) && bd_tree_walk_next (walk))
    {
      bd_json_writer_begin_object (&json, NULL);
      bd_report_add_node (&json, profile, walk);
      bd_report_add_string (&json, "category", profile,
                            profile->categories[walk->node.category].name);
      bd_report_add_cost (&json, walk->node.cost);
      bd_json_writer_end_object (&json);
    }

  /* Left open, a partial document cannot pass for a whole one. */
  if (!bd_tree_walk_check (walk, error))
    return FALSE;

  bd_json_writer_end_array (&json);
  bd_report_add_warnings (&json, profile);
  bd_report_end_json (&json);
  return TRUE;
}

static gboolean
write_text (BdOutput *output, const BdBreakdown *breakdown, BdTreeWalk *walk, GError **error)
{
  static const BdTextColumn columns[] = {
    { N_ ("Total"), BD_ALIGN_RIGHT },   { NULL, BD_ALIGN_RIGHT },
    { N_ ("Self"), BD_ALIGN_RIGHT },    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = breakdown->profile;
  BdUnit unit = profile->metrics[breakdown->metric].unit;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  bd_report_print_total (output, breakdown);
  bd_output_put (output, '\n');

  while (!bd_output_failed (output) && bd_tree_walk_next (walk))
    {
      bd_text_table_add_cost (table, walk->node.cost.total, breakdown->share_base, unit);
      bd_text_table_add_cost (table, walk->node.cost.self, breakdown->share_base, unit);
      bd_text_table_take (table,
                          bd_report_describe_node (profile, walk->node.function, walk->node.depth));
    }
  bd_text_table_finish (table);

  return bd_tree_walk_check (walk, error);
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  guint32 depth = 0;
  double min_share = 0;

  if (!bd_option_parse_count ("--depth", depth_text, &depth, error) ||
      !bd_option_parse_share ("--min-share", min_share_text, &min_share, error))
    return FALSE;

  g_autoptr (BdBreakdown) breakdown = bd_report_load_breakdown (invocation, error);
  if (breakdown == NULL)
    return FALSE;

  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, inverted, error);
  if (tree == NULL)
    return FALSE;

  g_auto (BdTreeWalk) walk = bd_tree_walk (tree);

  if (depth > 0)
    walk.max_depth = depth;
  walk.min_total = bd_report_get_min_cost (breakdown, min_share);

  return invocation->json ? write_json (invocation->output, breakdown, &walk, error)
                          : write_text (invocation->output, breakdown, &walk, error);
}

static const GOptionEntry options[] = {
  { "invert", 0, 0, G_OPTION_ARG_NONE, &inverted,
    N_ ("Start where stacks end, and list callers below") },
  { "depth", 0, 0, BD_OPTION_TEXT, &depth_text, N_ ("How many levels; 0 for all (default: 0)"),
    N_ ("N") },
  { "min-share", 0, 0, BD_OPTION_TEXT, &min_share_text,
    N_ ("Leave out nodes below this share of the total"), N_ ("PERCENT") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --hide-idle --min-share 2", N_ ("Which paths through the program matter?") },
  { "app.cpuprofile --invert --depth 3", N_ ("Who calls the costliest functions?") },
  { NULL },
};

const BdCommand bd_tree_command = {
  .name = "tree",
  .operands = N_ ("FILE"),
  .summary = N_ ("Print the call tree, top-down or inverted"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
