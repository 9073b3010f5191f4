#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/common/perf/bd-perf-recording.h"
#include "formats/perfetto/bd-perfetto-reader.h"
#include "io/bd-decode.h"

enum
{
  TRACE_PACKET = 1,

  PACKET_TIME = 8,
  PACKET_SEQUENCE = 10,
  PACKET_ZLIB = 50,
  PACKET_TRACK = 60,
  PACKET_ZSTD = 133,
};

#define ENOUGH_PACKETS 16
#define TEXT_START_BYTES 512

/* Tells whether a packet's field is one of those that nearly every trace has near its start. */
static gboolean
is_telling (guint32 number, BdWireType type)
{
  if (type == BD_WIRE_VARINT)
    return number == PACKET_TIME || number == PACKET_SEQUENCE;

  return type == BD_WIRE_BYTES &&
         (number == PACKET_ZLIB || number == PACKET_ZSTD || number == PACKET_TRACK);
}

/* There is no signature: a trace is nothing but packets in field 1. */
static BdMatch
sniff (const BdHead *head)
{
  g_auto (BdInput) input = { 0 };
  gboolean has_telling_field = FALSE;
  BdProtobufField packet, field;

  if (!bd_slice_has_prefix (head->bytes, "\n"))
    return BD_MATCH_NO;

  bd_input_init_for_slice (&input, head->bytes);
  for (guint i = 0; i < ENOUGH_PACKETS && bd_protobuf_read_field (&input, &packet); i++)
    {
      if (packet.number != TRACE_PACKET)
        return BD_MATCH_NO;

      for (BdProtobuf fields = bd_protobuf_enter (&packet); bd_protobuf_next (&fields, &field);)
        has_telling_field |= is_telling (field.number, field.type);
    }

  if (!has_telling_field || g_error_matches (input.error, BD_ERROR, BD_ERROR_MALFORMED))
    return BD_MATCH_NO;

  /* A text that starts with an empty line can pass for one packet, but has no low field tags. */
  for (gsize i = 2; i < MIN (head->bytes.len, TEXT_START_BYTES); i++)
    if ((guint8) head->bytes.data[i] < '\t')
      return BD_MATCH_CERTAIN;

  return BD_MATCH_DOUBTFUL;
}

typedef void (*PacketFunc) (BdPerfettoReader *self, BdProtobuf packet, BdProtobufField *packed);

/* One reading of the whole file. */
typedef struct
{
  BdPerfettoReader *reader;
  BdInput *input;
  PacketFunc func;
  guint64 unpacked_bytes;
} Pass;

static inline gboolean
read_next (const Pass *self, BdInput *input, BdProtobufField *packed)
{
  BdPerfettoReader *reader = self->reader;
  BdProtobufField field;

  packed->number = 0;
  if (bd_allocator_failed (&reader->allocator) || !bd_protobuf_read_field (input, &field))
    return FALSE;

  if (field.number == TRACE_PACKET)
    self->func (reader, bd_protobuf_enter (&field), packed);

  if (G_UNLIKELY (reader->used_text_bytes > BD_INPUT_UNCHECKED_BYTES) &&
      reader->used_text_bytes / BD_INPUT_MAX_RATIO > bd_input_get_offset (self->input))
    bd_input_fail (input, BD_ERROR_MALFORMED,
                   _ ("the texts that the packets refer to are over %d times the size of the file"),
                   BD_INPUT_MAX_RATIO);

  return TRUE;
}

