/* Takes packets apart, and keeps the state that each writer's sequence of them builds up. */

#include "formats/perfetto/bd-perfetto-reader.h"

enum
{
  PACKET_FTRACE = 1,
  PACKET_PROCESS_TREE = 2,
  PACKET_USER = 3,
  PACKET_CLOCK_SNAPSHOT = 6,
  PACKET_SYSTEM_STATS = 7,
  PACKET_TIME = 8,
  PACKET_PROCESS_STATS = 9,
  PACKET_SEQUENCE = 10,
  PACKET_EVENT = 11,
  PACKET_INTERNED = 12,
  PACKET_FLAGS = 13,
  PACKET_TRACE_STATS = 35,
  PACKET_HEAP_DUMPS = 37,
  PACKET_CLEARS_STATE = 41,
  PACKET_FOLLOWS_LOSS = 42,
  PACKET_PROCESS = 43,
  PACKET_THREAD = 44,
  PACKET_ZLIB = 50,
  PACKET_BROWSER_SAMPLES = 54,
  PACKET_HEAP_GRAPH = 56,
  PACKET_CLOCK = 58,
  PACKET_DEFAULTS = 59,
  PACKET_TRACK = 60,
  PACKET_SYMBOLS = 61,
  PACKET_SAMPLE = 66,
  PACKET_SCHEMA = 72,
  PACKET_IS_FIRST = 87,
  PACKET_ZSTD = 133,

  FLAG_CLEARS_STATE = 1,
  FLAG_NEEDS_STATE = 2,

  DEFAULTS_EVENT = 11,
  DEFAULTS_SAMPLE = 12,
  DEFAULTS_CLOCK = 58,

  ENTRY_ID = 1,
  ENTRY_TEXT = 2,

  LOCATION_FILE = 2,
  LOCATION_FUNCTION = 3,
  LOCATION_LINE = 4,

  THREAD_TIME_US = 6,
  THREAD_CPU_TIME_US = 7,

  STATS_BUFFER = 1,
  BUFFER_CHUNKS_OVERWRITTEN = 3,
  BUFFER_CHUNKS_DISCARDED = 18,
};

/* The fields of a packet, which come in any order. Absent tables and defaults are NULL. */
typedef struct
{
  guint64 sequence;
  guint64 time;
  guint32 clock;
  guint8 flags;
  guint8 has_time;
  guint8 follows_loss;
  guint8 is_first;
  guint32 kind; /* the number of the field that @data comes from */
  BdSlice data;
  BdSlice interned;
  BdSlice defaults;
} Fields;

BdPerfettoText
bd_perfetto_add_text (BdPerfettoReader *self, BdSlice text)
{
  guint32 id = bd_interner_add (&self->texts, &self->allocator, text);

  return id != BD_NONE && bd_column_reserve (&self->allocator, &self->texts.bytes, BD_INPUT_PADDING)
             ? id
             : 0;
}

static void
read_trace_stats (BdPerfettoReader *self, BdProtobuf stats)
{
  for (BdProtobufField field; bd_protobuf_next (&stats, &field);)
    if (field.number == STATS_BUFFER)
      self->has_full_buffer |=
          bd_protobuf_find_number (bd_protobuf_enter (&field), BUFFER_CHUNKS_OVERWRITTEN) > 0 ||
          bd_protobuf_find_number (bd_protobuf_enter (&field), BUFFER_CHUNKS_DISCARDED) > 0;
}

void
bd_perfetto_survey_packet (BdPerfettoReader *self, BdProtobuf packet, BdProtobufField *packed)
{
  for (BdProtobufField field; bd_protobuf_next (&packet, &field) && field.number != PACKET_EVENT;)
    switch (field.number)
      {
      case PACKET_PROCESS_TREE:
        bd_perfetto_read_process_tree (self, bd_protobuf_enter (&field));
        break;
      case PACKET_CLOCK_SNAPSHOT:
        bd_perfetto_clocks_add_snapshot (&self->clocks, &self->allocator,
                                         bd_protobuf_enter (&field));
        break;
      case PACKET_TRACE_STATS:
        read_trace_stats (self, bd_protobuf_enter (&field));
        break;
      case PACKET_PROCESS:
        bd_perfetto_read_process (self, bd_protobuf_enter (&field));
        break;
      case PACKET_TRACK:
        bd_perfetto_read_track (self, bd_protobuf_enter (&field));
        break;
      case PACKET_SYMBOLS:
        bd_perfetto_read_symbols (self, bd_protobuf_enter (&field));
        break;
      case PACKET_SCHEMA:
        bd_perfetto_schema_add (&self->schema, bd_protobuf_enter (&field));
        break;
      case PACKET_BROWSER_SAMPLES:
        self->has_browser_samples = TRUE;
        break;
      case PACKET_HEAP_GRAPH:
        self->has_heap_graph = TRUE;
        break;
      case PACKET_ZLIB:
      case PACKET_ZSTD:
        *packed = field;
        break;
      default:
        break;
      }
}

