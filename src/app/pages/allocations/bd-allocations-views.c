#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/allocations/bd-allocations-page-private.h"

/* Both rankings have two columns of costs and then the names. */
enum
{
  COLUMN_FIRST,
  COLUMN_SECOND,
  COLUMN_NAME,
};

static BdCell
get_function_cell (BdAllocationsPage *self, BdFunctionIndex function, BdCategoryIndex category)
{
  BdCell cell = bd_cell_function (self->result->profile, function, category);

  if (self->search != NULL)
    cell.flags = self->search->matches[function] ? BD_CELL_MATCH : BD_CELL_DIM;

  return cell;
}

static BdCell
get_class_cell (gpointer data, BdItem item, guint column)
{
  BdAllocationsPage *self = data;
  const BdClassTable *classes = self->result->classes;
  const BdClassRow *row = &classes->rows[item];
  const BdAllocationTree *tree = self->result->allocations;
  const BdBreakdown *all = column == COLUMN_FIRST ? tree->counts : tree->bytes;

  if (column == COLUMN_FIRST || column == COLUMN_SECOND)
    return all == NULL ? BD_CELL_NOTHING
                       : bd_cell_metric_cost (all->profile, all->metric,
                                              column == COLUMN_FIRST ? row->count : row->bytes,
                                              all->share_base);
  if (row->function != BD_NONE)
    return get_function_cell (self, row->function, row->category);

  return bd_cell_text (bd_class_row_get_name (row, self->result->profile));
}

static guint32
get_class_children (gpointer data, BdItem item, BdItem *first)
{
  const BdClassTable *classes = BD_ALLOCATIONS_PAGE (data)->result->classes;

  *first = item != BD_NONE ? classes->rows[item].first_child : 0;
  return item != BD_NONE ? classes->rows[item].n_children : classes->n_classes;
}

static gboolean
class_has_children (gpointer data, BdItem item)
{
  return BD_ALLOCATIONS_PAGE (data)->result->classes->rows[item].n_children > 0;
}

static BdItem
get_class_parent (gpointer data, BdItem item)
{
  return BD_ALLOCATIONS_PAGE (data)->result->classes->rows[item].parent;
}

static const BdTableSource class_source = { get_class_cell, get_class_children, class_has_children,
                                            get_class_parent };

static BdCell
get_cause_cell (gpointer data, BdItem item, guint column)
{
  BdAllocationsPage *self = data;
  const BdPauseBlame *blame = self->result->blame;
  const BdFunctionRow *row = &self->result->causes->rows[item];

  if (column == COLUMN_NAME)
    return get_function_cell (self, row->function, row->category);

  return bd_cell_cost (column == COLUMN_FIRST ? row->cost.self : row->cost.total,
                       blame->attributed_ns + bd_pause_blame_get_unattributed (blame), BD_UNIT_NS);
}

static const BdTableSource cause_source = { get_cause_cell };

void
bd_allocations_page_clear_views (BdAllocationsPage *self)
{
  bd_table_clear (self->classes);
  bd_table_clear (self->causes);
}

void
bd_allocations_page_fill_views (BdAllocationsPage *self)
{
  const BdAllocationsResult *result = self->result;

  if (result->allocations != NULL)
    bd_call_tree_view_set_tree_with_second (self->tree, result->allocations->tree,
                                            result->allocations->counts);
  if (result->causes != NULL)
    bd_table_set_rows (self->causes, &cause_source, self, result->causes->n_rows);
  if (result->classes != NULL)
    {
      bd_table_set_tree (self->classes, &class_source, self);
      bd_table_set_column_visible (self->classes, COLUMN_FIRST,
                                   result->allocations->counts != NULL);
    }
}

static BdDocument *
get_document (BdAllocationsPage *self)
{
  return bd_page_get_document (BD_PAGE (self));
}

/* The result lags behind the document when that gets another profile. */
static gboolean
is_current (BdAllocationsPage *self)
{
  return self->result != NULL &&
         self->result->profile == bd_document_get_profile (get_document (self));
}

static const BdSearch *
get_search_for (BdAllocationsPage *self, BdCallTree *tree)
{
  const BdQueryResult *answer = bd_document_get_result (get_document (self));

  return answer != NULL && tree != NULL &&
                 bd_call_tree_get_breakdown (tree)->profile == answer->breakdown->profile
             ? answer->search
             : NULL;
}

void
bd_allocations_page_show_search (BdAllocationsPage *self)
{
  const BdQueryResult *answer = bd_document_get_result (get_document (self));

  g_clear_pointer (&self->search, bd_search_unref);
  if (answer != NULL && answer->search != NULL && is_current (self))
    self->search = bd_search_ref (answer->search);

  bd_call_tree_view_set_search (self->tree,
                                get_search_for (self, bd_call_tree_view_get_tree (self->tree)));
  bd_call_tree_view_set_search (self->running,
                                get_search_for (self, bd_call_tree_view_get_tree (self->running)));
  bd_flame_graph_set_search (self->flame,
                             get_search_for (self, bd_flame_graph_get_tree (self->flame)));
  bd_table_refresh (self->classes);
  bd_table_refresh (self->causes);
}

static void
select_in_tree (BdAllocationsPage *self, BdCallTreeView *view)
{
  BdNodeIndex node =
      bd_document_find_selected_node (get_document (self), bd_call_tree_view_get_tree (view));

  if (node != bd_call_tree_view_get_selected (view))
    bd_call_tree_view_select (view, node);
}

