#include "formats/chrome/bd-trace-finders.h"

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

static const char *
read_start_reason (Reader *self)
{
  BdSlice args = bd_profile_get_payload (self->profile, self->marking_start->payload);
  const char *reason = bd_side_tables_read_text (&self->log->side, args, "value.gc_reason", "");

  return *reason != '\0' ? reason : bd_side_tables_read_text (&self->log->side, args, "reason", "");
}

static void
read_major (Reader *self, const BdSpan *span)
{
  BdGc major = begin_at_span (self, BD_GC_MAJOR, span);
  gboolean ends_marking = major.cause == BD_CAUSE_UNRECORDED_START;

  if (ends_marking && self->marking_start != NULL)
    major.start_reason = read_start_reason (self);
  if (*major.start_reason != '\0')
    major.cause = bd_gc_find_cause (reasons, major.start_reason);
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
