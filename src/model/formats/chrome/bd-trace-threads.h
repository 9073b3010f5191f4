#pragma once

#include "base/bd-id-map.h"
#include "formats/chrome/bd-text-pairs.h"
#include "formats/chrome/bd-trace-edges.h"
#include "formats/chrome/bd-trace-event.h"
#include "formats/common/bd-sample-run.h"

/* The threads and processes of a trace, with what waits for each thread until the file has ended.
 */

/* A (pid, tid) that the trace mentions. Many are only named, and get no track. */
typedef struct
{
  guint32 index;
  BdProcessIndex process;
  BdStringId pid;
  BdStringId tid;
  BdStringId name;
  BdTrackBuilder *track; /* see bd_trace_thread_ensure_track() */
  BdTraceEdges edges;
  BdSampleSink samples;
} BdTraceThread;

/* A zeroed table is empty. */
typedef struct
{
  BD_COLUMN (BdTraceThread) threads;

  /* private */
  BdTextPairs keys;
  BdIndexColumn threads_by_key;
  BdIdMap threads_by_ids;
  BdIdMap process_texts;
} BdTraceThreads;

/* Gives the event's thread, valid until the next call, or NULL after the allocator has failed. A
 * missing id is 0.
 */
BdTraceThread *
bd_trace_threads_ensure (BdTraceThreads *self, BdBuilder *builder, const BdTraceEvent *event);

/* Takes note of an `M` event. */
void
bd_trace_threads_add_metadata (BdTraceThreads *self, BdBuilder *builder, const BdTraceEvent *event);

/* Gives the tracks their names, once all events are read. */
void bd_trace_threads_name_tracks (BdTraceThreads *self, BdBuilder *builder);
void bd_trace_threads_clear (BdTraceThreads *self);

static inline BdTrackBuilder *
bd_trace_thread_ensure_track (BdTraceThread *self, BdBuilder *builder)
{
  if (G_UNLIKELY (self->track == NULL))
    self->track = bd_builder_ensure_track (builder, self->process, self->tid);

  return self->track;
}
