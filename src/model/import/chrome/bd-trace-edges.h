#pragma once

#include "profile/bd-builder.h"

/* A `B` or `E` event. */
typedef struct
{
  gint64 time_ns;
  gint64 cpu_time_ns; /* the thread's own clock; -1 if unknown */
  BdStringId name;
  BdFrameIndex frame; /* BD_NONE for an end */
  BdPayloadId payload;
} BdTraceEdge;

/* Those of one thread, in any order of time. */
typedef BD_COLUMN (BdTraceEdge) BdTraceEdges;

/* Turns the edges into spans of @track, and empties @self. A begin with no end lasts to the end of
 * the profile. Returns the number of ends that had no begin.
 */
guint32 bd_trace_edges_pair (BdTraceEdges *self, BdBuilder *builder, BdTrackBuilder *track);
