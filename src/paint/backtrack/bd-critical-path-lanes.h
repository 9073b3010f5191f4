#pragma once

#include "analysis/backtrack/bd-critical-path-boxes.h"
#include "paint/lanes/bd-lane-layout.h"

/* The lanes in which Backtrack shows a critical path. */

typedef struct BdCriticalPathLanes BdCriticalPathLanes;

typedef struct
{
  BdLane lane;
  BdCriticalPathLanes *owner;
  const BdCriticalPathBand *band;
} BdCriticalPathLane;

/* A critical path as lanes: the whole path, which opens into its threads, and the sub-objectives.
 */
struct BdCriticalPathLanes
{
  const BdProfile *profile; /* that @graph belongs to */
  const BdCausalGraph *graph;
  const BdCriticalPath *path;
  BdCriticalPathBoxes *boxes;

  BdCriticalPathLane whole;
  BdCriticalPathLane needs;
  BdCriticalPathLane *threads; /* one for each of the boxes' threads */
  GPtrArray *list;             /* of BdLane, from the top down */

  GPtrArray *titles;
  char *label; /* the last that was asked for */
};

/* It borrows @graph and @path, and may be made in a worker. Fails only when memory runs out. */
BdCriticalPathLanes *bd_critical_path_lanes_new (const BdProfile *profile,
                                                 const BdCausalGraph *graph,
                                                 const BdCriticalPath *path,
                                                 GError **error);
void bd_critical_path_lanes_free (BdCriticalPathLanes *self);

/* Writes the lanes' titles again, in the language that this thread has now. */
void bd_critical_path_lanes_reword (BdCriticalPathLanes *self, const BdProfile *profile);

/* Returns NULL for a lane itself, or for nothing. */
const BdCriticalPathBox *bd_critical_path_lanes_get_box (BdLaneSpot spot);

BdColor bd_blocker_get_color (gboolean is_related, const BdPalette *palette);

/* The `paint_over` of these lanes. It adds the arrows between threads, the patterns of blockers and
 * inferred links, and the sub-objectives, in time that depends only on the pixels.
 */
BdLanePaintOver bd_critical_path_lanes_paint_over;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathLanes, bd_critical_path_lanes_free)
