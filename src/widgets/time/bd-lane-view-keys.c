#include "widgets/time/bd-lane-view-private.h"

#define PAN_PER_KEY 0.1

static BdLaneSpot
spot_of_lane (BdLane *lane)
{
  return (BdLaneSpot){ lane, 0, BD_NONE };
}

/* Without a selection, any step leads to the first lane in view. */
static BdLaneSpot
step_lane (BdLaneView *self, int step)
{
  const BdLaneLayout *layout = _bd_lane_view_get_layout (self);
  const BdLanePlace *place = bd_lane_layout_find (layout, self->selected.lane);
  BdLaneSpot spot;

  if (place == NULL)
    {
      bd_lane_layout_pick (layout, 0, layout->view.row_height, &spot);
      return spot;
    }

  gssize next = place - layout->places + step;

  return spot_of_lane (layout->places[CLAMP (next, 0, (gssize) layout->n_places - 1)].lane);
}

static BdLaneSpot
find_in_row (BdLaneView *self, guint32 row, BdRange within)
{
  BdLane *lane = self->selected.lane;
  gint64 time_ns =
      CLAMP (self->anchor_ns, within.start_ns, MAX (within.start_ns, within.end_ns - 1));

  return (BdLaneSpot){ lane, row, bd_lane_find_nearest (lane, row, time_ns, within) };
}

/* Where there is nothing further down in the lane, the way leads to the next lane's title. */
static BdLaneSpot
step_down (BdLaneView *self)
{
  BdLaneSpot from = self->selected;
  BdLaneSpot spot = BD_LANE_SPOT_NONE;
  gboolean is_item = from.item != BD_NONE;

  if (from.lane == NULL || (!is_item && from.lane->fold == BD_LANE_COLLAPSED))
    return step_lane (self, 1);

  if (is_item && from.lane->is_nested)
    spot = find_in_row (self, from.row + 1, bd_lane_get_range (from.lane, from.item));
  else
    for (guint32 row = is_item ? from.row + 1 : 0;
         spot.item == BD_NONE && row < bd_lane_get_n_rows (from.lane); row++)
      spot = find_in_row (self, row, self->axis.visible);

  return spot.item != BD_NONE ? spot : step_lane (self, 1);
}

static BdLaneSpot
step_up (BdLaneView *self)
{
  BdLaneSpot from = self->selected;
  BdLaneSpot spot = BD_LANE_SPOT_NONE;

  if (from.item == BD_NONE)
    return step_lane (self, -1);

  if (from.row > 0)
    spot = find_in_row (self, from.row - 1, bd_lane_get_range (from.lane, from.item));
  for (guint32 row = from.row; spot.item == BD_NONE && row-- > 0;)
    spot = find_in_row (self, row, self->axis.visible);

  return spot.item != BD_NONE ? spot : spot_of_lane (from.lane);
}

static void
go_to (BdLaneView *self, BdLaneSpot spot)
{
  if (spot.lane == NULL)
    return;

  g_autofree char *text = bd_lane_spot_describe (spot);

  _bd_lane_view_select (self, spot);
  bd_lane_view_reveal_selected (self);
  g_signal_emit_by_name (self, "hovered", text);
}

/* On a title, Left and Right close and open the lane, as in a tree. */
static void
step_sideways (BdLaneView *self, int step)
{
  BdLaneSpot spot = self->selected;

  if (spot.lane == NULL)
    _bd_lane_view_pan (self, step * PAN_PER_KEY);
  else if (spot.item == BD_NONE && step < 0)
    bd_lane_view_set_fold (self, spot.lane,
                           spot.lane->fold == BD_LANE_UNFOLDED ? BD_LANE_OPEN : BD_LANE_COLLAPSED);
  else if (spot.item == BD_NONE)
    bd_lane_view_set_fold (self, spot.lane,
                           bd_lane_has_fold (spot.lane) ? BD_LANE_UNFOLDED : BD_LANE_OPEN);
  else if ((spot.item = bd_lane_step (spot.lane, spot.row, spot.item, step)) != BD_NONE)
    go_to (self, spot);
}

