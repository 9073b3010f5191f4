#include "config.h"

#include "import/perf/bd-perf-recording.h"

#include "import/bd-symbol-frame.h"
#include "io/bd-error.h"
#include "profile/bd-id-map.h"

#include <glib/gi18n.h>
#include <stdlib.h>

/* perf can open a few thousand tracepoints at once; each would be a metric. */
#define MAX_EVENTS 4096

typedef struct
{
  BdStringId name;
  BdPerfEventKind kind;
  guint64 n_samples;
  guint64 n_periods;
} Event;

/* The samples of one event on one thread. */
typedef struct
{
  BdPerfEventIndex event;
  BdRows *rows;
  BdWeightColumn periods;
} Stream;

struct BdPerfRecording
{
  BdBuilder *builder;
  BdAllocator *allocator;

  BdInterner event_names;
  BD_COLUMN (Event) events;
  BD_COLUMN (Stream) streams;
  BdIdMap track_indexes;  /* by pid and tid */
  BdIdMap stream_indexes; /* by track and event */

  guint64 n_samples;
  guint64 n_stackless;
  double n_lost;
};

BdPerfRecording *
bd_perf_recording_new (BdBuilder *builder)
{
  BdPerfRecording *self = g_new0 (BdPerfRecording, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);

  return self;
}

void
bd_perf_recording_free (BdPerfRecording *self)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    bd_column_clear (&self->streams.items[i].periods);

  bd_interner_clear (&self->event_names);
  bd_column_clear (&self->events);
  bd_column_clear (&self->streams);
  bd_id_map_clear (&self->track_indexes);
  bd_id_map_clear (&self->stream_indexes);
  g_free (self);
}

BdPerfEventIndex
bd_perf_recording_add_event (BdPerfRecording *self, BdSlice name)
{
  BdPerfEventIndex index = bd_interner_add (&self->event_names, self->allocator, name);

  if (index == MAX_EVENTS && !bd_allocator_failed (self->allocator))
    g_set_error (&self->allocator->error, BD_ERROR, BD_ERROR_TOO_LARGE,
                 _ ("the recording has more than %d kinds of event"), MAX_EVENTS);
  else if (index == self->events.len)
    bd_column_append (self->allocator, &self->events,
                      (Event){ .name = bd_builder_add_slice (self->builder, name),
                               .kind = bd_perf_event_name_classify (name) });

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
  char text[24];

  if (id == BD_PERF_NO_ID)
    return 0;

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, id);
  return bd_builder_add_string (builder, text);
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
      track = bd_builder_add_track (self->builder);
      track->pid = add_id (self->builder, thread->pid);
      track->tid = add_id (self->builder, thread->tid);
      track->is_main = has_tid && thread->pid == thread->tid;
      bd_id_map_set (&self->track_indexes, self->allocator, scope, id, track->index);
    }

  if (thread->name.len > 0 &&
      !bd_slice_equal (thread->name, bd_builder_get_string (self->builder, track->name)))
    track->name = bd_builder_add_slice (self->builder, thread->name);

  return bd_allocator_failed (self->allocator) ? NULL : track;
}

/* Returns NULL once the allocator has failed. */
static Stream *
ensure_stream (BdPerfRecording *self, BdTrackBuilder *track, BdPerfEventIndex event)
{
  guint32 index = bd_id_map_get (&self->stream_indexes, track->index, event);

  if (index == BD_NONE)
    {
      index = self->streams.len;
      bd_column_append (self->allocator, &self->streams,
                        (Stream){ .event = event, .rows = bd_track_builder_add_samples (track) });
      bd_id_map_set (&self->stream_indexes, self->allocator, track->index, event, index);
    }

  return bd_allocator_failed (self->allocator) ? NULL : &self->streams.items[index];
}

static void
add_marker (BdPerfRecording *self, BdTrackBuilder *track, const char *type, BdMarker marker)
{
  if (marker.start_ns == BD_PERF_NO_TIME)
    return;

  marker.end_ns = marker.start_ns;
  marker.flags = BD_MARKER_INSTANT;
  marker.type = bd_builder_add_string (self->builder, type);
  marker.category = bd_symbol_frame_add_kernel_category (self->builder);
  bd_column_append (self->allocator, &track->markers, marker);
}

