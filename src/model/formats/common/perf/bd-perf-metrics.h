#pragma once

#include "base/bd-id-map.h"
#include "formats/common/perf/bd-perf-recording.h"

/* The samples of a recording, by event and thread, before they are weighed. */

/* The samples of one event on one thread. */
typedef struct
{
  BdTrackBuilder *track;
  BdRows *rows;
  BdWeightColumn periods;
} BdPerfStream;

typedef struct
{
  BdBuilder *builder;
  BdStringId name;
  BdPerfEventKind kind;
  BdSchedRecordKind sched_kind;
  guint64 frequency_hz; /* at which it was sampled; 0 if unknown, or if its period was fixed */
  guint64 n_samples;    /* that have a stack */
  guint64 n_periods;    /* how many of them have a period */
  gboolean lacks_times; /* in some of them */
  BD_COLUMN (BdPerfStream) streams;
  BdIdMap stream_indexes; /* by track */
} BdPerfEvent;

/* Finds or adds the stream of @track. Returns NULL once the allocator has failed. */
BdPerfStream *bd_perf_event_ensure_stream (BdPerfEvent *self, BdTrackBuilder *track);
void bd_perf_event_clear (BdPerfEvent *self);

static inline gboolean
bd_perf_event_is_of_cpu (const BdPerfEvent *self)
{
  return self->kind == BD_PERF_EVENT_CLOCK || self->kind == BD_PERF_EVENT_CYCLES;
}

static inline gboolean
bd_perf_event_has_periods (const BdPerfEvent *self)
{
  return self->n_periods == self->n_samples;
}

static inline double
bd_perf_event_sum_periods (const BdPerfEvent *self)
{
  double sum = 0;

  for (guint32 i = 0; i < self->streams.len; i++)
    for (guint32 row = 0; row < self->streams.items[i].periods.len; row++)
      sum += self->streams.items[i].periods.items[row];

  return sum;
}

static inline void
bd_perf_event_measure_uniformly (const BdPerfEvent *self, BdMetricIndex metric, double weight)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    bd_rows_measure_uniformly (self->streams.items[i].rows, metric, weight);
}

/* Hands the periods over, so it works only once. */
static inline void
bd_perf_event_measure_periods (const BdPerfEvent *self, BdMetricIndex metric)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    {
      *bd_rows_measure (self->streams.items[i].rows, metric) = self->streams.items[i].periods;
      self->streams.items[i].periods = (BdWeightColumn){ 0 };
    }
}

/* Gives a recording its metrics. It may take the streams' periods.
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
void bd_perf_metrics_add (const BdPerfEvent *events, guint32 n_events);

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
BdPerfTimeQuality bd_perf_time_measure (const BdPerfEvent *event, BdMetricIndex metric);
