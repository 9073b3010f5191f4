#pragma once

#include "analysis/memory/bd-memory-curves.h"
#include "paint/lanes/bd-lane.h"

/* The memory lanes show a query's threads in three bands: the allocation rate, the garbage
 * collections, and the heap's size. A band with nothing to show is left out.
 */
typedef struct BdMemoryLanes BdMemoryLanes;

typedef struct
{
  BdLane lane;
  const BdMemoryLanes *owner;
} BdMemoryLane;

struct BdMemoryLanes
{
  GPtrArray *list; /* of the lanes to show, which may be none */
  BdMemoryLane rate;
  BdMemoryLane pauses;
  BdMemoryLane size;

  BdProfile *profile;
  BdQuery *query;
  const BdMemoryCurves *curves;
  const BdGcList *gcs;
  GArray *marks;
};

/* Only the threads of @query matter. bd_memory_curves_get() must have succeeded for @profile. */
BdMemoryLanes *bd_memory_lanes_new (const BdProfile *profile, const BdQuery *query);
void bd_memory_lanes_free (BdMemoryLanes *self);

/* Gives the bands their heights, as a layout needs, and returns the sum. */
int bd_memory_lanes_fit (BdMemoryLanes *self, int row_height);

/* Returns the row of the garbage collection at or just beside @x on @axis, or BD_NONE. */
guint32 bd_memory_lanes_pick (const BdMemoryLanes *self, const BdTimeAxis *axis, double x);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMemoryLanes, bd_memory_lanes_free)
