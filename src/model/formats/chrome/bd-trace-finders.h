#pragma once

#include "profile/bd-causal-builder.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"
#include "profile/bd-shift-log.h"
#include "profile/bd-web-event-log.h"

/* The finders that fill a profile's side tables from Chromium's events. */

void bd_trace_find_requests (const BdProfile *profile, BdRequestLog *log);
void bd_trace_find_jank (const BdProfile *profile, BdTrackIndex track, BdJankLog *log);
void bd_trace_find_shifts (const BdProfile *profile, BdShiftLog *log);
void bd_trace_find_web_events (const BdProfile *profile, BdWebEventLog *log);
void bd_trace_find_causes (const BdProfile *profile, BdCausalBuilder *builder);

/* Tells what became of the frame of a PipelineReporter, and sets @number to its place in the
 * sequence. Returns FALSE if it had no update that users would have seen.
 */
gboolean bd_trace_read_frame (BdSlice payload, BdWebEventKind *kind, gint64 *number);

/* Reads V8's MinorGC and MajorGC spans, and the incremental marking that leads up to the latter. */
void bd_v8_find_gcs (const BdProfile *profile, BdTrackIndex index, BdGcLog *log);

/* Adds the rows of BD_METRIC_GC_PAUSE. V8 records no timed allocations, but it often collects in
 * the middle of the allocation that found no room. The last of @samples before that then most
 * likely holds the allocator. A GC that runs as a task of its own has no caller, and gets no row.
 */
void bd_v8_add_gc_callers (BdBuilder *builder, BdTrackBuilder *track, const BdRows *samples);

/* The `timing` of a ResourceReceiveResponse event. What it lacks is BD_TIME_NEVER. */
typedef struct
{
  gint64 request_ns; /* when the network stack got the request */
  gint64 headers_ns; /* when the last of the response's headers had arrived */
  BdSlice json;
} BdTraceTiming;

/* @data is that member of the event's `args`. */
BdTraceTiming bd_trace_timing_read (BdSlice data);

/* Sets the phases up to the first byte, where it starts a download of no length. */
void bd_trace_timing_set_phases (const BdTraceTiming *self, BdRequest *request);
