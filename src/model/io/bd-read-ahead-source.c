#include "io/bd-decode.h"

#include "base/bd-batch-ring.h"

#define BLOCK_BYTES (256 * 1024)
#define N_BLOCKS 8

typedef struct
{
  gsize size;
  gboolean is_last;
  GError *error; /* only in the last block, after its bytes */
  char bytes[BLOCK_BYTES];
} Block;

/* The reader passes on the blocks that it has used up, and the ring's thread fills them again. */
typedef struct
{
  BdByteSource parent;
  BdBatchRing *ring;
  _Atomic gboolean is_closing;
  const Block *current;
  gsize n_used;
  Block blocks[N_BLOCKS];
} ReadAheadSource;

static gboolean
fill_block (gpointer batch, gpointer data)
{
  ReadAheadSource *self = data;
  Block *block = batch;

  if (self->is_closing)
    return FALSE;

  bd_byte_source_read_fully (self->parent.inner, block->bytes, BLOCK_BYTES, &block->size,
                             &block->error);
  block->is_last = block->size < BLOCK_BYTES;
  return !block->is_last;
}

static gssize
read_ahead_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  ReadAheadSource *self = (ReadAheadSource *) source;

  /* On the first way round, every block is still empty. */
  while (self->n_used == self->current->size && !self->current->is_last)
    {
      self->current = bd_batch_ring_pass (self->ring);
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

  self->is_closing = TRUE;
  bd_byte_source_interrupt (source->inner);
  bd_batch_ring_finish (self->ring);
  for (guint i = 0; i < N_BLOCKS; i++)
    g_clear_error (&self->blocks[i].error);
}

BdByteSource *
bd_byte_source_new_read_ahead (BdByteSource *inner)
{
  ReadAheadSource *self = g_new0 (ReadAheadSource, 1);

  self->parent.read = read_ahead_read;
  self->parent.clear = read_ahead_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  self->current = self->blocks;
  self->ring =
      bd_batch_ring_new ("decode", self->blocks, N_BLOCKS, sizeof (Block), fill_block, self);
  return &self->parent;
}