void
bd_allocations_page_show_selection (BdAllocationsPage *self)
{
  BdFunctionIndex function = bd_document_get_selected_function (get_document (self));
  BdNodeIndex node =
      bd_document_find_selected_node (get_document (self), bd_flame_graph_get_tree (self->flame));
  BdNodeIndex shown = bd_flame_graph_get_selected (self->flame);

  select_in_tree (self, self->tree);
  select_in_tree (self, self->running);

  /* The document cannot select the root, but the arrow keys pass through it. */
  if (node != shown && !(node == BD_NONE && shown == BD_NODE_ROOT))
    bd_flame_graph_set_selected (self->flame, node);

  if (is_current (self) && self->result->causes != NULL)
    bd_table_select (self->causes,
                     function != BD_NONE ? self->result->causes->function_rows[function] : BD_NONE);
}

static void
tree_selected_cb (BdAllocationsPage *self, BdNodeIndex node, BdCallTreeView *view)
{
  bd_allocations_page_hide_details (self);
  bd_document_select_node (get_document (self), bd_call_tree_view_get_tree (view), node);
}

static void
flame_selected_cb (BdAllocationsPage *self, BdNodeIndex node)
{
  bd_allocations_page_hide_details (self);
  bd_document_select_node (get_document (self), bd_flame_graph_get_tree (self->flame), node);
}

static void
flame_hovered_cb (BdAllocationsPage *self, BdNodeIndex node)
{
  g_autofree char *text = node != BD_NONE ? bd_flame_graph_describe (self->flame, node) : NULL;

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
row_selected_cb (BdAllocationsPage *self, BdItem item, BdTable *table)
{
  BdFunctionIndex function = BD_NONE;

  if (item != BD_NONE && is_current (self))
    function = table == self->classes ? self->result->classes->rows[item].function
                                      : self->result->causes->rows[item].function;

  bd_allocations_page_hide_details (self);
  bd_document_select_function (get_document (self), function);
}

static void
class_activated_cb (BdTable *table)
{
  gtk_widget_activate_action (GTK_WIDGET (table), "table.toggle-expanded", NULL);
}

static void
context_menu_cb (BdPage *self, guint item, double x, double y, GtkWidget *view)
{
  if (BD_IS_CALL_TREE_VIEW (view))
    view = GTK_WIDGET (bd_call_tree_view_get_table (BD_CALL_TREE_VIEW (view)));

  if (BD_IS_TABLE (view))
    bd_page_popup_table_menu (self, "function-menu", BD_TABLE (view), x, y);
  else
    bd_page_popup_menu (self, NULL, view, x, y);
}

static void
add_view (BdAllocationsPage *self, gpointer view, const char *name)
{
  gtk_stack_add_named (self->views, view, name);
  g_signal_connect_swapped (view, "context-menu", G_CALLBACK (context_menu_cb), self);
}

static BdTable *
create_class_table (void)
{
  BdTable *table = bd_table_new (_ ("Allocations by class"));

  bd_table_add_column (table, _ ("Count"), BD_TABLE_COST, 0);
  bd_table_add_column (table, _ ("Bytes"), BD_TABLE_COST, 0);
  bd_table_add_column (table, _ ("Class and the Functions That Allocated It"), BD_TABLE_TEXT, 0);
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_SECOND, TRUE });
  bd_table_set_empty_text (table, _ ("Nothing was recorded for these threads in this time range."));
  g_signal_connect (table, "activated", G_CALLBACK (class_activated_cb), NULL);

  return table;
}

static BdTable *
create_cause_table (void)
{
  BdTable *table = bd_table_new (_ ("Functions by the pause that they caused"));

  bd_table_add_column (table, _ ("Self Pause"), BD_TABLE_COST, 0);
  bd_table_add_column (table, _ ("Total Pause"), BD_TABLE_COST, 0);
  bd_table_add_column (table, _ ("Function"), BD_TABLE_TEXT, 0);
  bd_table_set_column_tooltip (table, COLUMN_FIRST,
                               _ ("The pause caused by what the function itself allocated"));
  bd_table_set_column_tooltip (table, COLUMN_SECOND,
                               _ ("The pause caused by the function and all that it calls"));
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_FIRST, TRUE });
  bd_table_set_empty_text (table,
                           _ ("No recorded allocation triggered a collection in this time range."));

  return table;
}

void
bd_allocations_page_init_views (BdAllocationsPage *self)
{
  self->tree = BD_CALL_TREE_VIEW (bd_call_tree_view_new_for_allocations ());
  self->running = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  self->flame = BD_FLAME_GRAPH (bd_flame_graph_new ());
  self->classes = create_class_table ();
  self->causes = create_cause_table ();

  add_view (self, self->tree, "tree");
  add_view (self, self->running, "running");
  add_view (self, self->flame, "flame");
  add_view (self, self->classes, "classes");
  add_view (self, self->causes, "causes");

  g_signal_connect_swapped (self->tree, "selection-changed", G_CALLBACK (tree_selected_cb), self);
  g_signal_connect_swapped (self->running, "selection-changed", G_CALLBACK (tree_selected_cb),
                            self);
  g_signal_connect_swapped (self->flame, "selected", G_CALLBACK (flame_selected_cb), self);
  g_signal_connect_swapped (self->flame, "hovered", G_CALLBACK (flame_hovered_cb), self);
  g_signal_connect_swapped (self->classes, "selection-changed", G_CALLBACK (row_selected_cb), self);
  g_signal_connect_swapped (self->causes, "selection-changed", G_CALLBACK (row_selected_cb), self);
}
