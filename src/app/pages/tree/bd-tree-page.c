#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/pages/bd-page.h"
#include "widgets/table/bd-call-tree-view.h"

G_DECLARE_FINAL_TYPE (BdTreePage, bd_tree_page, BD, TREE_PAGE, BdPage)

struct _BdTreePage
{
  BdPage parent_instance;

  BdCallTreeView *view;
};

G_DEFINE_FINAL_TYPE (BdTreePage, bd_tree_page, BD_TYPE_PAGE)

static void
bd_tree_page_update (BdPage *page, BdChanges changes)
{
  BdCallTreeView *view = BD_TREE_PAGE (page)->view;
  BdDocument *document = bd_page_get_document (page);
  const BdQueryResult *result = bd_document_get_result (document);

  if (changes & BD_CHANGED_TREE)
    bd_call_tree_view_set_tree (view, result->tree);
  if (changes & BD_CHANGED_MATCHES)
    bd_call_tree_view_set_search (view, result->search);

  if (changes & (BD_CHANGED_TREE | BD_CHANGED_SELECTION))
    {
      BdNodeIndex node = bd_document_find_selected_node (document, result->tree);

      if (node != bd_call_tree_view_get_selected (view))
        bd_call_tree_view_select (view, node);
    }
}

static void
selection_changed_cb (BdTreePage *self, BdNodeIndex node)
{
  bd_document_select_node (bd_page_get_document (BD_PAGE (self)),
                           bd_call_tree_view_get_tree (self->view), node);
}

static void
bd_tree_page_class_init (BdTreePageClass *klass)
{
  BD_PAGE_CLASS (klass)->update = bd_tree_page_update;
}

static void
bd_tree_page_init (BdTreePage *self)
{
  /* As in the flame graph, Ctrl+C copies the stack. The table would copy its row. */
  gtk_event_controller_set_propagation_phase (bd_keys_add (self, BD_KEYS_TREE), GTK_PHASE_CAPTURE);

  self->view = BD_CALL_TREE_VIEW (bd_call_tree_view_new ());
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));

  g_signal_connect_swapped (self->view, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
  bd_page_give_table_menu (bd_call_tree_view_get_table (self->view), "function-menu");
}

const BdPageInfo bd_tree_page_info = {
  .name = "tree",
  /* Translators: the view with the call tree. Keep it short. */
  .title = N_ ("Tree"),
  .get_type = bd_tree_page_get_type,
};
