#include "formats/nettrace/bd-nettrace-gcs.h"

#include "base/bd-time-sort.h"

enum
{
  EVENT_GC_START = 1,
  EVENT_GC_END = 2,
  EVENT_HEAP_STATS = 4,
  EVENT_RESTART_BEGIN = 7,
  EVENT_SUSPEND_END = 8,
  EVENT_SUSPEND_BEGIN = 9,
};

#define OLDEST_GENERATION 2
#define GC_TYPE_BACKGROUND 1
#define SUSPEND_FOR_GC_PREPARATION 6

/* By the runtime's number. */
static const BdGcReason reasons[] = {
  { "AllocSmall", BD_CAUSE_NURSERY_FULL },
  { "Induced", BD_CAUSE_REQUESTED },
  { "LowMemory", BD_CAUSE_SYSTEM_MEMORY },
  { "Empty", BD_CAUSE_UNKNOWN },
  { "AllocLarge", BD_CAUSE_HEAP_LIMIT },
  { "OutOfSpaceSOH", BD_CAUSE_LAST_RESORT },
  { "OutOfSpaceLOH", BD_CAUSE_LAST_RESORT },
  { "InducedNotForced", BD_CAUSE_REQUESTED },
  { "Stress", BD_CAUSE_TOOL },
  { "InducedLowMemory", BD_CAUSE_SYSTEM_MEMORY },
  { "InducedCompacting", BD_CAUSE_REQUESTED },
};

static void
add_step (BdNettraceGcs *self,
          const BdNettraceEvent *event,
          BdNettraceStepKind kind,
          guint32 number)
{
  bd_column_append (bd_builder_get_allocator (self->builder), &self->steps,
                    (BdNettraceStep){ event->time_ns, kind, number });
}

static void
read_start (BdNettraceGcs *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  guint32 number = bd_unpack_u32 (&bytes);
  guint32 generation = bd_unpack_u32 (&bytes);
  guint32 reason = bd_unpack_u32 (&bytes);
  gboolean is_known = reason < G_N_ELEMENTS (reasons);
  BdRuntimeGc *gc = bd_runtime_log_ensure_gc (self->log, self->process, number);
  char collector[32];

  gc->range.start_ns = event->time_ns;
  gc->kind = generation >= OLDEST_GENERATION ? BD_GC_MAJOR : BD_GC_MINOR;
  gc->cause = is_known ? reasons[reason].cause : BD_CAUSE_UNKNOWN;
  gc->reason = is_known ? bd_builder_add_string (self->builder, reasons[reason].word)
                        : bd_builder_add_number (self->builder, reason);
  gc->is_concurrent = bd_unpack_u32 (&bytes) == GC_TYPE_BACKGROUND;

  g_snprintf (collector, sizeof collector, "Gen%u%s", generation,
              gc->is_concurrent ? " background" : "");
  gc->collector = bd_builder_add_string (self->builder, collector);
  if (gc->is_concurrent)
    add_step (self, event, BD_NETTRACE_STEP_BACKGROUND_START, number);
}

/* The sizes follow the end of a collection, on its thread. */
static void
read_heap_stats (BdNettraceGcs *self, const BdNettraceEvent *event, BdUnpacker bytes)
{
  guint32 number = bd_id_map_get (&self->ended_gcs, 0, event->tid);
  double size_bytes = 0;

  /* Three generations and the large objects each have a size, and then their promoted bytes. */
  for (guint i = 0; i < 4; i++)
    {
      size_bytes += (double) bd_unpack_u64 (&bytes);
      bd_unpack_u64 (&bytes);
    }
  if (bytes.is_overrun)
    return;

  /* Since .NET 5, the size of the pinned objects follows some counts. */
  bd_unpack_bytes (&bytes, 30);
  size_bytes += (double) bd_unpack_u64 (&bytes);

  bd_runtime_log_add_heap_size (self->log, self->process, event->time_ns, size_bytes);
  if (number != BD_NONE)
    bd_runtime_log_ensure_gc (self->log, self->process, number)->heap_after_bytes = size_bytes;
}

void
bd_nettrace_gcs_add_event (BdNettraceGcs *self, const BdNettraceEvent *event)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  BdUnpacker bytes = bd_unpacker (event->payload);

  if (event->id == EVENT_GC_START)
    read_start (self, event, bytes);
  else if (event->id == EVENT_GC_END)
    {
      guint32 number = bd_unpack_u32 (&bytes);

      bd_runtime_log_ensure_gc (self->log, self->process, number)->range.end_ns = event->time_ns;
      bd_id_map_set (&self->ended_gcs, allocator, 0, event->tid, number);
    }
  else if (event->id == EVENT_HEAP_STATS)
    read_heap_stats (self, event, bytes);
  else if (event->id == EVENT_SUSPEND_BEGIN)
    bd_id_map_set (&self->stop_reasons, allocator, 0, event->tid, bd_unpack_u32 (&bytes));
  else if (event->id == EVENT_SUSPEND_END)
    add_step (self, event,
              bd_id_map_get (&self->stop_reasons, 0, event->tid) == SUSPEND_FOR_GC_PREPARATION
                  ? BD_NETTRACE_STEP_STOPPED_FOR_MARKING
                  : BD_NETTRACE_STEP_STOPPED,
              0);
  else if (event->id == EVENT_RESTART_BEGIN)
    add_step (self, event, BD_NETTRACE_STEP_RESUMING, 0);
}

/* Several threads may ask to stop the program at once, but only one has it stopped at a time. So
 * the pauses are taken from when it has stopped to when it starts to resume.
 */
void
bd_nettrace_gcs_finish (BdNettraceGcs *self)
{
  const BdNettraceStep *background = NULL;
  const BdNettraceStep *pause = NULL;

  bd_time_sort_rows (bd_builder_get_allocator (self->builder), self->steps.items, self->steps.len,
                     sizeof (BdNettraceStep));
  for (guint32 i = 0; i < self->steps.len; i++)
    {
      const BdNettraceStep *step = &self->steps.items[i];

      if (step->kind == BD_NETTRACE_STEP_BACKGROUND_START)
        background = step;

      if (step->kind == BD_NETTRACE_STEP_RESUMING && pause != NULL && background != NULL)
        {
          const BdRuntimeGc *gc =
              bd_runtime_log_ensure_gc (self->log, self->process, background->gc_number);

          if (pause->time_ns < gc->range.end_ns)
            bd_runtime_log_add_gc_pause (self->log, gc, (BdRange){ pause->time_ns, step->time_ns });
        }

      pause =
          step == background || step->kind == BD_NETTRACE_STEP_STOPPED_FOR_MARKING ? step : NULL;
    }
}

void
bd_nettrace_gcs_clear (BdNettraceGcs *self)
{
  bd_id_map_clear (&self->stop_reasons);
  bd_id_map_clear (&self->ended_gcs);
  bd_column_clear (&self->steps);
}