static void
read_compressed (Pass *self, const BdProtobufField *packed)
{
  BdSlice bytes = bd_protobuf_get_bytes (packed);
  g_autoptr (GBytes) content = g_bytes_new_static (bytes.data, bytes.len);
  BdByteSource *source = bd_byte_source_new_for_bytes (content);
  g_autoptr (BdInput) input =
      bd_input_new (packed->number == PACKET_ZSTD ? bd_byte_source_new_zstd (source)
                                                  : bd_byte_source_new_zlib (source),
                    NULL);
  GError *error = NULL;

  for (BdProtobufField nested; read_next (self, input, &nested);)
    if (nested.number != 0)
      bd_input_fail (input, BD_ERROR_MALFORMED, _ ("they hold compressed packets again"));

  bd_input_finish (input);
  self->unpacked_bytes += bd_input_get_offset (input);

  if (bd_input_failed (input))
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   /* Translators: %s is a place and a cause, like "byte 9: expected a number". */
                   _ ("in the compressed packets that end here: %s"), input->error->message);
  else if (!bd_decode_check_ratio (self->unpacked_bytes, bd_input_get_offset (self->input), &error))
    bd_input_take_error (self->input, error);
}

static void
read_packets (BdPerfettoReader *reader, BdInput *input, PacketFunc func)
{
  Pass pass = { reader, input, func };

  for (BdProtobufField packed; read_next (&pass, input, &packed);)
    if (G_UNLIKELY (packed.number != 0))
      read_compressed (&pass, &packed);
}

static gboolean
is_usable (const BdInput *input)
{
  return !bd_input_failed (input) || g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT);
}

static void
read_twice (BdPerfettoReader *self, BdInput *file, guint64 size_bytes)
{
  g_autoptr (BdInput) survey = bd_input_new_for_range (file, 0, size_bytes);

  read_packets (self, survey, bd_perfetto_survey_packet);
  if (!is_usable (survey))
    {
      bd_input_take_error (file, g_steal_pointer (&survey->error));
      return;
    }

  /* The arguments of Chromium's events hold times too, which are all on its own clock. */
  bd_perfetto_clocks_seal (&self->clocks, &self->allocator,
                           self->is_chromium ? BD_PERFETTO_CLOCK_MONOTONIC : 0);
  bd_perfetto_link_tracks (self);

  g_autoptr (BdInput) input = bd_input_new_for_range (file, 0, size_bytes);

  self->queue = bd_trace_queue_new (self->trace, input, &self->allocator);
  read_packets (self, input, bd_perfetto_read_packet);
  bd_trace_queue_finish (g_steal_pointer (&self->queue));
  if (bd_input_failed (input))
    bd_input_take_error (file, g_steal_pointer (&input->error));
}

static void
warn (const BdPerfettoReader *self, BdBuilder *builder)
{
  if (self->n_gaps > 0)
    bd_builder_warn (builder, BD_WARN_PACKETS_LOST, self->n_gaps);
  if (self->n_skipped > 0)
    bd_builder_warn (builder, BD_WARN_PACKETS_SKIPPED, self->n_skipped);
  if (self->has_full_buffer)
    bd_builder_warn (builder, BD_WARN_TRACE_BUFFER_FULL);
  if (self->n_kernel_gaps > 0)
    bd_builder_warn (builder, BD_WARN_KERNEL_EVENTS_LOST, self->n_kernel_gaps);
  if (self->has_incomplete_heap)
    bd_builder_warn (builder, BD_WARN_HEAP_PROFILE_INCOMPLETE);
  if (self->has_browser_samples)
    bd_builder_warn (builder, BD_WARN_NATIVE_SAMPLES_LEFT_OUT);
  if (self->has_heap_graph)
    bd_builder_warn (builder, BD_WARN_HEAP_GRAPH_LEFT_OUT);
}

static void
commit (BdPerfettoReader *self, BdBuilder *builder)
{
  g_autoptr (BdPerfRecording) recording = bd_perf_recording_new (builder);

  /* Two profilers cannot share the metric `samples`, and the views of a page need V8's. */
  if (self->trace->profiles.len > 0 && self->samples.len > 0)
    {
      self->has_browser_samples = TRUE;
      self->samples.len = 0;
    }

  bd_builder_set_clock (builder, bd_perfetto_clocks_get_kind (&self->clocks));
  bd_perfetto_commit_threads (self);
  bd_perfetto_commit_atrace (self);
  bd_perfetto_commit_flows (self);
  bd_perfetto_commit_stacks (self);
  bd_perfetto_commit_samples (self, recording);
  bd_perfetto_commit_sched (self, recording);
  bd_perfetto_commit_heaps (self);
  bd_perfetto_commit_counters (self);

  warn (self, builder);
  self->trace->n_without_time += self->n_without_time;
  bd_trace_reader_finish (self->trace);

  /* The scheduler's wake-ups become the causal graph, unless a browser's own links say more. */
  bd_trace_reader_set_finders (self->trace);
  bd_perf_recording_finish (recording);
  if (self->is_chromium)
    bd_trace_reader_set_finders (self->trace);
}

