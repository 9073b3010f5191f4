#pragma once

#include "bd-canvas.h"
#include "paint/bd-path-lanes.h"

/* A critical path's time as a bar stacked by kind, over its legend. */
#define BD_TYPE_PATH_BAR (bd_path_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdPathBar, bd_path_bar, BD, PATH_BAR, BdCanvas)

/* @lanes may be NULL, and must live until it is replaced. */
void bd_path_bar_set_lanes (BdPathBar *self, BdPathLanes *lanes);
