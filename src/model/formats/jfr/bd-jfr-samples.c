#include "formats/jfr/bd-jfr-samples.h"

/* What async-profiler does when its settings say 0. */
#define DEFAULT_CPU_INTERVAL_NS (10 * 1000 * 1000)
#define DEFAULT_WALL_INTERVAL_NS (50 * 1000 * 1000)

void
bd_jfr_samples_begin_chunk (BdJfrSamples *self)
{
  self->event = 0;
  self->interval_ns = self->wall_interval_ns = 0;
  self->samples_wall_too = FALSE;
}

/* Reads the JDK's "20 ms" or async-profiler's bare nanoseconds. Gives 0 for anything else. */
static gint64
parse_interval (const char *text)
{
  static const char *const units[] = { "ns", "us", "ms", "s" };
  char *unit;
  double value = (double) g_ascii_strtoull (text, &unit, 10);

  unit += strspn (unit, " ");
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      if (unit[0] == '\0' || g_str_equal (unit, units[i]))
        return value < 1e15 ? (gint64) value : 0;
      value *= 1000;
    }

  return 0;
}

void
bd_jfr_samples_add_setting (BdJfrSamples *self, const BdJfrObject *setting)
{
  BdJfrChunk *chunk = self->constants->chunk;
  const BdJfrType *type =
      bd_jfr_types_find (&chunk->types, bd_jfr_object_get_number (setting, BD_JFR_ID));
  BdStringId value = bd_jfr_chunk_get_text (chunk, setting, BD_JFR_VALUE);
  gint64 value_ns = parse_interval (bd_builder_get_string (chunk->builder, value).data);
  BdSlice name =
      bd_builder_get_string (chunk->builder, bd_jfr_chunk_get_text (chunk, setting, BD_JFR_NAME));

  if (bd_slice_is (name, "event"))
    self->event = value;
  else if (bd_slice_is (name, "wall"))
    {
      self->samples_wall_too = TRUE;
      self->wall_interval_ns = value_ns;
    }
  else if (type == NULL || type->kind != BD_JFR_EXECUTION_SAMPLE)
    return;
  else if (bd_slice_is (name, "interval"))
    self->interval_ns = value_ns;
  else if (bd_slice_is (name, "period"))
    self->jdk_period_ns = value_ns;
}

static BdSlice
get_string (const BdJfrSamples *self, BdStringId id)
{
  return bd_builder_get_string (self->constants->chunk->builder, id);
}

static gboolean
is_cpu_clock (BdSlice event)
{
  return bd_slice_is (event, "cpu") || bd_slice_is (event, "itimer") ||
         bd_slice_is (event, "ctimer") || bd_slice_is (event, "cpu-clock");
}

/* Before version 4, async-profiler wrote its wall clock as execution samples. Where it sampled the
 * CPU as well, only those of the wall clock have a state.
 */
static gboolean
is_of_wall_clock (BdJfrSamples *self, const BdJfrObject *event)
{
  if (bd_slice_is (get_string (self, self->event), "wall"))
    return TRUE;
  if (!self->samples_wall_too)
    return FALSE;

  BdStringId state = bd_jfr_chunk_get_text (self->constants->chunk, event, BD_JFR_STATE);

  return !bd_slice_is (get_string (self, state), "STATE_DEFAULT");
}

void
bd_jfr_samples_add (BdJfrSamples *self, BdJfrKind kind, const BdJfrObject *event)
{
  BdJfrChunk *chunk = self->constants->chunk;
  guint32 count = bd_jfr_object_has (event, BD_JFR_SAMPLES)
                      ? (guint32) bd_jfr_object_get_number (event, BD_JFR_SAMPLES)
                      : 1;

  if (kind == BD_JFR_SAMPLES_LOST)
    {
      self->n_lost += count;
      return;
    }

  BdJfrSample sample = { bd_jfr_chunk_get_range (chunk, event).start_ns, .count = count,
                         .stack = bd_jfr_constants_get_stack (self->constants, event) };
  BdJfrSampler sampler = BD_JFR_SAMPLER_EXECUTION;

  if (sample.stack == BD_NONE)
    {
      self->n_without_stack += count;
      return;
    }

  if (kind == BD_JFR_CPU_TIME_SAMPLE)
    {
      sampler = BD_JFR_SAMPLER_CPU_TIME;
      sample.period_ns = bd_jfr_chunk_get_duration (chunk, event, BD_JFR_SAMPLING_PERIOD);
    }
  else if (kind == BD_JFR_WALL_CLOCK_SAMPLE || is_of_wall_clock (self, event))
    {
      gint64 interval_ns = self->samples_wall_too ? self->wall_interval_ns : self->interval_ns;

      sampler = BD_JFR_SAMPLER_WALL;
      if (self->samples_wall_too || self->event != 0)
        sample.period_ns = interval_ns > 0 ? interval_ns : DEFAULT_WALL_INTERVAL_NS;
    }
  else if (is_cpu_clock (get_string (self, self->event)))
    sample.period_ns = self->interval_ns > 0 ? self->interval_ns : DEFAULT_CPU_INTERVAL_NS;

  sample.track = bd_jfr_constants_get_track (self->constants, event);
  bd_column_append (bd_builder_get_allocator (chunk->builder), &self->rows[sampler], sample);
}

