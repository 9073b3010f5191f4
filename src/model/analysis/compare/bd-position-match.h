#pragma once

#include "base/bd-column.h"

/* Follows anonymous functions, which have only their position to go by, across an edit. */

typedef struct
{
  gint64 line;
  gint64 column;
} BdPosition;

/* Where a named function of the same file is on each side. */
typedef struct
{
  BdPosition before;
  BdPosition after;
} BdLandmark;

/* Each list is sorted and has no duplicates; landmarks by their position after. */
typedef struct
{
  const BdPosition *before;
  guint32 n_before;
  const BdPosition *after;
  guint32 n_after;
  const BdLandmark *landmarks;
  guint32 n_landmarks;
} BdPositionLists;

int bd_position_compare (const BdPosition *self, const BdPosition *other);

/* Returns, for each position after, its index in the list before, or BD_NONE where there is no
 * clear counterpart. Free the result with g_free().
 */
guint32 *bd_positions_match (const BdPositionLists *lists, BdAllocator *allocator);
