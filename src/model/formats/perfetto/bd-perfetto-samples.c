/* Reads the samples that traced_perf takes through the kernel's perf events. */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "formats/common/perf/bd-perf-recording.h"

enum
{
  DEFAULTS_TIMEBASE = 1,

  TIMEBASE_PERIOD = 1,
  TIMEBASE_FREQUENCY = 2,
  TIMEBASE_TRACEPOINT = 3,
  TIMEBASE_COUNTER = 4,
  TIMEBASE_RAW_EVENT = 5,
  TIMEBASE_NAME = 10,

  TRACEPOINT_NAME = 1,

  SAMPLE_PID = 2,
  SAMPLE_TID = 3,
  SAMPLE_CALLSTACK = 4,
  SAMPLE_RECORDS_LOST = 17,
};

#define NS_PER_S 1000000000
#define MAX_NAME_BYTES 256

typedef struct BdPerfettoSample
{
  gint64 time_ns;
  guint32 thread;
  guint32 stack;
  guint32 timebase;
} Sample;

/* Returns perf's name for the event. A trace that names none sampled the clock. */
static char *
dup_event_name (BdProtobuf timebase)
{
  static const char *const counters[] = {
    [0] = "cpu-clock",        [1] = "cpu-clock", [2] = "page-faults",   [3] = "task-clock",
    [4] = "context-switches", [10] = "cycles",   [11] = "instructions", [13] = "cache-misses",
  };
  BdSlice tracepoint = bd_protobuf_find_bytes (timebase, TIMEBASE_TRACEPOINT);
  BdSlice name = bd_protobuf_find_bytes (timebase, TIMEBASE_NAME);
  guint64 counter = bd_protobuf_find_number (timebase, TIMEBASE_COUNTER);

  if (tracepoint.len > 0)
    name = bd_protobuf_find_bytes (bd_protobuf_start (timebase.input, tracepoint), TRACEPOINT_NAME);
  else if (bd_protobuf_find_bytes (timebase, TIMEBASE_RAW_EVENT).len == 0 &&
           counter < G_N_ELEMENTS (counters) && counters[counter] != NULL)
    return g_strdup (counters[counter]);

  name.len = MIN (name.len, MAX_NAME_BYTES);

  /* These samples lack a tracepoint's fields, so they must not be named like perf's own. */
  return name.len > 0 ? g_strdelimit (bd_slice_dup (name), ":/", '.')
                      : g_strdup_printf ("event-%u", (guint) counter);
}

guint32
bd_perfetto_read_sample_defaults (BdPerfettoReader *self, BdProtobuf defaults)
{
  BdProtobuf message =
      bd_protobuf_start (defaults.input, bd_protobuf_find_bytes (defaults, DEFAULTS_TIMEBASE));
  g_autofree char *name = dup_event_name (message);
  BdPerfettoTimebase timebase = {
    .name = bd_perfetto_add_text (self, bd_slice_from_string (name)),
    .frequency_hz = bd_protobuf_find_number (message, TIMEBASE_FREQUENCY),
    .period = bd_protobuf_find_number (message, TIMEBASE_PERIOD),
  };

  /* The kernel turns a clock's frequency into a fixed period. A sample's own count is no help, as
   * it runs on through the samples of other processes that were filtered out.
   */
  if (timebase.frequency_hz > 0 &&
      bd_perf_event_name_classify (bd_slice_from_string (name)) == BD_PERF_EVENT_CLOCK)
    timebase.period = NS_PER_S / timebase.frequency_hz;

  bd_column_append (&self->allocator, &self->timebases, timebase);
  return self->timebases.len - 1;
}

void
bd_perfetto_read_sample (BdPerfettoReader *self, const BdPerfettoPacket *packet)
{
  Sample sample = { packet->time_ns, .stack = BD_NONE, .timebase = packet->sequence->timebase };
  guint32 pid = BD_NONE, tid = BD_NONE;
  BdProtobuf rest = packet->data;

  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    if (field.number == SAMPLE_PID)
      pid = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_TID)
      tid = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_CALLSTACK)
      sample.stack = bd_perfetto_find_interned (packet->sequence, BD_INTERNED_CALLSTACK,
                                                bd_protobuf_get_number (&field));
    else if (field.number == SAMPLE_RECORDS_LOST)
      self->n_samples_lost += bd_protobuf_get_number (&field);

  /* Without a thread, the packet only tells of a loss or of the profiler's state. */
  if (tid == BD_NONE)
    return;

  sample.thread = bd_perfetto_ensure_thread (self, pid, tid);
  if (sample.time_ns == BD_TIME_NEVER)
    self->n_without_time++;
  else if (sample.thread != BD_NONE)
    bd_column_append (&self->allocator, &self->samples, sample);
}

void
bd_perfetto_commit_samples (BdPerfettoReader *self, BdPerfRecording *recording)
{
  for (guint32 i = 0; i < self->samples.len && !bd_allocator_failed (self->trace->allocator); i++)
    {
      const Sample *row = &self->samples.items[i];
      const BdPerfettoThread *thread = &self->threads.items[row->thread];
      BdPerfettoTimebase timebase = row->timebase < self->timebases.len
                                        ? self->timebases.items[row->timebase]
                                        : (BdPerfettoTimebase){ 0 };
      BdPerfSample sample = {
        .thread = { thread->pid != BD_NONE ? (gint64) thread->pid : BD_PERF_NO_ID, thread->tid },
        .event = bd_perf_recording_add_event (recording, bd_perfetto_get_text (self, timebase.name),
                                              timebase.frequency_hz),
        .time_ns = row->time_ns,
        .period = timebase.period,
        .stack = bd_pending_stacks_get (&self->stacks, row->stack),
      };

      bd_perfetto_commit_track (self, row->thread);
      bd_perf_recording_add_sample (recording, &sample);
    }

  bd_perf_recording_add_lost (recording, self->n_samples_lost);
  bd_column_clear (&self->samples);
}
