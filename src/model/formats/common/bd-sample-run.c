#include "formats/common/bd-sample-run.h"

#include "base/bd-time-sort.h"
#include "profile/bd-sample-gaps.h"

static void
open_sink (BdSampleSink *sink, BdBuilder *builder, BdTrackBuilder *track)
{
  BdMetricIndex samples = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  BdMetricIndex time = bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);

  sink->rows = bd_track_builder_add_samples (track);
  sink->counts = bd_rows_measure (sink->rows, samples);
  sink->gaps_ns = bd_rows_measure (sink->rows, time);
  sink->range = (BdRange){ BD_TIME_LIMIT, -BD_TIME_LIMIT };
}

void
bd_sample_run_commit (BdSampleRun *self,
                      BdSampleGapKind gap_kind,
                      BdBuilder *builder,
                      BdTrackBuilder *track,
                      BdSampleSink *sink,
                      BdSampleFaults *faults)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  bd_time_sort_rows (allocator, self->items, self->len, sizeof *self->items);
  if (self->len == 0 || bd_allocator_failed (allocator))
    {
      bd_column_clear (self);
      return;
    }

  if (sink->rows == NULL)
    open_sink (sink, builder, track);

  BdRange covered = sink->range;

  /* These files do not give the profiler's interval. */
  gint64 interval_ns =
      bd_sample_gaps_probe (&self->items->time_ns, sizeof *self->items, self->len).median_ns;

  if (interval_ns > 0 && self->items[0].time_ns >= covered.end_ns)
    bd_builder_set_interval (builder, interval_ns);

  sink->range.start_ns = MIN (covered.start_ns, self->items[0].time_ns);
  sink->range.end_ns = MAX (covered.end_ns, self->items[self->len - 1].time_ns);

  for (guint32 i = 0; i < self->len; i++)
    {
      const BdTimedSample *sample = &self->items[i];
      gint64 gap_ns = i + 1 < self->len ? sample[1].time_ns - sample->time_ns : 0;

      if (gap_kind == BD_SAMPLE_GAP_MAY_BE_SLEEP)
        gap_ns = bd_sample_get_length_ns (gap_ns, interval_ns, BD_MAX_SAMPLE_LATENESS);

      if (sample->time_ns < covered.start_ns)
        gap_ns = MIN (gap_ns, covered.start_ns - sample->time_ns);
      else if (sample->time_ns < covered.end_ns)
        {
          faults->n_repeated++;
          continue;
        }

      faults->n_without_stack += sample->stack == BD_NONE;
      bd_column_append (allocator, &sink->rows->stacks, sample->stack);
      bd_column_append (allocator, &sink->rows->times_ns, sample->time_ns);
      bd_column_append (allocator, sink->counts, sample->count);
      bd_column_append (allocator, sink->gaps_ns, (double) gap_ns);
    }

  bd_column_clear (self);
}

void
bd_sample_faults_warn (const BdSampleFaults *self, BdBuilder *builder)
{
  gulong n;

  if ((n = self->n_without_stack) > 0)
    bd_builder_warn (builder, BD_WARN_SAMPLES_OF_UNKNOWN_STACKS, n);
  if ((n = self->n_without_time) > 0)
    bd_builder_warn (builder, BD_WARN_SAMPLES_WITHOUT_TIME, n);
  if ((n = self->n_orphan_nodes) > 0)
    bd_builder_warn (builder, BD_WARN_CALLS_WITHOUT_CALLER, n);
  if ((n = self->n_repeated) > 0)
    bd_builder_warn (builder, BD_WARN_SAMPLES_REPEATED, n);
}
