#include <math.h>

#include "analysis/compare/bd-call-alignment.h"
#include "analysis/compare/bd-diff-tree.h"
#include "analysis/compare/bd-distributions.h"
#include "analysis/compare/bd-position-match.h"
#include "analysis/compare/bd-stable-name.h"
#include "bd-test.h"
#include "session/bd-side-names.h"

#define N_TRIALS 200

static void
test_t_table (void)
{
  static const double rows[][3] = {
    /* degrees of freedom, two-sided p, t */
    { 1, 0.05, 12.706 },  { 2, 0.05, 4.303 },        { 4, 0.05, 2.776 },
    { 8, 0.01, 3.355 },   { 10, 0.001, 4.587 },      { 30, 0.1, 1.697 },
    { 120, 0.05, 1.980 }, { 5, 0.5, 0.727 },         { 1, 0.01, 63.657 },
    { 20, 0.002, 3.552 }, { INFINITY, 0.05, 1.960 }, { INFINITY, 0.001, 3.291 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_assert_cmpfloat_with_epsilon (bd_student_get_p (rows[i][2], rows[i][0]), rows[i][1],
                                      rows[i][1] * 0.003);
      g_assert_cmpfloat_with_epsilon (bd_student_get_critical (rows[i][1], rows[i][0]), rows[i][2],
                                      0.0006);
    }
}

static void
test_stable_names (void)
{
  static const char *const files[][2] = {
    { "http://localhost:8000/js/app.3f2a9c1b.js?v=2", "/js/app.js" },
    { "https://cdn.example/index-BxT4kQ9z.js", "/index.js" },
    { "chunk-HJKWPQZX.js", "chunk.js" },
    { "C:\\src\\tree-renderer.min.js", "C:/src/tree-renderer.min.js" },
    { "codec.base64.js", "codec.base64.js" },
  };
  g_autoptr (GString) stable = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      bd_stable_name_of_file (stable, files[i][0]);
      g_assert_cmpstr (stable->str, ==, files[i][1]);
    }

  bd_stable_name_of_library (stable, "/b/libstd-0123456789abcdef.so.1.2");
  g_assert_cmpstr (stable->str, ==, "libstd.so");
  bd_stable_name_of_text (stable, "Reflow http://a:1/page?x (sync)");
  g_assert_cmpstr (stable->str, ==, "Reflow /page (sync)");
}

static void
test_side_names (void)
{
  static const char *const cases[][4] = {
    { "x/old.json", "y/new.json", "old.json", "new.json" },
    { "m/v4/run1.gz m/v4/run2.gz", "m/v15/run1.gz m/v15/run2.gz", "v4", "v15" },
    { "app-v4-1.txt app-v4-2.txt", "app-v15-1.txt app-v15-2.txt", "v4", "v15" },
    { "1-old.txt 2-old.txt", "1-with-cache.txt 2-with-cache.txt", "old", "with-cache" },
    { "bench-1.2.3.json", "bench-1.2.4.json", "1.2.3", "1.2.4" },
    { "click.json", "click-fixed.json", "click.json", "click-fixed.json" },
    { "a1.txt a2.txt", "b1.txt b2.txt", "a", "b" },
    { "r/1.txt r/2.txt", "r/3.txt r/4.txt", "1.txt and 1 more", "3.txt and 1 more" },
    { "r/same.txt", "r/same.txt", "same.txt", "same.txt" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
      {
        g_auto (GStrv) before = g_strsplit (cases[i][0], " ", -1);
        g_auto (GStrv) after = g_strsplit (cases[i][1], " ", -1);
        g_autofree char *name = bd_side_dup_name (
            (const char *const *[]){ (gconstpointer) before, (gconstpointer) after }, side);

        g_assert_cmpstr (name, ==, cases[i][2 + side]);
      }
}

static void
test_positions (void)
{
  static const BdPosition before[] = { { 10, 5 }, { 20, 5 } };
  static const BdPosition after[] = { { 20, 5 }, { 30, 5 } };
  g_auto (BdAllocator) allocator = { 0 };
  BdPositionLists lists = { before, 2, after, 2, &(BdLandmark){ { 40, 1 }, { 40, 1 } }, 0 };
  g_autofree guint32 *shifted = bd_positions_match (&lists, &allocator);

  /* A named function below that has not moved shows that nothing was edited. */
  lists.n_landmarks = 1;
  g_autofree guint32 *unedited = bd_positions_match (&lists, &allocator);
  g_autofree guint32 *ambiguous =
      bd_positions_match (&(BdPositionLists){ before, 2, after + 1, 1 }, &allocator);

  g_assert_true (shifted[0] == 0 && shifted[1] == 1);
  g_assert_true (unedited[0] == 1 && unedited[1] == BD_NONE);
  g_assert_cmpuint (ambiguous[0], ==, BD_NONE);
}

static BdSide *
make_side (GRand *rand, const char *metric)
{
  BdSide *side = bd_side_new ();

  for (int n_runs = g_rand_int_range (rand, 1, 5); n_runs > 0;)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);

      if (bd_profile_find_metric (profile, metric) == BD_NONE)
        continue;

      g_autoptr (BdQuery) query = bd_test_query (profile, metric);

      g_assert_true (bd_side_add (side, profile, query, BD_SPLIT_WHOLE, NULL));
      n_runs--;
    }

  return side;
}

