#pragma once

#include "widgets/time/bd-lane-view.h"

/* What bd-lane-view.c shares with bd-lane-view-input.c, which picks items by pointer and by key. */

/* These are the user's doing, and emit their signals. */
void _bd_lane_view_select (BdLaneView *self, BdLaneSpot spot, gint64 anchor_ns);
void _bd_lane_view_hover (BdLaneView *self, BdLaneSpot spot);

void _bd_lane_view_class_init_input (BdNavigatorClass *klass);
