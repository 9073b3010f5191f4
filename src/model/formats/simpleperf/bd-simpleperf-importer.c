#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-pending-stacks.h"
#include "formats/common/perf/bd-perf-recording.h"
#include "formats/simpleperf/bd-simpleperf-symbols.h"
#include "io/bd-unpacker.h"
#include "io/protobuf/bd-protobuf.h"

/* The records of a simpleperf report. Samples come before the files and threads that they refer
 * to, so all is gathered first.
 */

typedef struct
{
  guint64 time_ns;
  guint64 period;
  guint32 tid;
  guint32 event;
  guint32 stack;                 /* in Report.stacks */
  BdSchedRecordKind switch_kind; /* BD_SCHED_RECORD_NONE for a sample */
} Row;

typedef struct
{
  guint32 pid;
  guint32 name;
} Thread;

typedef struct
{
  guint32 path;
  guint32 first_symbol; /* in Report.symbols */
  guint32 n_symbols;
} SymbolFile;

/* Paths and names are numbers in @strings. */
typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdInterner strings;
  BD_COLUMN (Row) rows;
  BdPendingStacks stacks; /* a frame's id has its file's id above its symbol's index */
  BD_COLUMN (Thread) threads;
  BdIdMap thread_indexes; /* by tid */
  BD_COLUMN (SymbolFile) files;
  BdIdMap file_indexes; /* by id */
  BdIndexColumn symbols;
  BdIndexColumn event_names;
  guint64 n_lost;
  BdIdMap frames; /* the builder's, by the report's ids */

  BD_COLUMN (guint64) chain; /* of the sample in hand */
} Report;

#define MAGIC_BYTES 10
#define VERSION 1

/* The field numbers of cmd_report_sample.proto. */
enum
{
  RECORD_SAMPLE = 1,
  RECORD_LOST = 2,
  RECORD_FILE = 3,
  RECORD_THREAD = 4,
  RECORD_META = 5,
  RECORD_SWITCH = 6,

  SAMPLE_TIME = 1,
  SAMPLE_THREAD = 2,
  SAMPLE_FRAME = 3,
  SAMPLE_PERIOD = 4,
  SAMPLE_EVENT = 5,

  FRAME_FILE = 2,
  FRAME_SYMBOL = 3,

  LOST_COUNT = 2,

  FILE_ID = 1,
  FILE_PATH = 2,
  FILE_SYMBOL = 3,

  THREAD_ID = 1,
  THREAD_PROCESS = 2,
  THREAD_NAME = 3,

  META_EVENT = 1,
  META_PACKAGE = 2,

  SWITCH_IS_ON = 1,
  SWITCH_TIME = 2,
  SWITCH_THREAD = 3,
};

static guint32
get_u32 (const BdProtobufField *field)
{
  return (guint32) bd_protobuf_get_number (field);
}

static guint32
add_string (Report *self, const BdProtobufField *field)
{
  return bd_interner_add (&self->strings, self->allocator, bd_protobuf_get_bytes (field));
}

static void
keep_row (Report *self, BdInput *input, Row row)
{
  if (row.time_ns > BD_TIME_LIMIT)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("a time is out of range"));
  if (!bd_input_failed (input))
    bd_column_append (self->allocator, &self->rows, row);
}

static guint64
read_frame_id (BdProtobuf message)
{
  guint32 file = 0, symbol = BD_NONE;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == FRAME_FILE)
      file = get_u32 (&field);
    else if (field.number == FRAME_SYMBOL)
      symbol = get_u32 (&field);

  return (guint64) file << 32 | symbol;
}

static void
read_sample (Report *self, BdProtobuf message)
{
  Row row = { .stack = BD_NONE };

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == SAMPLE_FRAME)
      bd_column_append (self->allocator, &self->chain, read_frame_id (bd_protobuf_enter (&field)));
    else if (field.number == SAMPLE_TIME)
      row.time_ns = bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_THREAD)
      row.tid = get_u32 (&field);
    else if (field.number == SAMPLE_PERIOD)
      row.period = bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_EVENT)
      row.event = get_u32 (&field);

  while (self->chain.len > 0)
    row.stack = bd_pending_stacks_push (&self->stacks, self->allocator, row.stack,
                                        self->chain.items[--self->chain.len]);

  keep_row (self, message.input, row);
}

