#include "bd-test.h"

#include <math.h>

#include "analysis/calls/bd-flame-layout.h"
#include "analysis/calls/bd-function-summary.h"
#include "analysis/calls/bd-line-table.h"
#include "formats/bd-export.h"

#define N_SEEDS 200
#define N_FUNCTIONS 5
#define LETTERS "abcde"
#define MAX_DEPTH 4
#define MAX_ROWS 12

/* Function N is named by the Nth letter, and a stack is a string of those from the root on. */
typedef struct
{
  char stack[MAX_DEPTH + 1];
  int weight;
} Row;

static BdProfile *
build (const Row *rows, guint n_rows)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *columns = bd_track_builder_add_rows (bd_builder_add_track (builder));
  BdWeightColumn *weights =
      bd_rows_measure (columns, bd_builder_add_metric (builder, BD_METRIC_WEIGHT, BD_UNIT_NONE));

  for (guint i = 0; i < N_FUNCTIONS; i++)
    bd_builder_add_plain_frame (
        builder,
        &(BdFunction){ .name = bd_builder_add_slice (builder, (BdSlice){ &LETTERS[i], 1 }) }, 0);

  for (const Row *row = rows; row < rows + n_rows; row++)
    {
      BdStackIndex stack = BD_NONE;

      for (const char *letter = row->stack; *letter != '\0'; letter++)
        stack = bd_builder_add_stack (builder, stack, (BdFrameIndex) (*letter - 'a'));
      bd_column_append (allocator, &columns->stacks, stack);
      bd_column_append (allocator, weights, row->weight);
    }

  return bd_builder_finish (builder, NULL);
}

static BdBreakdown *
break_down (const BdProfile *profile)
{
  g_autoptr (BdQuery) query = bd_test_query (profile, NULL);

  return bd_breakdown_new (profile, query, NULL, NULL);
}

/* The weights are small, so that many sums cancel out. */
static guint
make_rows (GRand *rand, Row *rows)
{
  guint n_rows = (guint) g_rand_int_range (rand, 1, MAX_ROWS + 1);

  for (guint i = 0; i < n_rows; i++)
    {
      rows[i] = (Row){ .weight = g_rand_int_range (rand, -3, 3) };
      for (int depth = g_rand_int_range (rand, 1, MAX_DEPTH + 1); depth-- > 0;)
        rows[i].stack[depth] =
            (char) ('a' + g_rand_int_range (rand, 0, depth == 0 ? 2 : N_FUNCTIONS));
    }

  return n_rows;
}

static int
sum_stack (const Row *rows, guint n_rows, const char *stack)
{
  int sum = 0;

  for (guint i = 0; i < n_rows; i++)
    sum += g_str_equal (rows[i].stack, stack) ? rows[i].weight : 0;

  return sum;
}

static void
check_functions (const BdBreakdown *breakdown, const Row *rows, guint n_rows)
{
  g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);

  for (guint32 i = 1; i < table->n_rows; i++)
    g_assert_cmpfloat (fabs (table->rows[i - 1].cost.self), >=, fabs (table->rows[i].cost.self));

  for (BdFunctionIndex function = 0; function < N_FUNCTIONS; function++)
    {
      g_autoptr (BdFunctionSummary) summary = bd_function_summary_new (breakdown, function, NULL);
      char letter = (char) ('a' + function);
      gboolean has_change = FALSE;
      BdCost expected = { 0 };

      for (const Row *row = rows; row < rows + n_rows; row++)
        if (strchr (row->stack, letter) != NULL)
          {
            expected.total += row->weight;
            expected.self += row->stack[strlen (row->stack) - 1] == letter ? row->weight : 0;
            has_change |= sum_stack (rows, n_rows, row->stack) != 0;
          }

      g_assert_cmpfloat (bd_function_table_get_cost (table, function).self, ==, expected.self);
      g_assert_cmpfloat (bd_function_table_get_cost (table, function).total, ==, expected.total);
      g_assert_cmpfloat (summary->cost.total, ==, expected.total);
      g_assert_cmpint (table->function_rows[function] != BD_NONE, ==, has_change);
    }
}

