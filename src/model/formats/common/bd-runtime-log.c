#include "formats/common/bd-runtime-log.h"

#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "formats/common/bd-arguments.h"
#include "formats/common/bd-native-frame.h"

/* Waits that count in one metric. */
typedef struct
{
  BdRows *rows;
  gint64 end_ns;
  gboolean overlap; /* as on a lane that holds many threads */
} WaitRows;

typedef struct
{
  BdRows *allocations;
  BdWeightColumn *sizes_bytes;
  WaitRows waits[2]; /* by BdRuntimeWait.is_blocked */
} Thread;

typedef struct
{
  BdTrackBuilder *track; /* that shows its collections */
  BdCounterBuilder *counter;
} Heap;

typedef struct
{
  BdRange range;
  guint32 gc;
  guint32 next; /* of the same collection */
} Pause;

struct BdRuntimeLog
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdArguments *arguments;
  BD_COLUMN (Thread) threads; /* by track */
  BD_COLUMN (Heap) heaps;     /* by process */
  BD_COLUMN (BdRuntimeWait) waits;
  BD_COLUMN (BdRuntimeGc) gcs;
  BdIdMap gc_indexes; /* by process and id */
  BD_COLUMN (Pause) pauses;
  BdRuntimeGc spare_gc; /* handed out once memory has run out */
  unsigned long long n_truncated;
};

