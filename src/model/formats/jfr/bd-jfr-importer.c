#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/jfr/bd-jfr-samples.h"

/* The meaning of a flight recording's events. Each chunk is walked first for the settings and
 * the process, which say how to take the rest.
 */

/* A JVM that is older than this when its recording begins did more than start up before it. */
#define MAX_START_UP_MS 10000

typedef struct
{
  BdBuilder *builder;
  BdJfrChunk *chunk;
  BdJfrConstants *constants;
  BdJfrSamples *samples;
  BdRuntimeLog *log;
  guint64 jvm_start_ms;
  gboolean jvm_ran_before;
  BdIdMap first_samples; /* positions in @first_times_ns, by process and tid */
  BdTimeColumn first_times_ns;
  double earlier_bytes;
  gboolean chunk_has_tlabs;
  gboolean has_allocation_samples;
  double lost_bytes;
} Reader;

/* The words of HotSpot's GCCause. Shenandoah's "Concurrent GC" hides what its heuristics saw. */
static const BdGcReason reasons[] = {
  { "Allocation Failure", BD_CAUSE_NURSERY_FULL },
  { "G1 Evacuation Pause", BD_CAUSE_NURSERY_FULL },
  { "G1 Preventive Collection", BD_CAUSE_NURSERY_FULL },
  { "GCLocker Initiated GC", BD_CAUSE_NURSERY_FULL },
  { "G1 Humongous Allocation", BD_CAUSE_HEAP_LIMIT },
  { "Ergonomics", BD_CAUSE_HEAP_LIMIT },
  { "Allocation Rate", BD_CAUSE_HEAP_LIMIT },
  { "High Usage", BD_CAUSE_HEAP_LIMIT },
  { "G1 Compaction Pause", BD_CAUSE_LAST_RESORT },
  { "Allocation Stall", BD_CAUSE_LAST_RESORT },
  { "System.gc()", BD_CAUSE_REQUESTED },
  { "G1 Periodic Collection", BD_CAUSE_SCHEDULED },
  { "Timer", BD_CAUSE_SCHEDULED },
  { "Proactive", BD_CAUSE_SCHEDULED },
  { "Warmup", BD_CAUSE_HOUSEKEEPING },
  { "Metadata GC Threshold", BD_CAUSE_HOUSEKEEPING },
  { "Metadata GC Clear Soft References", BD_CAUSE_HOUSEKEEPING },
  { "CodeCache GC Threshold", BD_CAUSE_HOUSEKEEPING },
  { "CodeCache GC Aggressive", BD_CAUSE_HOUSEKEEPING },
  { "Diagnostic Command", BD_CAUSE_TOOL },
  { "Heap Dump Initiated GC", BD_CAUSE_TOOL },
  { "Heap Inspection Initiated GC", BD_CAUSE_TOOL },
  { "JvmtiEnv ForceGarbageCollection", BD_CAUSE_TOOL },
  { NULL },
};

static const char *const young_collectors[] = {
  "G1New", "DefNew", "ParNew", "ParallelScavenge", "ZGC Minor", NULL,
};

static const char *const stopping_collectors[] = {
  "G1New", "DefNew", "ParNew", "ParallelScavenge", "G1Full", "SerialOld", "ParallelOld", NULL,
};

static const char *
get_string (const Reader *self, BdStringId id)
{
  return bd_builder_get_string (self->builder, id).data;
}

