#include "analysis/calls/bd-function-summary.h"
#include "bd-test.h"

static void
assert_neighbors (const BdProfile *profile, const BdNeighborColumn *neighbors, const char *expected)
{
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint32 i = 0; i < neighbors->len; i++)
    g_string_append_printf (actual, "%s=%g ",
                            bd_profile_get_function_name (profile, neighbors->items[i].function),
                            neighbors->items[i].weight);

  g_assert_cmpstr (actual->str, ==, expected);
}

static void
test_recursion (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("main;f;f;f;g 10\nmain;f 3\nother;f;h 4\nmain;g 9\n");
  g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
  g_autoptr (BdFunctionSummary) summary =
      bd_function_summary_new (breakdown, bd_test_find_function (profile, "f"), NULL);

  g_assert_cmpfloat (summary->cost.total, ==, 17);
  g_assert_cmpfloat (summary->cost.self, ==, 3);
  assert_neighbors (profile, &summary->callers, "main=13 f=10 other=4 ");
  assert_neighbors (profile, &summary->callees, "f=10 g=10 h=4 ");
}

static double
weigh_call (const BdBreakdown *breakdown, BdFunctionIndex caller, BdFunctionIndex callee)
{
  const BdCallPathTable *paths = breakdown->paths;
  double weight = 0;

  for (BdCallPathIndex end = 0; end < bd_call_path_table_get_size (paths); end++)
    for (BdCallPathIndex path = end, parent;
         (parent = bd_call_path_table_get_parent (paths, path)) != BD_NONE; path = parent)
      if (bd_call_path_table_get_function (paths, parent) == caller &&
          bd_call_path_table_get_function (paths, path) == callee)
        {
          weight += breakdown->costs[end].self;
          break;
        }

  return weight;
}

static double
get_weight (const BdNeighborColumn *neighbors, BdFunctionIndex function)
{
  for (guint32 i = 0; i < neighbors->len; i++)
    if (neighbors->items[i].function == function)
      return neighbors->items[i].weight;

  return 0;
}

static void
test_against_naive (void)
{
  for (guint32 seed = 0; seed < 30; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
      g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
      g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);

      for (BdFunctionIndex f = 0; f < profile->n_functions; f++)
        {
          g_autoptr (BdFunctionSummary) summary = bd_function_summary_new (breakdown, f, NULL);

          g_assert_cmpfloat (summary->cost.self, ==, bd_function_table_get_cost (table, f).self);
          g_assert_cmpfloat (summary->cost.total, ==, bd_function_table_get_cost (table, f).total);
          for (BdFunctionIndex g = 0; g < profile->n_functions; g++)
            {
              g_assert_cmpfloat (get_weight (&summary->callers, g), ==,
                                 weigh_call (breakdown, g, f));
              g_assert_cmpfloat (get_weight (&summary->callees, g), ==,
                                 weigh_call (breakdown, f, g));
            }
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/function-summary/recursion", test_recursion);
  g_test_add_func ("/function-summary/against-naive", test_against_naive);
  return g_test_run ();
}
