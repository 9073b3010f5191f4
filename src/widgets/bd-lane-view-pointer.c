#include <math.h>

#include "bd-lane-view-private.h"
#include "text/bd-format.h"

#define ZOOM_PER_WHEEL_STEP 1.35
#define PAN_PER_STEP 0.1
#define TOUCHPAD_PIXELS_PER_STEP 25

static BdLanePart
pick (BdLaneView *self, double x, double y, BdLaneSpot *spot)
{
  return bd_lane_layout_pick (_bd_lane_view_get_layout (self), x, y, spot);
}

static double
to_axis (BdLaneView *self, double x)
{
  return x - _bd_lane_view_get_layout (self)->view.titles_width;
}

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

static void
update_hover (BdLaneView *self)
{
  static const char *const cursors[] = {
    [BD_LANE_PART_RULER] = "text",
    [BD_LANE_PART_FOLD] = "pointer",
  };
  BdLaneSpot spot = BD_LANE_SPOT_NONE;

  if (self->drag != BD_LANE_DRAG_NONE)
    return;

  BdLanePart part =
      self->has_pointer ? pick (self, self->pointer_x, self->pointer_y, &spot) : BD_LANE_PART_NONE;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[part]);
  _bd_lane_view_hover (
      self, spot.item != BD_NONE || part == BD_LANE_PART_TITLE ? spot : BD_LANE_SPOT_NONE);
}

static void
hover_idle_cb (gpointer user_data)
{
  BdLaneView *self = user_data;

  self->hover_source = 0;
  update_hover (self);
}

void
_bd_lane_view_queue_hover (BdLaneView *self)
{
  if (self->has_pointer && self->hover_source == 0)
    self->hover_source = g_idle_add_once (hover_idle_cb, self);
}

static void
motion_cb (BdLaneView *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  update_hover (self);
}

static void
leave_cb (BdLaneView *self)
{
  self->has_pointer = FALSE;
  update_hover (self);
}

static void
select_at (BdLaneView *self, BdLaneSpot spot, double x)
{
  self->anchor_ns = bd_time_axis_to_time (&self->axis, to_axis (self, x));
  _bd_lane_view_select (self, spot);
}

static void
open_menu_cb (BdLaneView *self, double x, double y, GtkGesture *gesture)
{
  BdLaneSpot spot;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  pick (self, x, y, &spot);
  select_at (self, spot, x);
  g_signal_emit_by_name (self, "context-menu", x, y);
}

static void
pressed_cb (BdLaneView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gdk_event_triggers_context_menu (event))
    {
      open_menu_cb (self, x, y, gesture);
      gtk_event_controller_reset (GTK_EVENT_CONTROLLER (gesture));
    }
}

static void
released_cb (BdLaneView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  BdLaneSpot spot;

  if (gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_PRIMARY)
    return;

  switch (pick (self, x, y, &spot))
    {
    case BD_LANE_PART_RULER:
      _bd_lane_view_select_range (self, BD_RANGE_ALL);
      break;
    case BD_LANE_PART_TITLE:
      _bd_lane_view_toggle_collapsed (self, spot.lane);
      select_at (self, spot, x);
      break;
    case BD_LANE_PART_FOLD:
      bd_lane_view_set_fold (self, spot.lane,
                             spot.lane->fold == BD_LANE_OPEN ? BD_LANE_UNFOLDED : BD_LANE_OPEN);
      break;
    default:
      select_at (self, spot.item != BD_NONE ? spot : BD_LANE_SPOT_NONE, x);
      if (n_presses == 2 && spot.item != BD_NONE)
        bd_lane_view_zoom_to (self, bd_lane_get_range (spot.lane, spot.item));
    }
}

static void
gesture_begin_cb (BdLaneView *self)
{
  self->gesture_axis = self->axis;
  self->gesture_scroll_y = bd_canvas_get_scroll (BD_CANVAS (self));
}

static void
begin_drag (BdLaneView *self, double x, double y, GtkGesture *gesture)
{
  BdLaneSpot spot;
  gboolean is_range =
      pick (self, x, y, &spot) == BD_LANE_PART_RULER || get_modifiers (gesture) & GDK_SHIFT_MASK;

  self->drag = is_range ? BD_LANE_DRAG_RANGE : BD_LANE_DRAG_PAN;
  _bd_lane_view_hover (self, BD_LANE_SPOT_NONE);
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_range ? "text" : "grabbing");
}

static void
drag_range (BdLaneView *self, double from_x, double to_x)
{
  gint64 from_ns = bd_time_axis_to_time (&self->gesture_axis, to_axis (self, from_x));
  gint64 to_ns = bd_time_axis_to_time (&self->axis, to_axis (self, to_x));
  g_autofree char *length = bd_format_duration ((double) ABS (to_ns - from_ns));

  self->dragged_range = (BdRange){ MIN (from_ns, to_ns), MAX (from_ns, to_ns) };
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", length);
}

static void
drag_update_cb (BdLaneView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  BdTimeAxis axis = self->gesture_axis;
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  if (self->drag == BD_LANE_DRAG_NONE &&
      gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) dx, (int) dy))
    begin_drag (self, x, y, GTK_GESTURE (gesture));

  if (self->drag == BD_LANE_DRAG_RANGE)
    drag_range (self, x, x + dx);
  else if (self->drag == BD_LANE_DRAG_PAN)
    {
      bd_time_axis_pan (&axis, -dx);
      bd_lane_view_set_visible_range (self, axis.visible);
      bd_canvas_set_scroll (BD_CANVAS (self), self->gesture_scroll_y - (int) dy);
    }
}

static void
drag_end_cb (BdLaneView *self)
{
  gboolean was_range = self->drag == BD_LANE_DRAG_RANGE;

  self->drag = BD_LANE_DRAG_NONE;
  _bd_lane_view_queue_hover (self);
  if (!was_range)
    return;

  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", NULL);
  if (self->dragged_range.end_ns > self->dragged_range.start_ns)
    _bd_lane_view_select_range (self, self->dragged_range);
}

static void
pinch_cb (BdLaneView *self, double scale, GtkGesture *gesture)
{
  BdTimeAxis axis = self->gesture_axis;
  double x, y;

  if (scale <= 0 || !gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    return;

  bd_time_axis_zoom (&axis, scale, to_axis (self, x));
  bd_lane_view_set_visible_range (self, axis.visible);
}

/* Plain scrolling up and down is left to the canvas. */
static gboolean
scroll_cb (BdLaneView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state = get_modifiers (controller);
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double step = is_wheel ? 1 : TOUCHPAD_PIXELS_PER_STEP;

  if (state & GDK_CONTROL_MASK)
    _bd_lane_view_zoom (self, pow (ZOOM_PER_WHEEL_STEP, -dy / step),
                        to_axis (self, self->pointer_x));
  else if (state & GDK_SHIFT_MASK || fabs (dx) > fabs (dy))
    _bd_lane_view_pan (self, PAN_PER_STEP * (fabs (dx) > fabs (dy) ? dx : dy) / step);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

void
_bd_lane_view_init_pointer (BdLaneView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *long_press = gtk_gesture_long_press_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  const gpointer controllers[] = { motion, scroll, click, long_press, drag, pinch };

  gtk_event_controller_set_propagation_phase (scroll, GTK_PHASE_CAPTURE);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  gtk_gesture_single_set_touch_only (GTK_GESTURE_SINGLE (long_press), TRUE);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (long_press, "pressed", G_CALLBACK (open_menu_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}
