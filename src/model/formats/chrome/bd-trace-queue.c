/* The queue hands events in their order to a second thread, so that one core parses while the other
 * builds. It is bounded, and a short trace never starts the thread.
 */

#include "formats/chrome/bd-trace-reader.h"

#include "base/bd-batch-ring.h"

#define N_BATCHES 8
#define BATCH_BYTES ((gsize) 256 * 1024)

#define TEXT_FIELDS ((1U << BD_FIELD_FIRST_TIME) - 1)

/* Most texts are short, and a copy of a fixed size needs no call. Their padding allows it. */
#define SHORT_TEXT_BYTES 32

/* In a batch, each event is its mask of fields, its offset and its times, and then the length and
 * the bytes of each text that it has.
 */
#define HEADER_BYTES                                                                               \
  (sizeof (guint32) + sizeof (guint64) + G_SIZEOF_MEMBER (BdTraceEvent, times_ns))

struct BdTraceQueue
{
  BdTraceReader *reader;
  BdInput *input;
  GError *const *sink_error; /* the one that the input had */
  BdAllocator *allocator;    /* of the parser, since the builder is lent to the other thread */
  BdBatchRing *ring;
  BdByteColumn batches[N_BATCHES];
  BdByteColumn *filling;
};

/* Unlike mempcpy(), which strict C makes a call of, this becomes a move or two. */
static inline guint8 *
put (guint8 *out, gconstpointer value, gsize size)
{
  memcpy (out, value, size);
  return out + size;
}

static inline const guint8 *
take (const guint8 *pos, gpointer value, gsize size)
{
  memcpy (value, pos, size);
  return pos + size;
}

static void
pack (BdByteColumn *bytes, BdAllocator *allocator, const BdTraceEvent *event)
{
  gsize size = HEADER_BYTES + BD_INPUT_PADDING;

  for (guint32 rest = event->present & TEXT_FIELDS; rest != 0; rest &= rest - 1)
    size += sizeof (guint32) + event->texts[__builtin_ctz (rest)].len;
  if (!bd_column_reserve (allocator, bytes, size))
    return;

  guint8 *out = put (bytes->items + bytes->len, &event->present, sizeof event->present);

  out = put (out, &event->offset, sizeof event->offset);
  out = put (out, event->times_ns, sizeof event->times_ns);

  for (guint32 rest = event->present & TEXT_FIELDS; rest != 0; rest &= rest - 1)
    {
      BdSlice text = event->texts[__builtin_ctz (rest)];
      guint32 len = (guint32) text.len;

      out = put (out, &len, sizeof len);
      if (len <= SHORT_TEXT_BYTES)
        memcpy (out, text.data, SHORT_TEXT_BYTES);
      else
        memcpy (out, text.data, len);
      out += len;
    }

  bytes->len = (guint32) (out - bytes->items);
}

/* Returns the byte after the event. */
static const guint8 *
unpack (const guint8 *pos, BdTraceEvent *event)
{
  pos = take (pos, &event->present, sizeof event->present);
  pos = take (pos, &event->offset, sizeof event->offset);
  pos = take (pos, event->times_ns, sizeof event->times_ns);

  for (guint32 rest = event->present & TEXT_FIELDS; rest != 0; rest &= rest - 1)
    {
      guint32 len;

      pos = take (pos, &len, sizeof len);
      event->texts[__builtin_ctz (rest)] = (BdSlice){ (const char *) pos, len };
      pos += len;
    }

  return pos;
}

static inline GError *
get_failure (const BdTraceReader *reader)
{
  return reader->error != NULL ? reader->error : reader->allocator->error;
}

static gboolean
deliver (gpointer batch, gpointer reader)
{
  /* A copy, because the other thread keeps writing to the cache line that this lies in. */
  BdByteColumn bytes = *(const BdByteColumn *) batch;
  BdTraceEvent event = { 0 };

  for (gsize done = 0; done < bytes.len;)
    {
      done = (gsize) (unpack (bytes.items + done, &event) - bytes.items);
      bd_trace_reader_add_event (reader, &event);
      if (get_failure (reader) != NULL)
        return FALSE;
    }

  return TRUE;
}

BdTraceQueue *
bd_trace_queue_new (BdTraceReader *reader, BdInput *input, BdAllocator *allocator)
{
  BdTraceQueue *self = g_new0 (BdTraceQueue, 1);

  self->reader = reader;
  self->input = input;
  self->sink_error = bd_input_swap_sink_error (input, &allocator->error);
  self->allocator = allocator;
  self->filling = self->batches;
  self->ring = bd_batch_ring_new ("trace-events", self->batches, N_BATCHES, sizeof *self->batches,
                                  deliver, reader);
  return self;
}

gboolean
bd_trace_queue_push (BdTraceQueue *self, const BdTraceEvent *event)
{
  pack (self->filling, self->allocator, event);
  if (G_LIKELY (self->filling->len < BATCH_BYTES))
    return TRUE;

  self->filling = bd_batch_ring_pass (self->ring);
  self->filling->len = 0;

  /* One huge event must not leave every batch in turn that large. */
  if (self->filling->capacity > 4 * BATCH_BYTES)
    bd_column_clear (self->filling);

  return !bd_batch_ring_has_stopped (self->ring);
}

static gboolean
parse_events (BdTraceQueue *self, BdJson *json)
{
  g_auto (BdTraceEvent) event = { 0 };

  if (!bd_json_enter_array (json))
    return TRUE;

  while (bd_json_peek (json) != BD_JSON_END)
    {
      if (!bd_json_next_element (json))
        return TRUE;

      BdJsonKind kind = bd_json_peek (json);

      /* Writers that put a comma before or after every event leave an empty place in the list. */
      if (kind == BD_JSON_END ||
          (kind == BD_JSON_OTHER && (*json->input->pos == ']' || *json->input->pos == ',')))
        continue;
      if (bd_trace_event_read (&event, json, self->allocator) &&
          !bd_trace_queue_push (self, &event))
        return TRUE;
    }

  return bd_json_failed (json);
}

void
bd_trace_queue_finish (BdTraceQueue *self)
{
  BdTraceReader *reader = self->reader;

  if (bd_batch_ring_finish (self->ring))
    deliver (self->filling, reader);
  for (gsize i = 0; i < N_BATCHES; i++)
    bd_column_clear (&self->batches[i]);

  bd_input_swap_sink_error (self->input, self->sink_error);
  if (bd_allocator_failed (self->allocator))
    bd_allocator_fail (reader->allocator, self->allocator->error->message);

  /* The parser runs ahead, so any failure of its own lies later in the file. */
  if (get_failure (reader) != NULL)
    {
      g_clear_error (&self->input->error);
      bd_input_take_error (self->input, g_error_copy (get_failure (reader)));
    }

  g_free (self);
}

gboolean
bd_trace_reader_read_events (BdTraceReader *self, BdJson *json)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdTraceQueue *queue = bd_trace_queue_new (self, json->input, &allocator);
  gboolean is_closed = parse_events (queue, json);

  bd_trace_queue_finish (queue);
  return is_closed;
}
