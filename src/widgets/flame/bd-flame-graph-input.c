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

static const char *
hover (BdNavigator *navigator, const BdPointer *pointer)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);
  BdNodeIndex node = pointer != NULL ? pick (self, pointer->x, pointer->y) : BD_NONE;

  if (node != self->hovered)
    {
      self->hovered = node;
      gtk_widget_queue_draw (GTK_WIDGET (self));
      g_signal_emit_by_name (self, "hovered", node);
    }

  return NULL;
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
open_menu_at (BdNavigator *navigator, double x, double y)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);

  open_menu (self, pick (self, x, y), x, y);
}

static void
click (BdNavigator *navigator, const BdPointer *pointer, int n_presses)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);

  /* The first click of a double click has zoomed, and may have put another box in its place. */
  if (n_presses > 1)
    return;

  _bd_flame_graph_select (self, pick (self, pointer->x, pointer->y));
  if ((pointer->modifiers & GDK_CONTROL_MASK) == 0)
    bd_flame_graph_zoom_to (self, self->selected);
}

static void
note_start (BdNavigator *navigator)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);

  self->gesture_extent = self->extent;
}

static void
move_view (BdNavigator *navigator, const BdMove *move)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);
  BdFlameExtent extent = move->is_from_start ? self->gesture_extent : self->extent;

  extent = bd_flame_extent_zoom (extent, move->factor, to_share (self, move->x));
  _bd_flame_graph_magnify (self, bd_flame_extent_pan (extent, to_share (self, move->dx)));
}

static double
get_selection_x (BdNavigator *navigator)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);
  const BdFlameBox *box =
      self->layout != NULL ? bd_flame_layout_find (self->layout, self->selected) : NULL;

  return box != NULL ? box->x + box->width / 2.0 : gtk_widget_get_width (GTK_WIDGET (self)) / 2.0;
}

static void
reset_zoom (BdNavigator *navigator)
{
  bd_flame_graph_zoom_to (BD_FLAME_GRAPH (navigator), BD_NODE_ROOT);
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
press_key (BdNavigator *navigator, guint key, GdkModifierType modifiers)
{
  BdFlameGraph *self = BD_FLAME_GRAPH (navigator);

  if (self->layout == NULL)
    return FALSE;

  switch (key)
    {
    case GDK_KEY_Up:
      step (self, BD_FLAME_STEP_PARENT);
      return TRUE;
    case GDK_KEY_Down:
      step (self, BD_FLAME_STEP_CHILD);
      return TRUE;
    case GDK_KEY_Left:
      step (self, BD_FLAME_STEP_PREVIOUS);
      return TRUE;
    case GDK_KEY_Right:
      step (self, BD_FLAME_STEP_NEXT);
      return TRUE;
    case GDK_KEY_Home:
      select_and_reveal (self, bd_flame_graph_get_zoomed (self));
      return TRUE;
    case GDK_KEY_End:
      select_and_reveal (self, bd_call_tree_find_hot_node (self->tree, get_current_node (self)));
      return TRUE;
    case GDK_KEY_Return:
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
_bd_flame_graph_class_init_input (BdNavigatorClass *klass)
{
  klass->zoom_per_wheel_step = 1.25;
  klass->hover = hover;
  klass->click = click;
  klass->open_menu = open_menu_at;
  klass->press_key = press_key;
  klass->note_start = note_start;
  klass->move = move_view;
  klass->reset_zoom = reset_zoom;
  klass->get_selection_x = get_selection_x;
}
