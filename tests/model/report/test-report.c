#include "report/bd-report.h"

#define N_ITEMS 80

/* Items in breadth-first order, so that siblings lie together. */
typedef struct
{
  BdItem parents[N_ITEMS];
  gboolean is_kept[N_ITEMS];
} Forest;

static BdCell
get_cell (gpointer data, BdItem item, guint field)
{
  return bd_cell_value (item, BD_UNIT_COUNT);
}

static guint32
get_children (gpointer data, BdItem item, BdItem *first)
{
  const Forest *forest = data;
  guint32 n_children = 0;

  for (BdItem child = N_ITEMS; child-- > 0;)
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
  return get_children (data, item, &(BdItem){ 0 }) > 0;
}

static BdItem
get_parent (gpointer data, BdItem item)
{
  return ((const Forest *) data)->parents[item];
}

static gboolean
keeps (gconstpointer forest, BdItem item)
{
  return ((const Forest *) forest)->is_kept[item];
}

static const BdTableColumn columns[] = { { "item", 0, BD_TABLE_NUMBER }, { NULL } };
static const BdTableSource source = { get_cell, get_children, has_children, get_parent, columns };

static Forest
random_forest (GRand *rand)
{
  Forest forest;
  gint32 parent = -1;

  for (gint32 item = 0; item < N_ITEMS; item++)
    {
      parent = MIN (parent + g_rand_int_range (rand, 0, 3) / 2, item - 1);
      forest.parents[item] = (BdItem) parent;
      forest.is_kept[item] = g_rand_int_range (rand, 0, 10) > 0;
    }

  return forest;
}

/* Appends the lines for the children of @item by recursion, which the writers may not use. */
static void
expect_rows (const BdReportTable *table,
             BdItem item,
             const char *parent,
             guint depth,
             guint *n_rows,
             GString *csv)
{
  const Forest *forest = table->data;

  for (BdItem child = 0; child < N_ITEMS; child++)
    if (forest->parents[child] == item && (table->keeps == NULL || forest->is_kept[child]) &&
        (table->limit == 0 || *n_rows < table->limit))
      {
        g_autofree char *position = g_strdup_printf ("%u", (*n_rows)++);

        g_string_append_printf (csv, "%s,%u,%u\r\n", parent, depth, child);
        if (depth != table->max_depth)
          expect_rows (table, child, position, depth + 1, n_rows, csv);
      }
}

static void
check_rows (const BdReportTable *table)
{
  g_autoptr (GString) expected = g_string_new ("parent,depth,item\r\n");
  g_autoptr (GString) written = g_string_new (NULL);
  g_auto (BdOutput) output = { 0 };
  g_auto (BdReport) report = { &output, BD_REPORT_CSV };
  guint n_rows = 0;

  expect_rows (table, BD_NONE, "", 1, &n_rows, expected);
  bd_output_init_for_string (&output, written);
  bd_report_begin (&report);
  bd_report_add_table (&report, table);

  g_assert_true (bd_report_finish (&report, NULL, NULL, NULL));
  g_assert_true (bd_output_flush (&output, NULL));
  g_assert_cmpstr (written->str, ==, expected->str);
  g_assert_cmpuint (bd_report_count_rows (&report, table), ==, n_rows);
}

static void
test_rows_of_random_trees (void)
{
  for (guint32 seed = 0; seed < 200; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Forest forest = random_forest (rand);
      g_autoptr (BdOutline) outline = bd_outline_new (&source, &forest, 0, BD_UNSORTED);

      check_rows (&(BdReportTable){ "rows", &source, &forest, .keeps = keeps, .filter = &forest,
                                    .limit = (guint32) g_rand_int_range (rand, 0, 2) * seed / 3,
                                    .max_depth = (guint32) g_rand_int_range (rand, 0, 5) });

      for (guint32 row = outline->rows.len; row-- > 0;)
        bd_outline_expand_subtree (outline, row);
      check_rows (&(BdReportTable){ "rows", &source, &forest, .outline = outline });
    }
}

static void
test_a_line_stays_a_paragraph (void)
{
  static const char *const cases[][2] = {
    { "- item", "\\- item\n" },   { "12. item", "12\\. item\n" }, { "    code", "code\n" },
    { "# title", "\\# title\n" }, { "12 rows", "12 rows\n" },     { "> quote", "&gt; quote\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) written = g_string_new (NULL);
      g_auto (BdOutput) output = { 0 };
      g_auto (BdReport) report = { &output, BD_REPORT_MARKDOWN };

      bd_output_init_for_string (&output, written);
      bd_report_add_line (&report, "%s", cases[i][0]);
      g_assert_true (bd_output_flush (&output, NULL));
      g_assert_cmpstr (written->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/report/rows-of-random-trees", test_rows_of_random_trees);
  g_test_add_func ("/report/a-line-stays-a-paragraph", test_a_line_stays_a_paragraph);

  return g_test_run ();
}
