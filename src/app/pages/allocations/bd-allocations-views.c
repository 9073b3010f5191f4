#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/allocations/bd-allocations-page-private.h"

/* Both rankings have two columns of costs and then the names. */
enum
{
  COLUMN_FIRST,
  COLUMN_SECOND,
};

void
bd_allocations_page_fill_views (BdAllocationsPage *self)
{
  const BdAllocationsResult *result = self->result;

  if (result->allocations != NULL)
    bd_call_tree_view_set_tree_with_second (self->tree, result->allocations->tree,
                                            result->allocations->counts);
  if (result->causes != NULL)
    {
      self->cause_rows = (BdCauseRows){ result->blame, result->causes };
      bd_table_set_rows (self->causes, &self->cause_rows, result->causes->n_rows);
    }
  if (result->classes != NULL)
    {
      self->class_rows = (BdClassRows){ result->allocations, result->classes };
      bd_table_set_rows (self->classes, &self->class_rows, 0);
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
  const BdQueryResult *query_result = bd_document_get_result (get_document (self));

  return query_result != NULL && tree != NULL &&
                 bd_call_tree_get_breakdown (tree)->profile == query_result->breakdown->profile
             ? query_result->search
             : NULL;
}

void
bd_allocations_page_show_search (BdAllocationsPage *self)
{
  const BdQueryResult *query_result = bd_document_get_result (get_document (self));
  const BdSearch *search = query_result != NULL && is_current (self) ? query_result->search : NULL;

  bd_call_tree_view_set_search (self->tree,
                                get_search_for (self, bd_call_tree_view_get_tree (self->tree)));
  bd_call_tree_view_set_search (self->running,
                                get_search_for (self, bd_call_tree_view_get_tree (self->running)));
  bd_flame_graph_set_search (self->flame,
                             get_search_for (self, bd_flame_graph_get_tree (self->flame)));
  bd_table_set_search (self->classes, search);
  bd_table_set_search (self->causes, search);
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
flame_menu_cb (BdAllocationsPage *self, BdNodeIndex node, double x, double y)
{
  bd_page_popup_menu (BD_PAGE (self), NULL, GTK_WIDGET (self->flame), x, y);
}

static void
add_table (BdAllocationsPage *self, gpointer view, BdTable *table, const char *name)
{
  gtk_stack_add_named (self->views, view, name);
  bd_page_give_table_menu (table, "function-menu");
}

static BdTable *
create_class_table (void)
{
  const BdShownColumn shown[] = {
    { "count" }, { "bytes" }, { "name", _ ("Class and the Functions That Allocated It") }, { NULL }
  };
  BdTable *table = bd_table_new (_ ("Allocations by class"), &bd_class_source, shown);

  bd_table_set_sort (table, (BdSortOrder){ COLUMN_SECOND, TRUE });
  bd_table_set_empty_text (table, _ ("Nothing was recorded for these threads in this time range."));
  g_signal_connect (table, "activated", G_CALLBACK (class_activated_cb), NULL);

  return table;
}

static BdTable *
create_cause_table (void)
{
  static const BdShownColumn shown[] = {
    { "pause_ms" }, { "total_pause_ms" }, { "name" }, { NULL }
  };
  BdTable *table =
      bd_table_new (_ ("Functions by the pause that they caused"), &bd_cause_source, shown);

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

  add_table (self, self->tree, bd_call_tree_view_get_table (self->tree), "tree");
  add_table (self, self->running, bd_call_tree_view_get_table (self->running), "running");
  gtk_stack_add_named (self->views, GTK_WIDGET (self->flame), "flame");
  add_table (self, self->classes, self->classes, "classes");
  add_table (self, self->causes, self->causes, "causes");

  g_signal_connect_swapped (self->tree, "selection-changed", G_CALLBACK (tree_selected_cb), self);
  g_signal_connect_swapped (self->running, "selection-changed", G_CALLBACK (tree_selected_cb),
                            self);
  g_signal_connect_swapped (self->flame, "selected", G_CALLBACK (flame_selected_cb), self);
  g_signal_connect_swapped (self->flame, "context-menu", G_CALLBACK (flame_menu_cb), self);
  g_signal_connect_swapped (self->flame, "hovered", G_CALLBACK (flame_hovered_cb), self);
  g_signal_connect_swapped (self->classes, "selection-changed", G_CALLBACK (row_selected_cb), self);
  g_signal_connect_swapped (self->causes, "selection-changed", G_CALLBACK (row_selected_cb), self);
}
