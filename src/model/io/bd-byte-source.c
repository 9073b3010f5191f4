#include "io/bd-byte-source.h"

void
bd_byte_source_free (BdByteSource *self)
{
  while (self != NULL)
    {
      BdByteSource *inner = self->inner;

      if (self->clear != NULL)
        self->clear (self);
      g_free (self);
      self = inner;
    }
}

gboolean
bd_byte_source_read_fully (BdByteSource *self,
                           void *buffer,
                           gsize size,
                           gsize *n_read,
                           GError **error)
{
  gssize got = 1;

  for (*n_read = 0; *n_read < size && got > 0; *n_read += (gsize) MAX (got, 0))
    got = self->read (self, (char *) buffer + *n_read, size - *n_read, error);

  return got >= 0;
}

void
bd_byte_source_interrupt (BdByteSource *self)
{
  for (; self != NULL; self = self->inner)
    if (self->interrupt != NULL)
      self->interrupt (self);
}

void
bd_byte_source_get_progress (const BdByteSource *self, guint64 *consumed_bytes, guint64 *size_bytes)
{
  while (self->inner != NULL)
    self = self->inner;

  *consumed_bytes = self->consumed_bytes;
  *size_bytes = self->size_bytes;
}

/* Bytes in memory, and then those of the inner source if there is one. */
typedef struct
{
  BdByteSource parent;
  GBytes *bytes;
} MemorySource;

static gssize
memory_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  const char *data = g_bytes_get_data (((MemorySource *) source)->bytes, NULL);
  gsize n = MIN (size, source->size_bytes - source->consumed_bytes);

  if (n == 0)
    return source->inner != NULL ? source->inner->read (source->inner, buffer, size, error) : 0;

  memcpy (buffer, data + source->consumed_bytes, n);
  source->consumed_bytes += n;
  return (gssize) n;
}

static void
memory_clear (BdByteSource *source)
{
  g_bytes_unref (((MemorySource *) source)->bytes);
}

BdByteSource *
bd_byte_source_new_for_bytes (GBytes *bytes)
{
  MemorySource *self = g_new0 (MemorySource, 1);

  self->parent.read = memory_read;
  self->parent.clear = memory_clear;
  self->parent.plain_fd = -1;
  self->parent.size_bytes = g_bytes_get_size (bytes);
  self->bytes = g_bytes_ref (bytes);
  return &self->parent;
}

BdByteSource *
bd_byte_source_new_with_head (const void *head, gsize size, BdByteSource *rest)
{
  g_autoptr (GBytes) bytes = g_bytes_new (head, size);
  BdByteSource *self = bd_byte_source_new_for_bytes (bytes);

  self->inner = rest;
  self->plain_fd = rest->plain_fd;
  return self;
}
