#include "formats/firefox/bd-firefox-convert.h"

#define NS_PER_MS 1e6

static void
keep_number (BdWeightColumn *cells, guint32 to, guint32 from)
{
  if (to < cells->len)
    cells->items[to] = bd_cell_get_number (cells, from);
}

static void
leave_out_untimed (BdFirefoxConversion *self, BdFirefoxSamples *samples)
{
  guint32 n_kept = 0;

  for (guint32 row = 0; row < MIN (samples->n_rows, samples->time.len); row++)
    if (samples->time.items[row] != BD_NO_TIME)
      {
        keep_number (&samples->weight, n_kept, row);
        keep_number (&samples->cpu, n_kept, row);
        keep_number (&samples->event_delay, n_kept, row);
        samples->time.items[n_kept] = samples->time.items[row];
        samples->stack.items[n_kept++] = samples->stack.items[row];
      }

  self->n_untimed_rows += samples->n_rows - n_kept;
  samples->n_rows = samples->time.len = samples->stack.len = n_kept;
  samples->weight.len = MIN (samples->weight.len, n_kept);
  samples->cpu.len = MIN (samples->cpu.len, n_kept);
  samples->event_delay.len = MIN (samples->event_delay.len, n_kept);
}

/* Resolves stacks and times in place. */
static void
resolve (BdFirefoxConversion *self, BdFirefoxSamples *samples)
{
  if (!samples->are_all_timed)
    leave_out_untimed (self, samples);

  guint32 *stacks = samples->stack.items;
  gint64 *times_ns = samples->time.items;
  guint32 n_rows = samples->n_rows;
  gint64 shift_ns = self->shift_ns;

  for (guint32 row = 0; row < n_rows; row++)
    stacks[row] = bd_firefox_stacks_get (self->stacks, stacks[row], &self->n_dangling_stacks);
  for (guint32 row = 0; shift_ns != 0 && row < n_rows; row++)
    times_ns[row] += shift_ns;
}

static void
measure_weights (BdFirefoxConversion *self,
                 const BdFirefoxSamples *samples,
                 BdRows *rows,
                 BdMetricIndex metric,
                 double factor)
{
  BdWeightColumn *weights = bd_rows_measure (rows, metric);

  if (!bd_column_reserve (self->allocator, weights, samples->n_rows))
    return;

  for (guint32 row = 0; row < samples->n_rows; row++)
    weights->items[weights->len++] = bd_firefox_samples_get_weight (samples, row) * factor;
}

static void
measure (BdFirefoxConversion *self, const BdFirefoxThread *thread, BdRows *rows)
{
  const BdFirefoxSamples *samples = &thread->samples;
  BdBuilder *builder = self->builder;
  BdMetricIndex count = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  gboolean has_weights = samples->weight.len > 0;
  gboolean are_counts = !has_weights || samples->weight_type == BD_FIREFOX_WEIGHT_SAMPLES;

  if (has_weights && are_counts)
    measure_weights (self, samples, rows, count, 1);
  else
    bd_rows_measure_uniformly (rows, count, 1);

  if (are_counts)
    {
      bd_firefox_pace_measure (self->pace, builder, self->process, thread, rows);
      return;
    }

  gboolean is_time = samples->weight_type == BD_FIREFOX_WEIGHT_MS;
  BdMetricIndex metric = is_time ? bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS)
                                 : bd_builder_add_metric (builder, "bytes", BD_UNIT_BYTES);

  measure_weights (self, samples, rows, metric, is_time ? NS_PER_MS : 1);
  bd_builder_set_default_metric (builder, metric);
}

static void
measure_cpu (BdFirefoxConversion *self, BdFirefoxSamples *samples, BdRows *rows)
{
  const BdFirefoxMeta *meta = self->meta;
  BdWeightColumn *cpu = &samples->cpu;
  double factor = meta->cpu_is_cycles ? 1 : meta->cpu_unit_ns;

  bd_cells_pad (self->allocator, cpu, samples->n_rows, NAN);
  if (!bd_column_reserve (self->allocator, &rows->idle, samples->n_rows) ||
      cpu->len != samples->n_rows)
    return;

  /* The first counts from some moment before the recording. */
  cpu->items[0] = NAN;

  double *deltas = cpu->items;
  guint8 *idle = rows->idle.items;

  rows->idle.len = samples->n_rows;
  for (guint32 row = 0, n_rows = samples->n_rows; row < n_rows; row++)
    {
      idle[row] = deltas[row] == 0;
      deltas[row] = deltas[row] > 0 ? deltas[row] * factor : 0;
    }

  if (factor == 0)
    return;

  BdMetricIndex metric = meta->cpu_is_cycles
                             ? bd_builder_add_metric (self->builder, "cycles", BD_UNIT_COUNT)
                             : bd_builder_add_metric (self->builder, BD_METRIC_CPU, BD_UNIT_NS);
  BdWeightColumn *weights = bd_rows_measure (rows, metric);

  bd_firefox_move_column (weights, cpu);
}

