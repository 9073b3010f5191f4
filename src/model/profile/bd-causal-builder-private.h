#pragma once

#include "profile/bd-causal-builder.h"

struct BdCausalBuilder
{
  BdAllocator allocator;
  BdCausalGraph *graph; /* gets the tasks when they are sealed, and the rest at the end */
  GPtrArray *warnings;
  gboolean is_sealed;

  BD_COLUMN (BdTask) tasks;
  BD_COLUMN (BdEdge) edges;
  BD_COLUMN (BdWait) waits;
  BD_COLUMN (BdOrigin) origins;
  BD_COLUMN (BdObjective) objectives;
  BD_COLUMN (BdSubObjective) sub_objectives;
  BD_COLUMN (BdCausalRequest) requests;
};
