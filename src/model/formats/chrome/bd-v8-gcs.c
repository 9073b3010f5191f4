#include "formats/chrome/bd-trace-finders.h"

#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

/* An older sample tells little of who is allocating now. */
#define MAX_CALLER_AGE_NS 2000000

static const BdGcReason reasons[] = {
  { "allocation failure", BD_CAUSE_HEAP_LIMIT },
  { "allocation limit", BD_CAUSE_HEAP_LIMIT },
  { "global allocation limit", BD_CAUSE_HEAP_LIMIT },
  { "background allocation failure", BD_CAUSE_HEAP_LIMIT },
  { "CppHeap allocation failure", BD_CAUSE_HEAP_LIMIT },
  { "external memory pressure", BD_CAUSE_EXTERNAL_MEMORY },
  { "last resort", BD_CAUSE_LAST_RESORT },
  { "task", BD_CAUSE_SCHEDULED },
  { "memory reducer", BD_CAUSE_SCHEDULED },
  { "idle task", BD_CAUSE_SCHEDULED },
  { "finalize incremental marking via task", BD_CAUSE_UNRECORDED_START },
  { "finalize incremental marking via stack guard", BD_CAUSE_UNRECORDED_START },
  { "finalize concurrent MinorMS", BD_CAUSE_UNRECORDED_START },
  { "external finalize", BD_CAUSE_UNRECORDED_START },
  { "finalize MinorMS for major GC", BD_CAUSE_OTHER_GC },
  { "testing", BD_CAUSE_REQUESTED },
  { "runtime", BD_CAUSE_REQUESTED },
  { "measure memory", BD_CAUSE_REQUESTED },
  { "counters extension", BD_CAUSE_REQUESTED },
  { "memory pressure", BD_CAUSE_SYSTEM_MEMORY },
  { "low memory notification", BD_CAUSE_SYSTEM_MEMORY },
  { "context disposal", BD_CAUSE_PAGE_CHANGE },
  { "idle context disposal", BD_CAUSE_PAGE_CHANGE },
  { "debugger", BD_CAUSE_TOOL },
  { "heap profiler", BD_CAUSE_TOOL },
  { "sampling profiler", BD_CAUSE_TOOL },
  { "make heap iterable", BD_CAUSE_HOUSEKEEPING },
  { "deserialize", BD_CAUSE_HOUSEKEEPING },
  { "snapshot creator", BD_CAUSE_HOUSEKEEPING },
  { "full hash-table", BD_CAUSE_HOUSEKEEPING },
  { NULL },
};

typedef struct
{
  const BdProfile *profile;
  BdTrackIndex track;
  BdGcLog *log;

  /* The incremental marking that is under way. */
  const BdSpan *marking_start;
  BD_COLUMN (BdRange) marking_steps;
} Reader;

static BdGc
begin_at_span (Reader *self, BdGcKind kind, const BdSpan *span)
{
  BdSlice args = bd_profile_get_payload (self->profile, span->payload);
  BdGc gc =
      bd_gc_log_begin (self->log, self->track, kind, (BdRange){ span->start_ns, span->end_ns });

  gc.reason = bd_side_tables_read_text (&self->log->side, args, "type", "");
  gc.cause = bd_gc_find_cause (reasons, gc.reason);
  gc.heap_before_bytes = bd_gc_read_bytes (args, "usedHeapSizeBefore");
  gc.heap_after_bytes = bd_gc_read_bytes (args, "usedHeapSizeAfter");
  gc.growth_is_allocation = TRUE;

  /* A span that was never closed lasts to the end, and lacks what its end event would say. */
  if (gc.heap_after_bytes == BD_BYTES_UNKNOWN && span->end_ns >= self->profile->range.end_ns - 1)
    gc.status = BD_GC_UNFINISHED;

  return gc;
}

static void
read_minor (Reader *self, const BdSpan *span)
{
  BdGc minor = begin_at_span (self, BD_GC_MINOR, span);

  /* V8 posts the task when the young space is nearly full. */
  if (minor.cause == BD_CAUSE_HEAP_LIMIT || g_str_equal (minor.reason, "task"))
    minor.cause = BD_CAUSE_NURSERY_FULL;

  bd_gc_log_add_slice (self->log, &minor, minor.range);
  bd_gc_log_add (self->log, &minor);
}

/* Chromium and Node give the reason for which marking began under different keys. */
static const char *
get_start_reason_path (BdSlice args)
{
  return bd_json_path_find (args, "value.gc_reason").len > 0 ? "value.gc_reason" : "reason";
}

static void
read_start_reason (Reader *self, BdGc *major)
{
  BdSlice args = bd_profile_get_payload (self->profile, self->marking_start->payload);

  major->start_reason =
      bd_side_tables_read_text (&self->log->side, args, get_start_reason_path (args), "");

  /* V8 posts the task that starts marking when the heap nears its allocation limit. */
  if (g_str_equal (major->start_reason, "task"))
    major->cause = BD_CAUSE_HEAP_LIMIT;
  else if (*major->start_reason != '\0')
    major->cause = bd_gc_find_cause (reasons, major->start_reason);
}

static void
read_major (Reader *self, const BdSpan *span)
{
  BdGc major = begin_at_span (self, BD_GC_MAJOR, span);
  gboolean ends_marking = major.cause == BD_CAUSE_UNRECORDED_START;

  if (ends_marking && self->marking_start != NULL)
    read_start_reason (self, &major);
  major.is_nonincremental = !ends_marking && *major.reason != '\0';

  for (guint32 i = 0; i < self->marking_steps.len; i++)
    bd_gc_log_add_early_slice (self->log, &major, self->marking_steps.items[i]);
  bd_gc_log_add_slice (self->log, &major, major.range);
  bd_gc_log_add (self->log, &major);

  self->marking_start = NULL;
  self->marking_steps.len = 0;
}

