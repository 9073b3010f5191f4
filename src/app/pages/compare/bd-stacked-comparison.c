/* The Stacked view: A's flame graph above B's, and the neighbours of the selected function. */

#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-summary.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"
#include "widgets/bd-plain-text.h"

G_DECLARE_FINAL_TYPE (BdStackedComparison,
                      bd_stacked_comparison,
                      BD,
                      STACKED_COMPARISON,
                      BdCompareView)

struct _BdStackedComparison
{
  BdCompareView parent_instance;

  BdDiffTree *diffs[BD_N_SIDES]; /* over one catalog, so one chain of functions fits both */
  gboolean is_linking;

  BdFlameGraph *graphs[BD_N_SIDES];
  GtkLabel *summary;
  BdTable *callers;
  BdTable *callees;
};

G_DEFINE_FINAL_TYPE (BdStackedComparison, bd_stacked_comparison, BD_TYPE_COMPARE_VIEW)

static gpointer
make_trees (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;
  g_autoptr (GPtrArray) trees = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_diff_tree_free);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      BdDiffTree *diff = bd_diff_tree_new (input->comparison, BD_DIFF_TOTAL, side, error);

      if (diff == NULL)
        return NULL;
      g_ptr_array_add (trees, diff);
    }

  return g_steal_pointer (&trees);
}

typedef struct
{
  BdComparison *comparison;
  BdBreakdown *breakdowns[BD_N_SIDES];
  BdFunctionIndex function;
} NeighborsInput;

static void
neighbors_input_free (gpointer data)
{
  NeighborsInput *input = data;

  bd_breakdown_unref (input->breakdowns[BD_BEFORE]);
  bd_breakdown_unref (input->breakdowns[BD_AFTER]);
  bd_comparison_unref (input->comparison);
  g_free (input);
}

static BdChangeRows *
join_neighbors (const BdComparison *comparison,
                const BdNeighborColumn *before,
                const BdNeighborColumn *after)
{
  const BdNeighborColumn *columns[] = { before, after };
  g_autofree double *weights =
      g_new0 (double, (gsize) BD_N_SIDES * comparison->catalog->n_functions);
  BdChangeRows *rows = bd_change_rows_new (comparison);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint32 i = 0; i < columns[side]->len; i++)
      weights[BD_N_SIDES * (gsize) columns[side]->items[i].function + side] +=
          columns[side]->items[i].weight;

  for (BdFunctionIndex function = 0; function < comparison->catalog->n_functions; function++)
    {
      const double *pair = &weights[BD_N_SIDES * (gsize) function];

      if (pair[BD_BEFORE] != 0 || pair[BD_AFTER] != 0)
        bd_change_rows_add (rows,
                            (BdChangeRow){ bd_change_untested (pair[BD_BEFORE], pair[BD_AFTER]),
                                           bd_comparison_get_unit (comparison), "function",
                                           .function = function });
    }

  bd_change_rows_sort (rows);
  return rows;
}

/* Returns the rows of the callers, and then those of the callees. */
static gpointer
list_neighbors (gpointer data, GCancellable *cancellable, GError **error)
{
  const NeighborsInput *input = data;
  g_autoptr (BdFunctionSummary) before =
      bd_function_summary_new (input->breakdowns[BD_BEFORE], input->function, error);
  g_autoptr (BdFunctionSummary) after =
      before != NULL ? bd_function_summary_new (input->breakdowns[BD_AFTER], input->function, error)
                     : NULL;

  if (after == NULL)
    return NULL;

  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_change_rows_unref);

  g_ptr_array_add (lists, join_neighbors (input->comparison, &before->callers, &after->callers));
  g_ptr_array_add (lists, join_neighbors (input->comparison, &before->callees, &after->callees));
  return lists;
}

static void
neighbors_listed_cb (gpointer owner, gpointer result, const GError *error)
{
  BdStackedComparison *self = owner;
  g_autoptr (GPtrArray) lists = result;
  g_autoptr (BdChangeRows) none = bd_change_rows_new (self->diffs[BD_AFTER]->comparison);

  bd_change_table_set_rows (self->callers, lists != NULL ? lists->pdata[0] : none, _ ("Callers"),
                            0);
  bd_change_table_set_rows (self->callees, lists != NULL ? lists->pdata[1] : none, _ ("Callees"),
                            0);
  if (error != NULL)
    bd_show_lines (self->summary, error->message);
}