/* Nearly all packets hold an event, with their fields in this order. Trying that first spares a
 * jump for each field, which the processor would often mispredict.
 */
static inline void
read_usual_fields (BdProtobuf *packet, Fields *fields)
{
  BdProtobufField field;
  guint64 value;

  fields->has_time = (guint8) bd_protobuf_take_number (packet, PACKET_TIME, &fields->time);
  if (bd_protobuf_take_number (packet, PACKET_FLAGS, &value))
    fields->flags = (guint8) value;
  if (packet->pos < packet->end && *packet->pos == (PACKET_EVENT << 3 | BD_WIRE_BYTES) &&
      bd_protobuf_take_usual (packet, &field))
    {
      fields->kind = PACKET_EVENT;
      fields->data = field.bytes;
    }
  bd_protobuf_take_number (packet, PACKET_USER, &value);
  bd_protobuf_take_number (packet, PACKET_SEQUENCE, &fields->sequence);
}

static inline void
read_fields (BdProtobuf packet, Fields *fields, BdProtobufField *packed)
{
  read_usual_fields (&packet, fields);
  for (BdProtobufField field; bd_protobuf_next (&packet, &field);)
    switch (field.number)
      {
      case PACKET_TIME:
        fields->time = bd_protobuf_get_number (&field);
        fields->has_time = TRUE;
        break;
      case PACKET_SEQUENCE:
        fields->sequence = bd_protobuf_get_number (&field);
        break;
      case PACKET_FLAGS:
        fields->flags |= (guint8) bd_protobuf_get_number (&field);
        break;
      case PACKET_CLEARS_STATE:
        fields->flags |= bd_protobuf_get_number (&field) != 0 ? FLAG_CLEARS_STATE : 0;
        break;
      case PACKET_FOLLOWS_LOSS:
        fields->follows_loss = bd_protobuf_get_number (&field) != 0;
        break;
      case PACKET_IS_FIRST:
        fields->is_first = bd_protobuf_get_number (&field) != 0;
        break;
      case PACKET_CLOCK:
        fields->clock = (guint32) bd_protobuf_get_number (&field);
        break;
      case PACKET_INTERNED:
        fields->interned = bd_protobuf_get_bytes (&field);
        break;
      case PACKET_DEFAULTS:
        fields->defaults = bd_protobuf_get_bytes (&field);
        break;
      case PACKET_FTRACE:
      case PACKET_CLOCK_SNAPSHOT:
      case PACKET_SYSTEM_STATS:
      case PACKET_PROCESS_STATS:
      case PACKET_EVENT:
      case PACKET_HEAP_DUMPS:
      case PACKET_THREAD:
      case PACKET_SAMPLE:
        fields->kind = field.number;
        fields->data = bd_protobuf_get_bytes (&field);
        break;
      case PACKET_ZLIB:
      case PACKET_ZSTD:
        *packed = field;
        break;
      default:
        break;
      }
}

static void
clear_defaults (BdPerfettoSequence *sequence)
{
  sequence->clock = 0;
  sequence->track = sequence->timebase = BD_NONE;
  sequence->extra_counters[0].n_tracks = sequence->extra_counters[1].n_tracks = 0;
}

static void
clear_state (BdPerfettoReader *self, BdPerfettoSequence *sequence)
{
  bd_id_map_clear (&sequence->interned);
  for (guint kind = 0; kind < BD_INTERNED_LAST_BUSY; kind++)
    sequence->counted[kind].len = 0;
  clear_defaults (sequence);
  sequence->generation = ++self->n_generations;
}

