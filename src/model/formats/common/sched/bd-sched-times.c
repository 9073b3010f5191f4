#include "formats/common/sched/bd-sched-times.h"

#include "formats/common/bd-native-frame.h"

static const struct
{
  const char *metric;
  const char *note;
  const char *frame;
  const char *category;
  BdRole role;
} parts[] = {
  [BD_OFF_CPU_SLEEPING] = { BD_METRIC_OFF_CPU_SLEEPING, BD_NOTE_TIME_SLEEPING, "(sleeping)",
                            "Sleeping", BD_ROLE_IDLE },
  [BD_OFF_CPU_BLOCKED] = { BD_METRIC_OFF_CPU_BLOCKED, BD_NOTE_TIME_BLOCKED, "(blocked)", "Blocked",
                           BD_ROLE_NETWORK },
  [BD_OFF_CPU_RUNNABLE] = { BD_METRIC_OFF_CPU_RUNNABLE, BD_NOTE_TIME_RUNNABLE,
                            "(waiting for a CPU)", "Runnable", BD_ROLE_SCRIPT },
};

static BdRows *
ensure_rows (BdSchedTimes *self, BdRows **rows, const char *id, const char *note)
{
  if (*rows == NULL)
    {
      BdMetricIndex metric = bd_builder_add_metric (self->builder, id, BD_UNIT_NS);

      bd_builder_set_metric_note (self->builder, metric, note);
      *rows = bd_track_builder_add_rows (bd_builder_get_track (self->builder, self->track));
      bd_rows_measure_durations (*rows, metric);
    }

  return *rows;
}

static void
add_row (BdSchedTimes *self, BdRows *rows, BdRange range, BdStackIndex stack)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);

  bd_column_append (allocator, &rows->stacks, stack);
  bd_column_append (allocator, &rows->times_ns, range.start_ns);
  bd_column_append (allocator, &rows->durations_ns, range.end_ns - range.start_ns);
}

static void
add_wall_row (BdSchedTimes *self, BdRange range, BdStackIndex stack)
{
  add_row (self, ensure_rows (self, &self->wall, BD_METRIC_WALL, BD_NOTE_TIME_WALL), range, stack);
}

static void
fill_unsampled (BdSchedTimes *self, BdStackIndex stack)
{
  for (; self->wall != NULL && self->first_unsampled < self->wall->stacks.len;
       self->first_unsampled++)
    if (self->wall->stacks.items[self->first_unsampled] == BD_NONE)
      self->wall->stacks.items[self->first_unsampled] = stack;
}

void
bd_sched_times_add_running (BdSchedTimes *self, BdRange range, BdStackIndex sample)
{
  if (range.start_ns < range.end_ns)
    add_wall_row (self, range, BD_NONE);
  if (sample != BD_NONE)
    fill_unsampled (self, sample);
}

static BdStackIndex
skip_kernel (BdBuilder *builder, BdStackIndex leaf)
{
  BdCategoryIndex kernel = bd_symbol_frame_add_kernel_category (builder);

  for (BdStackIndex stack = leaf; stack != BD_NONE;
       stack = bd_builder_get_stack_parent (builder, stack))
    if (bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, stack)).category !=
        kernel)
      return stack;

  return leaf;
}

static void
add_part (BdSchedTimes *self, BdOffCpuPart part, BdRange range, BdStackIndex stack)
{
  if (range.start_ns >= range.end_ns)
    return;

  BdBuilder *builder = self->builder;
  BdFunction label = { .name = bd_builder_add_string (builder, parts[part].frame) };
  BdCategoryIndex category = bd_builder_add_category (
      builder, bd_builder_add_string (builder, parts[part].category), parts[part].role);
  BdFrameIndex frame = bd_builder_add_plain_frame (builder, &label, category);

  add_row (self, ensure_rows (self, &self->parts[part], parts[part].metric, parts[part].note),
           range, stack);
  add_wall_row (self, range, bd_builder_add_stack (builder, stack, frame));
}

void
bd_sched_times_add_absence (BdSchedTimes *self,
                            BdRange range,
                            BdOffCpuPart part,
                            gint64 ready_ns,
                            BdStackIndex stack)
{
  stack = stack != BD_NONE ? skip_kernel (self->builder, stack)
                           : bd_native_frame_add_placeholder (self->builder, "(no stack recorded)");

  add_row (self, ensure_rows (self, &self->off_cpu, BD_METRIC_OFF_CPU, BD_NOTE_TIME_OFF_CPU), range,
           stack);
  add_part (self, part, (BdRange){ range.start_ns, ready_ns }, stack);
  add_part (self, BD_OFF_CPU_RUNNABLE, (BdRange){ ready_ns, range.end_ns }, stack);
}

void
bd_sched_times_finish (BdSchedTimes *self)
{
  fill_unsampled (self, bd_native_frame_add_placeholder (self->builder, "(running, not sampled)"));
}
