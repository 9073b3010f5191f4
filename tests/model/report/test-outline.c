#include <string.h>

#include "report/table/bd-outline.h"
#include "report/table/bd-table-layout.h"

#define MAX_ITEMS 4000

/* Items in breadth-first order, so that siblings lie together. */
typedef struct
{
  guint32 n_items;
  BdItem parents[MAX_ITEMS];
  double values[MAX_ITEMS];
  gboolean open[MAX_ITEMS];
} Forest;

static BdCell
get_value (gpointer data, BdItem item, guint column)
{
  return bd_cell_value (((Forest *) data)->values[item], BD_UNIT_COUNT);
}

static guint32
get_children (gpointer data, BdItem item, BdItem *first)
{
  const Forest *forest = data;
  guint32 n_children = 0;

  for (BdItem child = forest->n_items; child-- > 0;)
    if (forest->parents[child] == item)
      {
        *first = child;
        n_children++;
      }

  return n_children;
}

static gboolean
has_children (gpointer data, BdItem item)
{
  BdItem first;

  return get_children (data, item, &first) > 0;
}

static BdItem
get_parent (gpointer data, BdItem item)
{
  return ((Forest *) data)->parents[item];
}

static const BdTableSource forest_source = { get_value, get_children, has_children, get_parent };

static Forest *
random_forest (GRand *rand)
{
  Forest *forest = g_new0 (Forest, 1);

  for (BdItem parent = BD_NONE; forest->n_items < 60 && parent != forest->n_items; parent++)
    for (int n = g_rand_int_range (rand, parent == BD_NONE, 4); n > 0; n--)
      {
        forest->parents[forest->n_items] = parent;
        forest->values[forest->n_items++] = g_rand_int_range (rand, 0, 4);
      }

  return forest;
}

static void
flatten_naively (Forest *forest, BdItem parent, guint32 depth, BdSortOrder order, GString *out)
{
  for (int pass = 0; pass < 4; pass++)
    for (BdItem item = 0; item < forest->n_items; item++)
      {
        int value = order.descending ? 3 - pass : pass;

        if (forest->parents[item] != parent ||
            (order.column == BD_NONE ? pass != 0 : forest->values[item] != value))
          continue;

        g_string_append_printf (out, "%u@%u ", item, depth);
        if (forest->open[item])
          flatten_naively (forest, item, depth + 1, order, out);
      }
}

static char *
dump (const BdOutline *outline)
{
  GString *out = g_string_new (NULL);
  const BdOutlineRow *rows = outline->rows.items;

  for (guint32 row = 0; row < outline->rows.len; row++)
    g_string_append_printf (out, "%u@%u ", rows[row].item, rows[row].depth);

  return g_string_free (out, FALSE);
}

static void
take_random_step (GRand *rand, BdOutline *outline, Forest *forest, BdSortOrder *order)
{
  guint32 row = g_rand_int_range (rand, 0, outline->rows.len);
  BdItem shown = outline->rows.items[row].item;
  BdItem any = g_rand_int_range (rand, 0, forest->n_items);

  g_assert_cmpuint (bd_outline_find_parent (outline, row), ==,
                    bd_outline_find (outline, forest->parents[shown]));

  switch (g_rand_int_range (rand, 0, 7))
    {
    case 0:
      *order = (BdSortOrder){ g_rand_boolean (rand) ? 0 : BD_NONE, g_rand_boolean (rand) };
      bd_outline_sort (outline, *order);
      break;
    case 1:
      bd_outline_expand_subtree (outline, row);
      for (BdItem item = 0; item < forest->n_items; item++)
        for (BdItem above = item; above != BD_NONE; above = forest->parents[above])
          forest->open[item] |= above == shown;
      break;
    case 2:
      row = bd_outline_reveal (outline, any);
      g_assert_cmpuint (outline->rows.items[row].item, ==, any);
      while ((any = forest->parents[any]) != BD_NONE)
        forest->open[any] = TRUE;
      break;
    case 3:
      bd_outline_expand_items (outline, &any, 1);
      forest->open[any] = TRUE;
      break;
    default:
      forest->open[shown] = !forest->open[shown];
      bd_outline_set_expanded (outline, row, forest->open[shown]);
    }
}

static void
test_against_naive (void)
{
  for (guint32 seed = 0; seed < 100; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autofree Forest *forest = random_forest (rand);
      BdSortOrder order = BD_UNSORTED;
      g_autoptr (BdOutline) outline = bd_outline_new (&forest_source, forest, 0, order);

      for (int step = 0; step < 40; step++)
        {
          take_random_step (rand, outline, forest, &order);

          g_autoptr (GString) expected = g_string_new (NULL);
          g_autofree char *actual = dump (outline);

          flatten_naively (forest, BD_NONE, 0, order, expected);
          g_assert_cmpstr (actual, ==, expected->str);
        }
    }
}

static void
test_deep_chain (void)
{
  g_autofree Forest *forest = g_new0 (Forest, 1);

  for (; forest->n_items < MAX_ITEMS; forest->n_items++)
    forest->parents[forest->n_items] = forest->n_items - 1;

  g_autoptr (BdOutline) outline = bd_outline_new (&forest_source, forest, 0, BD_UNSORTED);

  g_assert_cmpuint (bd_outline_reveal (outline, MAX_ITEMS - 1), ==, MAX_ITEMS - 1);
  g_assert_cmpuint (outline->rows.items[MAX_ITEMS - 1].depth, ==, MAX_ITEMS - 1);
  bd_outline_set_expanded (outline, 0, FALSE);
  g_assert_cmpuint (outline->rows.len, ==, 1);
}