/* Either metric may be BD_NONE. */
static void
commit_rows (BdBuilder *builder,
             const BdJfrSample *samples,
             guint32 n_samples,
             BdMetricIndex count_metric,
             BdMetricIndex time_metric)
{
  typedef struct
  {
    BdRows *rows;
    BdWeightColumn *counts;
    BdWeightColumn *weights_ns;
  } Sink;

  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_autofree Sink *sinks = bd_allocator_new0 (allocator, Sink, bd_builder_get_n_tracks (builder));

  for (guint32 i = 0; i < n_samples && !bd_allocator_failed (allocator); i++)
    {
      const BdJfrSample *sample = &samples[i];
      Sink *sink = &sinks[sample->track];

      if (sink->rows == NULL)
        {
          sink->rows = bd_track_builder_add_samples (bd_builder_get_track (builder, sample->track));
          sink->counts =
              count_metric != BD_NONE ? bd_rows_measure (sink->rows, count_metric) : NULL;
          sink->weights_ns =
              time_metric != BD_NONE ? bd_rows_measure (sink->rows, time_metric) : NULL;
        }

      bd_column_append (allocator, &sink->rows->stacks, sample->stack);
      bd_column_append (allocator, &sink->rows->times_ns, sample->time_ns);
      if (sink->counts != NULL)
        bd_column_append (allocator, sink->counts, sample->count);
      if (sink->weights_ns != NULL)
        bd_column_append (allocator, sink->weights_ns, (double) sample->period_ns * sample->count);
    }
}

/* Returns BD_NONE unless the time of every sample is known. */
static BdMetricIndex
add_time_metric (BdJfrSamples *self, BdJfrSampler sampler)
{
  static const char *const ids[] = { BD_METRIC_TIME, BD_METRIC_CPU, BD_METRIC_WALL };
  BdBuilder *builder = self->constants->chunk->builder;

  for (guint32 i = 0; sampler != BD_JFR_SAMPLER_CPU_TIME && i < self->rows[sampler].len; i++)
    if (self->rows[sampler].items[i].period_ns == 0)
      return BD_NONE;

  BdMetricIndex metric = bd_builder_add_metric (builder, ids[sampler], BD_UNIT_NS);

  bd_builder_set_metric_note (builder, metric, BD_NOTE_TIME_BY_FREQUENCY);
  return metric;
}

static BdMetricIndex
add_count_metric (BdJfrSamples *self, BdJfrSampler sampler)
{
  BdBuilder *builder = self->constants->chunk->builder;
  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  gint64 period_ns = self->rows[sampler].items[0].period_ns;

  if (period_ns > 0)
    bd_builder_set_interval (builder, period_ns);
  else if (self->event != 0)
    bd_builder_take_metric_note (
        builder, metric,
        bd_diagnostic_new (BD_NOTE_SAMPLES_OF_EVENT, get_string (self, self->event).data));
  else if (self->jdk_period_ns > 0)
    {
      bd_builder_set_interval (builder, self->jdk_period_ns);
      bd_builder_set_metric_note (builder, metric, BD_NOTE_JFR_SAMPLES);
    }

  return metric;
}

void
bd_jfr_samples_commit (BdJfrSamples *self)
{
  BdBuilder *builder = self->constants->chunk->builder;
  gboolean has_time = FALSE;
  double n_samples = 0;

  for (BdJfrSampler sampler = 0; sampler < BD_JFR_N_SAMPLERS; sampler++)
    {
      guint32 n_rows = self->rows[sampler].len;

      if (n_rows == 0)
        continue;

      BdMetricIndex count_metric = n_samples == 0 ? add_count_metric (self, sampler) : BD_NONE;
      BdMetricIndex time_metric = add_time_metric (self, sampler);

      if (count_metric != BD_NONE || time_metric != BD_NONE)
        commit_rows (builder, self->rows[sampler].items, n_rows, count_metric, time_metric);
      if (time_metric != BD_NONE && !has_time)
        bd_builder_set_default_metric (builder, time_metric);
      has_time |= time_metric != BD_NONE;
      n_samples += n_rows;
    }

  if (self->n_without_stack > 0)
    bd_builder_warn (builder, BD_WARN_SAMPLES_WITHOUT_STACK, self->n_without_stack);
  if (self->n_lost > 0)
    bd_builder_warn (builder, BD_WARN_RECORDS_LOST,
                     100 * self->n_lost / (self->n_lost + self->rows[BD_JFR_SAMPLER_CPU_TIME].len),
                     self->n_lost);
}

void
bd_jfr_samples_clear (BdJfrSamples *self)
{
  for (BdJfrSampler sampler = 0; sampler < BD_JFR_N_SAMPLERS; sampler++)
    bd_column_clear (&self->rows[sampler]);
}
