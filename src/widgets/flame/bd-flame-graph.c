#include "config.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "widgets/bd-plain-text.h"
#include "widgets/flame/bd-flame-graph-private.h"

#define MIN_OUTLINE_WIDTH 4

G_DEFINE_FINAL_TYPE (BdFlameGraph, bd_flame_graph, BD_TYPE_NAVIGATOR)

static char *
describe_function (const BdProfile *profile, BdFunctionIndex function)
{
  const char *name = bd_profile_get_function_name (profile, function);
  g_autofree char *origin = bd_wording_origin (profile, function);

  /* An address already starts with its library. */
  if (g_str_has_prefix (name, origin) && (*origin == '\0' || name[strlen (origin)] == '+'))
    return g_strdup (name);

  return g_strdup_printf ("%s · %s", name, origin);
}

char *
bd_flame_graph_describe (BdFlameGraph *self, BdNodeIndex node)
{
  g_return_val_if_fail (BD_IS_FLAME_GRAPH (self), NULL);

  if (self->tree == NULL || node == BD_NONE)
    return g_strdup ("");

  const BdBreakdown *breakdown = bd_call_tree_get_breakdown (self->tree);
  const BdProfile *profile = breakdown->profile;
  const BdCallNode *row = bd_call_tree_get_node (self->tree, node);
  g_autofree char *total = bd_wording_amount (profile, breakdown->metric, row->cost.total);

  if (node == BD_NODE_ROOT)
    {
      /* Translators: %s is an amount, such as "738 ms" or "1,204 samples". */
      return g_strdup_printf (_ ("All stacks: %s"), total);
    }

  g_autofree char *own = bd_wording_amount (profile, breakdown->metric, row->cost.self);
  g_autofree char *total_share = bd_format_share (row->cost.total, breakdown->share_base);
  g_autofree char *own_share = bd_format_share (row->cost.self, breakdown->share_base);
  g_autofree char *function = describe_function (profile, row->function);
  g_autofree char *printable = bd_format_printable (function);

  /* Translators: a function's total cost and its share, its own cost and its share, and its name.
   * The name comes last because it may be cut off.
   */
  return g_strdup_printf (_ ("Total %s (%s) · Self %s (%s) · %s"), total, total_share, own,
                          own_share, printable);
}

static void
store_selection (BdFlameGraph *self, BdNodeIndex node)
{
  g_autofree char *text = bd_flame_graph_describe (self, node != BD_NONE ? node : BD_NODE_ROOT);

  self->selected = node;
  bd_speak_description (self, text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
_bd_flame_graph_select (BdFlameGraph *self, BdNodeIndex node)
{
  if (node == self->selected)
    return;

  store_selection (self, node);
  g_signal_emit_by_name (self, "selected", node);
}

BdNodeIndex
_bd_flame_graph_carry_over (BdFlameGraph *self, const BdCallTree *old_tree, BdNodeIndex node)
{
  if (old_tree == NULL || node == BD_NONE)
    return BD_NONE;

  g_autoptr (GArray) functions = bd_call_tree_dup_functions (old_tree, node);
  BdNodeIndex found = bd_call_tree_follow (self->tree, functions);

  return bd_call_tree_get_node (self->tree, found)->depth == functions->len ? found : BD_NONE;
}

static const BdProfile *
get_profile (const BdCallTree *tree)
{
  return tree != NULL ? bd_call_tree_get_breakdown (tree)->profile : NULL;
}

void
bd_flame_graph_set_tree (BdFlameGraph *self, BdCallTree *tree)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));

  if (tree == self->tree)
    return;

  g_autoptr (BdCallTree) old_tree = self->tree;
  gboolean same_profile = get_profile (tree) == get_profile (old_tree);
  gboolean same_paths =
      same_profile && bd_call_tree_is_inverted (tree) == bd_call_tree_is_inverted (old_tree);
  const BdCallTree *source = same_paths ? old_tree : NULL;

  self->tree = tree != NULL ? bd_call_tree_ref (tree) : NULL;
  self->hovered = BD_NONE;
  g_clear_pointer (&self->layout, bd_flame_layout_free);
  if (!same_profile)
    g_clear_pointer (&self->search, bd_search_unref);

  bd_canvas_invalidate (BD_CANVAS (self));
  store_selection (self, _bd_flame_graph_carry_over (self, source, self->selected));
  _bd_flame_graph_restore_zoom (self, source);
}

BdCallTree *
bd_flame_graph_get_tree (BdFlameGraph *self)
{
  g_return_val_if_fail (BD_IS_FLAME_GRAPH (self), NULL);

  return self->tree;
}

void
bd_flame_graph_set_search (BdFlameGraph *self, const BdSearch *search)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));

  if (search == self->search)
    return;

  g_clear_pointer (&self->search, bd_search_unref);
  self->search = search != NULL ? bd_search_ref (search) : NULL;
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_flame_graph_set_color_by (BdFlameGraph *self, BdColorBy color_by)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));

  if (color_by == self->color_by)
    return;

  self->color_by = color_by;
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_flame_graph_set_style_func (BdFlameGraph *self, BdFlameStyleFunc func, gpointer user_data)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));

  self->style_func = func;
  self->style_data = user_data;
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_flame_graph_set_selected (BdFlameGraph *self, BdNodeIndex node)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));
  g_return_if_fail (node == BD_NONE ||
                    (self->tree != NULL && node < bd_call_tree_get_n_nodes (self->tree)));

  if (node == self->selected)
    return;

  store_selection (self, node);
  _bd_flame_graph_reveal_selection (self);
}

