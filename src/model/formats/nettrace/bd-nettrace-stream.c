#include "config.h"

#include "formats/nettrace/bd-nettrace-stream.h"

#include <glib/gi18n.h>

#include "base/bd-utf8.h"

#define NEWEST_VERSION 5

/* The runtime keeps this many frames, from the leaf on, and does not say whether it dropped any. */
#define RUNTIME_MAX_FRAMES 100
#define MAX_FRAMES 1000

#define MAX_TEXT_BYTES 4096
#define EVENT_ID_BITS 24

enum
{
  TAG_END_OF_FILE = 1,
  TAG_BEGIN_OBJECT = 5,
  TAG_END_OBJECT = 6,
};

/* Which fields a compressed header has. The others keep their values from the event before. */
enum
{
  HAS_METADATA_ID = 1 << 0,
  HAS_SEQUENCE = 1 << 1,
  HAS_THREAD = 1 << 2,
  HAS_STACK_ID = 1 << 3,
  HAS_ACTIVITY = 1 << 4,
  HAS_RELATED_ACTIVITY = 1 << 5,
  HAS_PAYLOAD_SIZE = 1 << 7,
};

#define GUID_BYTES 16

typedef struct
{
  guint32 metadata_id;
  guint32 sequence_number;
  guint64 writer_tid;
  guint64 tid;
  guint32 stack_id;
  guint64 ticks;
  guint32 payload_bytes;
} Header;

BdSlice
bd_nettrace_unpack_text (BdUnpacker *bytes, GString *text)
{
  gunichar high = 0;

  g_string_truncate (text, 0);
  for (guint16 unit; (unit = bd_unpack_u16 (bytes)) != 0;)
    if (text->len < MAX_TEXT_BYTES)
      bd_utf8_append_utf16 (text, unit, &high);

  return (BdSlice){ text->str, text->len };
}

static inline guint64
unpack_varint (BdUnpacker *bytes)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64; shift += 7)
    {
      guint64 byte = bd_unpack_uint (bytes, 1);

      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        break;
    }

  return value;
}

static gint64
convert_ticks (const BdNettraceStream *self, guint64 ticks)
{
  guint64 seconds = ticks / self->ticks_per_second;
  double rest_ns =
      (double) (ticks % self->ticks_per_second) * (1e9 / (double) self->ticks_per_second);

  return bd_time_limit ((gint64) MIN (seconds, G_MAXUINT32) * 1000000000 + (gint64) rest_ns);
}

static void
read_trace (BdNettraceStream *self)
{
  BdUnpacker bytes = bd_unpacker_take (self->input, 48);
  int date[8]; /* year, month, weekday, day, hour, minute, second and millisecond */

  for (gsize i = 0; i < G_N_ELEMENTS (date); i++)
    date[i] = bd_unpack_u16 (&bytes);

  guint64 start_ticks = bd_unpack_u64 (&bytes);

  self->ticks_per_second = bd_unpack_u64 (&bytes);
  self->pointer_bytes = bd_unpack_u32 (&bytes);
  self->pid = bd_unpack_u32 (&bytes);
  bd_unpack_u32 (&bytes); /* the number of processors */
  self->interval_ns = bd_unpack_u32 (&bytes);

  if (self->ticks_per_second == 0 || (self->pointer_bytes != 4 && self->pointer_bytes != 8))
    {
      bd_input_fail (self->input, BD_ERROR_MALFORMED, _ ("the header of the trace is damaged"));
      return;
    }

  g_autoptr (GDateTime) start =
      g_date_time_new_utc (date[0], date[1], date[3], date[4], date[5], date[6]);

  self->start_ns = convert_ticks (self, start_ticks);
  if (start != NULL && date[0] >= 2000 && date[0] < 2100)
    self->date_ns = (g_date_time_to_unix (start) * 1000 + date[7]) * 1000000 - self->start_ns;
}

/* Ids are used again after a sequence point, so a later stack replaces an earlier one. */
static void
read_stacks (BdNettraceStream *self, BdUnpacker *block)
{
  guint32 id = bd_unpack_u32 (block);

  for (guint32 n = bd_unpack_u32 (block); n > 0 && !block->is_overrun; n--)
    {
      BdSlice addresses = bd_unpack_bytes (block, bd_unpack_u32 (block));
      gsize n_frames = MIN (addresses.len / self->pointer_bytes, MAX_FRAMES);
      guint32 node = BD_NONE;

      if (n_frames == RUNTIME_MAX_FRAMES || n_frames == MAX_FRAMES)
        node = bd_pending_stacks_push (&self->stacks, self->allocator, node, BD_NETTRACE_TRUNCATED);

      while (n_frames-- > 0)
        {
          BdUnpacker frame = bd_unpacker (
              (BdSlice){ addresses.data + n_frames * self->pointer_bytes, self->pointer_bytes });

          node = bd_pending_stacks_push (&self->stacks, self->allocator, node,
                                         bd_unpack_uint (&frame, self->pointer_bytes));
        }

      bd_id_map_set (&self->stack_nodes, self->allocator, 0, id++, node);
    }
}

