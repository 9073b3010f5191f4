#include "analysis/calls/bd-node-finder.h"
#include "bd-test.h"

static const char stacks[] = "main;parse;lexA 50\n"
                             "main;parse;read 5\n"
                             "main;draw;lexB;fill 20\n"
                             "main;lexA 1\n";

static BdCallTree *
new_tree (const BdProfile *profile, const BdQuery *query, gboolean inverted)
{
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

  return bd_call_tree_new (breakdown, NULL, inverted, NULL);
}

static void
append_path (GString *out, BdCallTree *tree, BdNodeIndex node)
{
  const BdProfile *profile = bd_call_tree_get_breakdown (tree)->profile;
  g_autoptr (GArray) functions = bd_call_tree_dup_functions (tree, node);

  for (guint i = 0; i < functions->len; i++)
    g_string_append_printf (
        out, "%s%c", bd_profile_get_function_name (profile, g_array_index (functions, guint32, i)),
        i + 1 < functions->len ? ';' : ' ');
}

/* @expected holds the first four stops. */
static void
assert_stops (const char *text, gboolean inverted, gboolean forward, const char *expected)
{
  g_autoptr (BdProfile) profile = bd_test_load (stacks);
  g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
  g_autoptr (BdCallTree) tree = new_tree (profile, query, inverted);
  g_autoptr (BdSearch) search = bd_search_new (bd_call_tree_get_breakdown (tree), text, NULL);
  g_autoptr (GString) stops = g_string_new (NULL);
  BdNodeIndex node = BD_NONE;

  for (int i = 0; i < 4; i++)
    if ((node = bd_node_finder_find_match (tree, search, node, forward)) != BD_NONE)
      append_path (stops, tree, node);

  g_assert_cmpstr (stops->str, ==, expected);
}

static void
test_top_down_matches (void)
{
  assert_stops ("lex", FALSE, TRUE, "main;parse;lexA main;draw;lexB main;lexA main;parse;lexA ");
  assert_stops ("lex", FALSE, FALSE, "main;lexA main;draw;lexB main;parse;lexA main;lexA ");
  assert_stops ("main", FALSE, TRUE, "main main main main ");
  assert_stops ("absent", FALSE, TRUE, "");
}

static void
test_inverted_matches (void)
{
  assert_stops ("lex", TRUE, TRUE, "lexA fill;lexB lexA fill;lexB ");
  assert_stops ("parse", TRUE, TRUE, "lexA;parse read;parse lexA;parse read;parse ");
  assert_stops ("parse", TRUE, FALSE, "read;parse lexA;parse read;parse lexA;parse ");
}

static gboolean
is_shallow (gpointer tree, BdNodeIndex node)
{
  return bd_call_tree_get_node (tree, node)->depth < 4;
}

static void
test_map_agrees_with_follow (void)
{
  for (guint32 seed = 0; seed < 60; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
      g_autoptr (BdCallTree) old_tree = new_tree (profile, query, seed % 2);

      bd_query_set_tracks (query, &(BdTrackIndex){ 0 }, 1);

      g_autoptr (BdCallTree) tree = new_tree (profile, query, seed % 2);
      g_auto (BdIndexColumn) open = { 0 };
      g_autofree BdNodeIndex *map =
          bd_node_finder_map (old_tree, tree, is_shallow, old_tree, &open);
      guint32 n_open = 0;

      for (BdNodeIndex old = 1; old < bd_call_tree_get_n_nodes (old_tree); old++)
        {
          g_autoptr (GArray) functions = bd_call_tree_dup_functions (old_tree, old);
          BdNodeIndex node = bd_call_tree_follow (tree, functions);
          gboolean exists = bd_call_tree_get_node (tree, node)->depth == functions->len;

          g_assert_cmpuint (map[old], ==, exists ? node : BD_NONE);
          n_open += exists && is_shallow (old_tree, old);
        }

      g_assert_cmpuint (open.len, ==, n_open);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/node-finder/top-down-matches", test_top_down_matches);
  g_test_add_func ("/node-finder/inverted-matches", test_inverted_matches);
  g_test_add_func ("/node-finder/map-agrees-with-follow", test_map_agrees_with_follow);
  return g_test_run ();
}
