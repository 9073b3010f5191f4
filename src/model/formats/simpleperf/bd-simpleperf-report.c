#include "config.h"

#include "formats/simpleperf/bd-simpleperf-report.h"

#include <glib/gi18n.h>

#include "io/bd-unpacker.h"
#include "io/protobuf/bd-protobuf.h"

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
add_string (BdSimpleperfReport *self, BdAllocator *allocator, const BdProtobufField *field)
{
  return bd_interner_add (&self->strings, allocator, bd_protobuf_get_bytes (field));
}

static void
add_row (BdSimpleperfReport *self, BdAllocator *allocator, BdInput *input, BdSimpleperfRow row)
{
  if (row.time_ns > BD_TIME_LIMIT)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("a time is out of range"));
  if (!bd_input_failed (input))
    bd_column_append (allocator, &self->rows, row);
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
read_sample (BdSimpleperfReport *self, BdAllocator *allocator, BdProtobuf message)
{
  BdSimpleperfRow row = { .kind = BD_SIMPLEPERF_SAMPLE, .stack = BD_NONE };

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == SAMPLE_FRAME)
      bd_column_append (allocator, &self->chain, read_frame_id (bd_protobuf_enter (&field)));
    else if (field.number == SAMPLE_TIME)
      row.time_ns = bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_THREAD)
      row.tid = get_u32 (&field);
    else if (field.number == SAMPLE_PERIOD)
      row.period = bd_protobuf_get_number (&field);
    else if (field.number == SAMPLE_EVENT)
      row.event = get_u32 (&field);

  while (self->chain.len > 0)
    row.stack = bd_pending_stacks_push (&self->stacks, allocator, row.stack,
                                        self->chain.items[--self->chain.len]);

  add_row (self, allocator, message.input, row);
}

static void
read_switch (BdSimpleperfReport *self, BdAllocator *allocator, BdProtobuf message)
{
  BdSimpleperfRow row = { .kind = BD_SIMPLEPERF_SWITCH_OUT };

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == SWITCH_IS_ON && bd_protobuf_get_number (&field) != 0)
      row.kind = BD_SIMPLEPERF_SWITCH_IN;
    else if (field.number == SWITCH_TIME)
      row.time_ns = bd_protobuf_get_number (&field);
    else if (field.number == SWITCH_THREAD)
      row.tid = get_u32 (&field);

  add_row (self, allocator, message.input, row);
}

static void
read_file (BdSimpleperfReport *self, BdAllocator *allocator, BdProtobuf message)
{
  BdSimpleperfSymbolFile file = { BD_NONE, self->symbols.len };
  guint32 id = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == FILE_ID)
      id = get_u32 (&field);
    else if (field.number == FILE_PATH)
      file.path = add_string (self, allocator, &field);
    else if (field.number == FILE_SYMBOL)
      bd_column_append (allocator, &self->symbols, add_string (self, allocator, &field));

  file.n_symbols = self->symbols.len - file.first_symbol;
  bd_id_map_set (&self->file_indexes, allocator, 0, id, self->files.len);
  bd_column_append (allocator, &self->files, file);
}

static void
read_thread (BdSimpleperfReport *self, BdAllocator *allocator, BdProtobuf message)
{
  BdSimpleperfThread thread = { .name = BD_NONE };
  guint32 tid = 0;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == THREAD_ID)
      tid = get_u32 (&field);
    else if (field.number == THREAD_PROCESS)
      thread.pid = get_u32 (&field);
    else if (field.number == THREAD_NAME)
      thread.name = add_string (self, allocator, &field);

  bd_id_map_set (&self->thread_indexes, allocator, 0, tid, self->threads.len);
  bd_column_append (allocator, &self->threads, thread);
}

static void
read_meta (BdSimpleperfReport *self, BdBuilder *builder, BdProtobuf message)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == META_EVENT)
      bd_column_append (allocator, &self->event_names, add_string (self, allocator, &field));
    else if (field.number == META_PACKAGE)
      bd_builder_set_product (builder,
                              bd_builder_add_slice (builder, bd_protobuf_get_bytes (&field)));
}

static void
read_lost (BdSimpleperfReport *self, BdProtobuf message)
{
  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == LOST_COUNT)
      self->n_lost = bd_protobuf_get_number (&field);
}

static void
read_record (BdSimpleperfReport *self, BdBuilder *builder, BdProtobuf message)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == RECORD_SAMPLE)
      read_sample (self, allocator, bd_protobuf_enter (&field));
    else if (field.number == RECORD_SWITCH)
      read_switch (self, allocator, bd_protobuf_enter (&field));
    else if (field.number == RECORD_FILE)
      read_file (self, allocator, bd_protobuf_enter (&field));
    else if (field.number == RECORD_THREAD)
      read_thread (self, allocator, bd_protobuf_enter (&field));
    else if (field.number == RECORD_META)
      read_meta (self, builder, bd_protobuf_enter (&field));
    else if (field.number == RECORD_LOST)
      read_lost (self, bd_protobuf_enter (&field));
}

void
bd_simpleperf_report_read (BdSimpleperfReport *self, BdInput *input, BdBuilder *builder)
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

      read_record (self, builder, bd_protobuf_start (input, bd_unpacker_get_rest (&record)));
    }
}

void
bd_simpleperf_report_clear (BdSimpleperfReport *self)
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
}
