#include "formats/chrome/bd-trace-queue.h"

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

typedef struct
{
  BdByteColumn bytes;
  gboolean is_last;
  gboolean was_refused;
} Batch;

struct BdTraceQueue
{
  BdAllocator *allocator;
  BdTraceEventFunc func;
  gpointer user_data;

  Batch batches[N_BATCHES];
  Batch *filling;
  GAsyncQueue *full;
  GAsyncQueue *empty;
  GThread *thread;
  gboolean has_stopped; /* belongs to whichever thread calls the function */
};

BdTraceQueue *
bd_trace_queue_new (BdAllocator *allocator, BdTraceEventFunc func, gpointer user_data)
{
  BdTraceQueue *self = g_new0 (BdTraceQueue, 1);

  self->allocator = allocator;
  self->func = func;
  self->user_data = user_data;
  self->filling = &self->batches[0];
  self->full = g_async_queue_new ();
  self->empty = g_async_queue_new ();
  for (gsize i = 1; i < N_BATCHES; i++)
    g_async_queue_push (self->empty, &self->batches[i]);

  return self;
}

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

static void
deliver (BdTraceQueue *self, Batch *batch)
{
  /* Copies, because the other thread keeps writing to the cache lines that these lie in. */
  BdTraceEventFunc func = self->func;
  gpointer user_data = self->user_data;
  BdByteColumn bytes = batch->bytes;
  BdTraceEvent event = { 0 };
  gboolean has_stopped = self->has_stopped;

  for (gsize done = 0; done < bytes.len && !has_stopped;)
    {
      done = (gsize) (unpack (bytes.items + done, &event) - bytes.items);
      has_stopped = !func (&event, user_data);
    }

  self->has_stopped = batch->was_refused = has_stopped;
  batch->bytes.len = 0;

  /* One huge event must not leave every batch in turn that large. */
  if (bytes.capacity > 4 * BATCH_BYTES)
    bd_column_clear (&batch->bytes);
}

static gpointer
deliver_until_last (gpointer data)
{
  BdTraceQueue *self = data;

  for (gboolean is_last = FALSE; !is_last;)
    {
      Batch *batch = g_async_queue_pop (self->full);

      is_last = batch->is_last;
      deliver (self, batch);
      g_async_queue_push (self->empty, batch);
    }

  return NULL;
}

gboolean
bd_trace_queue_push (BdTraceQueue *self, const BdTraceEvent *event)
{
  pack (&self->filling->bytes, self->allocator, event);
  if (G_LIKELY (self->filling->bytes.len < BATCH_BYTES))
    return TRUE;

  if (self->thread == NULL)
    self->thread = g_thread_try_new ("trace-events", deliver_until_last, self, NULL);

  if (self->thread == NULL)
    deliver (self, self->filling);
  else
    {
      g_async_queue_push (self->full, self->filling);
      self->filling = g_async_queue_pop (self->empty);
    }

  return !self->filling->was_refused;
}

void
bd_trace_queue_free (BdTraceQueue *self)
{
  if (self->thread == NULL)
    deliver (self, self->filling);
  else
    {
      self->filling->is_last = TRUE;
      g_async_queue_push (self->full, self->filling);
      g_thread_join (self->thread);
    }

  for (gsize i = 0; i < N_BATCHES; i++)
    bd_column_clear (&self->batches[i].bytes);

  g_async_queue_unref (self->full);
  g_async_queue_unref (self->empty);
  g_free (self);
}
