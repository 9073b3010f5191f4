#include "analysis/query/bd-search.h"
#include "bd-test.h"

#define RECURSIVE "main;a;b;a 5\nmain;a 2\nmain;b 3\nother;a;b 1\n"

typedef void (*Property) (const BdProfile *profile, BdQuery *query, GRand *rand);

static BdBreakdown *
break_down (const BdProfile *profile, const BdQuery *query)
{
  BdBreakdown *breakdown = bd_breakdown_new (profile, query, NULL, NULL);

  g_assert_nonnull (breakdown);
  return breakdown;
}

static BdBreakdown *
break_down_text (const char *text)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  return break_down (profile, query);
}

static void
test_trees (void)
{
  g_autoptr (BdBreakdown) breakdown = break_down_text (RECURSIVE);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, FALSE, NULL);
  g_autoptr (BdCallTree) inverted = bd_call_tree_new (breakdown, NULL, TRUE, NULL);
  g_autofree char *down = bd_test_dump_tree (tree);
  g_autofree char *up = bd_test_dump_tree (inverted);

  g_assert_cmpstr (down, ==,
                   "main 10 0\n a 7 2\n  b 5 0\n   a 5 5\n b 3 3\nother 1 0\n a 1 0\n  b 1 1\n");
  g_assert_cmpstr (up, ==,
                   "a 7 7\n b 5 0\n  a 5 0\n   main 5 0\n main 2 0\n"
                   "b 4 4\n main 3 0\n a 1 0\n  other 1 0\n");

  BdNodeIndex hot = bd_call_tree_find_hot_node (tree, BD_NODE_ROOT);
  g_autoptr (GArray) functions = bd_call_tree_dup_functions (tree, hot);
  BdNodeIndex b =
      bd_call_tree_find_function (tree, bd_test_find_function (breakdown->profile, "b"));

  g_assert_cmpuint (functions->len, ==, 4);
  g_assert_cmpuint (bd_call_tree_follow (tree, functions), ==, hot);
  g_assert_cmpuint (bd_call_tree_get_node (tree, hot)->parent, ==, b);
}

static void
assert_search (const BdBreakdown *breakdown, const char *text, guint32 n_matches, double weight)
{
  g_autoptr (BdSearch) search = bd_search_new (breakdown, text, NULL);

  g_assert_cmpuint (search->n_matches, ==, n_matches);
  g_assert_cmpfloat (search->weight, ==, weight);
}

static void
test_search (void)
{
  g_autoptr (BdBreakdown) breakdown = break_down_text (RECURSIVE "Größe 20\n");
  g_autoptr (GError) error = NULL;

  assert_search (breakdown, "B", 1, 9);
  assert_search (breakdown, "/^[ab]$/", 2, 11);
  assert_search (breakdown, "/^MAIN/", 0, 0);
  assert_search (breakdown, "/^MAIN/i", 1, 10);
  assert_search (breakdown, "GRÖ", 1, 20);
  assert_search (breakdown, "(", 0, 0);
  g_assert_null (bd_search_new (breakdown, "/(/", &error));
  g_assert_error (error, BD_ERROR, BD_ERROR_BAD_QUERY);
}

static void
test_deep_stack (void)
{
  g_autoptr (GString) text = g_string_new ("main");

  for (int i = 0; i < 100000; i++)
    g_string_append (text, ";f");
  g_string_append (text, " 3\n");

  g_autoptr (BdBreakdown) breakdown = break_down_text (text->str);
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, FALSE, NULL);
  BdNodeIndex hot = bd_call_tree_find_hot_node (tree, BD_NODE_ROOT);

  g_assert_cmpfloat (table->rows[0].cost.total, ==, 3);
  g_assert_cmpuint (bd_call_tree_get_node (tree, hot)->depth, ==, 100001);
}

static void
self_costs_sum_to_the_total (const BdProfile *profile, BdQuery *query, GRand *rand)
{
  query->frames = (BdFrameFilter) g_rand_int_range (rand, 0, 3);

  g_autoptr (BdBreakdown) breakdown = break_down (profile, query);
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);
  double sum = 0;

  for (guint32 row = 0; row < table->n_rows; row++)
    sum += table->rows[row].cost.self;

  g_assert_cmpfloat (sum, ==, breakdown->total);
  g_assert_cmpfloat (sum, ==, profile->metrics[query->metric].total);
}

