#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-listing.h"

static gboolean inverted;
static guint32 depth;
static double min_share;

static gboolean
run (BdInvocation *invocation, BdQuery *query, GError **error)
{
  static const BdShownColumn shown[] = { { "total" }, { "self" }, { "name" }, { NULL } };
  g_autoptr (BdBreakdown) breakdown = bd_listing_new_breakdown (invocation->profile, query, error);
  g_autoptr (BdCallTree) tree =
      breakdown != NULL ? bd_call_tree_new (breakdown, NULL, inverted, error) : NULL;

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
  { "depth", 0, 0, BD_OPTION_COUNT, &depth, N_ ("How many levels; 0 for all (default: 0)"),
    N_ ("N") },
  { "min-share", 0, 0, BD_OPTION_SHARE, &min_share,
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
  .summary = N_ ("Print the call tree, top-down or inverted"),
  .examples = examples,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY | BD_OPTIONS_FORMAT,
  .page_scope = BD_PAGE_SCOPE_IN_ACTIVITY,
  .options = options,
  .run_on_profile = run,
};