static const BdJobKind neighbors_job = {
  .run = list_neighbors,
  .done = neighbors_listed_cb,
  .free_input = neighbors_input_free,
  .free_result = (GDestroyNotify) g_ptr_array_unref,
};

static void
show_function (BdStackedComparison *self, BdFunctionIndex function)
{
  const BdComparison *comparison = self->diffs[BD_AFTER]->comparison;
  guint32 row = function != BD_NONE ? comparison->function_rows[function] : BD_NONE;

  if (row == BD_NONE)
    {
      bd_show_lines (self->summary,
                     _ ("Select a function to see its callers and callees on both sides"));
      bd_job_cancel (bd_page_get_job (self, &neighbors_job));
      neighbors_listed_cb (self, NULL, NULL);
      return;
    }

  NeighborsInput input = { bd_comparison_ref (comparison), .function = function };
  g_autofree char *change = bd_change_describe (&comparison->functions[row].total,
                                                bd_comparison_get_unit (comparison), NULL);
  g_autofree char *summary =
      g_strdup_printf (_ ("%s in all its calls: %s"),
                       bd_profile_get_function_name (comparison->catalog, function), change);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    input.breakdowns[side] = bd_breakdown_ref (self->diffs[side]->means[side]);
  bd_job_start (bd_page_get_job (self, &neighbors_job), g_memdup2 (&input, sizeof input));
  bd_show_lines (self->summary, summary);
}

static BdFlameGraph *
get_other (BdStackedComparison *self, BdFlameGraph *graph)
{
  return self->graphs[graph == self->graphs[BD_BEFORE] ? BD_AFTER : BD_BEFORE];
}

/* Returns the same call in the other graph, or else its nearest caller that is there. */
static BdNodeIndex
find_counterpart (BdStackedComparison *self,
                  BdFlameGraph *graph,
                  BdNodeIndex node,
                  gboolean *is_exact)
{
  BdCallTree *tree = bd_flame_graph_get_tree (get_other (self, graph));
  g_autoptr (GArray) functions = bd_call_tree_dup_functions (bd_flame_graph_get_tree (graph), node);
  BdNodeIndex found = bd_call_tree_follow (tree, functions);

  while (found != BD_NODE_ROOT && bd_call_tree_get_node (tree, found)->magnitude == 0)
    found = bd_call_tree_get_node (tree, found)->parent;

  *is_exact = bd_call_tree_get_node (tree, found)->depth == functions->len;
  return found;
}

static void
link_selection (BdStackedComparison *self, BdFlameGraph *graph)
{
  BdNodeIndex node = bd_flame_graph_get_selected (graph);
  gboolean is_exact = FALSE;
  BdNodeIndex found = node != BD_NONE ? find_counterpart (self, graph, node, &is_exact) : BD_NONE;

  bd_flame_graph_set_selected (get_other (self, graph), is_exact ? found : BD_NONE);
}

static void
zoom_changed_cb (BdStackedComparison *self, BdFlameGraph *graph)
{
  BdFlameGraph *other = get_other (self, graph);
  gboolean is_exact;

  if (self->is_linking || self->diffs[BD_AFTER] == NULL)
    return;

  BdNodeIndex found = find_counterpart (self, graph, bd_flame_graph_get_zoomed (graph), &is_exact);

  self->is_linking = TRUE;
  if (found != bd_flame_graph_get_zoomed (other) || found == BD_NODE_ROOT)
    bd_flame_graph_zoom_to (other, found);
  self->is_linking = FALSE;
}

static char *
describe (BdStackedComparison *self, BdFlameGraph *graph, BdNodeIndex node)
{
  BdSideIndex side = graph == self->graphs[BD_BEFORE] ? BD_BEFORE : BD_AFTER;

  return node != BD_NONE ? bd_describe_node_change (self->diffs[side], node, FALSE) : NULL;
}

