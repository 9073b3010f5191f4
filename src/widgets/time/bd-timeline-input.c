#include <math.h>

#include "widgets/time/bd-timeline-private.h"

#define EDGE_REACH 5
#define MIN_DRAG 3

/* One key press moves by this share of the range. */
#define KEY_STEP 0.1

static gint64
to_time (BdTimeline *self, double x)
{
  BdTimePainter time = _bd_timeline_get_painter (self).time;

  return bd_time_axis_to_time (&time.axis, x - time.x);
}

static gboolean
is_over_names (BdTimeline *self, double x)
{
  return x < _bd_timeline_get_painter (self).time.x;
}

/* If @x is at an edge of the range, gives the time of the other edge. */
static gboolean
find_opposite_edge (BdTimeline *self, double x, gint64 *time_ns)
{
  if (!_bd_timeline_has_range (self))
    return FALSE;

  BdTimePainter time = _bd_timeline_get_painter (self).time;
  BdRange range = _bd_timeline_get_range (self);
  double to_start = fabs (time.x + bd_time_axis_to_x (&time.axis, range.start_ns) - x);
  double to_end = fabs (time.x + bd_time_axis_to_x (&time.axis, range.end_ns) - x);

  *time_ns = to_start < to_end ? range.end_ns : range.start_ns;
  return MIN (to_start, to_end) <= EDGE_REACH;
}

static void
select_range (BdTimeline *self, BdRange range)
{
  _bd_timeline_show_range (self, range);
  g_signal_emit_by_name (self, "range-selected", range.start_ns, range.end_ns);
}

static void
activate_lane (BdTimeline *self, guint lane, GdkModifierType state)
{
  if (self->activity == NULL || lane >= self->activity->n_lanes)
    return;

  _bd_timeline_move_cursor (self, lane);
  g_signal_emit_by_name (self, "track-activated", self->activity->lanes[lane].track,
                         (state & GDK_CONTROL_MASK) != 0);
}

/* The marks of a faded thread are not listed anywhere, so a click there picks the thread. */
static const BdTimeMark *
pick_collection (BdTimeline *self, double x, double y)
{
  BdTimelinePainter painter = _bd_timeline_get_painter (self);
  guint lane = bd_timeline_painter_pick_lane (&painter, y);
  guint signal_id = g_signal_lookup ("collection-activated", BD_TYPE_TIMELINE);

  if (lane == BD_NONE || is_over_names (self, x) ||
      !bd_query_has_track (self->query, self->activity->lanes[lane].track) ||
      !g_signal_has_handler_pending (self, signal_id, 0, FALSE))
    return NULL;

  return bd_time_painter_pick_gc (
      &painter.time, painter.marks, painter.n_marks, self->activity->lanes[lane].track, x,
      y - bd_timeline_painter_get_lane_y (&painter, lane), painter.lane_height - 1);
}

static const char *
choose_cursor (BdTimeline *self, double x, double y)
{
  gint64 edge_ns;

  if (self->is_dragging || find_opposite_edge (self, x, &edge_ns))
    return "ew-resize";
  if (pick_collection (self, x, y) != NULL)
    return "pointer";

  return is_over_names (self, x) ? "default" : "text";
}

static void
motion_cb (BdTimeline *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  if (self->profile != NULL)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), choose_cursor (self, x, y));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
leave_cb (BdTimeline *self)
{
  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
click (BdTimeline *self, double x, double y, GdkModifierType state)
{
  BdTimelinePainter painter = _bd_timeline_get_painter (self);
  gint64 time_ns = to_time (self, x);
  const BdTimeMark *mark = pick_collection (self, x, y);

  if (mark != NULL)
    g_signal_emit_by_name (self, "collection-activated", mark->track, mark->range.start_ns);
  else if (!is_over_names (self, x) &&
           (time_ns < self->range.start_ns || time_ns > self->range.end_ns))
    select_range (self, BD_RANGE_ALL);
  else
    activate_lane (self, bd_timeline_painter_pick_lane (&painter, y), state);
}

static void
drag_begin_cb (BdTimeline *self, double x, double y, GtkGesture *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->profile != NULL && !find_opposite_edge (self, x, &self->anchor_ns))
    self->anchor_ns = to_time (self, x);
}

