/* Reads the kernel's events, and logs those of the scheduler.
 *
 * A bundle holds the events of one processor. The compact form of a switch or a wake-up leaves out
 * the thread that it was taken on, which is the last one to have switched in there. That can be in
 * another bundle or in the other form, so the rows wait until they can be put in order of time.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "base/bd-time-sort.h"
#include "formats/common/perf/bd-perf-recording.h"

enum
{
  BUNDLE_CPU = 1,
  BUNDLE_EVENT = 2,
  BUNDLE_FOLLOWS_LOSS = 3,
  BUNDLE_COMPACT = 4,
  BUNDLE_CLOCK = 5,
  BUNDLE_CLOCK_TIME = 6,
  BUNDLE_BOOT_TIME = 7,

  BUNDLE_CLOCK_RAW = 4,

  EVENT_TIME = 1,
  EVENT_TID = 2,
  EVENT_PRINT = 3,
  EVENT_SWITCH = 4,
  EVENT_FLAGS = 5,
  EVENT_FREQUENCY = 11,
  EVENT_WAKEUP = 17,
  EVENT_WAKING = 20,
  EVENT_WAKEUP_NEW = 114,
  EVENT_NEW_TASK = 235,
  EVENT_RENAME = 236,

  PRINT_TEXT = 2,

  SWITCH_OLD_NAME = 1,
  SWITCH_OLD_TID = 2,
  SWITCH_OLD_STATE = 4,
  SWITCH_NEW_NAME = 5,
  SWITCH_NEW_TID = 6,

  FREQUENCY_KHZ = 1,
  FREQUENCY_CPU = 2,

  WAKE_NAME = 1,
  WAKE_TID = 2,

  TASK_TID = 1,
  NEW_TASK_NAME = 2,
  NEW_TASK_FLAGS = 3,
  RENAME_NAME = 3,

  COMPACT_SWITCH_TIMES = 1,
  COMPACT_SWITCH_STATES = 2,
  COMPACT_SWITCH_TIDS = 3,
  COMPACT_NAME = 5,
  COMPACT_SWITCH_NAMES = 6,
  COMPACT_WAKING_TIMES = 7,
  COMPACT_WAKING_TIDS = 8,
  COMPACT_WAKING_NAMES = 11,
  COMPACT_WAKING_FLAGS = 12,
  N_COMPACT_FIELDS,
};

/* Linux's CLONE_THREAD, which a trace from any system is read by. */
#define CLONES_THREAD 0x10000

/* Bits of the state in which a thread leaves. Kernels differ in the higher ones. */
#define STATE_NOT_RUNNABLE 0xff
#define STATE_UNINTERRUPTIBLE 0x02
#define STATE_ENDED 0x30
#define STATE_WITHOUT_LOAD 0x400 /* before Linux 4.14, an idle worker is uninterruptible too */

typedef struct BdPerfettoSchedRow
{
  gint64 time_ns;
  guint32 tid; /* BD_NONE for the one that the processor was running */
  guint32 other_tid;
  guint32 cpu;
  guint8 kind; /* a BdSchedRecordKind; BD_SCHED_RECORD_NONE where events were lost */
  guint8 departure;
  guint8 context;
} Row;

typedef struct
{
  BdPerfettoReader *reader;
  guint32 cpu;
  guint32 clock;
  guint64 offset_ns;
  gint64 first_ns;
} Bundle;

static gint64
convert_time (Bundle *self, guint64 time)
{
  gint64 time_ns =
      bd_perfetto_clocks_convert (&self->reader->clocks, NULL, self->clock, time + self->offset_ns);

  self->first_ns = MIN (self->first_ns, time_ns);
  return time_ns;
}

static void
add_row (Bundle *self, Row row)
{
  row.cpu = self->cpu;
  if (row.time_ns == BD_TIME_NEVER)
    self->reader->n_without_time++;
  else
    bd_column_append (&self->reader->allocator, &self->reader->sched_rows, row);
}

static guint8
classify_state (guint64 state)
{
  if ((state & STATE_NOT_RUNNABLE) == 0)
    return BD_DEPARTURE_PREEMPTED;
  if (state & STATE_ENDED)
    return BD_DEPARTURE_EXIT;

  return state & STATE_UNINTERRUPTIBLE && !(state & STATE_WITHOUT_LOAD) ? BD_DEPARTURE_IO
                                                                        : BD_DEPARTURE_SLEEP;
}

/* Names the thread that @message tells of, and returns its id. */
static guint32
read_task (Bundle *self, BdProtobuf message, guint32 tid_field, guint32 name_field)
{
  BdPerfettoText name = 0;
  guint32 tid = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == tid_field)
      tid = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == name_field)
      name = bd_perfetto_read_text (self->reader, &field);

  bd_perfetto_describe_task (self->reader, tid, BD_NONE, name);
  return tid;
}