/* Every node has a box, which lies within its parent's and is as wide as its magnitude. */
static void
check_flame_graph (const BdBreakdown *breakdown, gboolean inverted)
{
  const int pixels_per_unit = 8;
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, inverted, NULL);
  BdFlameView view = { BD_FLAME_EXTENT_ALL, pixels_per_unit * (int) breakdown->magnitude, 100, 10 };
  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (tree, &view);
  double top_total = 0, top_magnitude = 0;

  for (BdNodeIndex index = BD_NODE_ROOT; index < bd_call_tree_get_n_nodes (tree); index++)
    bd_call_tree_expand (tree, index, &(BdNodeIndex){ 0 });

  for (BdNodeIndex index = BD_NODE_ROOT + 1; index < bd_call_tree_get_n_nodes (tree); index++)
    {
      const BdCallNode *node = bd_call_tree_get_node (tree, index);
      const BdFlameBox *box = bd_flame_layout_find (layout, index);
      const BdFlameBox *parent = bd_flame_layout_find (layout, node->parent);

      g_assert_nonnull (box);
      g_assert_cmpfloat (box->width, ==, pixels_per_unit * node->magnitude);
      g_assert_cmpint (box->x, >=, parent->x);
      g_assert_cmpint (box->x + box->width, <=, parent->x + parent->width);
      g_assert_cmpfloat (fabs (node->cost.total), <=, node->magnitude);
      top_total += node->depth == 1 ? node->cost.total : 0;
      top_magnitude += node->depth == 1 ? node->magnitude : 0;
    }

  g_assert_cmpfloat (top_total, ==, breakdown->total);
  g_assert_cmpfloat (top_magnitude, ==, breakdown->magnitude);
}

/* A format keeps the signs, or it is refused. */
static void
check_exports (const BdProfile *profile)
{
  g_autoptr (BdBreakdown) breakdown = break_down (profile);
  g_autofree char *expected = bd_test_fold_breakdown (breakdown);

  for (const BdExporter *const *exporter = bd_exporters; *exporter != NULL; exporter++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_auto (BdOutput) output;

      bd_output_init_for_string (&output, text);
      if (!bd_export (profile, &(BdExportOptions){ *exporter, BD_COMPRESSION_NONE, BD_NONE, 1 },
                      &output, NULL, NULL))
        {
          g_assert_true (*exporter == &bd_speedscope_exporter &&
                         bd_breakdown_is_signed (breakdown));
          continue;
        }

      bd_output_flush (&output, NULL);

      g_autoptr (GBytes) bytes = g_bytes_new_static (text->str, text->len);
      g_autoptr (GError) error = NULL;
      g_autoptr (BdProfile) copy = bd_load_bytes (bytes, "copy", NULL, NULL, &error);

      g_assert_no_error (error);
      bd_test_assert_folded (copy, NULL, expected);
    }
}

static void
test_properties (void)
{
  for (guint seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      Row rows[MAX_ROWS];
      guint n_rows = make_rows (rand, rows);
      g_autoptr (BdProfile) profile = build (rows, n_rows);
      g_autoptr (BdBreakdown) breakdown = break_down (profile);
      int total = 0, magnitude = 0;

      for (guint i = 0; i < n_rows; i++)
        {
          total += rows[i].weight;
          magnitude += ABS (rows[i].weight);
        }

      g_assert_cmpfloat (breakdown->total, ==, total);
      g_assert_cmpfloat (breakdown->share_base, ==, magnitude);
      g_assert_cmpfloat (breakdown->magnitude, <=, magnitude);
      check_functions (breakdown, rows, n_rows);
      check_flame_graph (breakdown, FALSE);
      check_flame_graph (breakdown, TRUE);
      if (breakdown->magnitude > 0 && seed % 4 == 0)
        check_exports (profile);
    }
}

static void
test_net_of_zero (void)
{
  static const Row rows[] = { { "abc", 5 }, { "abd", -5 }, { "ae", -1 } };
  g_autoptr (BdProfile) profile = build (rows, G_N_ELEMENTS (rows));
  g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
  g_autoptr (BdBreakdown) breakdown = break_down (profile);
  g_autoptr (BdFunctionSummary) root = bd_function_summary_new (breakdown, 0, NULL);
  g_autoptr (BdLineTable) lines =
      bd_line_table_new (profile, query, 3, BD_LINES_OF_FUNCTION, NULL, NULL);
  g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, FALSE, NULL);
  g_autoptr (GString) visited = g_string_new (NULL);

  for (BdNodeIndex index = BD_NODE_ROOT; index < bd_call_tree_get_n_nodes (tree); index++)
    {
      BdCallNode node = *bd_call_tree_get_node (tree, index);

      bd_call_tree_expand (tree, index, &(BdNodeIndex){ 0 });
      if (index != BD_NODE_ROOT && node.magnitude >= 2)
        g_string_append (visited, bd_profile_get_function_name (profile, node.function));
    }

  g_assert_cmpstr (visited->str, ==, "abcd");
  g_assert_cmpuint (root->callees.len, ==, 2);
  g_assert_cmpfloat (root->callees.items[0].weight, ==, -1);
  g_assert_cmpfloat (lines->rows.items[0].cost.self, ==, -5);
  g_assert_cmpfloat (lines->share_base, ==, 11);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/signed/properties", test_properties);
  g_test_add_func ("/signed/net-of-zero", test_net_of_zero);

  return g_test_run ();
}
