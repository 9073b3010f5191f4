/* Times each change that a user can make to a query, up to the tree and the function table.
 *
 *   bench-transforms FILE
 */
#include "analysis/bd-call-tree.h"
#include "analysis/bd-function-table.h"
#include "analysis/bd-search.h"
#include "import/bd-load.h"

static void
time_query (const char *name, const BdProfile *profile, const BdQuery *query)
{
  gint64 start_us = g_get_monotonic_time ();
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, query->inverted, NULL);
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);
  g_autoptr (BdSearch) search =
      query->search != NULL ? bd_search_new (breakdown, query->search, NULL) : NULL;

  g_print ("%-26s %7.1f ms %9u paths\n", name, (double) (g_get_monotonic_time () - start_us) / 1000,
           bd_path_table_get_size (breakdown->paths));
}

/* Each is about the hottest call. */
static BdTransform *
make_transform (const BdBreakdown *breakdown, BdTransformKind kind)
{
  const BdProfile *profile = breakdown->profile;
  g_autoptr (BdCallTree) tree =
      bd_call_tree_new (breakdown, NULL, kind == BD_TRANSFORM_FOCUS_CALLERS, NULL);
  BdNodeIndex hot = bd_call_tree_find_hot_node (tree, BD_NODE_ROOT);
  g_autoptr (GArray) path = bd_call_tree_dup_functions (tree, hot);
  const BdCallNode *node = bd_call_tree_get_node (tree, hot);
  BdStringId text = profile->functions[node->function].name;

  if (bd_transform_kind_get_operand (kind) == BD_OPERAND_NODE)
    return bd_transform_new (kind, BD_FRAMES_ALL, &g_array_index (path, BdFunctionIndex, 0),
                             path->len);
  if (bd_transform_kind_get_operand (kind) == BD_OPERAND_FUNCTIONS)
    return bd_transform_new (kind, BD_FRAMES_ALL, &node->function, 1);

  if (kind == BD_TRANSFORM_FOCUS_CATEGORY)
    text = profile->categories[node->category].name;
  else if (kind == BD_TRANSFORM_COLLAPSE_LIBRARY)
    text = bd_function_get_home (profile, node->function);

  return bd_transform_new_for_text (kind, BD_FRAMES_ALL, bd_profile_get_string (profile, text));
}

static void
time_transforms (const BdProfile *profile, const BdQuery *plain)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, plain, NULL, NULL);

  for (BdTransformKind kind = 0; breakdown->total > 0 && kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      g_autoptr (BdTransform) transform = make_transform (breakdown, kind);
      g_autoptr (BdQuery) query = bd_query_copy (plain);

      bd_query_add_transform (query, transform);
      time_query (bd_transform_kind_get_id (kind), profile, query);
    }
}

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      g_printerr ("Usage: bench-transforms FILE\n");
      return 2;
    }

  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = bd_load_file (argv[1], NULL, NULL, &error);

  if (profile == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 3;
    }

  g_autoptr (BdQuery) query = bd_query_new (profile);

  time_query ("first query", profile, query);
  time_transforms (profile, query);

  query->range = (BdRange){ profile->range.start_ns + 1, profile->range.end_ns };
  time_query ("range", profile, query);
  bd_query_set_search (query, "/e.*t/");
  time_query ("search", profile, query);
  bd_query_set_search (query, NULL);
  query->inverted = TRUE;
  time_query ("invert", profile, query);
  bd_query_set_tracks (query, &(BdTrackIndex){ 0 }, 1);
  time_query ("thread", profile, query);
  return 0;
}
