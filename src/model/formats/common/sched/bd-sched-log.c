#include "formats/common/sched/bd-sched.h"

#include "formats/common/sched/bd-sched-signs.h"

/* Bits of a tracepoint's common_flags. */
#define IN_INTERRUPT (0x08 | 0x40)
#define IN_SOFTIRQ 0x10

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

/* Text has no flags, but the stack shows the context too. The innermost one counts. */
static BdWakeContext
find_context (const BdBuilder *builder, BdStackIndex leaf)
{
  for (BdStackIndex stack = leaf; stack != BD_NONE;
       stack = bd_builder_get_stack_parent (builder, stack))
    {
      BdFrame frame = bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, stack));
      BdFunction function = bd_builder_get_function (builder, frame.function);
      BdSchedSigns signs =
          bd_sched_signs_from_name (bd_builder_get_string (builder, function.name).data);

      /* The leaf is in the kernel, whose frames then all lack names. */
      if (stack == leaf && function.flags & BD_FUNCTION_UNRESOLVED)
        return BD_WAKE_CONTEXT_UNKNOWN;
      if (signs & (BD_SIGN_INTERRUPT | BD_SIGN_SOFTIRQ))
        return signs & BD_SIGN_SOFTIRQ ? BD_WAKE_CONTEXT_SOFTIRQ : BD_WAKE_CONTEXT_INTERRUPT;
    }

  return BD_WAKE_CONTEXT_THREAD;
}

BdWakeContext
bd_sched_classify_flags (guint64 flags)
{
  return flags & IN_INTERRUPT ? BD_WAKE_CONTEXT_INTERRUPT
         : flags & IN_SOFTIRQ ? BD_WAKE_CONTEXT_SOFTIRQ
                              : BD_WAKE_CONTEXT_THREAD;
}

static BdWakeContext
read_context (BdSchedLog *self, BdStackIndex stack, gint64 flags)
{
  if (flags >= 0)
    return bd_sched_classify_flags ((guint64) flags);

  guint32 context = bd_id_map_get (&self->contexts, 0, stack);

  if (context == BD_NONE)
    {
      context = stack != BD_NONE ? find_context (self->builder, stack) : BD_WAKE_CONTEXT_UNKNOWN;
      bd_id_map_set (&self->contexts, bd_builder_get_allocator (self->builder), 0, stack, context);
    }

  return context;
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

  bd_sched_log_append (self, &record);
}

void
bd_sched_log_append (BdSchedLog *self, const BdSchedRecord *record)
{
  bd_column_append (bd_builder_get_allocator (self->builder), &self->records, *record);
  self->is_seen[record->kind] = TRUE;
}

void
bd_sched_log_clear (BdSchedLog *self)
{
  bd_column_clear (&self->records);
  bd_id_map_clear (&self->contexts);
}
