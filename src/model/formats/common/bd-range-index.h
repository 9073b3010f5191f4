#pragma once

#include "base/bd-column.h"

/* Address ranges that may overlap, each with a rank. Where they do, the highest rank counts, as a
 * later mapping hides an earlier one. A zeroed index is empty.
 */
typedef struct
{
  guint64 start;
  guint64 end;
  guint32 rank;

  /* private */
  guint32 lowest_rank; /* in its subtree */
  guint32 highest_rank;
  guint64 subtree_end;
} BdRankedRange;

typedef BD_COLUMN (BdRankedRange) BdRangeIndex;

void bd_range_index_add (BdRangeIndex *self,
                         BdAllocator *allocator,
                         guint64 start,
                         guint64 size,
                         guint32 rank);

/* Call it after the last range is added. */
void bd_range_index_seal (BdRangeIndex *self);

/* Returns the highest rank up to @max_rank among the ranges that hold @address, or BD_NONE. */
guint32 bd_range_index_find (const BdRangeIndex *self, guint64 address, guint32 max_rank);
