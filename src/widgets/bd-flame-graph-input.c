#include <math.h>

#include "bd-flame-graph-private.h"

#define ZOOM_PER_WHEEL_STEP 1.25
#define ZOOM_PER_KEY 1.5
#define PAN_PER_STEP 0.1
#define TOUCHPAD_PIXELS_PER_STEP 25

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
update_hover (BdFlameGraph *self)
{
  gboolean is_pointing = self->has_pointer && !self->is_dragging;

  _bd_flame_graph_hover (self,
                         is_pointing ? pick (self, self->pointer_x, self->pointer_y) : BD_NONE);
}

static void
hover_idle_cb (gpointer user_data)
{
  BdFlameGraph *self = user_data;

  self->hover_source = 0;
  update_hover (self);
}

void
_bd_flame_graph_queue_hover (BdFlameGraph *self)
{
  if (self->has_pointer && self->hover_source == 0)
    self->hover_source = g_idle_add_once (hover_idle_cb, self);
}

static void
motion_cb (BdFlameGraph *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  update_hover (self);
}

static void
leave_cb (BdFlameGraph *self)
{
  self->has_pointer = FALSE;
  update_hover (self);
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
pressed_cb (BdFlameGraph *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gdk_event_triggers_context_menu (event))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      open_menu (self, pick (self, x, y), x, y);
      gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
    }
}

static void
released_cb (BdFlameGraph *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  /* The first click of a double click has zoomed, and may have put another box in its place. */
  if (n_presses > 1 || gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY)
    return;

  BdNodeIndex node = pick (self, x, y);

  _bd_flame_graph_select (self, node);
  if ((state & GDK_CONTROL_MASK) == 0)
    bd_flame_graph_zoom_to (self, self->selected);
}

static void
long_press_cb (BdFlameGraph *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  open_menu (self, pick (self, x, y), x, y);
}

static void
gesture_begin_cb (BdFlameGraph *self)
{
  self->gesture_start = (BdFlameCamera){ self->extent, bd_canvas_get_scroll (BD_CANVAS (self)) };
}

static void
drag_update_cb (BdFlameGraph *self, double dx, double dy, GtkGesture *gesture)
{
  if (!self->is_dragging && !gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) dx, (int) dy))
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
  _bd_flame_graph_magnify (self,
                           bd_flame_extent_pan (self->gesture_start.extent, -to_share (self, dx)));
  bd_canvas_set_scroll (BD_CANVAS (self), self->gesture_start.scroll_y - (int) dy);
}

static void
drag_end_cb (BdFlameGraph *self)
{
  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
pinch_cb (BdFlameGraph *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    _bd_flame_graph_magnify (
        self, bd_flame_extent_zoom (self->gesture_start.extent, scale, to_share (self, x)));
}

static void
pan (BdFlameGraph *self, double steps)
{
  _bd_flame_graph_magnify (self, bd_flame_extent_pan (self->extent, steps * PAN_PER_STEP));
}

static void
magnify (BdFlameGraph *self, double factor, double anchor)
{
  _bd_flame_graph_magnify (self, bd_flame_extent_zoom (self->extent, factor, anchor));
}

/* Plain scrolling up and down is left to the canvas. */
static gboolean
scroll_cb (BdFlameGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double step = is_wheel ? 1 : TOUCHPAD_PIXELS_PER_STEP;

  if (state & GDK_CONTROL_MASK)
    magnify (self, pow (ZOOM_PER_WHEEL_STEP, -dy / step), to_share (self, self->pointer_x));
  else if (state & GDK_SHIFT_MASK || fabs (dx) > fabs (dy))
    pan (self, (fabs (dx) > fabs (dy) ? dx : dy) / step);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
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

/* In shares of the view's width. */
static double
get_key_anchor (BdFlameGraph *self)
{
  const BdFlameBox *box = bd_flame_layout_find (self->layout, self->selected);

  return box != NULL ? to_share (self, box->x + box->width / 2.0) : 0.5;
}

static void
open_menu_at_selection (BdFlameGraph *self)
{
  BdNodeIndex node = get_current_node (self);
  const BdFlameBox *box = bd_flame_layout_find (self->layout, node);

  open_menu (self, node, box != NULL ? box->x + box->width / 2 : 0,
             box != NULL ? box->y + self->layout->view.row_height : 0);
}

static void
scroll_by (BdFlameGraph *self, int distance)
{
  bd_canvas_set_scroll (BD_CANVAS (self), bd_canvas_get_scroll (BD_CANVAS (self)) + distance);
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
handle_selection_key (BdFlameGraph *self, guint key)
{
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
    case GDK_KEY_Menu:
      open_menu_at_selection (self);
      return TRUE;
    default:
      return FALSE;
    }
}

/* W, A, S and D take Shift, because plain letters are the window's: D drops samples. */
static gboolean
handle_view_key (BdFlameGraph *self, guint key)
{
  int height = self->layout->view.height;

  switch (key)
    {
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      bd_flame_graph_zoom_to (self, self->selected);
      return TRUE;
    case GDK_KEY_Escape:
      return back_out (self);
    case GDK_KEY_0:
    case GDK_KEY_KP_0:
      bd_flame_graph_zoom_to (self, BD_NODE_ROOT);
      return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      magnify (self, ZOOM_PER_KEY, get_key_anchor (self));
      return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      magnify (self, 1 / ZOOM_PER_KEY, get_key_anchor (self));
      return TRUE;
    case GDK_KEY_A:
      pan (self, -1);
      return TRUE;
    case GDK_KEY_D:
      pan (self, 1);
      return TRUE;
    case GDK_KEY_W:
      scroll_by (self, -height / 8);
      return TRUE;
    case GDK_KEY_S:
      scroll_by (self, height / 8);
      return TRUE;
    case GDK_KEY_Page_Up:
      scroll_by (self, -height * 3 / 4);
      return TRUE;
    case GDK_KEY_Page_Down:
      scroll_by (self, height * 3 / 4);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
key_pressed_cb (BdFlameGraph *self, guint key, guint keycode, GdkModifierType state)
{
  bd_canvas_ensure_arranged (BD_CANVAS (self));
  if (self->layout == NULL || !gtk_widget_is_focus (GTK_WIDGET (self)) ||
      state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)
    key = GDK_KEY_Menu;

  return handle_selection_key (self, key) || handle_view_key (self, key);
}

void
_bd_flame_graph_init_input (BdFlameGraph *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *long_press = gtk_gesture_long_press_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  const gpointer controllers[] = { motion, keys, scroll, click, long_press, drag, pinch };

  gtk_event_controller_set_propagation_phase (scroll, GTK_PHASE_CAPTURE);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_gesture_single_set_touch_only (GTK_GESTURE_SINGLE (long_press), TRUE);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (long_press, "pressed", G_CALLBACK (long_press_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}