static void
hovered_cb (BdStackedComparison *self, BdNodeIndex node, BdFlameGraph *graph)
{
  g_autofree char *text = describe (self, graph, node);

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
selected_cb (BdStackedComparison *self, BdNodeIndex node, BdFlameGraph *graph)
{
  g_autofree char *text = describe (self, graph, node);

  self->is_linking = TRUE;
  link_selection (self, graph);
  bd_compare_view_select (BD_COMPARE_VIEW (self), bd_get_function_in_graph (graph), text);
  self->is_linking = FALSE;
}

static void
neighbor_activated_cb (BdCompareView *self, BdItem item, BdTable *table)
{
  bd_compare_view_select (self, bd_change_table_get_row (table, item)->function, NULL);
}

static void
bd_stacked_comparison_show (BdCompareView *view, gpointer result)
{
  BdStackedComparison *self = BD_STACKED_COMPARISON (view);
  const GPtrArray *trees = result;

  self->is_linking = TRUE;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const BdDiffTree *diff = self->diffs[side] = trees->pdata[side];
      const BdRun *run = bd_side_get_run (diff->comparison->sides[BD_AFTER], 0);

      bd_flame_graph_set_tree (self->graphs[side], diff->tree);
      bd_flame_graph_set_color_by (self->graphs[side], bd_color_by_suggest (run->profile));
    }
  self->is_linking = FALSE;
}

static void
follow_selection (BdStackedComparison *self, BdFunctionIndex function)
{
  bd_select_function_in_graph (self->graphs[BD_AFTER], function);
  if (bd_get_function_in_graph (self->graphs[BD_AFTER]) != BD_NONE)
    link_selection (self, self->graphs[BD_AFTER]);
  else
    bd_select_function_in_graph (self->graphs[BD_BEFORE], function);
}

static void
bd_stacked_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  BdStackedComparison *self = BD_STACKED_COMPARISON (view);
  BdComparisonDocument *document = bd_page_get_comparison (BD_PAGE (view));

  if (changes & BD_COMPARISON_DOCUMENT_MATCHES)
    for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
      bd_flame_graph_set_search (self->graphs[side], bd_comparison_document_get_search (document));

  if (changes & BD_COMPARISON_DOCUMENT_SELECTION)
    {
      BdFunctionIndex function = bd_compare_view_get_path_function (view);

      if (!self->is_linking)
        follow_selection (self, function);
      show_function (self, function);
    }
}

static void
bd_stacked_comparison_class_init (BdStackedComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = make_trees;
  view_class->job.free_result = (GDestroyNotify) g_ptr_array_unref;
  view_class->job_changes = 0;
  view_class->show = bd_stacked_comparison_show;
  view_class->update = bd_stacked_comparison_update;
}

static GtkWidget *
create_graph (BdStackedComparison *self, BdSideIndex side)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *heading = GTK_WIDGET (bd_create_note (bd_side_get_caption (side)));
  GtkWidget *graph = bd_flame_graph_new ();

  gtk_widget_add_css_class (heading, "compare-heading");
  gtk_widget_set_vexpand (graph, TRUE);
  gtk_box_append (GTK_BOX (box), heading);
  gtk_box_append (GTK_BOX (box), graph);
  self->graphs[side] = BD_FLAME_GRAPH (graph);
  gtk_accessible_update_property (GTK_ACCESSIBLE (graph), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  bd_side_get_caption (side), -1);
  g_signal_connect_object (graph, "hovered", G_CALLBACK (hovered_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (graph, "selected", G_CALLBACK (selected_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (graph, "zoom-changed", G_CALLBACK (zoom_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return box;
}

static void
bd_stacked_comparison_init (BdStackedComparison *self)
{
  self->summary = bd_create_note ("");
  self->callers = bd_compare_view_create_table (self, _ ("Callers"), _ ("No callers"));
  self->callees = bd_compare_view_create_table (self, _ ("Callees"), _ ("No callees"));

  GtkWidget *before = create_graph (self, BD_BEFORE);
  GtkWidget *after = create_graph (self, BD_AFTER);

  bd_compare_view_add_tool (BD_COMPARE_VIEW (self), GTK_WIDGET (self->summary));
  bd_compare_view_set_content (
      BD_COMPARE_VIEW (self),
      bd_create_split (bd_create_halves (before, after),
                       bd_create_halves (GTK_WIDGET (self->callers), GTK_WIDGET (self->callees))));
  g_signal_connect_swapped (self->callers, "activated", G_CALLBACK (neighbor_activated_cb), self);
  g_signal_connect_swapped (self->callees, "activated", G_CALLBACK (neighbor_activated_cb), self);
}
