#pragma once

#include "paint/lanes/bd-lane.h"

/* The activity lanes are those of the timeline: a band for each thread of a BdActivity, with its
 * graph and its marks.
 */

/* Returns an array that owns a BdLane for each lane of @activity, or none for NULL. Threads outside
 * @query are faded. The lanes borrow @activity and @marks, which is NULL or as for
 * bd_lane_set_marks(). Give them a `band_height` before they are laid out.
 */
GPtrArray *
bd_activity_lanes_new (const BdActivity *activity, const BdQuery *query, const GArray *marks);