/* Each thread numbers the events that it means to write, so a gap is a loss. A number that goes
 * back belongs to a new thread with the same id.
 */
static void
advance_sequence (BdNettraceStream *self, guint64 tid, guint32 number, gboolean is_event)
{
  guint32 last = bd_id_map_get (&self->sequence_numbers, 0, tid);

  if (last == BD_NONE)
    last = 0;
  if (number > last)
    self->n_lost += number - last - (is_event ? 1 : 0);
  if (number > last || is_event)
    bd_id_map_set (&self->sequence_numbers, self->allocator, 0, tid, number);
}

static void
read_sequence_point (BdNettraceStream *self, BdUnpacker *block)
{
  bd_unpack_u64 (block);
  for (guint32 n = bd_unpack_u32 (block); n > 0 && !block->is_overrun; n--)
    {
      guint64 tid = bd_unpack_u64 (block);

      advance_sequence (self, tid, bd_unpack_u32 (block), FALSE);
    }
}

/* Both return the event's payload. */
static BdSlice
take_compressed_event (BdUnpacker *block, Header *header)
{
  guint64 flags = bd_unpack_uint (block, 1);

  if (flags & HAS_METADATA_ID)
    header->metadata_id = (guint32) unpack_varint (block);
  if (flags & HAS_SEQUENCE)
    {
      header->sequence_number += (guint32) unpack_varint (block);
      header->writer_tid = unpack_varint (block);
      unpack_varint (block); /* the processor */
    }
  header->sequence_number++;
  if (flags & HAS_THREAD)
    header->tid = unpack_varint (block);
  if (flags & HAS_STACK_ID)
    header->stack_id = (guint32) unpack_varint (block);
  header->ticks += unpack_varint (block);
  if (flags & HAS_ACTIVITY)
    bd_unpack_bytes (block, GUID_BYTES);
  if (flags & HAS_RELATED_ACTIVITY)
    bd_unpack_bytes (block, GUID_BYTES);
  if (flags & HAS_PAYLOAD_SIZE)
    header->payload_bytes = (guint32) unpack_varint (block);

  return bd_unpack_bytes (block, header->payload_bytes);
}

static BdSlice
take_plain_event (BdUnpacker *block, Header *header)
{
  bd_unpack_u32 (block); /* the size of it all */
  header->metadata_id = bd_unpack_u32 (block) & G_MAXINT32;
  header->sequence_number = bd_unpack_u32 (block);
  header->tid = bd_unpack_u64 (block);
  header->writer_tid = bd_unpack_u64 (block);
  bd_unpack_u32 (block); /* the processor */
  header->stack_id = bd_unpack_u32 (block);
  header->ticks = bd_unpack_u64 (block);
  bd_unpack_array (block, 2, GUID_BYTES);

  BdSlice payload = bd_unpack_bytes (block, bd_unpack_u32 (block));

  bd_unpack_bytes (block, MIN (-payload.len % 4, bd_unpacker_get_rest (block).len));
  return payload;
}

static void
read_metadata (BdNettraceStream *self, BdSlice payload)
{
  static const char *const names[] = {
    [BD_NETTRACE_SAMPLER] = "Microsoft-DotNETCore-SampleProfiler",
    [BD_NETTRACE_RUNTIME] = "Microsoft-Windows-DotNETRuntime",
    [BD_NETTRACE_RUNDOWN] = "Microsoft-Windows-DotNETRuntimeRundown",
    [BD_NETTRACE_EVENT_PIPE] = "Microsoft-DotNETCore-EventPipe",
  };
  g_autoptr (GString) text = g_string_new (NULL);
  BdUnpacker bytes = bd_unpacker (payload);
  guint32 metadata_id = bd_unpack_u32 (&bytes);
  BdSlice name = bd_nettrace_unpack_text (&bytes, text);
  guint32 event_id = bd_unpack_u32 (&bytes);
  guint32 type = 0;

  for (guint32 provider = BD_NETTRACE_SAMPLER; provider < G_N_ELEMENTS (names); provider++)
    if (bd_slice_is (name, names[provider]) && event_id >> EVENT_ID_BITS == 0)
      type = provider << EVENT_ID_BITS | event_id;

  if (!bytes.is_overrun)
    bd_id_map_set (&self->event_types, self->allocator, 0, metadata_id, type);
}

