#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"
#include "paint/lanes/bd-lane-painter.h"

/* What is painted over the lanes of a critical path. */

/* A BdLaneOverlayFunc whose data is a BdCriticalPathLanes. It adds the arrows between threads, the
 * patterns of blockers and inferred links, and the sub-objectives, in time that depends only on the
 * pixels.
 */
void bd_critical_path_overlay_paint (const BdLaneLayout *layout,
                                     cairo_t *cr,
                                     const BdLanePainter *painter,
                                     gpointer lanes);
