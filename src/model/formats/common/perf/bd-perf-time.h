#pragma once

#include "formats/common/perf/bd-perf-event-samples.h"

/* Works out the CPU time that the samples of a clock or of cycles stand for.
 *
 * perf samples only threads that run, so the gap between two samples may hold a sleep and is never
 * a sample's length. In order of preference:
 *
 *   The file gives              A sample stands for
 *   a clock's periods           its period
 *   the sampling frequency      1 / frequency, or the time since the last sample if that is less
 *   the periods of cycles       its period at the processor's speed, as seen where no sleep came
 *   neither                     the median gap, which is only a guess
 */

typedef enum
{
  BD_PERF_TIME_UNKNOWN, /* the samples were not measured */
  BD_PERF_TIME_GUESSED,
  BD_PERF_TIME_ESTIMATED,
  BD_PERF_TIME_EXACT, /* the periods were taken from the streams */
} BdPerfTimeQuality;

/* Measures the samples in @metric, and sets the metric's note and the profile's interval. */
BdPerfTimeQuality bd_perf_time_measure (const BdPerfEventSamples *samples, BdMetricIndex metric);
