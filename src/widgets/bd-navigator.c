#include "widgets/bd-navigator.h"

#include <math.h>

#define ZOOM_PER_KEY 1.5
#define WIDTHS_PER_PAN_STEP 0.1
#define ROWS_PER_WHEEL_STEP 3
#define TOUCHPAD_PIXELS_PER_STEP 25

/* Less than GTK's threshold, so that a short range can be selected. */
#define MIN_RANGE_DRAG 3

typedef struct
{
  BdPointer pointer;
  gboolean has_pointer;
  guint hover_source;

  /* Of the last press. */
  BdPointer press;
  BdGrip grip;
  int n_presses; /* 0 once it can no longer be a click */
  int start_scroll_y;
  gboolean is_dragging;
} BdNavigatorPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdNavigator, bd_navigator, BD_TYPE_CANVAS)

static const struct
{
  const char *hovering;
  const char *dragging;
} grip_cursors[] = {
  [BD_GRIP_VIEW] = { NULL, "grabbing" },
  [BD_GRIP_NEW_RANGE] = { "text", "text" },
  [BD_GRIP_RANGE_START] = { "ew-resize", "ew-resize" },
  [BD_GRIP_RANGE_END] = { "ew-resize", "ew-resize" },
  [BD_GRIP_RANGE] = { "grab", "grabbing" },
};

static BdGrip
find_grip (BdNavigator *self, const BdPointer *pointer)
{
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);

  return klass->find_grip != NULL ? klass->find_grip (self, pointer) : BD_GRIP_VIEW;
}

const BdPointer *
bd_navigator_get_pointer (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  return priv->has_pointer && !priv->is_dragging ? &priv->pointer : NULL;
}

static void
update_hover (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);
  const BdPointer *pointer = bd_navigator_get_pointer (self);
  const char *cursor = klass->hover != NULL ? klass->hover (self, pointer) : NULL;
  BdGrip grip = pointer != NULL ? find_grip (self, pointer) : BD_GRIP_NONE;

  if (priv->is_dragging)
    cursor = grip_cursors[priv->grip].dragging;
  else if (cursor == NULL || grip == BD_GRIP_RANGE_START || grip == BD_GRIP_RANGE_END)
    cursor = grip_cursors[grip].hovering;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursor);
}

static void
hover_idle_cb (gpointer self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  priv->hover_source = 0;
  update_hover (self);
}

void
bd_navigator_queue_hover (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  if (priv->has_pointer && priv->hover_source == 0)
    priv->hover_source = g_idle_add_once (hover_idle_cb, self);
}

static void
motion_cb (BdNavigator *self, double x, double y)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  priv->has_pointer = TRUE;
  priv->pointer = (BdPointer){ x, y };
  update_hover (self);
}

static void
leave_cb (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  priv->has_pointer = FALSE;
  update_hover (self);
}

/* Returns FALSE, and gives the press up, if it is meant for a child. */
static gboolean
note_press (BdNavigator *self, double x, double y, GtkGesture *gesture)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  BdPointer press = {
    x, y, gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture))
  };

  /* Another button may go down in the middle of a drag. */
  if (!priv->is_dragging)
    {
      priv->press = press;
      priv->grip = find_grip (self, &press);
    }

  if (priv->grip == BD_GRIP_NONE)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);

  return priv->grip != BD_GRIP_NONE;
}

static void
open_menu_cb (BdNavigator *self, double x, double y, GtkGesture *gesture)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);

  if (klass->open_menu == NULL)
    return;

  priv->n_presses = 0;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  klass->open_menu (self, x, y);
}

static void
pressed_cb (BdNavigator *self, int n_presses, double x, double y, GtkEventController *gesture)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  priv->n_presses = 0;
  if (!note_press (self, x, y, GTK_GESTURE (gesture)))
    return;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (gesture)))
    {
      open_menu_cb (self, x, y, GTK_GESTURE (gesture));
      gtk_event_controller_reset (gesture);
    }
  else if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) ==
           GDK_BUTTON_PRIMARY)
    {
      priv->n_presses = n_presses;
    }
}

