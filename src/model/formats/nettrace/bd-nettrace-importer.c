#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-time-sort.h"
#include "formats/bd-importer.h"
#include "formats/nettrace/bd-nettrace-code.h"
#include "formats/nettrace/bd-nettrace-gcs.h"
#include "profile/bd-sample-gaps.h"

/* The meaning of a .NET trace's events. Those with a stack wait until the methods are known, and
 * hold a node of the stream's stacks meanwhile.
 */

enum
{
  EVENT_SAMPLE = 0,
  EVENT_PROCESS_INFO = 1,
  EVENT_ALLOCATION_TICK = 10,
  EVENT_CONTENTION_START = 81,
  EVENT_CONTENTION_STOP = 91,
  EVENT_METHOD_LOAD = 143, /* in the rundown, these two list the methods at the start and the end */
  EVENT_METHOD_UNLOAD = 144,
  EVENT_MODULE_LOAD = 152,
  EVENT_MODULE_AT_START = 153,
  EVENT_MODULE_AT_END = 154,
};

#define SAMPLE_IN_MANAGED_CODE 2

typedef struct
{
  gint64 time_ns;
  guint32 node;
  gboolean is_managed;
} Sample;

typedef struct
{
  gint64 time_ns;
  guint64 size_bytes;
  BdTrackIndex track;
  guint32 node;
  BdStringId class_name;
} Allocation;

typedef struct
{
  BD_COLUMN (Sample) samples;
  guint32 open_wait; /* or BD_NONE */
} Thread;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdRuntimeLog *log;
  BdNettraceStream stream;
  BdNettraceCode code;
  BdNettraceGcs gcs;
  GString *text;
  BdIdMap tracks;             /* by thread id */
  BD_COLUMN (Thread) threads; /* by track */
  BD_COLUMN (Allocation) allocations;
  BD_COLUMN (BdRuntimeWait) waits;
  gboolean has_rundown;
  unsigned long long n_without_stack;
} Reader;

