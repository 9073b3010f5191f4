#pragma once

#include <stdbool.h>

#include "profile/bd-builder.h"

/* A trace's asynchronous events, which wait until the end of the file to be paired into markers. */

/* The begin or the end of an asynchronous operation. */
typedef struct
{
  gint64 time_ns;
  guint64 id; /* a hash of the id, its scope and its category */
  BdTrackIndex track;
  BdStringId name;
  BdCategoryIndex category;
  BdPayloadId payload;
  bool is_begin;
  bool has_local_id;

  /* private */
  bool is_paired;
  guint32 outer; /* the begin with the same key that was open before this one */
} BdAsyncEdge;

/* Those of a whole trace, in any order of time. */
typedef BD_COLUMN (BdAsyncEdge) BdAsyncEdges;

/* Turns the edges into markers on the tracks where they began, and empties @self. An edge that has
 * no partner gives a marker that is open at its other side.
 */
void bd_async_edges_pair (BdAsyncEdges *self, BdBuilder *builder);