/* After a layout, GTK makes up a motion from the pointer's present state. If the button is up by
 * then but its release is still unread, GTK cancels the click and calls the release unpaired. So
 * both kinds of release come here, and the press decides.
 */
static void
released_cb (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  int n_presses = priv->n_presses;

  priv->n_presses = 0;
  if (n_presses > 0)
    BD_NAVIGATOR_GET_CLASS (self)->click (self, &priv->press, n_presses);
}

static void
note_start (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  priv->start_scroll_y = bd_canvas_get_scroll (BD_CANVAS (self));
  BD_NAVIGATOR_GET_CLASS (self)->note_start (self);
}

static void
drag_begin_cb (BdNavigator *self, double x, double y, GtkGesture *gesture)
{
  if (note_press (self, x, y, gesture))
    note_start (self);
}

static gboolean
is_far_enough (BdNavigator *self, BdGrip grip, double dx, double dy)
{
  if (grip == BD_GRIP_VIEW)
    return gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) dx, (int) dy);

  return grip != BD_GRIP_NONE && fabs (dx) >= MIN_RANGE_DRAG;
}

static void
drag_update_cb (BdNavigator *self, double dx, double dy, GtkGesture *gesture)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);

  if (!priv->is_dragging)
    {
      if (!is_far_enough (self, priv->grip, dx, dy))
        return;

      priv->is_dragging = TRUE;
      priv->n_presses = 0;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      update_hover (self);
    }

  if (priv->grip == BD_GRIP_VIEW)
    {
      klass->move (self, &(BdMove){ .factor = 1, .dx = -dx, .is_from_start = TRUE });
      bd_canvas_set_scroll (BD_CANVAS (self), priv->start_scroll_y - (int) dy);
    }
  else
    {
      klass->drag_range (self, priv->grip, priv->press.x, priv->press.x + dx);
    }
}

static void
drag_end_cb (BdNavigator *self)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);

  if (!priv->is_dragging)
    return;

  priv->is_dragging = FALSE;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  bd_navigator_queue_hover (self);
  if (priv->grip != BD_GRIP_VIEW)
    BD_NAVIGATOR_GET_CLASS (self)->drop_range (self);
}

static gboolean
can_zoom (BdNavigator *self)
{
  return BD_NAVIGATOR_GET_CLASS (self)->zoom_per_wheel_step > 0;
}

static void
pinch_cb (BdNavigator *self, double scale, GtkGesture *gesture)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  double x, y;

  priv->n_presses = 0;
  if (can_zoom (self) && scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    BD_NAVIGATOR_GET_CLASS (self)->move (self, &(BdMove){ scale, x, .is_from_start = TRUE });
}

void
bd_navigator_pan (BdNavigator *self, double n_steps)
{
  double dx = n_steps * WIDTHS_PER_PAN_STEP * gtk_widget_get_width (GTK_WIDGET (self));

  BD_NAVIGATOR_GET_CLASS (self)->move (self, &(BdMove){ .factor = 1, .dx = dx });
}

static gboolean
scroll_cb (BdNavigator *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (self);
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  gboolean is_sideways = fabs (dx) > fabs (dy);
  double step = is_wheel ? 1 : TOUCHPAD_PIXELS_PER_STEP;
  int scroll_step = MIN (ROWS_PER_WHEEL_STEP * bd_canvas_get_row_height (BD_CANVAS (self)),
                         gtk_widget_get_height (GTK_WIDGET (self)) / 3);
  gboolean pans = !(modifiers & GDK_CONTROL_MASK) && (modifiers & GDK_SHIFT_MASK || is_sideways);

  if (!can_zoom (self) || !(pans || modifiers & GDK_CONTROL_MASK || klass->wheel_zooms))
    return bd_canvas_scroll_by (BD_CANVAS (self), is_wheel ? dy * scroll_step : dy);

  if (pans)
    bd_navigator_pan (self, (is_sideways ? dx : dy) / step);
  else
    klass->move (self, &(BdMove){ pow (klass->zoom_per_wheel_step, -dy / step), priv->pointer.x });

  return GDK_EVENT_STOP;
}