static void
add_row (BdPerfRecording *self, Stream *stream, const BdPerfSample *sample)
{
  Event *event = &self->events.items[sample->event];

  event->n_samples++;
  event->n_periods += sample->period > 0;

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

  const Event *event = &self->events.items[sample->event];
  gboolean is_marker =
      event->kind == BD_PERF_EVENT_TRACEPOINT && sample->time_ns != BD_PERF_NO_TIME;

  self->n_samples++;
  if (is_marker)
    add_marker (self, track, BD_PERF_TYPE_TRACEPOINT,
                (BdMarker){ .start_ns = sample->time_ns,
                            .name = event->name,
                            .stack = sample->stack,
                            .payload = sample->fields });

  if (sample->stack == BD_NONE)
    {
      self->n_stackless += !is_marker;
      return;
    }

  Stream *stream = ensure_stream (self, track, sample->event);

  if (stream != NULL)
    add_row (self, stream, sample);
}

void
bd_perf_recording_add_task_record (BdPerfRecording *self,
                                   const BdPerfThread *thread,
                                   gint64 time_ns,
                                   const char *name,
                                   BdPayloadId payload)
{
  BdTrackBuilder *track = ensure_track (self, thread);

  if (track != NULL)
    add_marker (self, track, BD_PERF_TYPE_TASK,
                (BdMarker){ .start_ns = time_ns,
                            .name = bd_builder_add_string (self->builder, name),
                            .stack = BD_NONE,
                            .payload = payload });
}

void
bd_perf_recording_add_lost (BdPerfRecording *self, guint64 n_records)
{
  self->n_lost += (double) n_records;
}

static gboolean
is_cpu_event (const Event *event)
{
  return event->kind == BD_PERF_EVENT_CLOCK || event->kind == BD_PERF_EVENT_CYCLES;
}

static gboolean
has_periods (const Event *event)
{
  return event->n_periods == event->n_samples;
}

static const char *
get_event_name (const BdPerfRecording *self, const Event *event)
{
  return bd_builder_get_string (self->builder, event->name).data;
}

/* Returns NULL if no sample has a stack. */
static const Event *
choose_main_event (const BdPerfRecording *self)
{
  const Event *best = NULL;

  for (guint32 i = 0; i < self->events.len; i++)
    {
      const Event *event = &self->events.items[i];

      if (event->n_samples > 0 &&
          (best == NULL ||
           (is_cpu_event (event) && (!is_cpu_event (best) || event->n_samples > best->n_samples))))
        best = event;
    }

  return best;
}

static int
compare_times (const void *a, const void *b)
{
  gint64 first = *(const gint64 *) a;
  gint64 second = *(const gint64 *) b;

  return (first > second) - (first < second);
}

/* The median gap between a thread's samples, which leaves out the times when it slept. */
static gint64
estimate_interval_ns (BdPerfRecording *self, const Event *event)
{
  BdTimeColumn gaps = { 0 };
  gint64 median_ns = 0;

  for (guint32 i = 0; i < self->streams.len; i++)
    {
      const Stream *stream = &self->streams.items[i];
      const BdTimeColumn *times = &stream->rows->times_ns;

      /* The idle task's samples come from all CPUs at once. */
      if (&self->events.items[stream->event] != event || stream->rows->idle.len > 0)
        continue;

      for (guint32 row = 1; row < times->len; row++)
        if (times->items[row] > times->items[row - 1])
          bd_column_append (self->allocator, &gaps, times->items[row] - times->items[row - 1]);
    }

  if (gaps.len > 0)
    {
      qsort (gaps.items, gaps.len, sizeof *gaps.items, compare_times);
      median_ns = gaps.items[gaps.len / 2];
    }
  bd_column_clear (&gaps);

  return median_ns;
}

static void
measure_uniformly (BdPerfRecording *self, const Event *event, BdMetricIndex metric, double weight)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    if (&self->events.items[self->streams.items[i].event] == event)
      bd_rows_measure_uniformly (self->streams.items[i].rows, metric, weight);
}

/* Hands the periods over, so it works once for each event. */
static void
measure_periods (BdPerfRecording *self, const Event *event, BdMetricIndex metric)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    {
      Stream *stream = &self->streams.items[i];

      if (&self->events.items[stream->event] == event)
        {
          *bd_rows_measure (stream->rows, metric) = stream->periods;
          stream->periods = (BdWeightColumn){ 0 };
        }
    }
}

