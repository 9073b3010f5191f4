#include "widgets/flame/bd-flame-graph-private.h"

static BdNodeIndex
pick (BdFlameGraph *self, double x, double y)
{
  bd_canvas_ensure_arranged (BD_CANVAS (self));

  const BdFlameBox *box = self->layout != NULL ? bd_flame_layout_pick (self->layout, x, y) : NULL;

  return box != NULL ? box->node : BD_NONE;
}

static double
to_share (BdFlameGraph *self, double x)
{
  return x / MAX (1, gtk_widget_get_width (GTK_WIDGET (self)));
}

static void
hover (gpointer view)
{
  BdFlameGraph *self = view;
  const BdNavigator *navigator = &self->navigator;
  gboolean is_pointing = navigator->has_pointer && !navigator->is_dragging;

  _bd_flame_graph_hover (self, is_pointing ? pick (self, navigator->pointer_x, navigator->pointer_y)
                                           : BD_NONE);
}

static void
open_menu (BdFlameGraph *self, BdNodeIndex node, double x, double y)
{
  if (node == BD_NONE)
    return;

  _bd_flame_graph_select (self, node);
  g_signal_emit_by_name (self, "context-menu", node, x, y);
}

static void
open_menu_at (gpointer self, double x, double y)
{
  open_menu (self, pick (self, x, y), x, y);
}

static void
click (gpointer view, int n_presses, double x, double y, GdkModifierType state)
{
  BdFlameGraph *self = view;

  /* The first click of a double click has zoomed, and may have put another box in its place. */
  if (n_presses > 1)
    return;

  _bd_flame_graph_select (self, pick (self, x, y));
  if ((state & GDK_CONTROL_MASK) == 0)
    bd_flame_graph_zoom_to (self, self->selected);
}

static void
note_start (gpointer view)
{
  BdFlameGraph *self = view;

  self->gesture_extent = self->extent;
}

static void
drag (gpointer view, double x, double dx, double dy)
{
  BdFlameGraph *self = view;

  _bd_flame_graph_magnify (self, bd_flame_extent_pan (self->gesture_extent, -to_share (self, dx)));
  bd_canvas_set_scroll (view, self->navigator.start_scroll_y - (int) dy);
}

static void
pinch (gpointer view, double scale, double x)
{
  BdFlameGraph *self = view;

  _bd_flame_graph_magnify (self,
                           bd_flame_extent_zoom (self->gesture_extent, scale, to_share (self, x)));
}

static void
pan (gpointer view, double share)
{
  BdFlameGraph *self = view;

  _bd_flame_graph_magnify (self, bd_flame_extent_pan (self->extent, share));
}

static void
zoom_at (gpointer view, double factor, double x)
{
  BdFlameGraph *self = view;

  _bd_flame_graph_magnify (self, bd_flame_extent_zoom (self->extent, factor, to_share (self, x)));
}

static void
zoom_on_selection (gpointer view, double factor)
{
  BdFlameGraph *self = view;
  const BdFlameBox *box =
      self->layout != NULL ? bd_flame_layout_find (self->layout, self->selected) : NULL;

  zoom_at (self, factor,
           box != NULL ? box->x + box->width / 2.0 : gtk_widget_get_width (view) / 2.0);
}

static void
reset_zoom (gpointer self)
{
  bd_flame_graph_zoom_to (self, BD_NODE_ROOT);
}

static void
select_and_reveal (BdFlameGraph *self, BdNodeIndex node)
{
  if (node == BD_NONE)
    return;

  _bd_flame_graph_select (self, node);
  _bd_flame_graph_reveal_selection (self);
}

static void
step (BdFlameGraph *self, BdFlameStep direction)
{
  BdNodeIndex zoomed = bd_flame_graph_get_zoomed (self);
  BdNodeIndex node =
      self->selected == BD_NONE ? zoomed : bd_flame_step (self->tree, self->selected, direction);
  gboolean is_sideways = direction == BD_FLAME_STEP_PREVIOUS || direction == BD_FLAME_STEP_NEXT;

  /* The neighbours of the zoomed box are out of view, so the zoom moves along. */
  if (is_sideways && self->selected == zoomed)
    bd_flame_graph_zoom_to (self, node);

  select_and_reveal (self, node);
}

static BdNodeIndex
get_current_node (BdFlameGraph *self)
{
  return self->selected != BD_NONE ? self->selected : bd_flame_graph_get_zoomed (self);
}

static void
open_menu_at_selection (BdFlameGraph *self)
{
  BdNodeIndex node = get_current_node (self);
  const BdFlameBox *box = bd_flame_layout_find (self->layout, node);

  open_menu (self, node, box != NULL ? box->x + box->width / 2 : 0,
             box != NULL ? box->y + self->layout->view.row_height : 0);
}

static gboolean
back_out (BdFlameGraph *self)
{
  if (bd_flame_graph_zoom_out (self))
    return TRUE;
  if (self->selected == BD_NONE)
    return FALSE;

  _bd_flame_graph_select (self, BD_NONE);
  return TRUE;
}

static gboolean
press_key (gpointer view, guint key, gboolean has_shift)
{
  BdFlameGraph *self = view;

  if (self->layout == NULL)
    return FALSE;

  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_KP_Up:
      step (self, BD_FLAME_STEP_PARENT);
      return TRUE;
    case GDK_KEY_Down:
    case GDK_KEY_KP_Down:
      step (self, BD_FLAME_STEP_CHILD);
      return TRUE;
    case GDK_KEY_Left:
    case GDK_KEY_KP_Left:
      step (self, BD_FLAME_STEP_PREVIOUS);
      return TRUE;
    case GDK_KEY_Right:
    case GDK_KEY_KP_Right:
      step (self, BD_FLAME_STEP_NEXT);
      return TRUE;
    case GDK_KEY_Home:
      select_and_reveal (self, bd_flame_graph_get_zoomed (self));
      return TRUE;
    case GDK_KEY_End:
      select_and_reveal (self, bd_call_tree_find_hot_node (self->tree, get_current_node (self)));
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      bd_flame_graph_zoom_to (self, self->selected);
      return TRUE;
    case GDK_KEY_Escape:
      return back_out (self);
    case GDK_KEY_Menu:
      open_menu_at_selection (self);
      return TRUE;
    default:
      return FALSE;
    }
}

void
_bd_flame_graph_init_input (BdFlameGraph *self)
{
  static const BdNavigatorKind kind = {
    .zoom_per_wheel_step = 1.25,
    .hover = hover,
    .click = click,
    .open_menu = open_menu_at,
    .note_start = note_start,
    .drag = drag,
    .pinch = pinch,
    .zoom_at = zoom_at,
    .zoom_on_selection = zoom_on_selection,
    .reset_zoom = reset_zoom,
    .pan = pan,
    .press_key = press_key,
  };

  bd_navigator_init (&self->navigator, &kind, BD_CANVAS (self));
}