static void
go_to_end (BdLaneView *self, int step)
{
  BdLaneSpot spot = self->selected;
  gint64 time_ns = step < 0 ? -BD_TIME_LIMIT : BD_TIME_LIMIT;

  if (spot.item == BD_NONE)
    spot = step_lane (self, step * (int) self->lanes->len);
  else
    spot.item = bd_lane_find_nearest (spot.lane, spot.row, time_ns, BD_RANGE_ALL);

  go_to (self, spot);
}

static BdRange
get_current_range (BdLaneView *self)
{
  return self->selected.item != BD_NONE
             ? bd_lane_get_range (self->selected.lane, self->selected.item)
             : self->axis.visible;
}

static void
activate (BdLaneView *self)
{
  if (self->selected.item != BD_NONE)
    bd_lane_view_zoom_to (self, get_current_range (self));
  else if (self->selected.lane != NULL)
    _bd_lane_view_toggle_collapsed (self, self->selected.lane);
}

static void
open_menu (BdLaneView *self)
{
  const BdLaneLayout *layout = _bd_lane_view_get_layout (self);
  cairo_rectangle_int_t area = { 0 };

  bd_lane_layout_get_area (layout, self->selected, &area);
  g_signal_emit_by_name (self, "context-menu", area.x + area.width / 2.0,
                         (double) CLAMP (area.y + layout->view.row_height, 0, layout->view.height));
}

static gboolean
back_out (BdLaneView *self)
{
  const BdTimeAxis *axis = &self->axis;

  if (axis->visible.start_ns != axis->bounds.start_ns ||
      axis->visible.end_ns != axis->bounds.end_ns)
    bd_lane_view_set_visible_range (self, axis->bounds);
  else if (self->selected.lane != NULL)
    _bd_lane_view_select (self, BD_LANE_SPOT_NONE);
  else if (self->range.start_ns != BD_RANGE_ALL.start_ns ||
           self->range.end_ns != BD_RANGE_ALL.end_ns)
    _bd_lane_view_select_range (self, BD_RANGE_ALL);
  else
    return FALSE;

  return TRUE;
}

gboolean
_bd_lane_view_press_key (gpointer view, guint key, gboolean has_shift)
{
  BdLaneView *self = view;

  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_KP_Up:
      go_to (self, has_shift ? step_lane (self, self->selected.item == BD_NONE ? -1 : 0)
                             : step_up (self));
      return TRUE;
    case GDK_KEY_Down:
    case GDK_KEY_KP_Down:
      go_to (self, has_shift ? step_lane (self, 1) : step_down (self));
      return TRUE;
    case GDK_KEY_Left:
    case GDK_KEY_KP_Left:
      step_sideways (self, -1);
      return TRUE;
    case GDK_KEY_Right:
    case GDK_KEY_KP_Right:
      step_sideways (self, 1);
      return TRUE;
    case GDK_KEY_Home:
    case GDK_KEY_End:
      go_to_end (self, key == GDK_KEY_Home ? -1 : 1);
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      activate (self);
      return TRUE;
    case GDK_KEY_space:
      _bd_lane_view_select_range (self, get_current_range (self));
      return TRUE;
    case GDK_KEY_Menu:
      open_menu (self);
      return TRUE;
    case GDK_KEY_Escape:
      return back_out (self);
    default:
      return FALSE;
    }
}

void
_bd_lane_view_zoom_on_selection (gpointer view, double factor)
{
  BdLaneView *self = view;
  BdRange range = get_current_range (self);
  double start = MAX (bd_time_axis_to_x (&self->axis, range.start_ns), 0);
  double end = MIN (bd_time_axis_to_x (&self->axis, range.end_ns), self->axis.width);

  _bd_lane_view_zoom (self, factor, start <= end ? (start + end) / 2 : self->axis.width / 2);
}
