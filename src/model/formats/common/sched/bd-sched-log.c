#include "formats/common/sched/bd-sched.h"

/* Bits of a tracepoint's common_flags: hard interrupt, soft interrupt, NMI. */
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

BdSchedRecordKind
bd_sched_classify_tracepoint (BdSlice name)
{
  if (bd_slice_is (name, "sched:sched_switch"))
    return BD_SCHED_RECORD_SWITCH;
  if (bd_slice_is (name, "sched:sched_waking"))
    return BD_SCHED_RECORD_WAKING;
  if (bd_slice_is (name, "sched:sched_wakeup"))
    return BD_SCHED_RECORD_WAKEUP;

  return bd_slice_is (name, "sched:sched_wakeup_new") ? BD_SCHED_RECORD_WAKEUP_NEW
                                                      : BD_SCHED_RECORD_NONE;
}

static BdDeparture
read_state (const BdArguments *arguments)
{
  BdSlice state = bd_arguments_get_text (arguments, "prev_state");
  char letter = state.len > 0 ? state.data[0] : '?';

  switch (letter)
    {
    case 'R':
      return BD_DEPARTURE_PREEMPTED;
    case 'D':
      return BD_DEPARTURE_IO;
    case 'X':
    case 'Z':
    case 'x':
      return BD_DEPARTURE_EXIT;
    default:
      return g_ascii_isalpha (letter) ? BD_DEPARTURE_SLEEP : BD_DEPARTURE_UNKNOWN;
    }
}

/* Text has no flags, but the stack shows an interrupt too. */
static BdWakeContext
read_context (const BdSchedLog *self, BdStackIndex leaf, gint64 flags)
{
  static const char *const signs[] = {
    "hrtimer_wakeup", "_interrupt", "do_softirq", "handle_softirqs", "sysvec_", "handle_irq",
  };

  if (flags >= 0)
    return flags & IN_INTERRUPT ? BD_WAKE_CONTEXT_INTERRUPT : BD_WAKE_CONTEXT_THREAD;

  for (BdStackIndex stack = leaf; stack != BD_NONE;
       stack = bd_builder_get_stack_parent (self->builder, stack))
    {
      BdFrame frame =
          bd_builder_get_frame (self->builder, bd_builder_get_stack_frame (self->builder, stack));
      BdFunction function = bd_builder_get_function (self->builder, frame.function);

      for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
        if (bd_slice_find (bd_builder_get_string (self->builder, function.name), signs[i]) != NULL)
          return BD_WAKE_CONTEXT_INTERRUPT;
    }

  return leaf != BD_NONE ? BD_WAKE_CONTEXT_THREAD : BD_WAKE_CONTEXT_UNKNOWN;
}

void
bd_sched_log_add (BdSchedLog *self,
                  BdSchedRecordKind kind,
                  BdTrackIndex track,
                  gint64 time_ns,
                  BdStackIndex stack,
                  const BdArguments *arguments)
{
  BdSchedRecord record = { time_ns, track, .stack = stack, .kind = (guint8) kind };

  if (kind == BD_SCHED_RECORD_NONE || time_ns <= -BD_TIME_LIMIT || time_ns >= BD_TIME_LIMIT)
    return;

  if (kind == BD_SCHED_RECORD_PREEMPTED || kind == BD_SCHED_RECORD_EXIT)
    record.departure = kind == BD_SCHED_RECORD_EXIT ? BD_DEPARTURE_EXIT : BD_DEPARTURE_PREEMPTED;
  else if (kind == BD_SCHED_RECORD_FORK)
    record.other_tid = (guint32) bd_arguments_get_int (arguments, "tid", 0);
  else if (kind == BD_SCHED_RECORD_SWITCH)
    {
      record.other_tid = (guint32) bd_arguments_get_int (arguments, "next_pid", 0);
      record.departure = (guint8) read_state (arguments);
    }
  else if (kind >= BD_SCHED_RECORD_WAKING)
    {
      record.other_tid = (guint32) bd_arguments_get_int (arguments, "pid", 0);
      record.context =
          (guint8) read_context (self, stack, bd_arguments_get_int (arguments, "common_flags", -1));
    }

  bd_column_append (bd_builder_get_allocator (self->builder), &self->records, record);
  self->is_seen[kind] = TRUE;
}
