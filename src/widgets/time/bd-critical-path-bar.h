#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "widgets/bd-canvas.h"

/* A critical path bar shows a critical path's time as a bar stacked by kind, over its legend. */
#define BD_TYPE_CRITICAL_PATH_BAR (bd_critical_path_bar_get_type ())
G_DECLARE_FINAL_TYPE (BdCriticalPathBar, bd_critical_path_bar, BD, CRITICAL_PATH_BAR, BdCanvas)

/* @path may be NULL, and must live until it is replaced. */
void bd_critical_path_bar_set_path (BdCriticalPathBar *self, const BdCriticalPath *path);