static BdComparison *
compare (const BdSide *before, const BdSide *after)
{
  BdComparison *comparison =
      bd_comparison_new (before, after, &(BdCompareOptions){ .false_alarms = 0.05 }, NULL, NULL);

  g_assert_nonnull (comparison);
  return comparison;
}

static void
assert_negated (const BdComparison *forward, const BdFunctionChange *row, const BdComparison *back)
{
  for (const BdFunctionChange *other = back->functions; other < back->functions + back->n_functions;
       other++)
    if (g_str_equal (bd_profile_get_function_name (forward->catalog, row->function),
                     bd_profile_get_function_name (back->catalog, other->function)) &&
        other->self.before == row->self.after && other->self.after == row->self.before &&
        other->total.before == row->total.after && other->total.after == row->total.before &&
        bd_verdict_get_direction (other->self.verdict) *
                bd_verdict_get_direction (row->self.verdict) <=
            0)
      return;

  g_assert_not_reached ();
}

static void
assert_tree_agrees (const BdComparison *comparison)
{
  g_autoptr (BdDiffTree) diff = bd_diff_tree_new (comparison, BD_DIFF_TOTAL, BD_AFTER, NULL);

  for (BdNodeIndex node = 0; node < bd_call_tree_get_n_nodes (diff->tree); node++)
    {
      BdCallNode call = *bd_call_tree_get_node (diff->tree, node);
      BdChange change = bd_diff_tree_get_change (diff, node);

      g_assert_cmpfloat_with_epsilon (change.after, call.cost.total, 1e-3);
      g_assert_cmpfloat_with_epsilon (change.before, call.second_cost.total, 1e-3);
      if (node != BD_NODE_ROOT && bd_verdict_get_direction (change.verdict) != 0)
        g_assert_cmpint (
            change.verdict, ==,
            comparison->functions[comparison->function_rows[call.function]].total.verdict);
      bd_call_tree_expand (diff->tree, node, NULL);
    }
}

static void
test_properties (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);

  for (int trial = 0; trial < N_TRIALS; trial++)
    {
      const char *metric = trial % 2 == 0 ? BD_METRIC_SAMPLES : BD_METRIC_TIME;
      g_autoptr (BdSide) a = make_side (rand, metric);
      g_autoptr (BdSide) b = make_side (rand, metric);
      g_autoptr (BdComparison) same = compare (a, a);
      g_autoptr (BdComparison) forward = compare (a, b);
      g_autoptr (BdComparison) back = compare (b, a);
      double sum = 0;

      for (guint32 i = 0; i < same->n_functions; i++)
        {
          g_assert_cmpfloat (bd_change_get_difference (&same->functions[i].self), ==, 0);
          g_assert_cmpfloat (bd_change_get_difference (&same->functions[i].total), ==, 0);
          g_assert_cmpint (same->functions[i].self.verdict, ==, BD_VERDICT_NOISE);
        }

      g_assert_cmpuint (forward->n_functions, ==, back->n_functions);
      for (guint32 i = 0; i < forward->n_functions; i++)
        {
          assert_negated (forward, &forward->functions[i], back);
          sum += bd_change_get_difference (&forward->functions[i].self);
        }
      g_assert_cmpfloat_with_epsilon (sum, bd_change_get_difference (&forward->total), 1e-3);
      assert_tree_agrees (forward);
    }
}

