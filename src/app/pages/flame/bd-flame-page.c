#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/bd-page.h"
#include "widgets/flame/bd-flame-graph.h"

G_DECLARE_FINAL_TYPE (BdFlamePage, bd_flame_page, BD, FLAME_PAGE, BdPage)

struct _BdFlamePage
{
  BdPage parent_instance;

  BdFlameGraph *graph;
};

G_DEFINE_FINAL_TYPE (BdFlamePage, bd_flame_page, BD_TYPE_PAGE)

static void
bd_flame_page_update (BdPage *page, BdChanges changes)
{
  BdFlameGraph *graph = BD_FLAME_PAGE (page)->graph;
  BdDocument *document = bd_page_get_document (page);
  const BdQueryResult *result = bd_document_get_result (document);

  if (changes & BD_CHANGED_TREE)
    bd_flame_graph_set_tree (graph, result->tree);
  if (changes & BD_CHANGED_MATCHES)
    bd_flame_graph_set_search (graph, result->search);
  if (changes & BD_CHANGED_COLORS)
    bd_flame_graph_set_color_by (graph, bd_document_get_color_by (document));

  if (changes & (BD_CHANGED_TREE | BD_CHANGED_SELECTION))
    {
      BdNodeIndex node = bd_document_find_selected_node (document, result->tree);
      BdNodeIndex shown = bd_flame_graph_get_selected (graph);

      /* The document cannot select the root, but the arrow keys pass through it. */
      if (node != shown && !(node == BD_NONE && shown == BD_NODE_ROOT))
        bd_flame_graph_set_selected (graph, node);
    }
}

static void
hovered_cb (BdFlamePage *self, BdNodeIndex node)
{
  g_autofree char *text = node != BD_NONE ? bd_flame_graph_describe (self->graph, node) : NULL;

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
selected_cb (BdFlamePage *self, BdNodeIndex node)
{
  bd_document_select_node (bd_page_get_document (BD_PAGE (self)),
                           bd_flame_graph_get_tree (self->graph), node);
}

static void
context_menu_cb (BdFlamePage *self, BdNodeIndex node, double x, double y)
{
  bd_page_popup_menu (BD_PAGE (self), NULL, GTK_WIDGET (self->graph), x, y);
}

static void
zoom_to_selection (gpointer page, GVariant *parameter)
{
  BdFlameGraph *graph = BD_FLAME_PAGE (page)->graph;

  bd_flame_graph_zoom_to (graph, bd_flame_graph_get_selected (graph));
}

static BdImage *
bd_flame_page_create_image (BdPage *page, GError **error)
{
  BdImageSubject subject = bd_page_get_image_subject (page);
  BdFlameScene scene = bd_flame_graph_get_scene (BD_FLAME_PAGE (page)->graph);

  return bd_image_new_flame (&subject, &scene, error);
}

static void
bd_flame_page_class_init (BdFlamePageClass *klass)
{
  BD_PAGE_CLASS (klass)->update = bd_flame_page_update;
  BD_PAGE_CLASS (klass)->create_image = bd_flame_page_create_image;
}

static void
bd_flame_page_init (BdFlamePage *self)
{
  self->graph = BD_FLAME_GRAPH (bd_flame_graph_new ());
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->graph));

  g_signal_connect_swapped (self->graph, "hovered", G_CALLBACK (hovered_cb), self);
  g_signal_connect_swapped (self->graph, "selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->graph, "context-menu", G_CALLBACK (context_menu_cb), self);
}

const BdPageInfo bd_flame_page_info = {
  .name = "flame",
  /* Translators: the view with the flame graph. Keep it short. */
  .title = N_ ("Flame"),
  .get_type = bd_flame_page_get_type,
  .has_legend = TRUE,
  .commands = (const BdCommand[]){ { "zoom-to-selection", zoom_to_selection }, { NULL } },
};