static void
read_frequency (Bundle *self, gint64 time_ns, BdProtobuf message)
{
  char name[48];

  g_snprintf (name, sizeof name, "CPU %u frequency (MHz)",
              (guint) bd_protobuf_find_number (message, FREQUENCY_CPU));

  BdPerfettoCounterKey key = { bd_perfetto_add_text (self->reader, bd_slice_from_string (name)),
                               BD_NONE, BD_NONE };

  bd_perfetto_add_point (self->reader, &key, time_ns,
                         (double) bd_protobuf_find_number (message, FREQUENCY_KHZ) / 1000);
}

static void
read_new_task (Bundle *self, guint32 parent_tid, BdProtobuf message)
{
  BdPerfettoReader *reader = self->reader;
  guint32 tid = read_task (self, message, TASK_TID, NEW_TASK_NAME);
  guint32 parent = bd_perfetto_ensure_thread (reader, BD_NONE, parent_tid);

  if (!(bd_protobuf_find_number (message, NEW_TASK_FLAGS) & CLONES_THREAD))
    bd_perfetto_describe_task (reader, tid, tid, 0);
  else if (parent != BD_NONE)
    bd_perfetto_describe_task (reader, tid, reader->threads.items[parent].pid, 0);
}

static void
read_content (Bundle *self, Row row, const BdProtobufField *field)
{
  BdProtobuf message = bd_protobuf_enter (field);

  switch (field->number)
    {
    case EVENT_PRINT:
      bd_perfetto_read_atrace (self->reader, row.time_ns, row.tid,
                               bd_protobuf_find_bytes (message, PRINT_TEXT));
      break;
    case EVENT_SWITCH:
      row.kind = BD_SCHED_RECORD_SWITCH;
      row.tid = read_task (self, message, SWITCH_OLD_TID, SWITCH_OLD_NAME);
      row.other_tid = read_task (self, message, SWITCH_NEW_TID, SWITCH_NEW_NAME);
      row.departure = classify_state (bd_protobuf_find_number (message, SWITCH_OLD_STATE));
      add_row (self, row);
      break;
    case EVENT_WAKING:
    case EVENT_WAKEUP:
    case EVENT_WAKEUP_NEW:
      row.kind = field->number == EVENT_WAKING   ? BD_SCHED_RECORD_WAKING
                 : field->number == EVENT_WAKEUP ? BD_SCHED_RECORD_WAKEUP
                                                 : BD_SCHED_RECORD_WAKEUP_NEW;
      row.other_tid = read_task (self, message, WAKE_TID, WAKE_NAME);
      add_row (self, row);
      break;
    case EVENT_FREQUENCY:
      read_frequency (self, row.time_ns, message);
      break;
    case EVENT_NEW_TASK:
      read_new_task (self, row.tid, message);
      break;
    case EVENT_RENAME:
      read_task (self, message, TASK_TID, RENAME_NAME);
      break;
    default:
      break;
    }
}

static void
read_event (Bundle *self, BdProtobuf event)
{
  Row row = { BD_TIME_NEVER, .context = BD_WAKE_CONTEXT_UNKNOWN };
  BdProtobufField content = { 0 };

  for (BdProtobufField field; bd_protobuf_next (&event, &field);)
    if (field.number == EVENT_TIME)
      row.time_ns = convert_time (self, bd_protobuf_get_number (&field));
    else if (field.number == EVENT_TID)
      row.tid = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == EVENT_FLAGS)
      row.context = (guint8) bd_sched_classify_flags (bd_protobuf_get_number (&field));
    else if (field.type == BD_WIRE_BYTES)
      content = field;

  if (content.number != 0)
    read_content (self, row, &content);
}

/* The columns of the compact form. A time is the difference to the one before. */
typedef struct
{
  BdProtobuf times;
  BdProtobuf tids;
  BdProtobuf names;
  BdProtobuf details; /* the old thread's state, or the flags of a wake-up */
} Columns;

static void
read_columns (Bundle *self, BdSchedRecordKind kind, Columns columns, const BdIndexColumn *names)
{
  guint64 time = 0, delta, tid, name, detail;

  while (bd_protobuf_next_number (&columns.times, &delta) &&
         bd_protobuf_next_number (&columns.tids, &tid))
    {
      Row row = { convert_time (self, time += delta), BD_NONE, (guint32) tid,
                  .kind = (guint8) kind };
      gboolean has_name = bd_protobuf_next_number (&columns.names, &name) && name < names->len;
      gboolean has_detail = bd_protobuf_next_number (&columns.details, &detail);

      if (has_detail && kind == BD_SCHED_RECORD_SWITCH)
        row.departure = classify_state (detail);
      else if (has_detail)
        row.context = (guint8) bd_sched_classify_flags (detail);

      bd_perfetto_describe_task (self->reader, row.other_tid, BD_NONE,
                                 has_name ? names->items[name] : 0);
      add_row (self, row);
    }
}

