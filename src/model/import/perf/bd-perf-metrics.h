#pragma once

#include "import/perf/bd-perf-recording.h"

typedef struct
{
  BdStringId name;
  BdPerfEventKind kind;
  guint64 n_samples; /* that have a stack */
  guint64 n_periods; /* how many of them have a period */
} BdPerfEvent;

/* The samples of one event on one thread, not yet measured. */
typedef struct
{
  BdPerfEventIndex event;
  BdTrackBuilder *track;
  BdRows *rows;
  BdWeightColumn periods;
} BdPerfStream;

/* Measures the streams, and may take their periods.
 *
 * The main event is the CPU event with the most samples, else the first event. It gives `samples`
 * and, if it is a CPU event, `time`. Its variants (`cycles:u` and `cycles:k`, or the two kinds of
 * core of a hybrid processor) count as one event there. Every other total stays under its event's
 * own name, as the sum of the periods: different events are never added together.
 */
void bd_perf_metrics_add (BdBuilder *builder,
                          const BdPerfEvent *events,
                          guint32 n_events,
                          BdPerfStream *streams,
                          guint32 n_streams);