static void
read_switch (Report *self, BdProtobuf message)
{
  gboolean is_on = bd_protobuf_find_number (message, SWITCH_IS_ON) != 0;
  Row row = { .time_ns = bd_protobuf_find_number (message, SWITCH_TIME),
              .tid = (guint32) bd_protobuf_find_number (message, SWITCH_THREAD),
              .switch_kind = is_on ? BD_SCHED_RECORD_SWITCH_IN : BD_SCHED_RECORD_SWITCH_OUT };

  keep_row (self, message.input, row);
}

static void
read_file (Report *self, BdProtobuf message)
{
  SymbolFile file = { BD_NONE, self->symbols.len };
  guint32 id = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == FILE_ID)
      id = get_u32 (&field);
    else if (field.number == FILE_PATH)
      file.path = add_string (self, &field);
    else if (field.number == FILE_SYMBOL)
      bd_column_append (self->allocator, &self->symbols, add_string (self, &field));

  file.n_symbols = self->symbols.len - file.first_symbol;
  bd_id_map_set (&self->file_indexes, self->allocator, 0, id, self->files.len);
  bd_column_append (self->allocator, &self->files, file);
}

static void
read_thread (Report *self, BdProtobuf message)
{
  Thread thread = { .name = BD_NONE };
  guint32 tid = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == THREAD_ID)
      tid = get_u32 (&field);
    else if (field.number == THREAD_PROCESS)
      thread.pid = get_u32 (&field);
    else if (field.number == THREAD_NAME)
      thread.name = add_string (self, &field);

  bd_id_map_set (&self->thread_indexes, self->allocator, 0, tid, self->threads.len);
  bd_column_append (self->allocator, &self->threads, thread);
}

static void
read_meta (Report *self, BdProtobuf message)
{
  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == META_EVENT)
      bd_column_append (self->allocator, &self->event_names, add_string (self, &field));
    else if (field.number == META_PACKAGE)
      bd_builder_set_product (self->builder,
                              bd_builder_add_slice (self->builder, bd_protobuf_get_bytes (&field)));
}

static void
read_record (Report *self, BdProtobuf message)
{
  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == RECORD_SAMPLE)
      read_sample (self, bd_protobuf_enter (&field));
    else if (field.number == RECORD_SWITCH)
      read_switch (self, bd_protobuf_enter (&field));
    else if (field.number == RECORD_FILE)
      read_file (self, bd_protobuf_enter (&field));
    else if (field.number == RECORD_THREAD)
      read_thread (self, bd_protobuf_enter (&field));
    else if (field.number == RECORD_META)
      read_meta (self, bd_protobuf_enter (&field));
    else if (field.number == RECORD_LOST)
      self->n_lost = bd_protobuf_find_number (bd_protobuf_enter (&field), LOST_COUNT);
}

/* Reads from the first byte, and sets the builder's product. Failures go to @input. */
static void
read_records (Report *self, BdInput *input)
{
  BdUnpacker header = bd_unpacker_take (input, MAGIC_BYTES + 2);

  bd_unpack_bytes (&header, MAGIC_BYTES);

  guint version = bd_unpack_u16 (&header);

  if (version != VERSION)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("version %u of the format is not supported"),
                   version);

  /* A length of 0 ends the file, and is what a failed input gives. */
  for (;;)
    {
      BdUnpacker prefix = bd_unpacker_take (input, 4);
      guint32 size = bd_unpack_u32 (&prefix);

      if (size == 0)
        return;

      BdUnpacker record = bd_unpacker_take (input, size);

      read_record (self, bd_protobuf_start (input, bd_unpacker_get_rest (&record)));
    }
}