static void
drag_update_cb (BdTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (self->profile == NULL || (!self->is_dragging && fabs (dx) < MIN_DRAG))
    return;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);

  gint64 time_ns = to_time (self, x + dx);

  if (time_ns == self->anchor_ns)
    return;

  self->is_dragging = TRUE;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  _bd_timeline_show_range (
      self, (BdRange){ MIN (time_ns, self->anchor_ns), MAX (time_ns, self->anchor_ns) });
}

static void
drag_end_cb (BdTimeline *self)
{
  gboolean was_dragging = self->is_dragging;

  self->is_dragging = FALSE;
  if (was_dragging && self->profile != NULL)
    select_range (self, self->range);
}

static void
released_cb (BdTimeline *self, int n_presses, double x, double y, GtkEventController *gesture)
{
  if (self->profile != NULL && n_presses == 1)
    click (self, x, y, gtk_event_controller_get_current_event_state (gesture));
}

/* With nothing selected, a plain arrow starts with a stretch at the end that it points away from.
 */
static void
nudge_range (BdTimeline *self, int direction, GdkModifierType state)
{
  BdTimeAxis axis = bd_time_axis (self->profile->range, 1);
  BdRange range = _bd_timeline_get_range (self);
  gint64 step_ns =
      direction * MAX (1, (gint64) ((double) (range.end_ns - range.start_ns) * KEY_STEP));

  bd_time_axis_show (&axis, range);
  if (state & GDK_SHIFT_MASK)
    bd_time_axis_show (&axis, (BdRange){ range.start_ns, range.end_ns + step_ns });
  else if (state & GDK_CONTROL_MASK)
    bd_time_axis_show (&axis, (BdRange){ range.start_ns + step_ns, range.end_ns });
  else if (_bd_timeline_has_range (self))
    bd_time_axis_pan (&axis, direction * 0.5);
  else
    bd_time_axis_zoom (&axis, 1 / KEY_STEP, direction > 0 ? 0 : 1);

  if (axis.visible.start_ns != range.start_ns || axis.visible.end_ns != range.end_ns)
    select_range (self, axis.visible);
}

static void
step_cursor (BdTimeline *self, int direction)
{
  int lane = (int) self->cursor_lane + direction;

  if (self->activity != NULL && lane >= 0 && (guint) lane < self->activity->n_lanes)
    _bd_timeline_move_cursor (self, lane);
}

static gboolean
key_pressed_cb (BdTimeline *self, guint key, guint keycode, GdkModifierType state)
{
  if (self->profile == NULL || state & (GDK_ALT_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      nudge_range (self, key == GDK_KEY_Left ? -1 : 1, state);
      return GDK_EVENT_STOP;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      step_cursor (self, key == GDK_KEY_Up ? -1 : 1);
      return GDK_EVENT_STOP;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_space:
      activate_lane (self, self->cursor_lane, state);
      return GDK_EVENT_STOP;
    case GDK_KEY_Escape:
      if (!_bd_timeline_has_range (self))
        return GDK_EVENT_PROPAGATE;
      select_range (self, BD_RANGE_ALL);
      return GDK_EVENT_STOP;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static gboolean
query_tooltip_cb (BdTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  if (self->profile == NULL || by_keyboard || !is_over_names (self, x))
    return FALSE;

  BdTimelinePainter painter = _bd_timeline_get_painter (self);
  guint lane = bd_timeline_painter_pick_lane (&painter, y);

  if (lane == BD_NONE)
    return FALSE;

  g_autofree char *text = _bd_timeline_describe_lane (self, lane);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

void
_bd_timeline_init_input (BdTimeline *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *clicks = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  const gpointer controllers[] = { motion, keys, clicks, drag };

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  g_signal_connect_swapped (clicks, "released", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);

  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}