/* W, A, S and D take Shift, because plain letters are the window's: D drops samples. */
static gboolean
move_by_key (BdNavigator *self, guint key)
{
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);
  double height = gtk_widget_get_height (GTK_WIDGET (self));

  switch (key)
    {
    case GDK_KEY_0:
      klass->reset_zoom (self);
      return TRUE;
    case GDK_KEY_plus:
    case GDK_KEY_minus:
      klass->move (self, &(BdMove){ key == GDK_KEY_plus ? ZOOM_PER_KEY : 1 / ZOOM_PER_KEY,
                                    klass->get_selection_x (self) });
      return TRUE;
    case GDK_KEY_A:
    case GDK_KEY_D:
      bd_navigator_pan (self, key == GDK_KEY_A ? -1 : 1);
      return TRUE;
    case GDK_KEY_W:
    case GDK_KEY_S:
      bd_canvas_scroll_by (BD_CANVAS (self), height * (key == GDK_KEY_W ? -0.125 : 0.125));
      return TRUE;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      bd_canvas_scroll_by (BD_CANVAS (self), height * (key == GDK_KEY_Page_Up ? -0.75 : 0.75));
      return TRUE;
    default:
      return FALSE;
    }
}

static guint
get_usual_key (guint key, GdkModifierType modifiers)
{
  static const guint twins[][2] = {
    { GDK_KEY_KP_Up, GDK_KEY_Up },        { GDK_KEY_KP_Down, GDK_KEY_Down },
    { GDK_KEY_KP_Left, GDK_KEY_Left },    { GDK_KEY_KP_Right, GDK_KEY_Right },
    { GDK_KEY_KP_Enter, GDK_KEY_Return }, { GDK_KEY_KP_0, GDK_KEY_0 },
    { GDK_KEY_KP_Add, GDK_KEY_plus },     { GDK_KEY_KP_Subtract, GDK_KEY_minus },
    { GDK_KEY_equal, GDK_KEY_plus },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (twins); i++)
    if (key == twins[i][0])
      return twins[i][1];

  return key == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK ? GDK_KEY_Menu : key;
}

static gboolean
key_pressed_cb (BdNavigator *self, guint key, guint keycode, GdkModifierType modifiers)
{
  BdNavigatorClass *klass = BD_NAVIGATOR_GET_CLASS (self);

  if (!gtk_widget_is_focus (GTK_WIDGET (self)) || modifiers & (GDK_ALT_MASK | GDK_SUPER_MASK) ||
      (modifiers & GDK_CONTROL_MASK && !klass->takes_ctrl_keys))
    return GDK_EVENT_PROPAGATE;

  key = get_usual_key (key, modifiers);
  bd_canvas_ensure_arranged (BD_CANVAS (self));
  return (klass->press_key != NULL && klass->press_key (self, key, modifiers)) ||
         (can_zoom (self) && move_by_key (self, key));
}

static void
bd_navigator_dispose (GObject *object)
{
  BdNavigatorPrivate *priv = bd_navigator_get_instance_private (BD_NAVIGATOR (object));

  priv->has_pointer = FALSE;
  g_clear_handle_id (&priv->hover_source, g_source_remove);

  G_OBJECT_CLASS (bd_navigator_parent_class)->dispose (object);
}

static void
bd_navigator_class_init (BdNavigatorClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_navigator_dispose;
}

static void
bd_navigator_init (BdNavigator *self)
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
  g_signal_connect_swapped (click, "unpaired-release", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (long_press, "pressed", G_CALLBACK (open_menu_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (note_start), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);

  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}