/* The command line may hold secrets, so only the main class or the name of the jar is kept. */
static void
read_jvm (Reader *self, const BdJfrObject *event)
{
  const char *command =
      get_string (self, bd_jfr_chunk_get_text (self->chunk, event, BD_JFR_JAVA_ARGUMENTS));
  g_autofree char *path = g_strdelimit (g_strndup (command, strcspn (command, " ")), "\\", '/');
  const char *slash = strrchr (path, '/');
  BdStringId name = bd_builder_add_string (self->builder, slash != NULL ? slash + 1 : path);
  gint64 pid = (gint64) bd_jfr_object_get_number (event, BD_JFR_PID);
  guint64 start_ms = bd_jfr_object_get_number (event, BD_JFR_JVM_START_TIME);

  if (start_ms != self->jvm_start_ms)
    self->jvm_ran_before =
        start_ms + MAX_START_UP_MS < (guint64) self->chunk->range.start_ns / 1000000;
  self->jvm_start_ms = start_ms;
  self->constants->process = bd_builder_add_process (
      self->builder, pid > 0 ? bd_builder_add_number (self->builder, pid) : 0, name);
  bd_builder_set_product (self->builder, name);
}

static void
read_context (gpointer user_data, BdJfrKind kind, const BdJfrObject *event)
{
  Reader *self = user_data;

  if (kind == BD_JFR_SETTING)
    bd_jfr_samples_add_setting (self->samples, event);
  else
    read_jvm (self, event);
}

/* An allocation sample weighs all that its thread allocated since the one before. So the first of a
 * thread that is older than the recording can hold days of allocations, under one arbitrary stack.
 */
static void
find_first_samples (gpointer user_data, BdJfrKind kind, const BdJfrObject *event)
{
  Reader *self = user_data;
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint32 tid = bd_jfr_constants_get_tid (self->constants, event);
  guint32 position = bd_id_map_get (&self->first_samples, self->constants->process, tid);
  gint64 time_ns = kind == BD_JFR_THREAD_START
                       ? G_MININT64
                       : bd_jfr_chunk_get_range (self->chunk, event).start_ns;

  if (position < self->first_times_ns.len)
    self->first_times_ns.items[position] = MIN (self->first_times_ns.items[position], time_ns);
  else
    {
      bd_id_map_set (&self->first_samples, allocator, self->constants->process, tid,
                     self->first_times_ns.len);
      bd_column_append (allocator, &self->first_times_ns, time_ns);
    }
}

static gboolean
is_first_sample (Reader *self, const BdJfrObject *event, gint64 time_ns)
{
  guint32 position = bd_id_map_get (&self->first_samples, self->constants->process,
                                    bd_jfr_constants_get_tid (self->constants, event));

  return position < self->first_times_ns.len && self->first_times_ns.items[position] == time_ns;
}

static void
read_allocation (Reader *self, BdJfrKind kind, const BdJfrObject *event)
{
  /* Both families stand for all the bytes. The JVM throttles its samples, but not the others. */
  if (kind == BD_JFR_ALLOCATION_SAMPLE && self->chunk_has_tlabs)
    return;

  gint64 size_bytes = (gint64) bd_jfr_object_get_number (event, BD_JFR_WEIGHT);

  if (size_bytes == 0)
    size_bytes = (gint64) bd_jfr_object_get_number (event, BD_JFR_ALLOCATION_SIZE);

  gint64 time_ns = bd_jfr_chunk_get_range (self->chunk, event).start_ns;

  if (kind == BD_JFR_ALLOCATION_SAMPLE && self->jvm_ran_before &&
      is_first_sample (self, event, time_ns))
    {
      self->earlier_bytes += (double) MAX (size_bytes, 0);
      return;
    }

  BdTrackIndex track = bd_jfr_constants_get_track (self->constants, event);
  BdStackIndex stack = bd_jfr_constants_get_stack (self->constants, event);

  self->has_allocation_samples |= kind == BD_JFR_ALLOCATION_SAMPLE;
  bd_runtime_log_add_allocation (self->log, track, time_ns, stack,
                                 bd_jfr_constants_get_class (self->constants, event),
                                 (double) MAX (size_bytes, 0));
}

/* Each JVM counts from 0, and those in containers all have the same pid. */
static BdRuntimeGc *
ensure_gc (Reader *self, const BdJfrObject *event)
{
  guint32 id = (guint32) bd_jfr_object_get_number (event, BD_JFR_GC_ID);

  return bd_runtime_log_ensure_gc (self->log, self->constants->process,
                                   self->jvm_start_ms << 32 | id);
}