static gboolean
keep_json (BdSlice bytes, gpointer data, GError **error)
{
  BdPerfettoReader *self = data;

  if (self->json.len + bytes.len > BD_INPUT_MAX_TOKEN_BYTES)
    bd_allocator_fail (&self->allocator, _ ("the arguments of an event are too long"));
  else
    bd_column_extend (&self->allocator, &self->json, bytes.data, bytes.len);

  return TRUE;
}

static void
clear_reader (BdPerfettoReader *self)
{
  for (guint32 i = 0; i < self->sequences.len; i++)
    {
      bd_id_map_clear (&self->sequences.items[i].interned);
      bd_column_clear (&self->sequences.items[i].clocks);
      for (guint kind = 0; kind < BD_INTERNED_LAST_BUSY; kind++)
        bd_column_clear (&self->sequences.items[i].counted[kind]);
    }
  for (guint32 i = 0; i < self->threads.len; i++)
    bd_column_clear (&self->threads.items[i].open_slices);

  bd_allocator_clear (&self->allocator);
  bd_interner_clear (&self->texts);
  bd_perfetto_clocks_clear (&self->clocks);
  bd_perfetto_schema_clear (&self->schema);
  bd_column_clear (&self->sequences);
  bd_id_map_clear (&self->sequence_indexes);
  bd_column_clear (&self->locations);
  bd_column_clear (&self->threads);
  bd_id_map_clear (&self->thread_indexes);
  bd_id_map_clear (&self->process_texts);
  bd_column_clear (&self->tracks);
  bd_id_map_clear (&self->track_indexes);
  bd_column_clear (&self->flow_uses);
  bd_perfetto_clear_counters (self);
  bd_column_clear (&self->sched_rows);
  bd_column_clear (&self->atrace_rows);
  bd_column_clear (&self->mappings);
  bd_column_clear (&self->frames);
  bd_column_clear (&self->symbols);
  bd_id_map_clear (&self->symbol_indexes);
  bd_pending_stacks_clear (&self->stacks);
  bd_column_clear (&self->timebases);
  bd_column_clear (&self->samples);
  bd_column_clear (&self->heaps);
  bd_id_map_clear (&self->heap_indexes);
  bd_column_clear (&self->heap_rows);
  bd_output_clear (&self->output);
  bd_column_clear (&self->json);
  bd_column_clear (&self->joined);
}

static void
read_trace (BdInput *input, BdBuilder *builder)
{
  g_auto (BdTraceReader) trace = { builder, bd_builder_get_allocator (builder) };
  BdPerfettoReader reader = { .trace = &trace };
  guint64 size_bytes;

  if (bd_input_make_seekable (input, &size_bytes) < 0)
    return;

  bd_output_init (&reader.output, keep_json, &reader);
  bd_perfetto_schema_init (&reader.schema, &reader.allocator);
  bd_perfetto_add_text (&reader, BD_SLICE_EMPTY);

  read_twice (&reader, input, size_bytes);
  if (is_usable (input) && !bd_allocator_failed (&reader.allocator))
    commit (&reader, builder);

  if (bd_allocator_failed (&reader.allocator))
    bd_allocator_fail (trace.allocator, reader.allocator.error->message);
  clear_reader (&reader);
}

const BdImporter bd_perfetto_importer = {
  .id = "perfetto",
  .title = N_ ("Perfetto trace"),
  .sniff = sniff,
  .read = read_trace,
};