static guint32
get_endless_children (gpointer data, BdItem item, BdItem *first)
{
  guint32 *n_made = data;

  *first = *n_made;
  *n_made += 2;
  return 2;
}

static gboolean
always (gpointer data, BdItem item)
{
  return TRUE;
}

static void
test_subtree_limit (void)
{
  static const BdTableSource endless = { NULL, get_endless_children, always };
  guint32 n_made = 0;
  g_autoptr (BdOutline) outline = bd_outline_new (&endless, &n_made, 0, BD_UNSORTED);

  bd_outline_expand_subtree (outline, 0);
  g_assert_cmpuint (outline->rows.len, ==, n_made);
  g_assert_cmpuint (n_made, <, BD_OUTLINE_SUBTREE_LIMIT + 10);
}

static BdCell
get_mixed_cell (gpointer data, BdItem item, guint column)
{
  static const char *const names[] = { "beta", NULL, "Gamma", "Alpha" };
  static const double changes[] = { 2, 0, -5, 3 };

  if (names[item] == NULL)
    return BD_CELL_NOTHING;

  return column == 0 ? bd_cell_take_text (g_strdup (names[item]), NULL)
                     : bd_cell_change (changes[item], 0, BD_UNIT_COUNT);
}

static void
assert_order (BdSortOrder order, const char *expected)
{
  static const BdTableSource source = { get_mixed_cell };
  g_autoptr (BdOutline) outline = bd_outline_new (&source, NULL, 4, order);
  g_autofree char *actual = dump (outline);

  g_assert_cmpstr (actual, ==, expected);
}

static void
test_sort_kinds (void)
{
  assert_order ((BdSortOrder){ 0, FALSE }, "3@0 0@0 2@0 1@0 ");
  assert_order ((BdSortOrder){ 0, TRUE }, "2@0 0@0 3@0 1@0 ");
  assert_order ((BdSortOrder){ 1, TRUE }, "2@0 3@0 0@0 1@0 ");
}

static void
test_cell_text (void)
{
  BdCell cost = bd_cell_cost (738e6, 2e9, BD_UNIT_NS);
  BdCell name = bd_cell_text ("a\tb\nc");
  g_autofree char *value = bd_cell_format_text (&cost);
  g_autofree char *share = bd_cell_format_detail (&cost);
  g_autofree char *line = bd_cell_format_text (&name);

  g_assert_true (g_str_has_prefix (value, "738"));
  g_assert_cmpstr (share, ==, "36.9%");
  g_assert_cmpfloat_with_epsilon (bd_cell_get_fraction (&cost), 0.369, 1e-9);
  g_assert_null (strpbrk (line, "\t\n"));
}

static void
test_columns (void)
{
  BdColumnSpan columns[] = { { 100 }, { 0, TRUE }, { 200, TRUE }, { 50 } };

  bd_table_layout_columns (columns, 4, 1000);
  g_assert_cmpint (columns[1].width, ==, 0);
  g_assert_cmpint (columns[2].width, ==, 850);
  g_assert_cmpint (columns[3].x, ==, 950);

  bd_table_layout_columns (columns, 4, 260);
  g_assert_cmpint (columns[0].width, ==, 100);
  g_assert_cmpint (columns[2].width, ==, 110);

  bd_table_layout_columns (columns, 4, 125);
  g_assert_cmpint (columns[0].width, ==, 50);
  g_assert_cmpint (columns[3].x + columns[3].width, ==, 125);

  columns[3].is_optional = TRUE;
  bd_table_layout_columns (columns, 4, 260);
  g_assert_cmpint (columns[3].width, ==, 50);
  bd_table_layout_columns (columns, 4, 240);
  g_assert_cmpint (columns[0].width, ==, 100);
  g_assert_cmpint (columns[2].width, ==, 140);
  g_assert_cmpint (columns[3].width, ==, 0);

  columns[1].natural_width = 200;
  for (int width = 340; width < 560; width++)
    {
      bd_table_layout_columns (columns, 4, width);
      g_assert_cmpint (columns[3].width, ==, width < 350 ? 0 : 50);
    }
}

static void
test_base_depth (void)
{
  BdOutlineRow rows[20];

  for (guint32 top = 0; top < 2000; top++)
    {
      for (guint32 i = 0; i < 20; i++)
        rows[i] = (BdOutlineRow){ i, top + i };

      guint32 base = bd_table_layout_base_depth (rows, 20, 28);

      g_assert_cmpuint (base, <=, top);
      g_assert_cmpuint (base + 28, >=, top + 19);
    }

  /* A few deep rows do not flatten the many shallow ones. */
  for (guint32 i = 0; i < 20; i++)
    rows[i].depth = i < 3 ? 500 : 4;
  g_assert_cmpuint (bd_table_layout_base_depth (rows, 20, 28), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/outline/against-naive", test_against_naive);
  g_test_add_func ("/outline/deep-chain", test_deep_chain);
  g_test_add_func ("/outline/subtree-limit", test_subtree_limit);
  g_test_add_func ("/outline/sort-kinds", test_sort_kinds);
  g_test_add_func ("/outline/cell-text", test_cell_text);
  g_test_add_func ("/outline/columns", test_columns);
  g_test_add_func ("/outline/base-depth", test_base_depth);
  return g_test_run ();
}