BdNodeIndex
bd_flame_graph_get_selected (BdFlameGraph *self)
{
  g_return_val_if_fail (BD_IS_FLAME_GRAPH (self), BD_NONE);

  return self->selected;
}

static int
bd_flame_graph_arrange (BdCanvas *canvas, int width, int height)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (canvas);
  BdFlameView view = { self->extent, width, height, bd_canvas_get_row_height (canvas),
                       bd_canvas_get_scroll (canvas) };

  g_clear_pointer (&self->layout, bd_flame_layout_free);
  if (self->tree == NULL)
    return 0;

  self->layout = bd_flame_layout_new (self->tree, &view);
  bd_navigator_queue_hover (BD_NAVIGATOR (self));
  return (int) (self->layout->n_rows + 1) * view.row_height;
}

BdFlameScene
bd_flame_graph_get_scene (BdFlameGraph *self)
{
  BdFlamePainter painter = {
    .tree = self->tree,
    .color_by = self->color_by,
    .search = self->search,
    .style_func = self->style_func,
    .style_data = self->style_data,
  };

  return (BdFlameScene){ painter, self->extent };
}

static void
bd_flame_graph_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (canvas);
  BdFlamePainter painter = bd_flame_graph_get_scene (self).painter;

  painter.palette = bd_canvas_get_palette (canvas);
  painter.labels = bd_canvas_get_labels (canvas);
  if (self->layout != NULL)
    bd_flame_painter_paint (&painter, cr, self->layout);
  else
    bd_color_fill (painter.palette->background, cr, 0, 0, width, height);
}

/* Gives the part of the node's box that the pinned rows do not cover. */
static gboolean
find_area (const BdFlameLayout *layout, BdNodeIndex node, cairo_rectangle_int_t *area)
{
  const BdFlameBox *box = bd_flame_layout_find (layout, node);

  if (box == NULL)
    return FALSE;

  gboolean is_pinned = box >= layout->boxes + (layout->n_boxes - layout->n_pinned);
  int top = is_pinned ? box->y : MAX (box->y, (int) layout->n_pinned * layout->view.row_height);

  *area = (cairo_rectangle_int_t){ box->x, top, MAX (box->width - 1, MIN_OUTLINE_WIDTH),
                                   box->y + layout->view.row_height - 1 - top };
  return area->height > 0;
}

/* Takes in the gaps around a box. */
static cairo_rectangle_int_t
grow (cairo_rectangle_int_t area)
{
  int left = MAX (0, area.x - 1);

  return (cairo_rectangle_int_t){ left, area.y - 1, area.x + area.width + 1 - left,
                                  area.height + 2 };
}

static void
bd_flame_graph_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (canvas);
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  cairo_rectangle_int_t area;

  if (self->layout == NULL)
    return;

  if (find_area (self->layout, self->hovered, &area))
    bd_snapshot_outline (snapshot, palette->text, 1, grow (area));

  /* The inner line sets the accent off from a fill of its own hue. */
  if (find_area (self->layout, self->selected, &area))
    {
      bd_snapshot_outline (snapshot, palette->background, 2, area);
      bd_snapshot_outline (snapshot, palette->accent, 2, grow (area));
    }
}

static gboolean
reveal_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  if (gtk_widget_get_mapped (widget) && gtk_widget_get_height (widget) == 0)
    return G_SOURCE_CONTINUE;

  _bd_flame_graph_reveal_selection (BD_FLAME_GRAPH (widget));
  return G_SOURCE_REMOVE;
}

static void
bd_flame_graph_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_flame_graph_parent_class)->map (widget);

  if (BD_FLAME_GRAPH (widget)->must_reveal)
    gtk_widget_add_tick_callback (widget, reveal_cb, NULL, NULL);
}

static int
bd_flame_graph_measure_height (BdCanvas *canvas, int width)
{
  return 3 * bd_canvas_get_row_height (canvas);
}

static void
bd_flame_graph_dispose (GObject *object)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (object);

  if (self->glide != NULL)
    adw_animation_pause (self->glide);
  g_clear_object (&self->glide);
  g_clear_pointer (&self->layout, bd_flame_layout_free);
  g_clear_pointer (&self->search, bd_search_unref);
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  g_clear_pointer (&self->zooms, g_array_unref);

  G_OBJECT_CLASS (bd_flame_graph_parent_class)->dispose (object);
}

static void
bd_flame_graph_class_init (BdFlameGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  BdCanvasClass *canvas_class = BD_CANVAS_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_flame_graph_dispose;
  widget_class->map = bd_flame_graph_map;
  canvas_class->measure_height = bd_flame_graph_measure_height;
  canvas_class->arrange = bd_flame_graph_arrange;
  canvas_class->paint = bd_flame_graph_paint;
  canvas_class->overlay = bd_flame_graph_overlay;
  _bd_flame_graph_class_init_input (BD_NAVIGATOR_CLASS (klass));

  g_signal_new ("hovered", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("context-menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  g_signal_new ("zoom-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (widget_class, "flamegraph");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
bd_flame_graph_init (BdFlameGraph *self)
{
  self->selected = BD_NONE;
  self->hovered = BD_NONE;

  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Flame graph"), -1);
  _bd_flame_graph_init_zoom (self);
}

GtkWidget *
bd_flame_graph_new (void)
{
  return g_object_new (BD_TYPE_FLAME_GRAPH, NULL);
}
