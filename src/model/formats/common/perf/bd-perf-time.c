#include "formats/common/perf/bd-perf-metrics.h"

#include <math.h>

#include "base/bd-time-sort.h"
#include "profile/bd-sample-gaps.h"

#define NS_PER_S 1e9

/* The kernel starts each thread with a period of 1 and lengthens it until the frequency is met. A
 * sample that comes sooner than this share of the interval is of that kind, and not just early.
 */
#define RAMP_SHARE 0.75

/* No processor runs outside these speeds, so a gap that implies less holds a sleep. */
#define MIN_CYCLES_PER_NS 0.4
#define MAX_CYCLES_PER_NS 8.0

/* Enough for a steady quartile, and few enough to sort in no time. */
#define MAX_SPEED_PROBES 16384

#define FOR_EACH_STREAM(stream, event)                                                             \
  for (const BdPerfStream *stream = (event)->streams.items;                                        \
       stream < (event)->streams.items + (event)->streams.len; stream++)

/* The idle task's samples come from all CPUs at once, so their gaps mean nothing. */
static gboolean
has_own_gaps (const BdPerfStream *stream)
{
  return stream->rows->times_ns.len > 0 && stream->rows->idle.len == 0;
}

static void
set_mean_interval (const BdPerfEvent *self, double total_ns)
{
  bd_builder_set_interval (
      self->builder, (gint64) MIN (total_ns / (double) self->n_samples, (double) BD_TIME_LIMIT));
}

static void
measure_stream_by_interval (BdAllocator *allocator,
                            const BdPerfStream *stream,
                            BdMetricIndex metric,
                            double interval_ns)
{
  const gint64 *times_ns = stream->rows->times_ns.items;
  guint32 n_rows = stream->rows->times_ns.len;
  g_autofree guint32 *order = bd_time_sort_order (allocator, times_ns, sizeof *times_ns, n_rows);
  BdWeightColumn *weights = bd_rows_measure (stream->rows, metric);

  if (!bd_column_reserve (allocator, weights, n_rows))
    return;

  weights->len = n_rows;
  for (guint32 i = 0; i < n_rows; i++)
    {
      /* The first sample has no gap before it, and goes by the one after it. */
      guint32 later = MIN (MAX (i, 1), n_rows - 1);
      double gap_ns = later == 0
                          ? interval_ns
                          : (double) times_ns[order != NULL ? order[later] : later] -
                                (double) times_ns[order != NULL ? order[later - 1] : later - 1];

      weights->items[order != NULL ? order[i] : i] =
          gap_ns < RAMP_SHARE * interval_ns ? gap_ns : interval_ns;
    }
}

static BdPerfTimeQuality
measure_by_frequency (const BdPerfEvent *self, BdMetricIndex metric)
{
  gint64 interval_ns = (gint64) MAX (NS_PER_S / (double) self->frequency_hz, 1);

  FOR_EACH_STREAM (stream, self)
  if (self->kind == BD_PERF_EVENT_CYCLES && has_own_gaps (stream))
    measure_stream_by_interval (bd_builder_get_allocator (self->builder), stream, metric,
                                (double) interval_ns);
  else
    bd_rows_measure_uniformly (stream->rows, metric, (double) interval_ns);

  bd_builder_set_interval (self->builder, interval_ns);
  bd_builder_set_metric_note (self->builder, metric, BD_NOTE_TIME_BY_FREQUENCY);
  return BD_PERF_TIME_ESTIMATED;
}

/* Returns 0 if the threads slept between all their samples. Short sleeps make the processor seem
 * slower than it is, so this takes the upper quartile and not the median.
 */
static double
estimate_cycles_per_ns (const BdPerfEvent *self)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint64 stride = 1 + self->n_samples / MAX_SPEED_PROBES;
  BD_COLUMN (gint64) speeds_hz = { 0 };

  FOR_EACH_STREAM (stream, self)
  for (guint64 row = 1; has_own_gaps (stream) && row < stream->periods.len; row += stride)
    {
      const gint64 *time_ns = &stream->rows->times_ns.items[row];
      double gap_ns = (double) time_ns[0] - (double) time_ns[-1];
      double speed = gap_ns > 0 ? stream->periods.items[row] / gap_ns : 0;

      if (speed >= MIN_CYCLES_PER_NS && speed <= MAX_CYCLES_PER_NS)
        bd_column_append (allocator, &speeds_hz, (gint64) (speed * NS_PER_S));
    }

  bd_time_sort_rows (allocator, speeds_hz.items, speeds_hz.len, sizeof *speeds_hz.items);

  gint64 speed_hz = speeds_hz.len > 0 ? speeds_hz.items[(gsize) speeds_hz.len * 3 / 4] : 0;

  bd_column_clear (&speeds_hz);
  return (double) speed_hz / NS_PER_S;
}

static BdPerfTimeQuality
measure_by_speed (const BdPerfEvent *self, BdMetricIndex metric)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  double cycles_per_ns = estimate_cycles_per_ns (self);

  if (cycles_per_ns == 0)
    return BD_PERF_TIME_UNKNOWN;

  FOR_EACH_STREAM (stream, self)
  {
    BdWeightColumn *weights = bd_rows_measure (stream->rows, metric);

    for (guint32 row = 0; row < stream->periods.len; row++)
      bd_column_append (allocator, weights, round (stream->periods.items[row] / cycles_per_ns));
  }

  set_mean_interval (self, bd_perf_event_sum_periods (self) / cycles_per_ns);
  bd_builder_set_metric_note (self->builder, metric, BD_NOTE_TIME_BY_CYCLES);
  return BD_PERF_TIME_ESTIMATED;
}

/* The thread with the most samples is the likeliest to have run without a break. */
static BdPerfTimeQuality
measure_by_median_gap (const BdPerfEvent *self, BdMetricIndex metric)
{
  BdTimeColumn busiest = { 0 };

  FOR_EACH_STREAM (stream, self)
  if (has_own_gaps (stream) && stream->rows->times_ns.len > busiest.len)
    busiest = stream->rows->times_ns;

  gint64 gap_ns =
      bd_sample_gaps_probe (busiest.items, sizeof *busiest.items, busiest.len).median_ns;

  if (gap_ns == 0)
    return BD_PERF_TIME_UNKNOWN;

  bd_perf_event_measure_uniformly (self, metric, (double) gap_ns);
  bd_builder_set_interval (self->builder, gap_ns);
  bd_builder_set_metric_note (self->builder, metric, BD_NOTE_TIME_BY_USUAL_GAP);
  return BD_PERF_TIME_GUESSED;
}

BdPerfTimeQuality
bd_perf_time_measure (const BdPerfEvent *event, BdMetricIndex metric)
{
  if (!bd_perf_event_is_of_cpu (event))
    return BD_PERF_TIME_UNKNOWN;

  if (event->kind == BD_PERF_EVENT_CLOCK && bd_perf_event_has_periods (event))
    {
      set_mean_interval (event, bd_perf_event_sum_periods (event));
      bd_perf_event_measure_periods (event, metric);
      return BD_PERF_TIME_EXACT;
    }

  if (event->frequency_hz > 0)
    return measure_by_frequency (event, metric);

  return bd_perf_event_has_periods (event) ? measure_by_speed (event, metric)
                                           : measure_by_median_gap (event, metric);
}
