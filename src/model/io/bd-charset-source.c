#include "io/bd-converter.h"
#include "io/bd-decode.h"

typedef struct
{
  BdConverter parent;
  GCharsetConverter *charset;

  /* GIO gives only whole characters, and a reader may ask for less than one. */
  BdSlice unread;
  char converted[64 * 1024];
} CharsetSource;

static gsize
charset_convert (BdConverter *converter, char *buffer, gsize size)
{
  CharsetSource *self = (CharsetSource *) converter;
  g_autoptr (GError) error = NULL;
  gsize n_read, n_written;

  if (self->unread.len == 0 && converter->pending.len > 0 &&
      g_converter_convert (G_CONVERTER (self->charset), converter->pending.data,
                           converter->pending.len, self->converted, sizeof self->converted,
                           G_CONVERTER_NO_FLAGS, &n_read, &n_written, &error) != G_CONVERTER_ERROR)
    {
      bd_converter_consume (converter, n_read);
      self->unread = (BdSlice){ self->converted, n_written };
    }

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    bd_converter_fail (converter, error->message);
  converter->is_at_boundary = converter->pending.len == 0;

  size = MIN (size, self->unread.len);
  memcpy (buffer, self->unread.data, size);
  self->unread = bd_slice_between (self->unread.data + size, bd_slice_end (self->unread));
  return size;
}

static void
charset_clear (BdByteSource *source)
{
  g_clear_object (&((CharsetSource *) source)->charset);
  bd_converter_clear (source);
}

BdByteSource *
bd_byte_source_new_charset (BdByteSource *inner, const char *charset)
{
  CharsetSource *self = g_new0 (CharsetSource, 1);

  bd_converter_init (&self->parent, inner, charset);
  self->parent.convert = charset_convert;
  self->parent.parent.clear = charset_clear;
  self->charset = g_charset_converter_new ("UTF-8", charset, &self->parent.error);
  self->unread = BD_SLICE_EMPTY;
  return &self->parent.parent;
}
