#pragma once

#include "formats/chrome/bd-trace-threads.h"
#include "formats/v8/bd-v8-profile.h"

/* The CPU profiles that V8 writes into a trace, in chunks. They are gathered by process and id, and
 * become samples once the file has ended.
 */

typedef struct
{
  BdV8Profile profile;
  guint32 thread;
  gboolean has_header;      /* its `Profile` event was seen */
  gint64 fallback_start_ns; /* for one that gives no `startTime` */
} BdTraceProfile;

/* The V8 CPU profiles inside a trace. A zeroed table is empty. */
typedef struct
{
  BD_COLUMN (BdTraceProfile) profiles;
  BdIdMap latest; /* by pid and id */
  GError *error;  /* the first malformed content */
} BdTraceProfiles;

/* Takes a `Profile`, `ProfileChunk` or `CpuProfile` event of @thread, and returns FALSE for any
 * other.
 */
gboolean bd_trace_profiles_add_event (BdTraceProfiles *self,
                                      BdBuilder *builder,
                                      const BdTraceThread *thread,
                                      const BdTraceEvent *event);

void bd_trace_profiles_commit (BdTraceProfiles *self,
                               BdBuilder *builder,
                               BdTraceThreads *threads,
                               BdSampleFaults *faults);
void bd_trace_profiles_clear (BdTraceProfiles *self);