static void
read_collection (Reader *self, const BdJfrObject *event)
{
  BdRuntimeGc *gc = ensure_gc (self, event);

  gc->range = bd_jfr_chunk_get_range (self->chunk, event);
  gc->collector = bd_jfr_chunk_get_text (self->chunk, event, BD_JFR_NAME);
  gc->reason = bd_jfr_chunk_get_text (self->chunk, event, BD_JFR_CAUSE);
  gc->cause = bd_gc_find_cause (reasons, get_string (self, gc->reason));
  gc->kind = g_strv_contains (young_collectors, get_string (self, gc->collector)) ? BD_GC_MINOR
                                                                                  : BD_GC_MAJOR;
  gc->is_concurrent = !g_strv_contains (stopping_collectors, get_string (self, gc->collector));
  gc->pause_ns = bd_jfr_chunk_get_duration (self->chunk, event, BD_JFR_SUM_OF_PAUSES);
  gc->longest_pause_ns = bd_jfr_chunk_get_duration (self->chunk, event, BD_JFR_LONGEST_PAUSE);
}

static void
read_heap_summary (Reader *self, const BdJfrObject *event)
{
  double size_bytes = (double) bd_jfr_object_get_number (event, BD_JFR_HEAP_USED);
  const char *when = get_string (self, bd_jfr_chunk_get_text (self->chunk, event, BD_JFR_WHEN));
  BdRuntimeGc *gc = ensure_gc (self, event);

  *(g_str_equal (when, "Before GC") ? &gc->heap_before_bytes : &gc->heap_after_bytes) = size_bytes;
  bd_runtime_log_add_heap_size (self->log, self->constants->process,
                                bd_jfr_chunk_get_range (self->chunk, event).start_ns, size_bytes);
}

/* A thread parks on these classes to get a lock, and on others to wait for work or for a signal. */
static gboolean
is_lock_class (const char *name)
{
  return g_str_has_prefix (name, "java.util.concurrent.locks.Reentrant") ||
         g_str_has_prefix (name, "java.util.concurrent.locks.StampedLock");
}

static void
read_wait (Reader *self, BdJfrKind kind, const BdJfrObject *event, const char *name)
{
  BdRuntimeWait wait = { bd_jfr_chunk_get_range (self->chunk, event), .name = name };

  wait.track = bd_jfr_constants_get_track (self->constants, event);
  wait.other = bd_jfr_constants_find_track (self->constants, event, BD_JFR_OTHER_THREAD);
  wait.stack = bd_jfr_constants_get_stack (self->constants, event);
  wait.class_name = bd_jfr_constants_get_class (self->constants, event);
  wait.is_blocked =
      kind == BD_JFR_MONITOR_ENTER || kind == BD_JFR_ALLOCATION_STALL ||
      (kind == BD_JFR_THREAD_PARK && is_lock_class (get_string (self, wait.class_name)));
  bd_runtime_log_add_wait (self->log, &wait);
}

static void
read_event (gpointer user_data, BdJfrKind kind, const BdJfrObject *event)
{
  Reader *self = user_data;

  if (kind <= BD_JFR_SAMPLES_LOST)
    bd_jfr_samples_add (self->samples, kind, event);
  else if (kind == BD_JFR_DATA_LOSS)
    self->lost_bytes += (double) bd_jfr_object_get_number (event, BD_JFR_AMOUNT);
  else if (kind == BD_JFR_THREAD_START)
    return;
  else if (kind <= BD_JFR_ALLOCATION_OUTSIDE_TLAB)
    read_allocation (self, kind, event);
  else if (kind == BD_JFR_COLLECTION)
    read_collection (self, event);
  else if (kind == BD_JFR_GC_PAUSE)
    bd_runtime_log_add_gc_pause (self->log, ensure_gc (self, event),
                                 bd_jfr_chunk_get_range (self->chunk, event));
  else if (kind == BD_JFR_HEAP_SUMMARY)
    read_heap_summary (self, event);
  else if (kind == BD_JFR_ALLOCATION_STALL)
    read_wait (self, kind, event, "Allocation stall");
  else if (kind == BD_JFR_MONITOR_ENTER)
    read_wait (self, kind, event, "Monitor blocked");
  else if (kind == BD_JFR_MONITOR_WAIT)
    read_wait (self, kind, event, "Monitor wait");
  else
    read_wait (self, kind, event, kind == BD_JFR_THREAD_PARK ? "Thread park" : "Thread sleep");
}

