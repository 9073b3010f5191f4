#pragma once

#include "widgets/time/bd-lane-view.h"
#include "widgets/time/bd-navigator.h"

struct _BdLaneView
{
  BdCanvas parent_instance;

  GPtrArray *lanes;
  BdLaneLayout *layout; /* see _bd_lane_view_get_layout() */
  BdTimeAxis axis;
  BdRange range;
  BdLaneOverlayFunc overlay_func;
  gpointer overlay_data;

  BdLaneSpot selected;
  BdLaneSpot hovered;
  gint64 anchor_ns; /* within the selection: the time that Up and Down keep to */
  gboolean wants_reveal;

  BdNavigator navigator;
  BdTimeAxis gesture_axis; /* when the gesture began */
  gboolean drags_range;
  BdRange dragged_range;
};

const BdLaneLayout *_bd_lane_view_get_layout (BdLaneView *self);

/* These are the user's doing, and emit their signals. */
void _bd_lane_view_select (BdLaneView *self, BdLaneSpot spot);
void _bd_lane_view_hover (BdLaneView *self, BdLaneSpot spot);
void _bd_lane_view_select_range (BdLaneView *self, BdRange range);
void _bd_lane_view_toggle_collapsed (BdLaneView *self, BdLane *lane);

/* @x is on the axis, and @share is of its width. */
void _bd_lane_view_zoom (BdLaneView *self, double factor, double x);
void _bd_lane_view_pan (BdLaneView *self, double share);

/* bd-lane-view-keys.c: these fit BdNavigatorKind. */
gboolean _bd_lane_view_press_key (gpointer view, guint key, gboolean has_shift);
void _bd_lane_view_zoom_on_selection (gpointer view, double factor);

/* bd-lane-view-pointer.c */
void _bd_lane_view_init_navigator (BdLaneView *self);
