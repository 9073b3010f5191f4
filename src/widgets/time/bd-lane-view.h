#pragma once

#include "paint/lanes/bd-lane-painter.h"
#include "widgets/bd-canvas.h"

/* Lanes on a time axis that zooms and pans. It knows nothing of what they hold: see BdLane. Its
 * keys are listed in docs/chart.md. Give it an accessible label; its description is the selection.
 *
 * Signals, only for what the user does:
 *   hovered (const char *text)                       a description, or NULL
 *   selected ()
 *   range-selected (gint64 start_ns, gint64 end_ns)  answer it with bd_lane_view_set_range()
 *   context-menu (double x, double y)                for the selection, which may be nothing
 * And for any cause:
 *   view-changed ()   of the visible time
 *   lanes-changed ()  of the lanes, their folds or their looks
 */
#define BD_TYPE_LANE_VIEW (bd_lane_view_get_type ())
G_DECLARE_FINAL_TYPE (BdLaneView, bd_lane_view, BD, LANE_VIEW, BdCanvas)

GtkWidget *bd_lane_view_new (void);

/* Other bounds than before are shown whole. */
void bd_lane_view_set_bounds (BdLaneView *self, BdRange bounds);

/* Takes a reference to an array of BdLane pointers, which must live until they are replaced. Call
 * it again whenever a lane has changed. The selection stays if its lane does, so clear it first if
 * the items are numbered anew.
 */
void bd_lane_view_set_lanes (BdLaneView *self, GPtrArray *lanes);
const GPtrArray *bd_lane_view_get_lanes (BdLaneView *self);

/* @user_data is borrowed. */
void bd_lane_view_set_overlay (BdLaneView *self, BdLaneOverlayFunc func, gpointer user_data);

/* Shades the time outside @range. BD_RANGE_ALL shades nothing. */
void bd_lane_view_set_range (BdLaneView *self, BdRange range);

/* To link two views, pass the visible range of one to the other. */
const BdTimeAxis *bd_lane_view_get_axis (BdLaneView *self);
void bd_lane_view_set_visible_range (BdLaneView *self, BdRange range);

/* Shows @range with a margin on each side. */
void bd_lane_view_zoom_to (BdLaneView *self, BdRange range);

BdLaneSpot bd_lane_view_get_selected (BdLaneView *self);
void bd_lane_view_set_selected (BdLaneView *self, BdLaneSpot spot);

/* Where the selection was clicked, or its start if it was reached in another way. */
gint64 bd_lane_view_get_anchor (BdLaneView *self);

/* Opens, scrolls and pans as far as it takes to show the selection. */
void bd_lane_view_reveal_selected (BdLaneView *self);

void bd_lane_view_set_fold (BdLaneView *self, BdLane *lane, BdLaneFold fold);
