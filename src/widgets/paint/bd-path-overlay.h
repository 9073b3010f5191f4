#pragma once

#include "paint/bd-lane-painter.h"
#include "paint/bd-path-lanes.h"

/* A BdLaneOverlayFunc whose data is a BdPathLanes. It adds the arrows between threads, the patterns
 * of blockers and inferred links, and the sub-objectives, in time that depends only on the pixels.
 */
void bd_path_overlay_paint (const BdLaneLayout *layout,
                            cairo_t *cr,
                            const BdLanePainter *painter,
                            gpointer lanes);
