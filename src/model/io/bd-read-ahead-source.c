#include "io/bd-decode.h"

#define BLOCK_BYTES (256 * 1024)
#define N_BLOCKS 8

typedef struct
{
  gsize size;
  gboolean is_last;
  GError *error; /* only in the last block, after its bytes */
  char bytes[BLOCK_BYTES];
} Block;

/* Blocks go round: the thread fills the empty ones, and the reader gives them back. */
typedef struct
{
  BdByteSource parent;
  GThread *thread;
  GAsyncQueue *empty;
  GAsyncQueue *filled;
  _Atomic gboolean stopping;
  Block *current;
  gsize n_used;
} ReadAheadSource;

static void
block_free (gpointer data)
{
  Block *block = data;

  g_clear_error (&block->error);
  g_free (block);
}

static gpointer
fill_blocks (gpointer data)
{
  ReadAheadSource *self = data;

  for (gboolean done = FALSE; !done;)
    {
      Block *block = g_async_queue_pop (self->empty);

      block->size = 0;
      if (!self->stopping)
        bd_byte_source_read_fully (self->parent.inner, block->bytes, BLOCK_BYTES, &block->size,
                                   &block->error);
      done = block->is_last = block->size < BLOCK_BYTES;
      g_async_queue_push (self->filled, block);
    }

  return NULL;
}

static gssize
read_ahead_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  ReadAheadSource *self = (ReadAheadSource *) source;

  if (self->n_used == self->current->size && !self->current->is_last)
    {
      g_async_queue_push (self->empty, self->current);
      self->current = g_async_queue_pop (self->filled);
      self->n_used = 0;
    }

  const Block *block = self->current;
  gsize n = MIN (size, block->size - self->n_used);

  if (n == 0 && block->error != NULL)
    {
      g_propagate_error (error, g_error_copy (block->error));
      return -1;
    }

  memcpy (buffer, block->bytes + self->n_used, n);
  self->n_used += n;
  return (gssize) n;
}

static void
read_ahead_clear (BdByteSource *source)
{
  ReadAheadSource *self = (ReadAheadSource *) source;

  self->stopping = TRUE;
  bd_byte_source_interrupt (source->inner);
  g_async_queue_push (self->empty, self->current);
  g_thread_join (self->thread);
  g_async_queue_unref (self->empty);
  g_async_queue_unref (self->filled);
}

BdByteSource *
bd_byte_source_new_read_ahead (BdByteSource *inner)
{
  ReadAheadSource *self = g_new0 (ReadAheadSource, 1);

  self->parent.read = read_ahead_read;
  self->parent.clear = read_ahead_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  self->empty = g_async_queue_new_full (block_free);
  self->filled = g_async_queue_new_full (block_free);
  for (guint i = 0; i < N_BLOCKS; i++)
    g_async_queue_push (self->empty, g_new0 (Block, 1));
  self->current = g_async_queue_pop (self->empty);

  self->thread = g_thread_try_new ("decode", fill_blocks, self, NULL);
  if (self->thread != NULL)
    return &self->parent;

  /* Without a thread the caller decodes by itself, only more slowly. */
  block_free (self->current);
  g_async_queue_unref (self->empty);
  g_async_queue_unref (self->filled);
  g_free (self);
  return inner;
}
