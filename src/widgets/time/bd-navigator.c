#include "widgets/time/bd-navigator.h"

#include <math.h>

#define ZOOM_PER_KEY 1.5
#define PAN_PER_STEP 0.1
#define TOUCHPAD_PIXELS_PER_STEP 25

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller);
}

static void
hover_idle_cb (gpointer data)
{
  BdNavigator *self = data;

  self->hover_source = 0;
  self->kind->hover (self->view);
}

void
bd_navigator_queue_hover (BdNavigator *self)
{
  if (self->has_pointer && self->hover_source == 0)
    self->hover_source = g_idle_add_once (hover_idle_cb, self);
}

static void
motion_cb (BdNavigator *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  self->kind->hover (self->view);
}

static void
leave_cb (BdNavigator *self)
{
  self->has_pointer = FALSE;
  self->kind->hover (self->view);
}

static void
open_menu_cb (BdNavigator *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->kind->open_menu (self->view, x, y);
}

static void
pressed_cb (BdNavigator *self, int n_presses, double x, double y, GtkEventController *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (gesture)))
    {
      open_menu_cb (self, x, y, GTK_GESTURE (gesture));
      gtk_event_controller_reset (gesture);
    }
}

static void
released_cb (BdNavigator *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  if (gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_PRIMARY)
    self->kind->click (self->view, n_presses, x, y, get_modifiers (gesture));
}

static void
gesture_begin_cb (BdNavigator *self)
{
  self->start_scroll_y = bd_canvas_get_scroll (self->view);
  self->kind->note_start (self->view);
}

static void
drag_update_cb (BdNavigator *self, double dx, double dy, GtkGestureDrag *gesture)
{
  GtkWidget *widget = GTK_WIDGET (self->view);
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  if (!self->is_dragging && gtk_drag_check_threshold (widget, 0, 0, (int) dx, (int) dy))
    {
      self->is_dragging = TRUE;
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (widget, "grabbing");
      if (self->kind->begin_drag != NULL)
        self->kind->begin_drag (self->view, x, y, get_modifiers (gesture));
    }

  if (self->is_dragging)
    self->kind->drag (self->view, x, dx, dy);
}

static void
drag_end_cb (BdNavigator *self)
{
  if (!self->is_dragging)
    return;

  self->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self->view), NULL);
  bd_navigator_queue_hover (self);
  if (self->kind->end_drag != NULL)
    self->kind->end_drag (self->view);
}

static void
pinch_cb (BdNavigator *self, double scale, GtkGesture *gesture)
{
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    self->kind->pinch (self->view, scale, x);
}

/* Plain scrolling up and down is left to the canvas. */
static gboolean
scroll_cb (BdNavigator *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType state = get_modifiers (controller);
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  double step = is_wheel ? 1 : TOUCHPAD_PIXELS_PER_STEP;

  if (state & GDK_CONTROL_MASK)
    self->kind->zoom_at (self->view, pow (self->kind->zoom_per_wheel_step, -dy / step),
                         self->pointer_x);
  else if (state & GDK_SHIFT_MASK || fabs (dx) > fabs (dy))
    self->kind->pan (self->view, PAN_PER_STEP * (fabs (dx) > fabs (dy) ? dx : dy) / step);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
scroll_by (BdNavigator *self, double pages)
{
  int distance = (int) (pages * gtk_widget_get_height (GTK_WIDGET (self->view)));

  bd_canvas_set_scroll (self->view, bd_canvas_get_scroll (self->view) + distance);
}

/* W, A, S and D take Shift, because plain letters are the window's: D drops samples. */
static gboolean
handle_view_key (BdNavigator *self, guint key)
{
  switch (key)
    {
    case GDK_KEY_0:
    case GDK_KEY_KP_0:
      self->kind->reset_zoom (self->view);
      return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      self->kind->zoom_on_selection (self->view, ZOOM_PER_KEY);
      return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      self->kind->zoom_on_selection (self->view, 1 / ZOOM_PER_KEY);
      return TRUE;
    case GDK_KEY_A:
    case GDK_KEY_D:
      self->kind->pan (self->view, key == GDK_KEY_A ? -PAN_PER_STEP : PAN_PER_STEP);
      return TRUE;
    case GDK_KEY_W:
    case GDK_KEY_S:
      scroll_by (self, key == GDK_KEY_W ? -0.125 : 0.125);
      return TRUE;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      scroll_by (self, key == GDK_KEY_Page_Up ? -0.75 : 0.75);
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
key_pressed_cb (BdNavigator *self, guint key, guint keycode, GdkModifierType state)
{
  gboolean has_shift = (state & GDK_SHIFT_MASK) != 0;

  if (!gtk_widget_is_focus (GTK_WIDGET (self->view)) ||
      state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_F10 && has_shift)
    key = GDK_KEY_Menu;

  bd_canvas_ensure_arranged (self->view);
  return self->kind->press_key (self->view, key, has_shift) || handle_view_key (self, key);
}

void
bd_navigator_init (BdNavigator *self, const BdNavigatorKind *kind, BdCanvas *view)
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

  *self = (BdNavigator){ kind, view };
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
  g_signal_connect_swapped (long_press, "pressed", G_CALLBACK (open_menu_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (gesture_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (view), controllers[i]);
}

void
bd_navigator_stop (BdNavigator *self)
{
  self->has_pointer = FALSE;
  g_clear_handle_id (&self->hover_source, g_source_remove);
}