static void
totals_count_each_stack_once (const BdProfile *profile, BdQuery *query, GRand *rand)
{
  g_autoptr (BdBreakdown) breakdown = break_down (profile, query);
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_TOTAL, NULL);
  g_autofree double *sums = bd_query_sum_stacks (query, profile, NULL, NULL);

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    {
      double total = 0;

      for (BdStackIndex leaf = 0; leaf < profile->n_stacks; leaf++)
        {
          BdStackIndex stack = leaf;

          while (stack != BD_NONE && bd_profile_get_stack_function (profile, stack) != function)
            stack = profile->stack_parents[stack];
          total += stack != BD_NONE ? sums[leaf] : 0;
        }

      g_assert_cmpfloat (bd_function_table_get_cost (table, function).total, ==, total);
    }
}

/* What does not go on to a caller is the cost of the stack that the node spells backwards. */
static void
inversion_keeps_every_stack (const BdProfile *profile, BdQuery *query, GRand *rand)
{
  g_autoptr (BdBreakdown) breakdown = break_down (profile, query);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, TRUE, NULL);

  for (BdNodeIndex node = 0; node < bd_call_tree_get_n_nodes (tree); node++)
    {
      BdNodeIndex child;
      guint32 n_children = bd_call_tree_expand (tree, node, &child);
      const BdCallNode *call = bd_call_tree_get_node (tree, node);
      double rest = call->cost.total;
      BdCallPathIndex path = BD_NONE;

      g_assert_cmpint (call->has_children, ==, n_children > 0);
      for (guint32 i = 0; i < n_children; i++)
        rest -= bd_call_tree_get_node (tree, child + i)->cost.total;

      for (; call->depth > 0; call = bd_call_tree_get_node (tree, call->parent))
        if ((path = bd_prefix_tree_find (&breakdown->paths->tree, path, call->function)) == BD_NONE)
          break;

      g_assert_cmpfloat (rest, ==, path != BD_NONE ? breakdown->costs[path].self : 0);
    }
}

static BdBreakdown *
break_down_range (const BdProfile *profile, BdQuery *query, gint64 start_ns, gint64 end_ns)
{
  query->range = (BdRange){ start_ns, end_ns };
  return break_down (profile, query);
}

static void
adjoining_ranges_add_up (const BdProfile *profile, BdQuery *query, GRand *rand)
{
  const BdSeries *series = bd_track_get_series (&profile->tracks[0], query->metric);
  gint64 middle = series->times_ns[g_rand_int_range (rand, 0, (gint32) series->n_rows)] +
                  g_rand_int_range (rand, 0, 2) * g_rand_int_range (rand, 0, 5000);
  gint64 start = middle - g_rand_int_range (rand, 0, 500000);
  gint64 end = middle + g_rand_int_range (rand, 0, 500000);

  query->hide_idle = g_rand_boolean (rand);

  g_autoptr (BdBreakdown) left = break_down_range (profile, query, start, middle);
  g_autoptr (BdBreakdown) right = break_down_range (profile, query, middle, end);
  g_autoptr (BdBreakdown) both = break_down_range (profile, query, start, end);

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (both->paths); path++)
    g_assert_cmpfloat (left->costs[path].self + right->costs[path].self, ==,
                       both->costs[path].self);
}

static void
range_inside_a_span_gets_its_length (const BdProfile *profile, BdQuery *query, GRand *rand)
{
  const BdTrack *track = &profile->tracks[0];
  const BdSpan *span = &track->spans[g_rand_int_range (rand, 0, (gint32) track->n_spans)];
  gint32 start = g_rand_int_range (rand, (gint32) span->start_ns, (gint32) span->end_ns);
  gint32 end = g_rand_int_range (rand, start, (gint32) span->end_ns + 1);

  query->metric = bd_profile_find_metric (profile, "time");
  bd_query_set_tracks (query, (BdTrackIndex[]){ 0, 0 }, 2);

  g_autoptr (BdBreakdown) breakdown = break_down_range (profile, query, start, end);

  g_assert_cmpfloat (breakdown->total, ==, end - start);
  g_assert_cmpfloat (breakdown->costs[breakdown->paths->stack_paths[span->stack]].total, ==,
                     end - start);
}

static void
check_property (gconstpointer data)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 200; round++)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_query_new (profile);

      query->metric = (BdMetricIndex) round % profile->n_metrics;
      ((Property) data) (profile, query, rand);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/breakdown/trees", test_trees);
  g_test_add_func ("/breakdown/search", test_search);
  g_test_add_func ("/breakdown/deep-stack", test_deep_stack);
  g_test_add_data_func ("/breakdown/self-sums", self_costs_sum_to_the_total, check_property);
  g_test_add_data_func ("/breakdown/totals", totals_count_each_stack_once, check_property);
  g_test_add_data_func ("/breakdown/inversion", inversion_keeps_every_stack, check_property);
  g_test_add_data_func ("/breakdown/adjoining-ranges", adjoining_ranges_add_up, check_property);
  g_test_add_data_func ("/breakdown/inside-a-span", range_inside_a_span_gets_its_length,
                        check_property);
  return g_test_run ();
}
