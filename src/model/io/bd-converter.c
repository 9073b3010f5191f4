#include "io/bd-converter.h"

#include "io/bd-decode.h"

static gssize
converter_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  BdConverter *self = (BdConverter *) source;

  while (self->error == NULL)
    {
      gsize n_pending = self->pending.len;
      gsize n_written = self->convert (self, buffer, size);

      if (n_written > 0)
        return (gssize) n_written;
      if (self->pending.len < n_pending || self->error != NULL)
        continue;

      /* Any bytes that are left are the start of a character. */
      memmove (self->storage, self->pending.data, n_pending);

      gssize n = source->inner->read (source->inner, self->storage + n_pending,
                                      sizeof self->storage - n_pending, &self->error);

      if (n == 0 && self->is_at_boundary)
        return 0;
      if (n == 0)
        bd_decode_set_cut_short (&self->error, self->encoding, self->n_received);

      self->pending = (BdSlice){ self->storage, n_pending + (gsize) MAX (n, 0) };
      self->n_received += (guint64) MAX (n, 0);
      if (n > 0)
        bd_byte_source_check_ratio (source->inner, self->n_received, &self->error);
    }

  g_propagate_error (error, g_error_copy (self->error));
  return -1;
}

void
bd_converter_init (BdConverter *self, BdByteSource *inner, const char *encoding)
{
  self->parent.read = converter_read;
  self->parent.clear = bd_converter_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  self->encoding = encoding;
  self->pending = BD_SLICE_EMPTY;
}

void
bd_converter_clear (BdByteSource *source)
{
  g_clear_error (&((BdConverter *) source)->error);
}

void
bd_converter_consume (BdConverter *self, gsize size)
{
  self->pending.data += size;
  self->pending.len -= size;
}

void
bd_converter_fail (BdConverter *self, const char *cause)
{
  bd_decode_set_damaged (&self->error, self->encoding, self->n_received - self->pending.len, cause);
}