static void
read_compact (Bundle *self, BdProtobuf compact)
{
  g_auto (BdIndexColumn) names = { 0 };
  BdProtobuf columns[N_COMPACT_FIELDS] = { 0 };

  for (BdProtobufField field; bd_protobuf_next (&compact, &field);)
    if (field.number == COMPACT_NAME)
      bd_column_append (&self->reader->allocator, &names,
                        bd_perfetto_read_text (self->reader, &field));
    else if (field.number < N_COMPACT_FIELDS)
      columns[field.number] = bd_protobuf_enter_numbers (&field);

  read_columns (self, BD_SCHED_RECORD_WAKING,
                (Columns){ columns[COMPACT_WAKING_TIMES], columns[COMPACT_WAKING_TIDS],
                           columns[COMPACT_WAKING_NAMES], columns[COMPACT_WAKING_FLAGS] },
                &names);
  read_columns (self, BD_SCHED_RECORD_SWITCH,
                (Columns){ columns[COMPACT_SWITCH_TIMES], columns[COMPACT_SWITCH_TIDS],
                           columns[COMPACT_SWITCH_NAMES], columns[COMPACT_SWITCH_STATES] },
                &names);
}

void
bd_perfetto_read_ftrace (BdPerfettoReader *self, BdProtobuf bundle)
{
  guint64 header[BUNDLE_BOOT_TIME + 1] = { 0 };
  BdProtobufField field;

  for (BdProtobuf rest = bundle; bd_protobuf_next (&rest, &field);)
    if (field.number < G_N_ELEMENTS (header) && field.type == BD_WIRE_VARINT)
      header[field.number] = bd_protobuf_get_number (&field);

  Bundle state = { self, (guint32) header[BUNDLE_CPU], .first_ns = BD_TIME_NEVER };

  /* A kernel that lacks the boot clock for its events gives a reading of both. */
  if (header[BUNDLE_CLOCK] == BUNDLE_CLOCK_RAW)
    state.clock = BD_PERFETTO_CLOCK_RAW;
  else
    state.offset_ns = header[BUNDLE_BOOT_TIME] - header[BUNDLE_CLOCK_TIME];

  while (bd_protobuf_next (&bundle, &field))
    if (field.number == BUNDLE_EVENT)
      read_event (&state, bd_protobuf_enter (&field));
    else if (field.number == BUNDLE_COMPACT)
      read_compact (&state, bd_protobuf_enter (&field));

  if (header[BUNDLE_FOLLOWS_LOSS] != 0)
    {
      self->n_kernel_gaps++;
      if (state.first_ns != BD_TIME_NEVER)
        add_row (&state, (Row){ state.first_ns - 1, .kind = BD_SCHED_RECORD_NONE });
    }
}

/* Returns BD_NONE on failure. */
static BdTrackIndex
find_track (BdPerfettoReader *self, BdIdMap *tracks, guint32 tid)
{
  BdTrackIndex index = bd_id_map_get (tracks, 0, tid);

  if (index == BD_NONE)
    {
      const BdTrackBuilder *track =
          bd_perfetto_commit_track (self, bd_perfetto_ensure_thread (self, BD_NONE, tid));

      index = track != NULL ? track->index : BD_NONE;
      bd_id_map_set (tracks, &self->allocator, 0, tid, index);
    }

  return index;
}

void
bd_perfetto_commit_sched (BdPerfettoReader *self, BdPerfRecording *recording)
{
  BdSchedLog *log = bd_perf_recording_get_sched_log (recording);
  g_auto (BdIdMap) tracks = { 0 };
  g_auto (BdIdMap) running = { 0 }; /* the tid on each processor */

  bd_time_sort_rows (&self->allocator, self->sched_rows.items, self->sched_rows.len, sizeof (Row));
  for (guint32 i = 0; i < self->sched_rows.len && !bd_allocator_failed (&self->allocator); i++)
    {
      const Row *row = &self->sched_rows.items[i];
      guint32 tid = row->tid != BD_NONE ? row->tid : bd_id_map_get (&running, 0, row->cpu);

      if (row->kind == BD_SCHED_RECORD_SWITCH || row->kind == BD_SCHED_RECORD_NONE)
        bd_id_map_set (&running, &self->allocator, 0, row->cpu,
                       row->kind == BD_SCHED_RECORD_SWITCH ? row->other_tid : BD_NONE);
      if (row->kind == BD_SCHED_RECORD_NONE)
        continue;

      /* The idle task stands in for a thread that is unknown: it has no states and wakes nobody. */
      BdTrackIndex track = find_track (self, &tracks, tid != BD_NONE ? tid : 0);

      if (track != BD_NONE && find_track (self, &tracks, row->other_tid) != BD_NONE)
        bd_sched_log_append (log, &(BdSchedRecord){ row->time_ns, track, row->other_tid, BD_NONE,
                                                    row->kind, row->departure, row->context });
    }

  bd_column_clear (&self->sched_rows);
}
