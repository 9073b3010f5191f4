#include "analysis/calls/bd-flame-layout.h"
#include "bd-test.h"

#define ROW 10

static const char small[] = "main;parse;lex 40\n"
                            "main;parse 10\n"
                            "main;draw;fill 30\n"
                            "exit 20\n";

static BdCallTree *
make_tree (const BdProfile *profile, gboolean inverted)
{
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

  return bd_call_tree_new (breakdown, NULL, inverted, NULL);
}

static BdCallTree *
load_tree (const char *folded, gboolean inverted)
{
  g_autoptr (BdProfile) profile = bd_test_load (folded);

  return make_tree (profile, inverted);
}

static const char *
get_name (BdCallTree *tree, BdNodeIndex node)
{
  if (node == BD_NONE || node == BD_NODE_ROOT)
    return node == BD_NONE ? "-" : "root";

  return bd_profile_get_function_name (bd_call_tree_get_breakdown (tree)->profile,
                                       bd_call_tree_get_node (tree, node)->function);
}

static BdNodeIndex
find_node (BdCallTree *tree, const char *name)
{
  const BdProfile *profile = bd_call_tree_get_breakdown (tree)->profile;

  return bd_call_tree_find_function (tree, bd_test_find_function (profile, name));
}

/* What a pointer finds in each row, as runs of "name:width". Empty room is ".". */
static void
assert_picture (BdCallTree *tree, BdFlameView view, const char *expected)
{
  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (tree, &view);
  g_autoptr (GString) picture = g_string_new (NULL);

  for (int y = 0; y < view.height; y += ROW)
    {
      for (int x = 0, start = 0; x < view.width; start = x)
        {
          const BdFlameBox *box = bd_flame_layout_pick (layout, x, y);

          while (x < view.width && bd_flame_layout_pick (layout, x, y) == box)
            x++;
          g_string_append_printf (picture, "%s:%d%s",
                                  box != NULL ? get_name (tree, box->node) : ".", x - start,
                                  x < view.width ? " " : "\n");
        }
    }

  g_assert_cmpstr (picture->str, ==, expected);
}

static void
test_whole (void)
{
  g_autoptr (BdCallTree) tree = load_tree (small, FALSE);

  assert_picture (tree, (BdFlameView){ BD_FLAME_EXTENT_ALL, 100, 5 * ROW, ROW },
                  "root:100\n"
                  "main:80 exit:20\n"
                  "parse:50 draw:30 .:20\n"
                  "lex:40 .:10 fill:30 .:20\n"
                  ".:100\n");
}

static void
test_inverted (void)
{
  g_autoptr (BdCallTree) tree = load_tree (small, TRUE);

  assert_picture (tree, (BdFlameView){ BD_FLAME_EXTENT_ALL, 100, 4 * ROW, ROW },
                  "root:100\n"
                  "lex:40 fill:30 exit:20 parse:10\n"
                  "parse:40 draw:30 .:20 main:10\n"
                  "main:40 main:30 .:30\n");
}

static void
test_zoomed (void)
{
  g_autoptr (BdCallTree) tree = load_tree (small, FALSE);
  BdFlameExtent extent = bd_flame_extent_of_node (tree, find_node (tree, "draw"));

  g_assert_cmpfloat_with_epsilon (extent.start, 0.5, 1e-12);
  assert_picture (tree, (BdFlameView){ extent, 100, 4 * ROW, ROW },
                  "root:100\nmain:100\ndraw:100\nfill:100\n");
}

static void
test_narrow_siblings_merge (void)
{
  g_autoptr (GString) text = g_string_new ("wide 5000\n");

  for (int i = 0; i < 5000; i++)
    g_string_append_printf (text, "f%d;callee 1\n", i);

  g_autoptr (BdCallTree) tree = load_tree (text->str, FALSE);

  assert_picture (tree, (BdFlameView){ BD_FLAME_EXTENT_ALL, 100, 3 * ROW, ROW },
                  "root:100\nwide:50 -:50\n.:100\n");
  g_assert_cmpuint (bd_call_tree_get_n_nodes (tree), ==, 5002);
}

static BdCallTree *
load_chain (int depth)
{
  g_autoptr (GString) text = g_string_new ("f1");

  for (int i = 2; i <= depth; i++)
    g_string_append_printf (text, ";f%d", i);
  g_string_append (text, " 1\n");

  return load_tree (text->str, FALSE);
}

static void
test_deep_tree_costs_one_view (void)
{
  g_autoptr (BdCallTree) tree = load_chain (20000);
  g_autoptr (BdFlameLayout) layout =
      bd_flame_layout_new (tree, &(BdFlameView){ BD_FLAME_EXTENT_ALL, 100, 10 * ROW, ROW });

  g_assert_cmpuint (layout->n_boxes, ==, 10);
  g_assert_cmpuint (layout->n_rows, >, 10);
  g_assert_cmpuint (bd_call_tree_get_n_nodes (tree), <, 100);
}