static void
reader_clear (Reader *self)
{
  bd_runtime_log_free (self->log);
  bd_nettrace_stream_clear (&self->stream);
  bd_nettrace_code_clear (&self->code);
  bd_nettrace_gcs_clear (&self->gcs);
  g_string_free (self->text, TRUE);
  bd_id_map_clear (&self->tracks);
  for (guint32 i = 0; i < self->threads.len; i++)
    bd_column_clear (&self->threads.items[i].samples);
  bd_column_clear (&self->threads);
  bd_column_clear (&self->allocations);
  bd_column_clear (&self->waits);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

/* Returns BD_NONE when memory has run out. */
static BdTrackIndex
ensure_track (Reader *self, guint64 tid)
{
  BdTrackIndex index = bd_id_map_get (&self->tracks, 0, tid);

  if (index == BD_NONE)
    {
      BdTrackBuilder *track = bd_builder_add_track (self->builder);

      index = track->index;
      track->process = self->gcs.process;
      track->tid = bd_builder_add_number (self->builder, (gint64) tid);
      track->is_main = tid == self->stream.pid;
      bd_id_map_set (&self->tracks, self->allocator, 0, tid, index);
      bd_column_append (self->allocator, &self->threads, (Thread){ .open_wait = BD_NONE });
    }

  return bd_allocator_failed (self->allocator) ? BD_NONE : index;
}

static void
read_sample (Reader *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  BdTrackIndex track = event->stack != BD_NONE ? ensure_track (self, event->tid) : BD_NONE;
  Sample sample = { event->time_ns, event->stack,
                    bd_unpack_u32 (&bytes) == SAMPLE_IN_MANAGED_CODE };

  if (track != BD_NONE)
    bd_column_append (self->allocator, &self->threads.items[track].samples, sample);
  else
    self->n_without_stack++;
}

static void
read_allocation (Reader *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  Allocation allocation = { event->time_ns, bd_unpack_u32 (&bytes), ensure_track (self, event->tid),
                            event->stack };

  bd_unpack_bytes (&bytes, 6); /* the kind of heap, and the runtime's instance */

  guint64 wide_size_bytes = bd_unpack_u64 (&bytes);

  if (!bytes.is_overrun)
    allocation.size_bytes = wide_size_bytes;
  bd_unpack_bytes (&bytes, self->stream.pointer_bytes);
  allocation.class_name =
      bd_builder_add_slice (self->builder, bd_nettrace_unpack_text (&bytes, self->text));
  bd_column_append (self->allocator, &self->allocations, allocation);
}

static void
read_contention (Reader *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  BdTrackIndex track = ensure_track (self, event->tid);

  if (track == BD_NONE)
    return;

  guint32 open_wait = self->threads.items[track].open_wait;

  if (event->id == EVENT_CONTENTION_STOP)
    {
      if (open_wait < self->waits.len)
        self->waits.items[open_wait].range.end_ns = event->time_ns;
      self->threads.items[track].open_wait = BD_NONE;
      return;
    }

  /* Since .NET 8, the holder follows the flags, the instance, the lock and its object. */
  bd_unpack_bytes (&bytes, 3 + 2 * self->stream.pointer_bytes);

  guint64 holder = bd_unpack_u64 (&bytes);
  BdRuntimeWait wait = { { event->time_ns, BD_TIME_NEVER },
                         track,
                         event->stack,
                         "Lock contention",
                         .is_blocked = TRUE,
                         .other = holder != 0 ? ensure_track (self, holder) : BD_NONE };

  self->threads.items[track].open_wait = self->waits.len;
  bd_column_append (self->allocator, &self->waits, wait);
}

/* The command line may hold secrets, so only the name of the program is kept. */
static void
read_process_info (Reader *self, BdUnpacker bytes)
{
  bd_nettrace_unpack_text (&bytes, self->text);

  g_auto (GStrv) words = g_strsplit (g_strdelimit (self->text->str, "\\", '/'), " ", -1);
  const char *path = words[0] != NULL ? words[0] : "";

  for (char **word = words; *word != NULL; word++)
    if (g_str_has_suffix (*word, ".dll"))
      {
        path = *word;
        break;
      }

  const char *slash = strrchr (path, '/');
  BdStringId name = bd_builder_add_string (self->builder, slash != NULL ? slash + 1 : path);

  bd_builder_get_process (self->builder, self->gcs.process)->name = name;
  bd_builder_set_product (self->builder, name);
  if (bd_slice_is (bd_nettrace_unpack_text (&bytes, self->text), "Linux"))
    bd_builder_set_clock (self->builder, BD_CLOCK_MONOTONIC);
}

static void
read_runtime_event (Reader *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  if (event->id == EVENT_ALLOCATION_TICK)
    read_allocation (self, event, bytes);
  else if (event->id == EVENT_CONTENTION_START || event->id == EVENT_CONTENTION_STOP)
    read_contention (self, event, bytes);
  else if (event->id == EVENT_METHOD_LOAD || event->id == EVENT_METHOD_UNLOAD)
    bd_nettrace_code_add_method (&self->code, event, event->id == EVENT_METHOD_LOAD, self->text);
  else if (event->id == EVENT_MODULE_LOAD)
    bd_nettrace_code_add_module (&self->code, event, self->text);
  else
    bd_nettrace_gcs_add_event (&self->gcs, event);
}

static void
read_rundown_event (Reader *self, const BdNettraceEvent *event)
{
  self->has_rundown = TRUE;
  if (event->id == EVENT_METHOD_LOAD || event->id == EVENT_METHOD_UNLOAD)
    bd_nettrace_code_add_method (&self->code, event, FALSE, self->text);
  else if (event->id == EVENT_MODULE_AT_START || event->id == EVENT_MODULE_AT_END)
    bd_nettrace_code_add_module (&self->code, event, self->text);
}

static void
read_event (gpointer user_data, const BdNettraceEvent *event)
{
  Reader *self = user_data;
  BdUnpacker bytes = bd_unpacker (event->payload);

  if (self->gcs.process == 0)
    self->gcs.process = bd_builder_add_process (
        self->builder, bd_builder_add_number (self->builder, self->stream.pid), 0);

  if (event->provider == BD_NETTRACE_SAMPLER && event->id == EVENT_SAMPLE)
    read_sample (self, event, bytes);
  else if (event->provider == BD_NETTRACE_RUNTIME)
    read_runtime_event (self, event, bytes);
  else if (event->provider == BD_NETTRACE_RUNDOWN)
    read_rundown_event (self, event);
  else if (event->provider == BD_NETTRACE_EVENT_PIPE && event->id == EVENT_PROCESS_INFO)
    read_process_info (self, bytes);
}

static BdMetricIndex
add_time_metric (BdBuilder *builder, const char *id, const char *note)
{
  BdMetricIndex metric = bd_builder_add_metric (builder, id, BD_UNIT_NS);

  bd_builder_set_metric_note (builder, metric, note);
  return metric;
}

/* The sampler sleeps for its interval after each round, and so is always slower than that says. */
static void
commit_samples (Reader *self, BdTrackIndex track, Sample *samples, guint32 n_samples)
{
  BdBuilder *builder = self->builder;
  BdRows *rows = bd_track_builder_add_samples (bd_builder_get_track (builder, track));

  bd_rows_measure_uniformly (rows,
                             bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT), 1);
  bd_time_sort_rows (self->allocator, samples, n_samples, sizeof *samples);

  BdWeightColumn *all_ns =
      bd_rows_measure (rows, add_time_metric (builder, BD_METRIC_TIME, BD_NOTE_DOTNET_TIME));
  BdWeightColumn *managed_ns =
      bd_rows_measure (rows, add_time_metric (builder, BD_METRIC_CPU, BD_NOTE_DOTNET_CPU));
  gint64 usual_ns = bd_sample_gaps_probe (&samples->time_ns, sizeof *samples, n_samples).median_ns;

  /* A thread with few samples has only gaps in which it ran no managed code. */
  if (self->stream.interval_ns > 0 &&
      (usual_ns == 0 || (n_samples < 8 && usual_ns > self->stream.interval_ns)))
    usual_ns = self->stream.interval_ns;

  for (guint32 i = 0; i < n_samples; i++)
    {
      const Sample *sample = &samples[i];
      gint64 gap_ns = i + 1 < n_samples ? sample[1].time_ns - sample->time_ns : usual_ns;
      double length_ns =
          (double) bd_sample_get_length_ns (gap_ns, usual_ns, BD_MAX_SAMPLE_LATENESS);
      BdStackIndex stack = bd_nettrace_code_get_stack (&self->code, sample->node, sample->time_ns);

      bd_column_append (self->allocator, &rows->stacks, stack);
      bd_column_append (self->allocator, &rows->times_ns, sample->time_ns);
      bd_column_append (self->allocator, all_ns, length_ns);
      bd_column_append (self->allocator, managed_ns, sample->is_managed ? length_ns : 0);
    }
}

