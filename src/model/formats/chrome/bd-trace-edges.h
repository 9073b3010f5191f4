#pragma once

#include "profile/bd-builder.h"

/* The spans that a trace gives as a begin and an end. Both wait until the end of the file to be
 * paired, because events need not come in order.
 */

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

/* The edges that have no partner, counted over all threads. */
typedef struct
{
  guint64 n_without_begin;
  guint64 n_without_end;
} BdEdgeFaults;

/* Turns the edges into spans of @track, and empties @self. An end closes the innermost open span of
 * its name, or else the innermost of all, unless that has an end of its own to come. Call this once
 * the track has its other spans, which tell how long a begin without an end can have lasted.
 */
void bd_trace_edges_pair (BdTraceEdges *self,
                          BdBuilder *builder,
                          BdTrackBuilder *track,
                          BdEdgeFaults *faults);