static void
add_own_metric (BdPerfRecording *self, const Event *event)
{
  const char *name = get_event_name (self, event);
  gboolean is_taken = name[0] == '\0' || g_str_equal (name, BD_METRIC_SAMPLES) ||
                      g_str_equal (name, BD_METRIC_TIME);
  g_autofree char *id = g_strconcat (is_taken ? "event:" : "", name, NULL);
  gboolean is_time = event->kind == BD_PERF_EVENT_CLOCK && has_periods (event);
  BdMetricIndex metric =
      bd_builder_add_metric (self->builder, id, is_time ? BD_UNIT_NS : BD_UNIT_COUNT);

  if (has_periods (event))
    measure_periods (self, event, metric);
  else
    {
      measure_uniformly (self, event, metric, 1);
      if (event->kind != BD_PERF_EVENT_TRACEPOINT)
        bd_builder_set_metric_note (
            self->builder, metric,
            _ ("Samples, not events: the file does not give their periods."));
    }
}

static void
add_main_metrics (BdPerfRecording *self, const Event *event)
{
  BdMetricIndex samples = bd_builder_add_metric (self->builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  BdMetricIndex time = bd_builder_add_metric (self->builder, BD_METRIC_TIME, BD_UNIT_NS);
  gint64 interval_ns = is_cpu_event (event) ? estimate_interval_ns (self, event) : 0;

  measure_uniformly (self, event, samples, 1);
  bd_builder_set_interval (self->builder, interval_ns);
  if (event->name != 0)
    {
      /* Translators: %s is the name of a perf event, such as "cycles". */
      g_autofree char *note =
          g_strdup_printf (_ ("Samples of the event %s."), get_event_name (self, event));

      bd_builder_set_metric_note (self->builder, samples, note);
    }

  if (event->kind == BD_PERF_EVENT_CLOCK && has_periods (event))
    {
      measure_periods (self, event, time);
      return;
    }

  if (interval_ns > 0)
    {
      measure_uniformly (self, event, time, (double) interval_ns);
      bd_builder_set_metric_note (
          self->builder, time,
          _ ("An estimate: each sample counts for the usual gap between samples."));
    }
  if (event->name != 0 && (has_periods (event) || self->events.len > 1))
    add_own_metric (self, event);
}

/* Hybrid processors have one cycles event for each kind of core, so this is easy to miss. */
static void
warn_of_second_cpu_event (BdPerfRecording *self, const Event *main_event, const Event *other)
{
  g_autofree char *main_name = g_strdup (get_event_name (self, main_event));
  g_autofree char *other_name = g_strdup (get_event_name (self, other));

  bd_builder_warn (self->builder,
                   _ ("The samples are those of %s. Those of %s are in a metric of their own."),
                   main_name, other_name);
}

static void
add_metrics (BdPerfRecording *self)
{
  const Event *main_event = choose_main_event (self);

  if (main_event == NULL)
    return;

  add_main_metrics (self, main_event);
  for (guint32 i = 0; i < self->events.len; i++)
    {
      const Event *event = &self->events.items[i];

      if (event == main_event || event->n_samples == 0)
        continue;

      add_own_metric (self, event);
      if (is_cpu_event (event))
        warn_of_second_cpu_event (self, main_event, event);
    }
}

/* A process is named after its main thread, or else after the first thread that was seen. */
static void
name_processes (BdPerfRecording *self)
{
  guint32 n_tracks = bd_builder_get_n_tracks (self->builder);
  g_auto (BdIdMap) names = { 0 };

  for (BdTrackIndex i = 0; i < n_tracks; i++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (self->builder, i);

      if (track->pid != 0 && (track->is_main || bd_id_map_get (&names, 0, track->pid) == BD_NONE))
        bd_id_map_set (&names, self->allocator, 0, track->pid, track->name);
    }

  for (BdTrackIndex i = 0; i < n_tracks; i++)
    {
      BdTrackBuilder *track = bd_builder_get_track (self->builder, i);
      BdStringId name = bd_id_map_get (&names, 0, track->pid);

      if (name != BD_NONE)
        track->process_name = name;
    }
}

static void
add_warnings (BdPerfRecording *self)
{
  if (self->n_stackless > 0)
    bd_builder_warn (self->builder,
                     ngettext ("%llu sample has no stack and is not counted.",
                               "%llu samples have no stack and are not counted.",
                               (gulong) self->n_stackless),
                     (unsigned long long) self->n_stackless);

  if (self->n_lost > 0)
    bd_builder_warn (self->builder,
                     _ ("About %.0f%% of the records were lost while recording (%.0f in all)."),
                     100 * self->n_lost / (self->n_lost + (double) self->n_samples), self->n_lost);
}

void
bd_perf_recording_finish (BdPerfRecording *self)
{
  if (bd_allocator_failed (self->allocator))
    return;

  add_metrics (self);
  name_processes (self);
  add_warnings (self);
}