static void
test_pinned (void)
{
  g_autoptr (BdCallTree) tree = load_tree ("a;b;c;x;x1;x2;x3;x4;x5 3\na;b;c;y 1\n", FALSE);
  BdFlameView view = { BD_FLAME_EXTENT_ALL, 100, 8 * ROW, ROW, ROW };

  assert_picture (tree, view,
                  "root:100\nb:100\nc:100\nx:75 y:25\n"
                  "x1:75 .:25\nx2:75 .:25\nx3:75 .:25\nx4:75 .:25\n");

  view.scroll_y = 5 * ROW;
  assert_picture (tree, view,
                  "root:100\nc:100\nx3:75 .:25\nx4:75 .:25\nx5:75 .:25\n.:100\n.:100\n.:100\n");
}

static void
test_steps (void)
{
  static const struct
  {
    const char *from;
    BdFlameStep step;
    const char *to;
  } cases[] = {
    { "main", BD_FLAME_STEP_PARENT, "root" }, { "main", BD_FLAME_STEP_CHILD, "parse" },
    { "lex", BD_FLAME_STEP_CHILD, "-" },      { "parse", BD_FLAME_STEP_NEXT, "draw" },
    { "lex", BD_FLAME_STEP_NEXT, "fill" },    { "fill", BD_FLAME_STEP_PREVIOUS, "lex" },
    { "draw", BD_FLAME_STEP_NEXT, "-" },      { "main", BD_FLAME_STEP_PREVIOUS, "-" },
  };
  g_autoptr (BdCallTree) tree = load_tree (small, FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (
        get_name (tree, bd_flame_step (tree, find_node (tree, cases[i].from), cases[i].step)), ==,
        cases[i].to);

  g_assert_cmpuint (bd_flame_step (tree, BD_NODE_ROOT, BD_FLAME_STEP_NEXT), ==, BD_NONE);
}

static void
test_extent_stays_inside (void)
{
  BdFlameExtent extent = bd_flame_extent_zoom (BD_FLAME_EXTENT_ALL, 4, 0.5);

  g_assert_cmpfloat (extent.start, ==, 0.375);
  g_assert_cmpfloat (extent.end, ==, 0.625);
  g_assert_cmpfloat (bd_flame_extent_pan (extent, 100).end, ==, 1);
  g_assert_cmpfloat (bd_flame_extent_pan (extent, -100).end, ==, 0.25);
  g_assert_cmpfloat (bd_flame_extent_zoom (extent, 0.01, 1).start, ==, 0);
  g_assert_cmpfloat (bd_flame_extent_zoom (extent, 0.01, 1).end, ==, 1);

  extent = bd_flame_extent_zoom (extent, 1e300, 1);
  g_assert_cmpfloat (extent.end, >, extent.start);
}

static void
assert_box_is_true (BdCallTree *tree, const BdFlameLayout *layout, const BdFlameBox *box)
{
  const BdFlameView *view = &layout->view;

  g_assert_true (bd_flame_layout_pick (layout, box->x, box->y) == box);
  g_assert_true (bd_flame_layout_pick (layout, box->x + box->width - 0.5, box->y) == box);
  if (box->node == BD_NONE || box->node == BD_NODE_ROOT)
    return;

  BdFlameExtent extent = bd_flame_extent_of_node (tree, box->node);
  double scale = view->width / (view->extent.end - view->extent.start);
  const BdFlameBox *parent =
      bd_flame_layout_find (layout, bd_call_tree_get_node (tree, box->node)->parent);

  g_assert_cmpfloat_with_epsilon (box->x, MAX (0, extent.start - view->extent.start) * scale, 0.51);
  g_assert_cmpfloat_with_epsilon (
      box->x + box->width, (MIN (extent.end, view->extent.end) - view->extent.start) * scale, 0.51);
  g_assert_cmpint (parent->y, ==, box->y - ROW);
  g_assert_cmpint (parent->x, <=, box->x);
  g_assert_cmpint (parent->x + parent->width, >=, box->x + box->width);
}

static void
test_random_boxes_nest (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (int round = 0; round < 60; round++)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdCallTree) tree = make_tree (profile, round % 2);
      BdFlameView view = { bd_flame_extent_zoom (BD_FLAME_EXTENT_ALL,
                                                 g_rand_double_range (rand, 1, 8),
                                                 g_rand_double (rand)),
                           g_rand_int_range (rand, 2, 600), 30 * ROW, ROW };
      g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (tree, &view);

      for (guint i = 0; i < layout->n_boxes; i++)
        assert_box_is_true (tree, layout, &layout->boxes[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame-layout/whole", test_whole);
  g_test_add_func ("/flame-layout/inverted", test_inverted);
  g_test_add_func ("/flame-layout/zoomed", test_zoomed);
  g_test_add_func ("/flame-layout/narrow-siblings-merge", test_narrow_siblings_merge);
  g_test_add_func ("/flame-layout/deep-tree-costs-one-view", test_deep_tree_costs_one_view);
  g_test_add_func ("/flame-layout/pinned", test_pinned);
  g_test_add_func ("/flame-layout/steps", test_steps);
  g_test_add_func ("/flame-layout/extent-stays-inside", test_extent_stays_inside);
  g_test_add_func ("/flame-layout/random-boxes-nest", test_random_boxes_nest);
  return g_test_run ();
}
