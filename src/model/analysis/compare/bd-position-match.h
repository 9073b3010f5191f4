#pragma once

#include "base/bd-column.h"

/* Follows functions that have only their position to go by across an edit: anonymous ones, and
 * namesakes in one file. */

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

  /* They share a real name, so there are few and a rough position is enough to go by. */
  gboolean are_named;
} BdPositionLists;

int bd_position_compare (const BdPosition *self, const BdPosition *other);

/* Returns, for each position after, its index in the list before, or BD_NONE where there is no
 * clear counterpart. Free the result with g_free().
 */
guint32 *bd_positions_match (const BdPositionLists *lists, BdAllocator *allocator);
