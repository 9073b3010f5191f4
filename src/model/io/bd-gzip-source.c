#define ZLIB_CONST
#include <zlib.h>

#include "io/bd-converter.h"
#include "io/bd-decode.h"

#define GZIP_WRAPPER 16

typedef struct
{
  BdConverter parent;
  z_stream stream;
} GzipSource;

/* Tapes, block devices and editors pad a file after its last member. */
static void
skip_padding (BdConverter *self)
{
  while (self->pending.len > 0 &&
         (self->pending.data[0] == 0 || g_ascii_isspace (self->pending.data[0])))
    bd_converter_consume (self, 1);
}

static void
fail (GzipSource *self, int status)
{
  if (status == Z_MEM_ERROR)
    bd_decode_set_no_memory (&self->parent.error);
  else
    bd_converter_fail (&self->parent,
                       self->stream.msg != NULL ? self->stream.msg : zError (status));
}

static gsize
gzip_convert (BdConverter *self, char *buffer, gsize size)
{
  z_stream *stream = &((GzipSource *) self)->stream;

  if (self->is_at_boundary)
    {
      skip_padding (self);
      if (self->pending.len == 0)
        return 0;
      inflateReset (stream);
    }

  stream->next_in = (const Bytef *) self->pending.data;
  stream->avail_in = (uInt) self->pending.len;
  stream->next_out = (Bytef *) buffer;
  stream->avail_out = (uInt) MIN (size, G_MAXINT);

  int status = inflate (stream, Z_NO_FLUSH);

  bd_converter_consume (self, self->pending.len - stream->avail_in);
  self->is_at_boundary = status == Z_STREAM_END;
  if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
    fail ((GzipSource *) self, status);

  return (gsize) ((char *) stream->next_out - buffer);
}

static void
gzip_clear (BdByteSource *source)
{
  inflateEnd (&((GzipSource *) source)->stream);
  bd_converter_clear (source);
}

static BdByteSource *
new_source (BdByteSource *inner, const char *encoding, int wrapper)
{
  GzipSource *self = g_new0 (GzipSource, 1);
  int status = inflateInit2 (&self->stream, MAX_WBITS + wrapper);

  bd_converter_init (&self->parent, inner, encoding);
  self->parent.convert = gzip_convert;
  self->parent.parent.clear = gzip_clear;
  if (status != Z_OK)
    fail (self, status);

  return &self->parent.parent;
}

BdByteSource *
bd_byte_source_new_gzip (BdByteSource *inner)
{
  return new_source (inner, "gzip", GZIP_WRAPPER);
}

BdByteSource *
bd_byte_source_new_zlib (BdByteSource *inner)
{
  return new_source (inner, "zlib", 0);
}