static const BdFunctionIndex identity[] = { 0, 1, 2 };

static BdCallSequence *
make_calls (GRand *rand, guint32 n_calls)
{
  BdCallSequence *self = g_new0 (BdCallSequence, 1);

  self->calls = g_new0 (BdCall, n_calls);
  for (self->n_calls = 0; self->n_calls < n_calls; self->n_calls++)
    {
      BdCallIndex parent = self->n_calls - 1;

      while (parent != BD_NONE && g_rand_int_range (rand, 0, 5) < 3)
        parent = self->calls[parent].parent;
      self->calls[self->n_calls] =
          (BdCall){ .function = g_rand_int (rand) % G_N_ELEMENTS (identity), .parent = parent };
    }

  return self;
}

static BdCallAlignment *
align (const BdCallSequence *a, const BdCallSequence *b)
{
  const BdAlignedCalls sides[] = { { a, identity, BD_RANGE_ALL }, { b, identity, BD_RANGE_ALL } };

  return bd_call_alignment_new (sides, G_N_ELEMENTS (identity), NULL);
}

static gboolean
may_pair (const BdCall *a, const BdCall *b, const BdCallIndex *partners)
{
  return a->function == b->function &&
         (a->parent == BD_NONE ? b->parent == BD_NONE
                               : b->parent != BD_NONE && partners[a->parent] == b->parent);
}

/* Tries every partner, and none, for the call @i and those after it. */
static guint32
count_by_force (const BdCallSequence *a,
                const BdCallSequence *b,
                BdCallIndex i,
                BdCallIndex first_free,
                BdCallIndex *partners)
{
  if (i == a->n_calls)
    return 0;

  partners[i] = BD_NONE;
  guint32 most = count_by_force (a, b, i + 1, first_free, partners);

  for (BdCallIndex j = first_free; j < b->n_calls; j++)
    if (may_pair (&a->calls[i], &b->calls[j], partners))
      {
        partners[i] = j;
        guint32 count = 1 + count_by_force (a, b, i + 1, j + 1, partners);

        most = MAX (most, count);
      }

  return most;
}

static void
test_alignment (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (int trial = 0; trial < 10 * N_TRIALS; trial++)
    {
      gboolean is_large = trial % 100 == 0;
      guint32 limit = is_large ? 8000 : 12;
      g_autoptr (BdCallSequence) a = make_calls (rand, g_rand_int (rand) % limit);
      g_autoptr (BdCallSequence) b = make_calls (rand, g_rand_int (rand) % limit);
      g_autoptr (BdCallAlignment) alignment = align (a, b);
      g_autoptr (BdCallAlignment) with_itself = align (a, a);
      const BdCallIndex *partners = alignment->partners[BD_BEFORE];
      BdCallIndex first_free = 0;
      BdCallIndex scratch[12];

      for (BdCallIndex i = 0; i < a->n_calls; i++)
        if (partners[i] != BD_NONE)
          {
            g_assert_cmpuint (partners[i], >=, first_free);
            g_assert_cmpuint (alignment->partners[BD_AFTER][partners[i]], ==, i);
            g_assert_true (may_pair (&a->calls[i], &b->calls[partners[i]], partners));
            first_free = partners[i] + 1;
          }

      g_assert_cmpuint (with_itself->n_pairs, ==, a->n_calls);
      if (!is_large)
        g_assert_cmpuint (alignment->n_pairs, ==, count_by_force (a, b, 0, 0, scratch));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/t-table", test_t_table);
  g_test_add_func ("/compare/side-names", test_side_names);
  g_test_add_func ("/compare/stable-names", test_stable_names);
  g_test_add_func ("/compare/positions", test_positions);
  g_test_add_func ("/compare/properties", test_properties);
  g_test_add_func ("/compare/alignment", test_alignment);

  return g_test_run ();
}
