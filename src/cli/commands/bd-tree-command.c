#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-listing.h"
#include "cli/bd-option-values.h"

static gboolean inverted;
static char *depth_text;
static char *min_share_text;

static gboolean
run (BdInvocation *invocation, GError **error)
{
  static const BdShownColumn shown[] = { { "total" }, { "self" }, { "name" }, { NULL } };
  guint32 depth = 0;
  double min_share = 0;

  if (!bd_option_parse_count ("--depth", depth_text, &depth, error) ||
      !bd_option_parse_share ("--min-share", min_share_text, &min_share, error))
    return FALSE;

  g_autoptr (BdBreakdown) breakdown = bd_listing_load_breakdown (invocation, error);
  if (breakdown == NULL)
    return FALSE;

  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, inverted, error);
  if (tree == NULL)
    return FALSE;

  BdJsonWriter *json = bd_listing_begin (&invocation->report, breakdown);

  if (json != NULL)
    bd_json_writer_add_boolean (json, "inverted", inverted);

  return bd_listing_finish_tree (&invocation->report,
                                 (BdReportTable){ "nodes", &bd_call_tree_source,
                                                  &(BdTreeRows){ tree }, .shown = shown,
                                                  .max_depth = depth },
                                 min_share, error);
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
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_FORMAT,
  .options = options,
  .run = run,
};