static void
commit (Reader *self)
{
  for (BdTrackIndex track = 0; track < self->threads.len; track++)
    if (self->threads.items[track].samples.len > 0)
      commit_samples (self, track, self->threads.items[track].samples.items,
                      self->threads.items[track].samples.len);

  for (guint32 i = 0; i < self->allocations.len; i++)
    {
      const Allocation *row = &self->allocations.items[i];

      bd_runtime_log_add_allocation (
          self->log, row->track, row->time_ns,
          bd_nettrace_code_get_stack (&self->code, row->node, row->time_ns), row->class_name,
          (double) row->size_bytes);
    }

  unsigned long n_open_waits = 0;

  for (guint32 i = 0; i < self->waits.len; i++)
    {
      BdRuntimeWait wait = self->waits.items[i];

      wait.stack = bd_nettrace_code_get_stack (&self->code, wait.stack, wait.range.start_ns);
      if (wait.range.end_ns != BD_TIME_NEVER)
        bd_runtime_log_add_wait (self->log, &wait);
      else
        n_open_waits++;
    }

  if (n_open_waits > 0)
    bd_builder_warn (self->builder, BD_WARN_WAITS_WITHOUT_END, n_open_waits);
  bd_nettrace_gcs_finish (&self->gcs);
  bd_runtime_log_finish (self->log, BD_NOTE_RUNTIME_ALLOCATIONS);
}

static void
warn (const Reader *self)
{
  const BdNettraceStream *stream = &self->stream;
  double n_lost = (double) stream->n_lost;

  if (n_lost > 0)
    bd_builder_warn (self->builder, BD_WARN_RECORDS_LOST,
                     100 * n_lost / (n_lost + (double) stream->n_events), n_lost);
  if (stream->n_undescribed > 0)
    bd_builder_warn (self->builder, BD_WARN_EVENTS_OF_UNKNOWN_KIND, stream->n_undescribed);
  if (self->n_without_stack > 0)
    bd_builder_warn (self->builder, BD_WARN_SAMPLES_WITHOUT_STACK, self->n_without_stack);
  if (!self->has_rundown && self->threads.len > 0)
    bd_builder_warn (self->builder, BD_WARN_RUNDOWN_MISSING);
}

static void
read_trace (BdInput *input, BdBuilder *builder)
{
  g_auto (Reader) self = { builder, bd_builder_get_allocator (builder),
                           bd_runtime_log_new (builder), .text = g_string_new (NULL) };

  self.stream = (BdNettraceStream){ input, self.allocator };
  self.code = (BdNettraceCode){ builder, self.log, &self.stream.stacks };
  self.gcs = (BdNettraceGcs){ builder, self.log };

  bd_nettrace_stream_read (&self.stream, read_event, &self);
  if (self.stream.n_events == 0 || bd_builder_should_stop (builder))
    return;

  bd_nettrace_code_seal (&self.code);
  if (bd_builder_should_stop (builder))
    return;

  commit (&self);
  warn (&self);
  bd_builder_include_time (builder, self.stream.start_ns);
  bd_builder_set_interval (builder, self.stream.interval_ns);
  bd_builder_set_provenance (builder, &(BdProvenance){ .date_ns = self.stream.date_ns });
}

static BdMatch
sniff (const BdHead *head)
{
  /* The upper bytes of the number that follows tell it from text that starts with the same word. */
  return bd_slice_has_prefix (head->bytes, "Nettrace") && head->bytes.len >= 12 &&
                 head->bytes.data[11] == 0
             ? BD_MATCH_CERTAIN
             : BD_MATCH_NO;
}

const BdImporter bd_nettrace_importer = {
  .id = "nettrace",
  .title = N_ (".NET trace"),
  .sniff = sniff,
  .read = read_trace,
};
