#pragma once

#include "analysis/backtrack/bd-path-boxes.h"
#include "paint/bd-lane.h"

typedef struct BdPathLanes BdPathLanes;

typedef struct
{
  BdLane lane;
  BdPathLanes *owner;
  const BdPathBand *band;
} BdPathLane;

/* A critical path as lanes: the whole path, which opens into its threads, and the sub-objectives.
 * Paint them with bd_path_overlay_paint() as the overlay.
 */
struct BdPathLanes
{
  const BdCausalGraph *graph;
  const BdCriticalPath *path;
  BdPathBoxes *boxes;

  BdPathLane whole;
  BdPathLane needs;
  BdPathLane *threads; /* one for each of the boxes' threads */
  GPtrArray *list;     /* of BdLane, from the top down */

  gboolean has_related; /* blockers */
  GPtrArray *titles;
  char *label; /* the last that was asked for */
};

/* It borrows @graph and @path, and may be made in a worker. Fails only when memory runs out. */
BdPathLanes *bd_path_lanes_new (const BdProfile *profile,
                                const BdCausalGraph *graph,
                                const BdCriticalPath *path,
                                GError **error);
void bd_path_lanes_free (BdPathLanes *self);

/* Writes the lanes' titles again, in the language that this thread has now. */
void bd_path_lanes_reword (BdPathLanes *self, const BdProfile *profile);

/* Returns NULL for a lane itself, or for nothing. */
const BdPathBox *bd_path_lanes_get_box (BdLaneSpot spot);

/* These give places in the lanes of the whole path and of the sub-objectives. */
BdLaneSpot bd_path_lanes_find_segment (BdPathLanes *self, guint32 segment);
BdLaneSpot bd_path_lanes_find_blocker (BdPathLanes *self, BdRange range);
BdLaneSpot bd_path_lanes_find_need (BdPathLanes *self, guint32 need);

BdColor bd_blocker_get_color (gboolean is_related, const BdPalette *palette);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdPathLanes, bd_path_lanes_free)
