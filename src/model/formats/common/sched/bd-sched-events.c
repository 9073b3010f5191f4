#include "formats/common/sched/bd-sched-events.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"

/* Bits of a tracepoint's common_flags: hard interrupt, soft interrupt, NMI. */
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

/* What is needed of a record's fields. Thread ids wait until all tracks are known. */
typedef struct
{
  gint64 time_ns;
  gint64 other_tid; /* of the thread that it wakes, starts or switches to */
  BdStackIndex stack;
  guint8 kind;      /* a BdSchedRecordKind */
  guint8 departure; /* the BdSchedEventKind of the thread that a switch leaves */
  guint8 has_flags;
  guint8 is_in_interrupt; /* by its flags */
} Record;

typedef BD_COLUMN (Record) Records;

struct BdSchedLog
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BD_COLUMN (Records) records; /* for each track */
  gboolean is_seen[BD_SCHED_RECORD_WAKEUP_NEW + 1];
};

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

BdSchedLog *
bd_sched_log_new (BdBuilder *builder)
{
  BdSchedLog *self = g_new0 (BdSchedLog, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  return self;
}

void
bd_sched_log_free (BdSchedLog *self)
{
  for (BdTrackIndex track = 0; track < self->records.len; track++)
    bd_column_clear (&self->records.items[track]);

  bd_column_clear (&self->records);
  g_free (self);
}

static BdSchedEventKind
read_state (const BdArguments *arguments)
{
  BdSlice state = bd_arguments_get_text (arguments, "prev_state");

  switch (state.len > 0 ? state.data[0] : '?')
    {
    case 'R':
      return BD_SCHED_EVENT_PREEMPTED;
    case 'D':
      return BD_SCHED_EVENT_IO;
    case 'X':
    case 'Z':
    case 'x':
      return BD_SCHED_EVENT_EXIT;
    default:
      return g_ascii_isalpha (state.len > 0 ? state.data[0] : '?') ? BD_SCHED_EVENT_SLEEP
                                                                   : BD_SCHED_EVENT_OUT;
    }
}

void
bd_sched_log_add (BdSchedLog *self,
                  BdSchedRecordKind kind,
                  BdTrackIndex track,
                  gint64 time_ns,
                  BdStackIndex stack,
                  const BdArguments *arguments)
{
  Record record = { time_ns, .stack = stack, .kind = (guint8) kind };

  if (kind == BD_SCHED_RECORD_NONE)
    return;

  if (kind == BD_SCHED_RECORD_FORK)
    record.other_tid = bd_arguments_get_int (arguments, "tid", 0);
  else if (kind == BD_SCHED_RECORD_SWITCH)
    {
      record.other_tid = bd_arguments_get_int (arguments, "next_pid", 0);
      record.departure = (guint8) read_state (arguments);
    }
  else if (kind >= BD_SCHED_RECORD_WAKING)
    {
      gint64 flags = bd_arguments_get_int (arguments, "common_flags", -1);

      record.other_tid = bd_arguments_get_int (arguments, "pid", 0);
      record.has_flags = flags >= 0;
      record.is_in_interrupt = flags >= 0 && (flags & IN_INTERRUPT) != 0;
    }

  while (self->records.len <= track && !bd_allocator_failed (self->allocator))
    bd_column_append (self->allocator, &self->records, (Records){ 0 });
  if (track < self->records.len)
    bd_column_append (self->allocator, &self->records.items[track], record);
  self->is_seen[kind] = TRUE;
}

/* The text has no flags, but the stack shows an interrupt too. */
static gboolean
is_in_interrupt (const BdSchedLog *self, const Record *record)
{
  static const char *const signs[] = {
    "hrtimer_wakeup", "_interrupt", "do_softirq", "handle_softirqs", "sysvec_", "handle_irq",
  };

  if (record->has_flags)
    return record->is_in_interrupt;

  for (BdStackIndex stack = record->stack; stack != BD_NONE;
       stack = bd_builder_get_stack_parent (self->builder, stack))
    {
      BdFrame frame =
          bd_builder_get_frame (self->builder, bd_builder_get_stack_frame (self->builder, stack));
      BdFunction function = bd_builder_get_function (self->builder, frame.function);

      for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
        if (bd_slice_find (bd_builder_get_string (self->builder, function.name), signs[i]) != NULL)
          return TRUE;
    }

  return FALSE;
}

static void
add (BdSchedEvents *self, const BdSchedLog *log, BdSchedEvent event)
{
  if (event.track != BD_NONE && event.time_ns > -BD_TIME_LIMIT && event.time_ns < BD_TIME_LIMIT)
    bd_column_append (log->allocator, &self->rows, event);
}

/* Either track is BD_NONE for the idle task, and @other also for a thread that was not recorded. */
static void
add_record (BdSchedEvents *self,
            const BdSchedLog *log,
            const Record *record,
            BdTrackIndex track,
            BdTrackIndex other)
{
  static const BdSchedEventKind own_kinds[] = {
    [BD_SCHED_RECORD_SWITCH_IN] = BD_SCHED_EVENT_IN,
    [BD_SCHED_RECORD_SWITCH_OUT] = BD_SCHED_EVENT_OUT,
    [BD_SCHED_RECORD_PREEMPTED] = BD_SCHED_EVENT_PREEMPTED,
    [BD_SCHED_RECORD_EXIT] = BD_SCHED_EVENT_EXIT,
  };
  BdSchedRecordKind kind = record->kind;
  gint64 time_ns = record->time_ns;

  if (kind <= BD_SCHED_RECORD_EXIT)
    add (self, log, (BdSchedEvent){ time_ns, own_kinds[kind], track, BD_NONE, BD_NONE, TRUE });
  else if (kind == BD_SCHED_RECORD_SWITCH)
    {
      add (self, log, (BdSchedEvent){ time_ns, record->departure, track, BD_NONE, record->stack });
      if (!self->has_switch_records)
        add (self, log, (BdSchedEvent){ time_ns, BD_SCHED_EVENT_IN, other, BD_NONE, BD_NONE });
    }
  else if (kind == BD_SCHED_RECORD_FORK || kind == BD_SCHED_RECORD_WAKEUP_NEW)
    add (self, log, (BdSchedEvent){ time_ns, BD_SCHED_EVENT_START, other, track, BD_NONE });
  else if (kind == BD_SCHED_RECORD_WAKING || !log->is_seen[BD_SCHED_RECORD_WAKING])
    add (self, log,
         (BdSchedEvent){ time_ns, BD_SCHED_EVENT_WAKE, other,
                         is_in_interrupt (log, record) ? BD_NONE : track, BD_NONE,
                         .is_doubtful = record->stack == BD_NONE && !record->has_flags });
}

static BdSlice
get_tid (BdBuilder *builder, BdTrackIndex track)
{
  return bd_builder_get_string (builder, bd_builder_get_track (builder, track)->tid);
}

void
bd_sched_events_collect (BdSchedEvents *self, BdSchedLog *log)
{
  g_auto (BdIdMap) tracks = { 0 };

  self->has_switch_records = log->is_seen[BD_SCHED_RECORD_SWITCH_IN];
  self->has_exits = log->is_seen[BD_SCHED_RECORD_EXIT] || log->is_seen[BD_SCHED_RECORD_FORK];
  if (!self->has_switch_records && !log->is_seen[BD_SCHED_RECORD_SWITCH])
    return;

  for (BdTrackIndex track = 0; track < bd_builder_get_n_tracks (log->builder); track++)
    {
      guint64 tid = 0;

      /* Thread 0 is the idle task of every processor at once. */
      bd_number_scan_decimal (get_tid (log->builder, track), &tid);
      if (tid != 0)
        bd_id_map_set (&tracks, log->allocator, 0, tid, track);
    }

  for (BdTrackIndex track = 0; track < log->records.len; track++)
    {
      Records *records = &log->records.items[track];
      gboolean is_idle = bd_slice_is (get_tid (log->builder, track), "0");

      for (guint32 i = 0; i < records->len; i++)
        add_record (self, log, &records->items[i], is_idle ? BD_NONE : track,
                    bd_id_map_get (&tracks, 0, (guint64) records->items[i].other_tid));
      bd_column_clear (records);
    }

  bd_time_sort_rows (log->allocator, self->rows.items, self->rows.len, sizeof (BdSchedEvent));
}