static void
report_clear (Report *self)
{
  bd_interner_clear (&self->strings);
  bd_column_clear (&self->rows);
  bd_pending_stacks_clear (&self->stacks);
  bd_column_clear (&self->threads);
  bd_id_map_clear (&self->thread_indexes);
  bd_column_clear (&self->files);
  bd_id_map_clear (&self->file_indexes);
  bd_column_clear (&self->symbols);
  bd_column_clear (&self->event_names);
  bd_column_clear (&self->chain);
  bd_id_map_clear (&self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

static BdMatch
sniff (const BdHead *head)
{
  /* The upper byte of the version tells it from text that starts with the same word. */
  return bd_slice_has_prefix (head->bytes, "SIMPLEPERF") && head->bytes.len >= 12 &&
                 head->bytes.data[11] == 0
             ? BD_MATCH_CERTAIN
             : BD_MATCH_NO;
}

static BdSlice
get_string (const Report *self, guint32 id)
{
  return id != BD_NONE ? bd_interner_get (&self->strings, id) : BD_SLICE_EMPTY;
}

/* The report has no build ids, so frames without names keep no address to be named by. */
static BdFrame
describe_frame (const Report *self, guint32 file_id, guint32 symbol)
{
  guint32 index = bd_id_map_get (&self->file_indexes, 0, file_id);
  SymbolFile file = index != BD_NONE ? self->files.items[index] : (SymbolFile){ BD_NONE };
  BdSlice path = get_string (self, file.path);

  if (symbol < file.n_symbols)
    return bd_android_frame_describe (
        self->builder, get_string (self, self->symbols.items[file.first_symbol + symbol]), path,
        BD_SLICE_EMPTY);

  BdLibraryIndex library = bd_native_frame_add_library (self->builder, path, BD_SLICE_EMPTY);
  BdFrame frame =
      bd_native_frame_describe_address (self->builder, library, path, 0, BD_ADDRESS_NONE);

  if (bd_android_path_is_kernel (path))
    frame.category = bd_symbol_frame_add_kernel_category (self->builder);

  return frame;
}

static BdStackIndex
push_frame (gpointer user_data, BdStackIndex caller, guint64 id)
{
  Report *self = user_data;
  BdFrameIndex index = bd_id_map_get (&self->frames, 0, id);

  if (index == BD_NONE)
    {
      BdFrame frame = describe_frame (self, (guint32) (id >> 32), (guint32) id);

      index = bd_builder_add_frame (self->builder, &frame);
      bd_id_map_set (&self->frames, self->allocator, 0, id, index);
    }

  return bd_builder_add_stack (self->builder, caller, index);
}

static BdPerfThread
describe_thread (const Report *self, guint32 tid)
{
  guint32 index = bd_id_map_get (&self->thread_indexes, 0, tid);

  if (index == BD_NONE)
    return (BdPerfThread){ BD_PERF_NO_ID, tid, BD_SLICE_EMPTY };

  const Thread *thread = &self->threads.items[index];

  return (BdPerfThread){ thread->pid, tid, get_string (self, thread->name) };
}

static BdPerfEventIndex
add_event (const Report *self, BdPerfRecording *recording, guint32 event)
{
  char name[32];

  if (event < self->event_names.len)
    return bd_perf_recording_add_event (recording,
                                        get_string (self, self->event_names.items[event]), 0);

  g_snprintf (name, sizeof name, "event-%u", event);
  return bd_perf_recording_add_event (recording, bd_slice_from_string (name), 0);
}

static void
add_row (const Report *self, BdPerfRecording *recording, const Row *row)
{
  BdPerfThread thread = describe_thread (self, row->tid);
  gint64 time_ns = (gint64) row->time_ns;

  if (row->switch_kind == BD_SCHED_RECORD_NONE)
    bd_perf_recording_add_sample (
        recording,
        &(BdPerfSample){ thread, add_event (self, recording, row->event), time_ns, row->period,
                         bd_pending_stacks_get (&self->stacks, row->stack) });
  else
    bd_perf_recording_add_task_record (recording, &thread, time_ns, row->switch_kind, NULL);
}

static void
read_report (BdInput *input, BdBuilder *builder)
{
  g_auto (Report) report = { builder, bd_builder_get_allocator (builder) };
  g_autoptr (BdPerfRecording) recording = bd_perf_recording_new (builder);

  read_records (&report, input);
  if (bd_allocator_failed (report.allocator))
    return;

  bd_pending_stacks_resolve (&report.stacks, report.allocator, push_frame, &report);
  for (guint32 i = 0; i < report.rows.len; i++)
    add_row (&report, recording, &report.rows.items[i]);

  bd_builder_set_clock (builder, BD_CLOCK_MONOTONIC);
  bd_perf_recording_add_lost (recording, report.n_lost);
  bd_perf_recording_finish (recording);
}

const BdImporter bd_simpleperf_importer = {
  .id = "simpleperf",
  .title = N_ ("simpleperf report"),
  .sniff = sniff,
  .read = read_report,
};
