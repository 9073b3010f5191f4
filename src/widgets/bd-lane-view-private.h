#pragma once

#include "bd-lane-view.h"

typedef enum
{
  BD_LANE_DRAG_NONE,
  BD_LANE_DRAG_PAN,
  BD_LANE_DRAG_RANGE,
} BdLaneDrag;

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

  gboolean has_pointer;
  double pointer_x;
  double pointer_y;
  guint hover_source;

  BdLaneDrag drag;
  BdRange dragged_range;
  BdTimeAxis gesture_axis;
  int gesture_scroll_y;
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

/* Picks again once the picture under a resting pointer has changed. */
void _bd_lane_view_queue_hover (BdLaneView *self);

void _bd_lane_view_init_pointer (BdLaneView *self);
void _bd_lane_view_init_keys (BdLaneView *self);
