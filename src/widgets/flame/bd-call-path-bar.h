#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"
#include "widgets/bd-canvas.h"

/* A critical path's time as a bar stacked by kind, over its legend. */
#define BD_TYPE_CALL_PATH_BAR (bd_call_path_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdCallPathBar, bd_call_path_bar, BD, CALL_PATH_BAR, BdCanvas)

/* @lanes may be NULL, and must live until it is replaced. */
void bd_call_path_bar_set_lanes (BdCallPathBar *self, BdCriticalPathLanes *lanes);
