#include "formats/common/bd-line-relay.h"

#include "base/bd-parallel.h"

#define BATCH_BYTES (256 * 1024)
#define BATCH_LINES 8192
#define N_BATCHES 4

/* Small inputs are done before a thread would pay. */
#define MIN_RELAYED_OFFSET (1 << 20)

typedef struct
{
  guint32 start;
  guint32 len;
} Place;

typedef struct
{
  guint64 first_number;
  guint n_lines;
  gboolean is_last;
  Place places[BATCH_LINES];
  char text[BATCH_BYTES + BD_INPUT_PADDING];
} Batch;

/* Batches go round: the reader fills the empty ones, and the thread gives them back. */
typedef struct
{
  BdAllocator *allocator;
  BdLineFunc func;
  gpointer data;
  GAsyncQueue *empty;
  GAsyncQueue *filled;
  _Atomic gboolean has_failed;
} Relay;

static void
parse_batch (const Batch *batch, BdLineFunc func, gpointer data)
{
  for (guint i = 0; i < batch->n_lines; i++)
    func ((BdSlice){ batch->text + batch->places[i].start, batch->places[i].len },
          batch->first_number + i, data);
}

static gpointer
parse_batches (gpointer data)
{
  Relay *self = data;

  for (gboolean done = FALSE; !done;)
    {
      Batch *batch = g_async_queue_pop (self->filled);

      parse_batch (batch, self->func, self->data);
      done = batch->is_last;
      self->has_failed = bd_allocator_failed (self->allocator);
      g_async_queue_push (self->empty, batch);
    }

  return NULL;
}

/* Takes @first, which was just read, and the lines after it that lie whole in the window. One big
 * copy is much quicker than many small ones into memory that the other processor has read.
 */
static void
fill_batch (Batch *self, BdInput *input, BdSlice first)
{
  gsize size = MIN ((gsize) (input->end - first.data), BATCH_BYTES);
  const char *end = (const char *) memrchr (first.data, '\n', size) + 1;
  BdSlice line = first;
  guint n_lines = 0;

  self->first_number = bd_input_get_line_number (input);
  do
    self->places[n_lines++] = (Place){ (guint32) (line.data - first.data), (guint32) line.len };
  while (input->pos < end && n_lines < BATCH_LINES && bd_input_read_line (input, &line, NULL));

  self->n_lines = n_lines;
  memcpy (self->text, first.data, (gsize) (input->pos - first.data));
}

/* Hands over @line, which was just read, and those after it. It stops at the end, when it returns
 * FALSE, or with a line in @line that the caller has to deal with.
 */
static gboolean
feed (Relay *self, BdInput *input, BdSlice *line, gboolean *terminated)
{
  gboolean has_line = TRUE;
  Batch *batch = g_async_queue_pop (self->empty);

  while (has_line && *terminated && input->pos - line->data <= BATCH_BYTES && !self->has_failed)
    {
      fill_batch (batch, input, *line);
      g_async_queue_push (self->filled, batch);
      has_line = bd_input_read_line (input, line, terminated);
      batch = g_async_queue_pop (self->empty);
    }

  batch->n_lines = 0;
  batch->is_last = TRUE;
  g_async_queue_push (self->filled, batch);
  return has_line;
}

/* Returns as feed() does. Without memory or a thread, it leaves all as it was. */
static gboolean
relay (Relay *self, BdInput *input, BdSlice *line, gboolean *terminated)
{
  g_autofree Batch *batches = g_try_new0 (Batch, N_BATCHES);
  g_autoptr (GAsyncQueue) empty = self->empty = g_async_queue_new ();
  G_GNUC_UNUSED g_autoptr (GAsyncQueue) filled = self->filled = g_async_queue_new ();
  GThread *thread = batches != NULL ? g_thread_try_new ("lines", parse_batches, self, NULL) : NULL;

  if (thread == NULL)
    return TRUE;

  for (guint i = 0; i < N_BATCHES; i++)
    g_async_queue_push (empty, &batches[i]);

  GError *const *sink_error = bd_input_swap_sink_error (input, NULL);
  gboolean has_line = feed (self, input, line, terminated);

  g_thread_join (thread);
  bd_input_swap_sink_error (input, sink_error);
  return has_line;
}

/* Unless the input is a plain file, a decoder or the pipe's writer already takes one processor. */
static gboolean
has_spare_processor (const BdInput *input)
{
  gboolean is_plain_file = input->source != NULL && input->source->plain_fd >= 0;

  return bd_parallel_get_n_threads () > (is_plain_file ? 1 : 2);
}

gboolean
bd_relay_lines (BdInput *input,
                BdBuilder *builder,
                BdLineFunc func,
                gpointer data,
                BdSlice *unterminated)
{
  Relay self = { bd_builder_get_allocator (builder), func, data };
  guint64 next_try_offset = has_spare_processor (input) ? MIN_RELAYED_OFFSET : G_MAXUINT64;
  gboolean terminated;
  BdSlice line;

  while (bd_input_read_line (input, &line, &terminated))
    {
      if (bd_input_get_offset (input) >= next_try_offset)
        {
          if (!relay (&self, input, &line, &terminated))
            break;
          next_try_offset = bd_input_get_offset (input) + MIN_RELAYED_OFFSET;
        }

      if (!terminated)
        {
          *unterminated = line;
          return TRUE;
        }

      func (line, bd_input_get_line_number (input), data);
    }

  return FALSE;
}
