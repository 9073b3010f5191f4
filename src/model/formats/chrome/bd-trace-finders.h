#pragma once

#include "profile/bd-causal-builder.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-jank-log.h"
#include "profile/bd-request-log.h"

/* The finders that fill a profile's side tables from Chromium's events. */

void bd_trace_find_requests (const BdProfile *profile, BdRequestLog *log);
void bd_trace_find_jank (const BdProfile *profile, BdTrackIndex track, BdJankLog *log);
void bd_trace_find_causes (const BdProfile *profile, BdCausalBuilder *builder);

/* Reads V8's MinorGC and MajorGC spans, and the incremental marking that leads up to the latter. */
void bd_v8_find_gcs (const BdProfile *profile, BdTrackIndex index, BdGcLog *log);