static void
read_chunk (Reader *self)
{
  bd_jfr_samples_begin_chunk (self->samples);

  guint64 kinds =
      bd_jfr_chunk_walk (self->chunk, BD_JFR_SETTING, BD_JFR_JVM_INFORMATION, read_context, self);

  if (self->constants->process == 0)
    self->constants->process =
        bd_builder_add_process (self->builder, 0, bd_builder_add_string (self->builder, "JVM"));

  self->chunk_has_tlabs = (kinds >> BD_JFR_ALLOCATION_IN_TLAB & 1) != 0;
  if (self->jvm_ran_before)
    bd_jfr_chunk_walk (self->chunk, BD_JFR_THREAD_START, BD_JFR_ALLOCATION_SAMPLE,
                       find_first_samples, self);
  if (kinds >> BD_JFR_COLLECTION & 1)
    bd_jfr_constants_add_main_thread (self->constants);

  bd_jfr_chunk_walk (self->chunk, BD_JFR_EXECUTION_SAMPLE, BD_JFR_THREAD_SLEEP, read_event, self);
  bd_builder_include_time (self->builder, self->chunk->range.start_ns);
  bd_builder_include_time (self->builder, self->chunk->range.end_ns);
}

static void
read_recording (BdInput *input, BdBuilder *builder)
{
  g_autoptr (BdRuntimeLog) log = bd_runtime_log_new (builder);
  g_auto (BdJfrChunk) chunk = { input, builder };
  g_auto (BdJfrConstants) constants = { &chunk, log };
  g_auto (BdJfrSamples) samples = { &constants };
  Reader reader = { builder, &chunk, &constants, &samples, log };

  /* Metrics are listed in the order in which they were added, and allocations would come first. */
  bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  bd_builder_add_metric (builder, BD_METRIC_TIME, BD_UNIT_NS);

  while (bd_jfr_chunk_read_next (&chunk))
    read_chunk (&reader);
  bd_id_map_clear (&reader.first_samples);
  bd_column_clear (&reader.first_times_ns);
  if (bd_builder_should_stop (builder))
    return;

  bd_builder_set_clock (builder, BD_CLOCK_REALTIME);
  bd_jfr_samples_commit (&samples);
  bd_runtime_log_finish (log, reader.has_allocation_samples ? BD_NOTE_JFR_ALLOCATION_SAMPLES
                                                            : BD_NOTE_RUNTIME_ALLOCATIONS);
  if (reader.earlier_bytes > 0)
    bd_builder_warn (builder, BD_WARN_JFR_EARLIER_BYTES, reader.earlier_bytes);
  if (chunk.n_undeclared > 0)
    bd_builder_warn (builder, BD_WARN_EVENTS_OF_UNKNOWN_KIND, chunk.n_undeclared);
  if (reader.lost_bytes > 0)
    bd_builder_warn (builder, BD_WARN_JFR_DATA_LOST, reader.lost_bytes);
}

static BdMatch
sniff (const BdHead *head)
{
  return head->bytes.len >= 4 && memcmp (head->bytes.data, "FLR", 4) == 0 ? BD_MATCH_CERTAIN
                                                                          : BD_MATCH_NO;
}

const BdImporter bd_jfr_importer = {
  .id = "jfr",
  .title = N_ ("Java Flight Recorder"),
  .sniff = sniff,
  .read = read_recording,
};
