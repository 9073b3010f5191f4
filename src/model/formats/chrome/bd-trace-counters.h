#pragma once

#include "base/bd-id-map.h"
#include "formats/chrome/bd-trace-event.h"
#include "profile/bd-builder.h"

/* The counters of a trace, found by their owner and name as their events come in. */

/* A zeroed table is empty. */
typedef struct
{
  BdIdMap indexes; /* by owner and name */
  BD_COLUMN (BdCounterBuilder *) counters;
} BdTraceCounters;

/* Adds a point for each number in the `args` of a `C` event. These counters are per process. */
void bd_trace_counters_add_event (BdTraceCounters *self,
                                  BdBuilder *builder,
                                  const BdTrackBuilder *track,
                                  const BdTraceEvent *event);

/* Adds the points of DevTools' `UpdateCounters` instant. These counters are per thread. */
void bd_trace_counters_add_update (BdTraceCounters *self,
                                   BdBuilder *builder,
                                   const BdTrackBuilder *track,
                                   const BdTraceEvent *event);

/* Moves the last value before @start_ns to that time, since it still holds, and drops the earlier.
 */
void bd_trace_counters_start_at (BdTraceCounters *self, gint64 start_ns);

void bd_trace_counters_clear (BdTraceCounters *self);