/* Without @func, the events are metadata. */
static void
read_events (BdNettraceStream *self,
             BdUnpacker *block,
             BdNettraceEventFunc func,
             gpointer user_data)
{
  guint16 header_bytes = bd_unpack_u16 (block);
  gboolean is_compressed = bd_unpack_u16 (block) & 1;
  Header header = { 0 };

  bd_unpack_bytes (block, (guint64) header_bytes - 4);
  while (block->pos < block->end && !bd_allocator_failed (self->allocator))
    {
      BdSlice payload = is_compressed ? take_compressed_event (block, &header)
                                      : take_plain_event (block, &header);

      if (block->is_overrun)
        return;

      if (func == NULL)
        {
          read_metadata (self, payload);
          continue;
        }

      guint32 type = bd_id_map_get (&self->event_types, 0, header.metadata_id);

      self->n_events++;
      advance_sequence (self, header.writer_tid, header.sequence_number, TRUE);
      if (type == BD_NONE)
        self->n_undescribed++;
      else if (type != 0)
        func (user_data, &(BdNettraceEvent){
                             type >> EVENT_ID_BITS, type & ((1 << EVENT_ID_BITS) - 1), header.tid,
                             convert_ticks (self, header.ticks),
                             bd_id_map_get (&self->stack_nodes, 0, header.stack_id), payload });
    }
}

static void
read_block (BdNettraceStream *self, const char *name, BdNettraceEventFunc func, gpointer user_data)
{
  BdUnpacker prefix = bd_unpacker_take (self->input, 4);
  guint32 size = bd_unpack_u32 (&prefix);

  bd_input_skip (self->input, -bd_input_get_offset (self->input) % 4);

  BdUnpacker block = bd_unpacker_take (self->input, size);

  if (bd_input_failed (self->input))
    return;

  if (g_str_equal (name, "StackBlock"))
    read_stacks (self, &block);
  else if (g_str_equal (name, "MetadataBlock"))
    read_events (self, &block, NULL, NULL);
  else if (g_str_equal (name, "EventBlock"))
    read_events (self, &block, func, user_data);
  else if (g_str_equal (name, "SPBlock"))
    read_sequence_point (self, &block);

  if (block.is_overrun)
    bd_input_fail (self->input, BD_ERROR_MALFORMED,
                   _ ("the block that ends here holds more than fits in it"));
}

static guint64
take_uint (BdInput *input, gsize size)
{
  BdUnpacker bytes = bd_unpacker_take (input, size);

  return bd_unpack_uint (&bytes, size);
}

static void
expect (BdInput *input, gboolean condition)
{
  if (!condition)
    bd_input_fail (input, BD_ERROR_MALFORMED, _ ("expected the start or the end of a block"));
}

static void
refuse_version (BdInput *input, guint64 version)
{
  bd_input_fail (input, BD_ERROR_MALFORMED,
                 _ ("version %u of .nettrace is not supported. Convert it with “dotnet-trace "
                    "convert --format speedscope FILE”"),
                 (guint) version);
}

/* An object starts with its type, which is an object too: two versions and a name. */
static void
read_object (BdNettraceStream *self, BdNettraceEventFunc func, gpointer user_data)
{
  BdInput *input = self->input;
  char name[32] = { 0 };

  expect (input, take_uint (input, 2) == (TAG_END_OF_FILE << 8 | TAG_BEGIN_OBJECT));
  take_uint (input, 4);

  guint64 oldest_reader = take_uint (input, 4);
  guint64 name_bytes = take_uint (input, 4);

  expect (input, name_bytes < sizeof name);

  const guint8 *text = bd_input_take (input, MIN (name_bytes, sizeof name));

  if (bd_input_failed (input))
    return;

  if (name_bytes > 0)
    memcpy (name, text, name_bytes);
  expect (input, take_uint (input, 1) == TAG_END_OBJECT);

  /* The header comes first, and only once. */
  expect (input, g_str_equal (name, "Trace") == (self->ticks_per_second == 0));
  if (oldest_reader > NEWEST_VERSION)
    refuse_version (input, oldest_reader);
  else if (self->ticks_per_second == 0)
    read_trace (self);
  else
    read_block (self, name, func, user_data);

  expect (input, take_uint (input, 1) == TAG_END_OBJECT);
}

void
bd_nettrace_stream_read (BdNettraceStream *self, BdNettraceEventFunc func, gpointer user_data)
{
  BdInput *input = self->input;

  bd_input_skip (input, strlen ("Nettrace"));

  /* From version 6 on, a 0 and the version stand in place of the name of the serializer. */
  guint64 name_bytes = take_uint (input, 4);

  if (name_bytes == 0)
    refuse_version (input, take_uint (input, 4));
  bd_input_skip (input, name_bytes);

  while (!bd_input_failed (input) && !bd_allocator_failed (self->allocator))
    {
      guint64 tag = take_uint (input, 1);

      if (tag == TAG_END_OF_FILE)
        {
          expect (input, !bd_input_prefetch (input, 1));
          return;
        }

      expect (input, tag == TAG_BEGIN_OBJECT);
      read_object (self, func, user_data);
    }
}

void
bd_nettrace_stream_clear (BdNettraceStream *self)
{
  bd_pending_stacks_clear (&self->stacks);
  bd_id_map_clear (&self->stack_nodes);
  bd_id_map_clear (&self->event_types);
  bd_id_map_clear (&self->sequence_numbers);
}