BdRuntimeLog *
bd_runtime_log_new (BdBuilder *builder)
{
  BdRuntimeLog *self = g_new0 (BdRuntimeLog, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  self->arguments = bd_arguments_new (builder);
  return self;
}

void
bd_runtime_log_free (BdRuntimeLog *self)
{
  bd_arguments_free (self->arguments);
  bd_column_clear (&self->threads);
  bd_column_clear (&self->heaps);
  bd_column_clear (&self->waits);
  bd_column_clear (&self->gcs);
  bd_id_map_clear (&self->gc_indexes);
  bd_column_clear (&self->pauses);
  g_free (self);
}

/* Both return NULL when memory has run out. */
static Thread *
ensure_thread (BdRuntimeLog *self, BdTrackIndex track)
{
  while (self->threads.len <= track && !bd_allocator_failed (self->allocator))
    bd_column_append (self->allocator, &self->threads, (Thread){ 0 });

  return bd_allocator_failed (self->allocator) ? NULL : &self->threads.items[track];
}

static Heap *
ensure_heap (BdRuntimeLog *self, BdProcessIndex process)
{
  while (self->heaps.len <= process && !bd_allocator_failed (self->allocator))
    bd_column_append (self->allocator, &self->heaps, (Heap){ 0 });

  return bd_allocator_failed (self->allocator) ? NULL : &self->heaps.items[process];
}

BdStackIndex
bd_runtime_log_get_truncated_root (BdRuntimeLog *self)
{
  return bd_native_frame_add_placeholder (self->builder, "(truncated stack)");
}

void
bd_runtime_log_count_truncated (BdRuntimeLog *self)
{
  self->n_truncated++;
}

static BdMetricIndex
add_allocation_metric (BdRuntimeLog *self)
{
  return bd_builder_add_metric (self->builder, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES);
}

void
bd_runtime_log_add_allocation (BdRuntimeLog *self,
                               BdTrackIndex track,
                               gint64 time_ns,
                               BdStackIndex stack,
                               BdStringId class_name,
                               double size_bytes)
{
  Thread *thread = ensure_thread (self, track);

  if (thread == NULL)
    return;

  if (thread->allocations == NULL)
    {
      thread->allocations = bd_track_builder_add_rows (bd_builder_get_track (self->builder, track));
      thread->sizes_bytes = bd_rows_measure (thread->allocations, add_allocation_metric (self));
    }

  stack = bd_native_frame_ensure_stack (self->builder, stack);
  bd_column_append (self->allocator, &thread->allocations->stacks, stack);
  bd_column_append (self->allocator, &thread->allocations->times_ns, time_ns);
  bd_column_append (self->allocator, &thread->allocations->classes, class_name);
  bd_column_append (self->allocator, thread->sizes_bytes, size_bytes);
}

void
bd_runtime_log_add_wait (BdRuntimeLog *self, const BdRuntimeWait *wait)
{
  if (wait->range.end_ns >= wait->range.start_ns)
    bd_column_append (self->allocator, &self->waits, *wait);
}

BdRuntimeGc *
bd_runtime_log_ensure_gc (BdRuntimeLog *self, BdProcessIndex process, guint64 id)
{
  guint32 index = bd_id_map_get (&self->gc_indexes, process, id);

  if (index == BD_NONE)
    {
      index = self->gcs.len;
      bd_id_map_set (&self->gc_indexes, self->allocator, process, id, index);
      bd_column_append (self->allocator, &self->gcs,
                        (BdRuntimeGc){ .range = { BD_TIME_NEVER, BD_TIME_NEVER },
                                       .process = process,
                                       .pause_ns = -1,
                                       .heap_before_bytes = BD_BYTES_UNKNOWN,
                                       .heap_after_bytes = BD_BYTES_UNKNOWN });
    }

  return index < self->gcs.len ? &self->gcs.items[index] : &self->spare_gc;
}

void
bd_runtime_log_add_gc_pause (BdRuntimeLog *self, const BdRuntimeGc *gc, BdRange pause)
{
  if (gc != &self->spare_gc)
    bd_column_append (self->allocator, &self->pauses,
                      (Pause){ pause, (guint32) (gc - self->gcs.items) });
}

void
bd_runtime_log_add_heap_size (BdRuntimeLog *self,
                              BdProcessIndex process,
                              gint64 time_ns,
                              double size_bytes)
{
  Heap *heap = ensure_heap (self, process);

  if (heap == NULL)
    return;

  if (heap->counter == NULL)
    {
      heap->counter = bd_builder_add_counter (self->builder);
      heap->counter->name = bd_builder_add_string (self->builder, "Heap at collections");
      heap->counter->kind = BD_COUNTER_MEMORY;
      heap->counter->unit = BD_UNIT_BYTES;
    }

  bd_column_append (self->allocator, &heap->counter->times_ns, time_ns);
  bd_column_append (self->allocator, &heap->counter->values, size_bytes);
}

/* Leaves out a field that is empty. */
static void
add_field (BdRuntimeLog *self, const char *key, BdStringId value)
{
  if (value != 0)
    bd_arguments_add_text (self->arguments, bd_slice_from_string (key),
                           bd_builder_get_string (self->builder, value));
}

/* The marker gets the fields that were added since the last one. */
static void
add_marker (BdRuntimeLog *self,
            BdTrackBuilder *track,
            const char *name,
            BdCategoryIndex category,
            BdRange range,
            BdStackIndex stack)
{
  BdMarker marker = { range.start_ns, range.end_ns, bd_builder_add_string (self->builder, name),
                      category, .stack = stack };

  marker.payload = bd_arguments_store (self->arguments);
  bd_arguments_reset (self->arguments);
  bd_column_append (self->allocator, &track->markers, marker);
}

static BdCategoryIndex
add_category (BdRuntimeLog *self, const char *name, BdRole role)
{
  return bd_builder_add_category (self->builder, bd_builder_add_string (self->builder, name), role);
}

static void
commit_wait (BdRuntimeLog *self, const BdRuntimeWait *wait, Thread *thread)
{
  BdTrackBuilder *track = bd_builder_get_track (self->builder, wait->track);
  WaitRows *waits = &thread->waits[wait->is_blocked];
  BdStackIndex stack = bd_native_frame_ensure_stack (self->builder, wait->stack);

  if (wait->other != BD_NONE)
    {
      const BdTrackBuilder *other = bd_builder_get_track (self->builder, wait->other);

      add_field (self, wait->is_blocked ? "holder" : "notifier", other->name);
      add_field (self, wait->is_blocked ? "holderTid" : "notifierTid", other->tid);
    }
  add_field (self, "class", wait->class_name);
  add_marker (self, track, wait->name,
              wait->is_blocked ? add_category (self, "Blocked", BD_ROLE_IPC)
                               : add_category (self, "Wait", BD_ROLE_OTHER),
              wait->range, wait->stack);

  if (waits->rows == NULL)
    *waits = (WaitRows){ bd_track_builder_add_rows (track), wait->range.start_ns };
  waits->overlap |= wait->range.start_ns < waits->end_ns;
  waits->end_ns = wait->range.end_ns;
  bd_column_append (self->allocator, &waits->rows->stacks, stack);
  bd_column_append (self->allocator, &waits->rows->times_ns, wait->range.start_ns);
  bd_column_append (self->allocator, &waits->rows->durations_ns,
                    wait->range.end_ns - wait->range.start_ns);
}

static void
measure_waits (BdRuntimeLog *self, const WaitRows *waits, const char *id, const char *note)
{
  if (waits->rows == NULL)
    return;

  BdMetricIndex metric = bd_builder_add_metric (self->builder, id, BD_UNIT_NS);
  BdTimeColumn *durations_ns = &waits->rows->durations_ns;

  bd_builder_set_metric_note (self->builder, metric, note);
  if (!waits->overlap)
    {
      bd_rows_measure_durations (waits->rows, metric);
      return;
    }

  /* Rows with durations must not overlap, so each of these counts whole at its start. */
  BdWeightColumn *weights = bd_rows_measure (waits->rows, metric);

  for (guint32 i = 0; i < durations_ns->len; i++)
    bd_column_append (self->allocator, weights, (double) durations_ns->items[i]);
  bd_column_clear (durations_ns);
}

static void
commit_waits (BdRuntimeLog *self)
{
  bd_time_sort_rows (self->allocator, self->waits.items, self->waits.len, sizeof (BdRuntimeWait));
  for (guint32 i = 0; i < self->waits.len; i++)
    {
      Thread *thread = ensure_thread (self, self->waits.items[i].track);

      if (thread != NULL)
        commit_wait (self, &self->waits.items[i], thread);
    }

  for (guint32 i = 0; i < self->threads.len; i++)
    {
      const WaitRows *waits = self->threads.items[i].waits;

      measure_waits (self, &waits[TRUE], BD_METRIC_OFF_CPU_BLOCKED, BD_NOTE_RUNTIME_LOCKS);
      measure_waits (self, &waits[FALSE], BD_METRIC_OFF_CPU_SLEEPING, BD_NOTE_RUNTIME_WAITS);
    }
}

static void
find_main_threads (BdRuntimeLog *self)
{
  for (BdTrackIndex i = 0; i < bd_builder_get_n_tracks (self->builder); i++)
    {
      BdTrackBuilder *track = bd_builder_get_track (self->builder, i);
      Heap *heap = track->is_main ? ensure_heap (self, track->process) : NULL;

      if (heap != NULL && heap->track == NULL)
        heap->track = track;
    }
}

static BdTrackBuilder *
ensure_heap_track (BdRuntimeLog *self, Heap *heap)
{
  if (heap->track == NULL)
    {
      heap->track = bd_builder_add_track (self->builder);
      heap->track->kind = BD_TRACK_LANE;
      heap->track->process = (BdProcessIndex) (heap - self->heaps.items);
      heap->track->name = bd_builder_add_string (self->builder, "Garbage collector");
    }

  return heap->track;
}

static void
commit_gc (BdRuntimeLog *self, BdGcLog *log, const BdRuntimeGc *source, guint32 first_pause)
{
  Heap *heap = ensure_heap (self, source->process);

  if (heap == NULL || source->range.start_ns == BD_TIME_NEVER)
    return;

  BdTrackBuilder *track = ensure_heap_track (self, heap);
  gboolean has_ended = source->range.end_ns != BD_TIME_NEVER;
  BdRange range = { source->range.start_ns,
                    has_ended ? source->range.end_ns : source->range.start_ns };

  for (guint32 i = first_pause; !has_ended && i != BD_NONE; i = self->pauses.items[i].next)
    range.end_ns = MAX (range.end_ns, self->pauses.items[i].range.end_ns);

  BdGc gc = bd_gc_log_begin (log, track->index, source->kind, range);
  gboolean is_major = source->kind == BD_GC_MAJOR;

  for (guint32 i = first_pause; i != BD_NONE; i = self->pauses.items[i].next)
    bd_gc_log_add_slice (log, &gc, self->pauses.items[i].range);
  if (first_pause == BD_NONE && !source->is_concurrent)
    bd_gc_log_add_slice (log, &gc, gc.range);
  if (source->pause_ns >= 0)
    {
      gc.pause_ns = MIN (source->pause_ns, gc.range.end_ns - gc.range.start_ns);
      gc.longest_slice_ns = MIN (source->longest_pause_ns, gc.pause_ns);
    }

  gc.status = has_ended ? BD_GC_COMPLETED : BD_GC_UNFINISHED;
  gc.cause =
      is_major && source->cause == BD_CAUSE_NURSERY_FULL ? BD_CAUSE_HEAP_LIMIT : source->cause;
  gc.reason = bd_side_tables_add_text (&log->side,
                                       bd_builder_get_string (self->builder, source->reason).data);
  gc.heap_before_bytes = source->heap_before_bytes;
  gc.heap_after_bytes = source->heap_after_bytes;
  gc.heap_is_shared = TRUE;
  gc.window_spans_minors = is_major;
  gc.is_concurrent = source->is_concurrent;
  gc.growth_is_allocation = !is_major && !source->is_concurrent;
  bd_gc_log_add (log, &gc);

  add_field (self, "collector", source->collector);
  add_field (self, "reason", source->reason);
  add_marker (self, track, is_major ? "Major GC" : "Minor GC",
              add_category (self, "GC", BD_ROLE_GC), gc.range, BD_NONE);
}

static void
commit_gcs (BdRuntimeLog *self)
{
  g_autofree guint32 *first_pauses = bd_allocator_new0 (self->allocator, guint32, self->gcs.len);

  if (self->gcs.len == 0 || first_pauses == NULL)
    return;

  BdGcLog *log = bd_side_tables_new (&bd_gc_log_type);

  /* Going backwards leaves each collection's list in order of time. */
  bd_time_sort_rows (self->allocator, self->pauses.items, self->pauses.len, sizeof (Pause));
  memset (first_pauses, 0xff, self->gcs.len * sizeof *first_pauses);
  for (guint32 i = self->pauses.len; i-- > 0;)
    {
      Pause *pause = &self->pauses.items[i];

      pause->next = first_pauses[pause->gc];
      first_pauses[pause->gc] = i;
    }

  for (guint32 i = 0; i < self->gcs.len; i++)
    commit_gc (self, log, &self->gcs.items[i], first_pauses[i]);
  bd_builder_take_side_tables (self->builder, &log->side);
}

void
bd_runtime_log_finish (BdRuntimeLog *self, const char *allocation_note)
{
  if (bd_allocator_failed (self->allocator))
    return;

  bd_builder_set_metric_note (self->builder, add_allocation_metric (self), allocation_note);
  commit_waits (self);
  find_main_threads (self);
  commit_gcs (self);

  for (guint32 i = 0; i < self->heaps.len; i++)
    {
      const Heap *heap = &self->heaps.items[i];

      if (heap->counter != NULL)
        heap->counter->track = heap->track != NULL ? heap->track->index : BD_NONE;
    }

  if (self->n_truncated > 0)
    bd_builder_warn (self->builder, BD_WARN_STACKS_TRUNCATED, self->n_truncated);
}
