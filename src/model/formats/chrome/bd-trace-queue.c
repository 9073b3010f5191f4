#include "formats/chrome/bd-trace-queue.h"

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
  BdAllocator *allocator;
  BdTraceEventFunc func;
  gpointer user_data;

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

static gboolean
deliver (gpointer batch, gpointer data)
{
  /* Copies, because the other thread keeps writing to the cache lines that these lie in. */
  const BdTraceQueue *self = data;
  BdTraceEventFunc func = self->func;
  gpointer user_data = self->user_data;
  BdByteColumn bytes = *(const BdByteColumn *) batch;
  BdTraceEvent event = { 0 };

  for (gsize done = 0; done < bytes.len;)
    {
      done = (gsize) (unpack (bytes.items + done, &event) - bytes.items);
      if (!func (&event, user_data))
        return FALSE;
    }

  return TRUE;
}

BdTraceQueue *
bd_trace_queue_new (BdAllocator *allocator, BdTraceEventFunc func, gpointer user_data)
{
  BdTraceQueue *self = g_new (BdTraceQueue, 1);

  *self = (BdTraceQueue){ allocator, func, user_data, .filling = self->batches };
  self->ring = bd_batch_ring_new ("trace-events", self->batches, N_BATCHES, sizeof *self->batches,
                                  deliver, self);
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

void
bd_trace_queue_free (BdTraceQueue *self)
{
  if (bd_batch_ring_finish (self->ring))
    deliver (self->filling, self);

  for (gsize i = 0; i < N_BATCHES; i++)
    bd_column_clear (&self->batches[i]);
  g_free (self);
}