void
bd_v8_find_gcs (const BdProfile *profile, BdTrackIndex index, BdGcLog *log)
{
  const BdTrack *track = &profile->tracks[index];
  BdStringId minor = bd_profile_find_string (profile, "MinorGC");
  BdStringId major = bd_profile_find_string (profile, "MajorGC");
  BdStringId marking_start = bd_profile_find_string (profile, "V8.GCIncrementalMarkingStart");
  BdStringId marking_step = bd_profile_find_string (profile, "V8.GCIncrementalMarking");
  Reader self = { profile, index, log };
  gint64 major_end_ns = -BD_TIME_LIMIT;

  if (minor == BD_NONE && major == BD_NONE)
    return;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];
      BdStringId name =
          profile->functions[bd_profile_get_stack_function (profile, span->stack)].name;

      if (name == minor)
        read_minor (&self, span);
      else if (name == major)
        {
          read_major (&self, span);
          major_end_ns = span->end_ns;
        }
      else if ((name == marking_start || name == marking_step) && span->start_ns >= major_end_ns)
        {
          if (name == marking_start)
            self.marking_start = span;
          bd_column_append (&log->side.allocator, &self.marking_steps,
                            (BdRange){ span->start_ns, span->end_ns });
        }
    }

  bd_column_clear (&self.marking_steps);
}

/* A GC, or the start of the marking that leads up to one. */
typedef struct
{
  gint64 start_ns;
  const BdRawSpan *span;
  BdStringId name;
} Event;

static BdGcCause
read_cause (const BdBuilder *builder, const BdRawSpan *span, gboolean is_marking)
{
  BdSlice args = bd_builder_get_payload (builder, span->payload);
  g_autofree char *reason =
      bd_json_path_dup_string (args, is_marking ? get_start_reason_path (args) : "type");

  return reason != NULL ? bd_gc_find_cause (reasons, reason) : BD_CAUSE_UNKNOWN;
}

/* Returns the script's stack that was last sampled between @since_ns and @time_ns, or BD_NONE. */
static BdStackIndex
find_caller (const BdBuilder *builder, const BdRows *samples, gint64 since_ns, gint64 time_ns)
{
  const gint64 *times_ns = samples->times_ns.items;
  guint32 row = bd_time_lower_bound (times_ns, sizeof *times_ns, samples->times_ns.len, time_ns);

  while (row-- > 0 && times_ns[row] >= since_ns && time_ns - times_ns[row] <= MAX_CALLER_AGE_NS)
    {
      BdStackIndex stack = samples->stacks.items[row];
      BdFrame frame = bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, stack));
      BdFunction function = bd_builder_get_function (builder, frame.function);

      if (stack == BD_NONE || !(function.flags & (BD_FUNCTION_JS | BD_FUNCTION_RELEVANT_FOR_JS)))
        break;
      if (!bd_slice_is (bd_builder_get_string (builder, function.name), "(garbage collector)"))
        return stack;
    }

  return BD_NONE;
}

void
bd_v8_add_gc_callers (BdBuilder *builder, BdTrackBuilder *track, const BdRows *samples)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdStringId minor = bd_builder_add_string (builder, "MinorGC");
  BdStringId major = bd_builder_add_string (builder, "MajorGC");
  BdStringId marking_start = bd_builder_add_string (builder, "V8.GCIncrementalMarkingStart");
  BD_COLUMN (Event) events = { 0 };

  for (guint32 i = 0; i < track->spans.len; i++)
    {
      const BdRawSpan *span = &track->spans.items[i];
      BdFunctionIndex function = bd_builder_get_frame (builder, span->frame).function;
      BdStringId name = bd_builder_get_function (builder, function).name;

      if ((name == minor || name == major || name == marking_start) &&
          span->end_ns != BD_TIME_NEVER && span->end_ns > span->start_ns)
        bd_column_append (allocator, &events, (Event){ span->start_ns, span, name });
    }
  bd_time_sort_rows (allocator, events.items, events.len, sizeof (Event));

  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_GC_PAUSE, BD_UNIT_NS);
  BdRows *rows = bd_track_builder_add_rows (track);
  BdWeightColumn *pauses_ns = bd_rows_measure (rows, metric);
  BdStackIndex marking_caller = BD_NONE;
  gint64 last_minor_ns = G_MININT64;

  bd_builder_set_metric_note (builder, metric, BD_NOTE_GC_CALLERS);
  for (guint32 i = 0; i < events.len && !bd_allocator_failed (allocator); i++)
    {
      const Event *event = &events.items[i];
      BdGcCause cause = read_cause (builder, event->span, event->name == marking_start);

      /* One sample must not take the blame for several fillings of the young space. */
      gint64 since_ns = event->name == minor ? last_minor_ns : G_MININT64;
      BdStackIndex caller = bd_gc_cause_is_allocation (cause)
                                ? find_caller (builder, samples, since_ns, event->start_ns)
                                : BD_NONE;

      if (event->name == major && cause == BD_CAUSE_UNRECORDED_START)
        caller = marking_caller;
      if (event->name == minor)
        last_minor_ns = event->start_ns;
      else
        marking_caller = event->name == marking_start ? caller : BD_NONE;
      if (event->name == marking_start || caller == BD_NONE)
        continue;

      bd_column_append (allocator, &rows->stacks, caller);
      bd_column_append (allocator, &rows->times_ns, event->start_ns);
      bd_column_append (allocator, pauses_ns,
                        (double) event->span->end_ns - (double) event->start_ns);
    }

  bd_column_clear (&events);
}
