#include "io/bd-converter.h"

#include <glib/gi18n.h>

#include "io/bd-decode.h"
#include "io/bd-error.h"

static gssize
converter_read (BdSource *source, void *buffer, gsize size, GError **error)
{
  BdConverter *self = (BdConverter *) source;

  while (self->error == NULL)
    {
      gsize n_written = self->convert (self, buffer, size);

      if (n_written > 0)
        return (gssize) n_written;
      if (self->pending.len > 0 || self->error != NULL)
        continue;

      gssize n =
          source->inner->read (source->inner, self->storage, sizeof self->storage, &self->error);

      if (n == 0 && self->is_at_boundary)
        return 0;
      if (n == 0)
        /* Translators: %s is gzip, zstd or UTF-16. */
        g_set_error (&self->error, BD_ERROR, BD_ERROR_CUT_SHORT,
                     _ ("the %s data stops early, after %llu bytes"), self->encoding,
                     (unsigned long long) self->n_received);

      self->pending = (BdSlice){ self->storage, (gsize) MAX (n, 0) };
      self->n_received += self->pending.len;
      if (n > 0)
        bd_source_check_ratio (source->inner, self->n_received, &self->error);
    }

  g_propagate_error (error, g_error_copy (self->error));
  return -1;
}

void
bd_converter_init (BdConverter *self, BdSource *inner, const char *encoding)
{
  self->parent.read = converter_read;
  self->parent.clear = bd_converter_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  self->encoding = encoding;
  self->pending = BD_SLICE_EMPTY;
}

void
bd_converter_clear (BdSource *source)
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
  /* Translators: the first %s is gzip or zstd, the second a cause in English. */
  g_set_error (&self->error, BD_ERROR, BD_ERROR_MALFORMED,
               _ ("the %s data is damaged near byte %llu (%s)"), self->encoding,
               (unsigned long long) (self->n_received - self->pending.len), cause);
}
