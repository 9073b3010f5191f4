#pragma once

#include "formats/common/perf/bd-perf-recording.h"

/* The samples of a recording, by event and thread, before they are weighed. */

typedef struct
{
  BdStringId name;
  BdPerfEventKind kind;
  BdSchedRecordKind sched_kind;
  guint64 frequency_hz; /* at which it was sampled; 0 if unknown, or if its period was fixed */
  guint64 n_samples;    /* that have a stack */
  guint64 n_periods;    /* how many of them have a period */
  gboolean lacks_times; /* in some of them */
} BdPerfEvent;

/* The samples of one event on one thread. */
typedef struct
{
  BdPerfEventIndex event;
  BdTrackBuilder *track;
  BdRows *rows;
  BdWeightColumn periods;
} BdPerfStream;

/* The samples of one event on all threads. It borrows the streams. */
typedef struct
{
  BdBuilder *builder;
  BdPerfEvent event;
  BdPerfStream *streams;
  guint32 n_streams;
} BdPerfEventSamples;

static inline gboolean
bd_perf_event_has_periods (const BdPerfEvent *self)
{
  return self->n_periods == self->n_samples;
}

static inline double
bd_perf_event_samples_sum_periods (const BdPerfEventSamples *self)
{
  double sum = 0;

  for (guint32 i = 0; i < self->n_streams; i++)
    for (guint32 row = 0; row < self->streams[i].periods.len; row++)
      sum += self->streams[i].periods.items[row];

  return sum;
}

static inline void
bd_perf_event_samples_measure_uniformly (const BdPerfEventSamples *self,
                                         BdMetricIndex metric,
                                         double weight)
{
  for (guint32 i = 0; i < self->n_streams; i++)
    bd_rows_measure_uniformly (self->streams[i].rows, metric, weight);
}

/* Hands the periods over, so it works only once. */
static inline void
bd_perf_event_samples_measure_periods (const BdPerfEventSamples *self, BdMetricIndex metric)
{
  for (guint32 i = 0; i < self->n_streams; i++)
    {
      *bd_rows_measure (self->streams[i].rows, metric) = self->streams[i].periods;
      self->streams[i].periods = (BdWeightColumn){ 0 };
    }
}