/* Returns NULL on failure. A sequence's first packet is always marked as following a loss. */
static BdPerfettoSequence *
enter_sequence (BdPerfettoReader *self, const Fields *fields)
{
  guint32 index = self->last_sequence != NULL && self->last_sequence_id == fields->sequence
                      ? self->last_sequence->index
                      : bd_id_map_get (&self->sequence_indexes, 0, fields->sequence);
  gboolean is_new = index == BD_NONE;

  if (G_UNLIKELY (is_new))
    {
      if (!bd_column_reserve (&self->allocator, &self->sequences, 1))
        return NULL;

      index = self->sequences.len++;
      self->sequences.items[index] =
          (BdPerfettoSequence){ index, .thread = BD_NONE, .waiting_heap_row = BD_NONE };
      bd_id_map_set (&self->sequence_indexes, &self->allocator, 0, fields->sequence, index);
      clear_state (self, &self->sequences.items[index]);
    }

  BdPerfettoSequence *sequence = &self->sequences.items[index];

  self->last_sequence = sequence;
  self->last_sequence_id = fields->sequence;
  if (G_UNLIKELY (fields->follows_loss && !is_new))
    {
      self->n_gaps += !fields->is_first;
      sequence->has_state = FALSE;
      sequence->clocks.len = 0;
      if (sequence->thread != BD_NONE)
        self->threads.items[sequence->thread].open_slices.len = 0;
    }
  if (G_UNLIKELY (fields->flags & FLAG_CLEARS_STATE))
    {
      clear_state (self, sequence);
      sequence->has_state = TRUE;
    }

  return sequence;
}

static void
read_defaults (BdPerfettoReader *self, BdPerfettoSequence *sequence, BdProtobuf defaults)
{
  clear_defaults (sequence);
  for (BdProtobufField field; bd_protobuf_next (&defaults, &field);)
    if (field.number == DEFAULTS_CLOCK)
      sequence->clock = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == DEFAULTS_EVENT)
      bd_perfetto_read_event_defaults (self, sequence, bd_protobuf_enter (&field));
    else if (field.number == DEFAULTS_SAMPLE)
      sequence->timebase = bd_perfetto_read_sample_defaults (self, bd_protobuf_enter (&field));
}

static void
intern (BdPerfettoReader *self,
        BdPerfettoSequence *sequence,
        BdInternedKind kind,
        guint64 id,
        guint32 value)
{
  BdIndexColumn *counted = kind <= BD_INTERNED_LAST_BUSY ? &sequence->counted[kind - 1] : NULL;

  if (counted == NULL || id - 1 > counted->len)
    bd_id_map_set (&sequence->interned, &self->allocator, kind, id, value);
  else if (id - 1 < counted->len)
    counted->items[id - 1] = value;
  else
    bd_column_append (&self->allocator, counted, value);
}

void
bd_perfetto_intern_text (BdPerfettoReader *self,
                         BdPerfettoSequence *sequence,
                         BdInternedKind kind,
                         BdProtobuf entry)
{
  intern (self, sequence, kind, bd_protobuf_find_number (entry, ENTRY_ID),
          bd_perfetto_add_text (self, bd_protobuf_find_bytes (entry, ENTRY_TEXT)));
}

static void
intern_location (BdPerfettoReader *self, BdPerfettoSequence *sequence, BdProtobuf entry)
{
  BdPerfettoLocation location = { 0 };
  guint64 id = 0;

  for (BdProtobufField field; bd_protobuf_next (&entry, &field);)
    if (field.number == ENTRY_ID)
      id = bd_protobuf_get_number (&field);
    else if (field.number == LOCATION_FILE)
      location.file = bd_perfetto_read_text (self, &field);
    else if (field.number == LOCATION_FUNCTION)
      location.function = bd_perfetto_read_text (self, &field);
    else if (field.number == LOCATION_LINE)
      location.line = (guint32) bd_protobuf_get_number (&field);

  intern (self, sequence, BD_INTERNED_LOCATION, id, self->locations.len);
  bd_column_append (&self->allocator, &self->locations, location);
}

