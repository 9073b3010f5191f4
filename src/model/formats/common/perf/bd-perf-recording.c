#include "config.h"

#include "formats/common/perf/bd-perf-recording.h"

#include "base/bd-id-map.h"
#include "formats/common/bd-native-frame.h"
#include "formats/common/perf/bd-perf-metrics.h"

#include <glib/gi18n.h>

/* perf can open a few thousand tracepoints at once; each would be a metric. */
#define MAX_EVENTS 4096

/* The types of markers. Those of a tracepoint are named after their event. */
#define TYPE_TRACEPOINT "perf-tracepoint"
#define TYPE_TASK "perf-task"

struct BdPerfRecording
{
  BdBuilder *builder;
  BdAllocator *allocator;

  BdInterner event_names;
  BD_COLUMN (BdPerfEvent) events;
  BdIdMap track_indexes; /* by pid and tid */
  BdSchedLog sched_log;
  BdArguments *child_ids;

  guint64 n_samples;
  unsigned long long n_stackless;
  double n_lost;
};

BdPerfRecording *
bd_perf_recording_new (BdBuilder *builder)
{
  BdPerfRecording *self = g_new0 (BdPerfRecording, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  self->sched_log = (BdSchedLog){ builder };
  self->child_ids = bd_arguments_new (builder);

  return self;
}

void
bd_perf_recording_free (BdPerfRecording *self)
{
  for (guint32 i = 0; i < self->events.len; i++)
    bd_perf_event_clear (&self->events.items[i]);

  bd_interner_clear (&self->event_names);
  bd_column_clear (&self->events);
  bd_id_map_clear (&self->track_indexes);
  bd_sched_log_clear (&self->sched_log);
  bd_arguments_free (self->child_ids);
  g_free (self);
}

BdPerfEventIndex
bd_perf_recording_add_event (BdPerfRecording *self, BdSlice name, guint64 frequency_hz)
{
  BdPerfEventIndex index = bd_interner_add (&self->event_names, self->allocator, name);

  if (index == MAX_EVENTS)
    bd_allocator_fail (self->allocator, _ ("the recording has too many kinds of event"));
  else if (index == self->events.len)
    bd_column_append (self->allocator, &self->events,
                      (BdPerfEvent){ self->builder,
                                     .name = bd_builder_add_slice (self->builder, name),
                                     .kind = bd_perf_event_name_classify (name),
                                     .sched_kind = bd_sched_classify_tracepoint (name) });
  if (index < self->events.len && frequency_hz > 0)
    self->events.items[index].frequency_hz = frequency_hz;

  return index;
}

BdPerfEventKind
bd_perf_recording_get_event_kind (const BdPerfRecording *self, BdPerfEventIndex event)
{
  return event < self->events.len ? self->events.items[event].kind : BD_PERF_EVENT_OTHER;
}

static BdStringId
add_id (BdBuilder *builder, gint64 id)
{
  return id != BD_PERF_NO_ID ? bd_builder_add_number (builder, id) : 0;
}

/* Returns NULL once the allocator has failed. */
static BdTrackBuilder *
ensure_track (BdPerfRecording *self, const BdPerfThread *thread)
{
  /* Without ids, only their names tell threads apart. */
  gboolean has_tid = thread->tid != BD_PERF_NO_ID;
  guint64 scope = has_tid ? (guint64) thread->pid : (guint64) BD_PERF_NO_ID + 1;
  guint64 id = has_tid ? (guint64) thread->tid : bd_builder_add_slice (self->builder, thread->name);
  BdTrackIndex index = bd_id_map_get (&self->track_indexes, scope, id);
  BdTrackBuilder *track;

  if (bd_allocator_failed (self->allocator))
    return NULL;

  if (index != BD_NONE)
    track = bd_builder_get_track (self->builder, index);
  else
    {
      BdProcessIndex process =
          bd_builder_add_process (self->builder, add_id (self->builder, thread->pid), 0);

      /* Another part of the file may have made the thread's track already. */
      track = has_tid ? bd_builder_ensure_track (self->builder, process,
                                                 add_id (self->builder, thread->tid))
                      : bd_builder_add_track (self->builder);
      track->process = process;
      track->is_main = has_tid && thread->pid == thread->tid;
      bd_id_map_set (&self->track_indexes, self->allocator, scope, id, track->index);
    }

  if (thread->name.len > 0 &&
      !bd_slice_equal (thread->name, bd_builder_get_string (self->builder, track->name)))
    track->name = bd_builder_add_slice (self->builder, thread->name);

  return bd_allocator_failed (self->allocator) ? NULL : track;
}

static void
add_marker (BdPerfRecording *self,
            BdTrackBuilder *track,
            const char *type,
            BdSchedRecordKind sched_kind,
            BdArguments *arguments,
            BdMarker marker)
{
  if (marker.start_ns == BD_PERF_NO_TIME)
    return;

  marker.end_ns = marker.start_ns;
  marker.flags = BD_MARKER_INSTANT;
  marker.type = bd_builder_add_string (self->builder, type);
  marker.category = bd_symbol_frame_add_kernel_category (self->builder);
  marker.payload = bd_arguments_store (arguments);
  bd_column_append (self->allocator, &track->markers, marker);
  bd_sched_log_add (&self->sched_log, sched_kind, track->index, marker.start_ns, marker.stack,
                    arguments);
}

static void
add_row (BdPerfRecording *self, BdTrackBuilder *track, const BdPerfSample *sample)
{
  BdPerfEvent *event = &self->events.items[sample->event];
  BdPerfStream *stream = bd_perf_event_ensure_stream (event, track);

  if (stream == NULL)
    return;

  event->n_samples++;
  event->n_periods += sample->period > 0;
  event->lacks_times |= sample->time_ns == BD_PERF_NO_TIME;

  bd_column_append (self->allocator, &stream->rows->stacks, sample->stack);
  bd_column_append (self->allocator, &stream->periods, (double) MAX (sample->period, 1));
  if (sample->time_ns != BD_PERF_NO_TIME)
    bd_column_append (self->allocator, &stream->rows->times_ns, sample->time_ns);

  /* Thread 0 is the kernel's idle task. */
  if (sample->thread.tid == 0)
    bd_column_append (self->allocator, &stream->rows->idle, 1);
}

void
bd_perf_recording_add_sample (BdPerfRecording *self, const BdPerfSample *sample)
{
  BdTrackBuilder *track = ensure_track (self, &sample->thread);

  if (track == NULL)
    return;

  const BdPerfEvent *event = &self->events.items[sample->event];
  gboolean is_marker =
      event->kind == BD_PERF_EVENT_TRACEPOINT && sample->time_ns != BD_PERF_NO_TIME;

  self->n_samples++;
  if (is_marker)
    add_marker (self, track, TYPE_TRACEPOINT, event->sched_kind, sample->arguments,
                (BdMarker){ sample->time_ns, .name = event->name, .stack = sample->stack });

  if (sample->stack != BD_NONE)
    add_row (self, track, sample);
  else
    self->n_stackless += !is_marker;
}

void
bd_perf_recording_add_task_record (BdPerfRecording *self,
                                   const BdPerfThread *thread,
                                   gint64 time_ns,
                                   BdSchedRecordKind kind,
                                   const BdPerfThread *child)
{
  static const char *const names[] = {
    [BD_SCHED_RECORD_SWITCH_IN] = "switch-in", [BD_SCHED_RECORD_SWITCH_OUT] = "switch-out",
    [BD_SCHED_RECORD_PREEMPTED] = "preempted", [BD_SCHED_RECORD_EXIT] = "exit",
    [BD_SCHED_RECORD_FORK] = "fork",
  };
  BdTrackBuilder *track = ensure_track (self, thread);
  BdArguments *arguments = bd_arguments_reset (self->child_ids);

  if (child != NULL)
    {
      bd_arguments_add_int (arguments, bd_slice_from_string ("pid"), child->pid);
      bd_arguments_add_int (arguments, bd_slice_from_string ("tid"), child->tid);
    }

  if (track != NULL)
    add_marker (self, track, TYPE_TASK, kind, arguments,
                (BdMarker){ time_ns, .name = bd_builder_add_string (self->builder, names[kind]),
                            .stack = BD_NONE });
}

BdSchedLog *
bd_perf_recording_get_sched_log (BdPerfRecording *self)
{
  return &self->sched_log;
}

void
bd_perf_recording_add_lost (BdPerfRecording *self, guint64 n_records)
{
  self->n_lost += (double) n_records;
}

/* The samples of a clock or of cycles say what a thread ran between its switches. */
static void
add_states (BdPerfRecording *self)
{
  for (guint32 i = 0; i < self->events.len; i++)
    {
      const BdPerfEvent *event = &self->events.items[i];

      for (guint32 k = 0; bd_perf_event_is_of_cpu (event) && k < event->streams.len; k++)
        {
          const BdPerfStream *stream = &event->streams.items[k];

          for (guint32 row = 0; row < stream->rows->times_ns.len; row++)
            bd_sched_log_add (&self->sched_log, BD_SCHED_RECORD_SAMPLE, stream->track->index,
                              stream->rows->times_ns.items[row], stream->rows->stacks.items[row],
                              NULL);
        }
    }

  bd_sched_add_states (&self->sched_log);
}

void
bd_perf_recording_finish (BdPerfRecording *self)
{
  if (bd_allocator_failed (self->allocator))
    return;

  for (guint32 i = 0; i < self->events.len; i++)
    {
      const BdPerfEvent *event = &self->events.items[i];

      for (guint32 k = 0; event->lacks_times && k < event->streams.len; k++)
        bd_column_clear (&event->streams.items[k].rows->times_ns);
    }

  bd_perf_metrics_add (self->events.items, self->events.len);
  if (bd_sched_log_has_switches (&self->sched_log) && !bd_allocator_failed (self->allocator))
    add_states (self);
  bd_builder_name_processes_after_threads (self->builder);

  if (self->n_stackless > 0)
    bd_builder_warn (self->builder, BD_WARN_SAMPLES_WITHOUT_STACK, self->n_stackless);
  if (self->n_lost > 0)
    bd_builder_warn (self->builder, BD_WARN_RECORDS_LOST,
                     100 * self->n_lost / (self->n_lost + (double) self->n_samples), self->n_lost);
}
