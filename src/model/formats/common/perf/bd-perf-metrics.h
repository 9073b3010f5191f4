#pragma once

#include "formats/common/perf/bd-perf-event-samples.h"

/* Gives a recording its metrics. It reorders the streams, and may take their periods.
 *
 * Each event has a metric under its own name, which is the sum of its periods. Different events are
 * never added together, but the parts of one event are: `cycles:u` and `cycles:k`, or the two kinds
 * of core of a hybrid processor, also make up the metric `cycles`. Parts that overlap count
 * together only in `samples`.
 *
 * The main event is the CPU event with the most samples, or else the first event. It also gives
 * `samples` and, if it is a CPU event, `time`. The default metric is `time` for a clock, and the
 * periods for any other event, as in `perf report`.
 */
void bd_perf_metrics_add (BdBuilder *builder,
                          const BdPerfEvent *events,
                          BdPerfStream *streams,
                          guint32 n_streams);