static void
read_interned (BdPerfettoReader *self, BdPerfettoSequence *sequence, BdProtobuf interned)
{
  BdProtobuf rest = interned;
  gboolean has_stacks = FALSE;

  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    switch (field.number)
      {
      case BD_INTERNED_CATEGORY:
      case BD_INTERNED_EVENT_NAME:
      case BD_INTERNED_ARGUMENT_NAME:
      case BD_INTERNED_FUNCTION_NAME:
      case BD_INTERNED_BUILD_ID:
      case BD_INTERNED_PATH_PART:
      case BD_INTERNED_SOURCE_PATH:
      case BD_INTERNED_LOG_BODY:
      case BD_INTERNED_ARGUMENT_TEXT:
        bd_perfetto_intern_text (self, sequence, (BdInternedKind) field.number,
                                 bd_protobuf_enter (&field));
        break;
      case BD_INTERNED_LOCATION:
        intern_location (self, sequence, bd_protobuf_enter (&field));
        break;
      case BD_INTERNED_MAPPING:
      case BD_INTERNED_FRAME:
      case BD_INTERNED_CALLSTACK:
        has_stacks = TRUE;
        break;
      default:
        break;
      }

  if (has_stacks)
    bd_perfetto_intern_stacks (
        self, sequence, interned,
        (BdPerfettoStackFields){ BD_INTERNED_MAPPING, BD_INTERNED_FRAME, BD_INTERNED_CALLSTACK });
}

/* Before there were tracks, a sequence started with a description of its thread. */
static void
read_writer (BdPerfettoReader *self, BdPerfettoSequence *sequence, BdProtobuf thread)
{
  sequence->thread = bd_perfetto_read_thread (self, thread);
  sequence->time_us = bd_protobuf_find_number (thread, THREAD_TIME_US);
  sequence->cpu_time_us = bd_protobuf_find_number (thread, THREAD_CPU_TIME_US);
}

static void
read_data (BdPerfettoReader *self, guint32 kind, const BdPerfettoPacket *packet)
{
  switch (kind)
    {
    case PACKET_EVENT:
      bd_perfetto_read_event (self, packet);
      break;
    case PACKET_FTRACE:
      bd_perfetto_read_ftrace (self, packet->data);
      break;
    case PACKET_SAMPLE:
      bd_perfetto_read_sample (self, packet);
      break;
    case PACKET_HEAP_DUMPS:
      bd_perfetto_read_heap_dumps (self, packet);
      break;
    case PACKET_PROCESS_STATS:
      bd_perfetto_read_process_stats (self, packet);
      break;
    case PACKET_SYSTEM_STATS:
      bd_perfetto_read_system_stats (self, packet);
      break;
    case PACKET_THREAD:
      read_writer (self, packet->sequence, packet->data);
      break;
    default:
      break;
    }
}

void
bd_perfetto_read_packet (BdPerfettoReader *self, BdProtobuf packet, BdProtobufField *packed)
{
  Fields fields = { .data = BD_SLICE_EMPTY };

  read_fields (packet, &fields, packed);
  if (G_UNLIKELY (packed->number != 0 || bd_input_failed (packet.input)))
    return;

  BdPerfettoSequence *sequence = enter_sequence (self, &fields);

  if (G_UNLIKELY (sequence == NULL))
    return;

  if (G_UNLIKELY (!sequence->has_state && fields.flags & FLAG_NEEDS_STATE))
    {
      self->n_skipped++;
      return;
    }

  if (G_UNLIKELY (fields.defaults.data != NULL))
    read_defaults (self, sequence, bd_protobuf_start (packet.input, fields.defaults));
  if (fields.interned.data != NULL)
    read_interned (self, sequence, bd_protobuf_start (packet.input, fields.interned));

  /* A snapshot sets the clocks, so its own time must not advance one. That of any other does. */
  if (G_UNLIKELY (fields.kind == PACKET_CLOCK_SNAPSHOT))
    {
      bd_perfetto_clocks_set_private (&self->clocks, &self->allocator,
                                      bd_protobuf_start (packet.input, fields.data),
                                      &sequence->clocks);
      return;
    }

  BdPerfettoPacket content = { sequence, BD_TIME_NEVER,
                               bd_protobuf_start (packet.input, fields.data) };

  if (fields.has_time)
    content.time_ns = bd_perfetto_clocks_convert (
        &self->clocks, &sequence->clocks, fields.clock != 0 ? fields.clock : sequence->clock,
        fields.time);
  if (!bd_allocator_failed (&self->allocator))
    read_data (self, fields.kind, &content);
}
