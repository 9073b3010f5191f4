#include "profile/bd-format.h"
#include "widgets/time/bd-lane-view-private.h"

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

static void
hover (gpointer view)
{
  static const char *const cursors[] = {
    [BD_LANE_PART_RULER] = "text",
    [BD_LANE_PART_FOLD] = "pointer",
  };
  BdLaneView *self = view;
  const BdNavigator *navigator = &self->navigator;
  BdLaneSpot spot = BD_LANE_SPOT_NONE;

  if (navigator->is_dragging)
    return;

  BdLanePart part = navigator->has_pointer
                        ? pick (self, navigator->pointer_x, navigator->pointer_y, &spot)
                        : BD_LANE_PART_NONE;

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[part]);
  _bd_lane_view_hover (
      self, spot.item != BD_NONE || part == BD_LANE_PART_TITLE ? spot : BD_LANE_SPOT_NONE);
}

static void
select_at (BdLaneView *self, BdLaneSpot spot, double x)
{
  self->anchor_ns = bd_time_axis_to_time (&self->axis, to_axis (self, x));
  _bd_lane_view_select (self, spot);
}

static void
open_menu (gpointer self, double x, double y)
{
  BdLaneSpot spot;

  pick (self, x, y, &spot);
  select_at (self, spot, x);
  g_signal_emit_by_name (self, "context-menu", x, y);
}

static void
click (gpointer self, int n_presses, double x, double y, GdkModifierType state)
{
  BdLaneSpot spot;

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
note_start (gpointer view)
{
  BdLaneView *self = view;

  self->gesture_axis = self->axis;
}

static void
begin_drag (gpointer view, double x, double y, GdkModifierType state)
{
  BdLaneView *self = view;
  BdLaneSpot spot;

  self->drags_range = pick (self, x, y, &spot) == BD_LANE_PART_RULER || state & GDK_SHIFT_MASK;
  _bd_lane_view_hover (self, BD_LANE_SPOT_NONE);
  if (self->drags_range)
    gtk_widget_set_cursor_from_name (view, "text");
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
drag (gpointer view, double x, double dx, double dy)
{
  BdLaneView *self = view;
  BdTimeAxis axis = self->gesture_axis;

  if (self->drags_range)
    {
      drag_range (self, x, x + dx);
      return;
    }

  bd_time_axis_pan (&axis, -dx);
  bd_lane_view_set_visible_range (self, axis.visible);
  bd_canvas_set_scroll (view, self->navigator.start_scroll_y - (int) dy);
}

static void
end_drag (gpointer view)
{
  BdLaneView *self = view;

  if (!self->drags_range)
    return;

  self->drags_range = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", NULL);
  if (self->dragged_range.end_ns > self->dragged_range.start_ns)
    _bd_lane_view_select_range (self, self->dragged_range);
}

static void
pinch (gpointer view, double scale, double x)
{
  BdLaneView *self = view;
  BdTimeAxis axis = self->gesture_axis;

  bd_time_axis_zoom (&axis, scale, to_axis (self, x));
  bd_lane_view_set_visible_range (self, axis.visible);
}

static void
zoom_at (gpointer self, double factor, double x)
{
  _bd_lane_view_zoom (self, factor, to_axis (self, x));
}

static void
reset_zoom (gpointer self)
{
  bd_lane_view_set_visible_range (self, bd_lane_view_get_axis (self)->bounds);
}

static void
pan (gpointer self, double share)
{
  _bd_lane_view_pan (self, share);
}

void
_bd_lane_view_init_navigator (BdLaneView *self)
{
  static const BdNavigatorKind kind = {
    .zoom_per_wheel_step = 1.35,
    .hover = hover,
    .click = click,
    .open_menu = open_menu,
    .note_start = note_start,
    .begin_drag = begin_drag,
    .drag = drag,
    .end_drag = end_drag,
    .pinch = pinch,
    .zoom_at = zoom_at,
    .zoom_on_selection = _bd_lane_view_zoom_on_selection,
    .reset_zoom = reset_zoom,
    .pan = pan,
    .press_key = _bd_lane_view_press_key,
  };

  bd_navigator_init (&self->navigator, &kind, BD_CANVAS (self));
}
