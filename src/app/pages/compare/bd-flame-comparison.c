/* The Flame Graph view: the shape of one side, coloured by the change. */

#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"
#include "widgets/bd-plain-text.h"
#include "widgets/bd-style.h"

G_DECLARE_FINAL_TYPE (BdFlameComparison, bd_flame_comparison, BD, FLAME_COMPARISON, BdCompareView)

struct _BdFlameComparison
{
  BdCompareView parent_instance;

  BdDiffStyle style;
  BdFlameGraph *graph;
  GtkLabel *legend;
};

G_DEFINE_FINAL_TYPE (BdFlameComparison, bd_flame_comparison, BD_TYPE_COMPARE_VIEW)

static gpointer
make_tree (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;

  return bd_diff_tree_new (input->comparison, input->settings.measure, input->settings.widths,
                           error);
}

static void
bd_flame_comparison_show (BdCompareView *view, gpointer diff)
{
  BdFlameComparison *self = BD_FLAME_COMPARISON (view);

  self->style.diff = diff;
  bd_flame_graph_set_tree (self->graph, self->style.diff->tree);
}

static void
bd_flame_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  BdFlameComparison *self = BD_FLAME_COMPARISON (view);
  BdComparisonDocument *document = bd_page_get_comparison (BD_PAGE (view));

  if (changes & BD_COMPARISON_DOCUMENT_COLORS)
    {
      gboolean has_pale = bd_comparison_shows_open_changes (self->style.diff->comparison);

      self->style.colors = bd_comparison_document_get_settings (document)->colors;
      bd_flame_graph_set_style_func (self->graph, bd_diff_style_node, &self->style);
      bd_show_diff_legend (self->legend, self->style.colors, has_pale,
                           has_pale ? _ ("too small") : _ ("noise"));
    }
  if (changes & BD_COMPARISON_DOCUMENT_MATCHES)
    bd_flame_graph_set_search (self->graph, bd_comparison_document_get_search (document));
  if (changes & BD_COMPARISON_DOCUMENT_SELECTION)
    bd_select_function_in_graph (self->graph, bd_compare_view_get_path_function (view));
}

static void
hovered_cb (BdFlameComparison *self, BdNodeIndex node)
{
  g_autofree char *text = bd_describe_node_change (self->style.diff, node, TRUE);

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
selected_cb (BdFlameComparison *self, BdNodeIndex node)
{
  g_autofree char *text = bd_describe_node_change (self->style.diff, node, TRUE);

  bd_compare_view_select (BD_COMPARE_VIEW (self), bd_get_function_in_graph (self->graph), text);
  bd_speak_description (self->graph, text != NULL ? text : "");
}

static BdImage *
bd_flame_comparison_create_image (BdPage *page, GError **error)
{
  BdFlameComparison *self = BD_FLAME_COMPARISON (page);
  g_autofree char *before =
      bd_comparison_document_dup_title (bd_page_get_comparison (page), BD_BEFORE);
  g_autofree char *after =
      bd_comparison_document_dup_title (bd_page_get_comparison (page), BD_AFTER);

  return bd_image_new_compare ((const char *[]){ before, after }, bd_style_get_palette (),
                               &self->style, bd_flame_graph_get_scene (self->graph).extent, error);
}

static void
bd_flame_comparison_class_init (BdFlameComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  BD_PAGE_CLASS (klass)->create_image = bd_flame_comparison_create_image;
  view_class->job.run = make_tree;
  view_class->job.free_result = (GDestroyNotify) bd_diff_tree_free;
  view_class->show = bd_flame_comparison_show;
  view_class->update = bd_flame_comparison_update;
}

static void
bd_flame_comparison_init (BdFlameComparison *self)
{
  static const BdChoice measures[] = { { "self", N_ ("Self") },
                                       { "total", N_ ("Total") },
                                       { NULL } };
  static const BdChoice widths[] = { { "a", N_ ("A") }, { "b", N_ ("B") }, { NULL } };
  BdCompareView *view = BD_COMPARE_VIEW (self);

  self->graph = BD_FLAME_GRAPH (bd_flame_graph_new ());
  self->legend = bd_create_note ("");
  bd_compare_view_set_content (view, GTK_WIDGET (self->graph));
  bd_compare_view_add_tool (
      view, bd_create_choice_buttons (_ ("Change in"), TRUE, "win.compare-measure", measures));
  bd_compare_view_add_tool (
      view, bd_create_choice_buttons (_ ("Widths from"), TRUE, "win.compare-widths", widths));
  bd_compare_view_add_tool (view, GTK_WIDGET (self->legend));

  g_signal_connect_object (self->graph, "hovered", G_CALLBACK (hovered_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->graph, "selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
}
