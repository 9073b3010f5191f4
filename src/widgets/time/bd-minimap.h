#pragma once

#include "widgets/time/bd-lane-view.h"

/* A minimap is a small picture of the whole time of a lane view, with a frame round the part in
 * view. It shows the selected lane, or else the first that has boxes. A drag moves the frame or one
 * of its edges; one that starts outside draws a new frame. The view's own keys do all of this too.
 *
 * It leaves the width of the view's titles free, for the child @corner. Put it right above
 * the view.
 */
#define BD_TYPE_MINIMAP (bd_minimap_get_type ())
G_DECLARE_FINAL_TYPE (BdMinimap, bd_minimap, BD, MINIMAP, BdLaneView)

/* @view has an axis of its own. */
GtkWidget *bd_minimap_new (BdLaneView *view, GtkWidget *corner);
