#include "widgets/time/bd-lane-view-private.h"

static BdLanePart
pick (BdLaneView *self, double x, double y, BdLaneSpot *spot)
{
  return bd_lane_layout_pick (bd_lane_view_get_layout (self), x, y, spot);
}

static void
toggle_collapsed (BdLaneView *self, BdLane *lane)
{
  if (bd_lane_can_collapse (lane))
    bd_lane_view_set_fold (self, lane,
                           lane->fold == BD_LANE_COLLAPSED ? BD_LANE_OPEN : BD_LANE_COLLAPSED);
}

static const char *
hover (BdNavigator *navigator, const BdPointer *pointer)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneSpot spot = BD_LANE_SPOT_NONE;
  BdLanePart part =
      pointer != NULL ? pick (self, pointer->x, pointer->y, &spot) : BD_LANE_PART_NONE;

  _bd_lane_view_hover (
      self, spot.item != BD_NONE || part == BD_LANE_PART_TITLE ? spot : BD_LANE_SPOT_NONE);
  return part == BD_LANE_PART_FOLD ? "pointer" : NULL;
}

static void
open_menu (BdNavigator *navigator, double x, double y)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneSpot spot;

  pick (self, x, y, &spot);
  _bd_lane_view_select (self, spot, bd_lane_view_to_time (self, x));
  g_signal_emit_by_name (self, "context-menu", x, y);
}

static void
click (BdNavigator *navigator, const BdPointer *pointer, int n_presses)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  gint64 time_ns = bd_lane_view_to_time (self, pointer->x);
  BdLaneSpot spot;

  switch (pick (self, pointer->x, pointer->y, &spot))
    {
    case BD_LANE_PART_RULER:
      bd_lane_view_select_range (self, BD_RANGE_ALL);
      break;
    case BD_LANE_PART_TITLE:
      toggle_collapsed (self, spot.lane);
      _bd_lane_view_select (self, spot, time_ns);
      break;
    case BD_LANE_PART_FOLD:
      bd_lane_view_set_fold (self, spot.lane,
                             spot.lane->fold == BD_LANE_OPEN ? BD_LANE_UNFOLDED : BD_LANE_OPEN);
      break;
    default:
      _bd_lane_view_select (self, spot.item != BD_NONE ? spot : BD_LANE_SPOT_NONE, time_ns);
      if (n_presses == 2 && spot.item != BD_NONE)
        bd_lane_view_zoom_to (self, bd_lane_get_range (spot.lane, spot.item));
    }
}

static BdLaneSpot
spot_of_lane (BdLane *lane)
{
  return (BdLaneSpot){ lane, 0, BD_NONE };
}

/* Without a selection, any step leads to the first lane in view. */
static BdLaneSpot
step_lane (BdLaneView *self, int step)
{
  const BdLaneLayout *layout = bd_lane_view_get_layout (self);
  const BdLanePlace *place = bd_lane_layout_find (layout, self->selected.lane);
  BdLaneSpot spot;

  if (place == NULL)
    {
      bd_lane_layout_pick (layout, 0, layout->ruler_height, &spot);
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

  _bd_lane_view_select (self, spot, self->anchor_ns);
  bd_lane_view_reveal_selected (self);
  g_signal_emit_by_name (self, "hovered", text);
}

/* On a title, Left and Right close and open the lane, as in a tree. */
static void
step_sideways (BdLaneView *self, int step)
{
  BdLaneSpot spot = self->selected;

  if (spot.lane == NULL)
    bd_navigator_pan (BD_NAVIGATOR (self), step);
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

static void
activate (BdLaneView *self)
{
  BdLaneSpot spot = self->selected;

  if (spot.item != BD_NONE)
    bd_lane_view_zoom_to (self, bd_lane_view_get_current_range (self));
  else if (spot.lane != NULL)
    toggle_collapsed (self, spot.lane);
}

static void
open_menu_at_selection (BdLaneView *self)
{
  const BdLaneLayout *layout = bd_lane_view_get_layout (self);
  cairo_rectangle_int_t area = { 0 };

  bd_lane_layout_get_area (layout, self->selected, &area);
  g_signal_emit_by_name (self, "context-menu", area.x + area.width / 2.0,
                         (double) CLAMP (area.y + layout->view.row_height, 0, layout->view.height));
}

static gboolean
back_out (BdLaneView *self)
{
  const BdTimeAxis *axis = &self->axis;

  if (!bd_range_is_same (axis->visible, axis->bounds))
    bd_lane_view_set_visible_range (self, axis->bounds);
  else if (self->selected.lane != NULL)
    _bd_lane_view_select (self, BD_LANE_SPOT_NONE, self->anchor_ns);
  else if (!bd_range_is_same (bd_lane_view_get_range (self), BD_RANGE_ALL))
    bd_lane_view_select_range (self, BD_RANGE_ALL);
  else
    return FALSE;

  return TRUE;
}

static gboolean
press_key (BdNavigator *navigator, guint key, GdkModifierType modifiers)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  gboolean is_on_item = self->selected.item != BD_NONE;
  gboolean has_shift = (modifiers & GDK_SHIFT_MASK) != 0;

  switch (key)
    {
    case GDK_KEY_Up:
      go_to (self, has_shift ? step_lane (self, is_on_item ? 0 : -1) : step_up (self));
      return TRUE;
    case GDK_KEY_Down:
      go_to (self, has_shift ? step_lane (self, 1) : step_down (self));
      return TRUE;
    case GDK_KEY_Left:
      step_sideways (self, -1);
      return TRUE;
    case GDK_KEY_Right:
      step_sideways (self, 1);
      return TRUE;
    case GDK_KEY_Home:
    case GDK_KEY_End:
      go_to_end (self, key == GDK_KEY_Home ? -1 : 1);
      return TRUE;
    case GDK_KEY_Return:
      activate (self);
      return TRUE;
    case GDK_KEY_space:
      bd_lane_view_select_range (self, bd_lane_view_get_current_range (self));
      return TRUE;
    case GDK_KEY_Menu:
      open_menu_at_selection (self);
      return TRUE;
    case GDK_KEY_Escape:
      return back_out (self);
    default:
      return FALSE;
    }
}

static double
get_selection_x (BdNavigator *navigator)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  const BdLaneViewport *view = &bd_lane_view_get_layout (self)->view;
  BdRange range = bd_lane_view_get_current_range (self);
  double start = MAX (bd_time_axis_to_x (&view->axis, range.start_ns), 0);
  double end = MIN (bd_time_axis_to_x (&view->axis, range.end_ns), view->axis.width);

  return view->titles_width + (start <= end ? (start + end) / 2 : view->axis.width / 2);
}

void
_bd_lane_view_class_init_input (BdNavigatorClass *klass)
{
  klass->hover = hover;
  klass->click = click;
  klass->open_menu = open_menu;
  klass->press_key = press_key;
  klass->get_selection_x = get_selection_x;
}