/* Keeps the points where the delay changes. A thread that was never delayed gets no counter. */
static void
add_event_delay (BdFirefoxConversion *self, const BdFirefoxSamples *samples, BdTrackIndex track)
{
  BdCounterBuilder *counter = NULL;
  double previous_ms = 0;

  for (guint32 row = 0; row < samples->event_delay.len; row++)
    {
      double delay_ms = samples->event_delay.items[row];

      if (isnan (delay_ms) || delay_ms == previous_ms)
        continue;

      if (counter == NULL)
        {
          counter = bd_builder_add_counter (self->builder);
          counter->name = bd_builder_add_string (self->builder, "eventDelay");
          counter->kind = BD_COUNTER_INPUT_DELAY;
          counter->unit = BD_UNIT_NS;
          counter->track = track;
        }

      bd_column_append (self->allocator, &counter->times_ns, samples->time.items[row]);
      bd_column_append (self->allocator, &counter->values, delay_ms * NS_PER_MS);
      previous_ms = delay_ms;
    }
}

void
bd_firefox_convert_samples (BdFirefoxConversion *self, BdFirefoxThread *thread)
{
  BdFirefoxSamples *samples = &thread->samples;

  bd_cells_pad (self->allocator, &samples->stack, samples->n_rows, BD_NONE);
  if (bd_allocator_failed (self->allocator))
    return;

  resolve (self, samples);
  if (samples->n_rows == 0)
    return;

  BdRows *rows = bd_track_builder_add_samples (thread->track);

  measure (self, thread, rows);
  if (self->has_cpu && samples->cpu.len > 0)
    measure_cpu (self, samples, rows);
  add_event_delay (self, samples, thread->track->index);

  bd_firefox_move_column (&rows->stacks, &samples->stack);
  bd_firefox_move_column (&rows->times_ns, &samples->time);
  bd_column_clear (&samples->weight);
  bd_column_clear (&samples->event_delay);
}

/* The file gives the CPU used before each point; the model, the cores in use after it. */
static void
add_cpu_rates (BdFirefoxConversion *self, const BdFirefoxCounter *counter, BdCounterBuilder *result)
{
  for (guint32 row = 1; row < counter->time.len; row++)
    {
      gint64 start_ns = counter->time.items[row - 1];
      gint64 end_ns = counter->time.items[row];
      double used_ns = bd_cell_get_number (&counter->count, row) * self->meta->cpu_unit_ns;

      if (start_ns == BD_NO_TIME || end_ns <= start_ns || !isfinite (used_ns))
        continue;

      bd_column_append (self->allocator, &result->times_ns, start_ns + self->shift_ns);
      bd_column_append (self->allocator, &result->values, used_ns / (double) (end_ns - start_ns));
    }
}

static void
add_changes (BdFirefoxConversion *self, const BdFirefoxCounter *counter, BdCounterBuilder *result)
{
  result->values_are_changes = TRUE;

  for (guint32 row = 0; row < counter->time.len; row++)
    {
      double change = bd_cell_get_number (&counter->count, row);

      if (counter->time.items[row] == BD_NO_TIME || isnan (change))
        continue;

      bd_column_append (self->allocator, &result->times_ns,
                        counter->time.items[row] + self->shift_ns);
      bd_column_append (self->allocator, &result->values, change);
    }
}

void
bd_firefox_convert_counter (BdFirefoxConversion *self,
                            const BdFirefoxCounter *counter,
                            BdTrackIndex track)
{
  if (counter->time.len == 0 || counter->count.len == 0)
    return;

  BdCounterBuilder *result = bd_builder_add_counter (self->builder);
  BdSlice category = bd_builder_get_string (self->builder, counter->category);

  result->name = counter->name;
  result->track = track;

  if (bd_slice_is (category, "CPU") && self->meta->cpu_unit_ns > 0)
    {
      result->kind = BD_COUNTER_CPU;
      add_cpu_rates (self, counter, result);
      return;
    }

  if (bd_slice_is (category, "Memory"))
    result->kind = BD_COUNTER_MEMORY;
  if (bd_slice_is (category, "Memory") || bd_slice_is (category, "Bandwidth"))
    result->unit = BD_UNIT_BYTES;
  add_changes (self, counter, result);
}
