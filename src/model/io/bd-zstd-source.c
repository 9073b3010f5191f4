#include <zstd.h>
#include <zstd_errors.h>

#include "io/bd-converter.h"
#include "io/bd-decode.h"

/* `zstd --long=31` is the largest window that the tool writes. */
#define MAX_WINDOW_LOG 31

typedef struct
{
  BdConverter parent;
  ZSTD_DCtx *context;
} ZstdSource;

static gsize
zstd_convert (BdConverter *self, char *buffer, gsize size)
{
  ZSTD_inBuffer in = { self->pending.data, self->pending.len, 0 };
  ZSTD_outBuffer out = { buffer, size, 0 };

  if (self->is_at_boundary && in.size == 0)
    return 0;

  size_t status = ZSTD_decompressStream (((ZstdSource *) self)->context, &out, &in);

  bd_converter_consume (self, in.pos);
  self->is_at_boundary = status == 0;
  if (ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation)
    bd_decode_set_no_memory (&self->error);
  else if (ZSTD_isError (status))
    bd_converter_fail (self, ZSTD_getErrorName (status));

  return out.pos;
}

static void
zstd_clear (BdByteSource *source)
{
  ZSTD_freeDCtx (((ZstdSource *) source)->context);
  bd_converter_clear (source);
}

BdByteSource *
bd_byte_source_new_zstd (BdByteSource *inner)
{
  ZstdSource *self = g_new0 (ZstdSource, 1);

  bd_converter_init (&self->parent, inner, "zstd");
  self->parent.convert = zstd_convert;
  self->parent.parent.clear = zstd_clear;
  self->context = ZSTD_createDCtx ();
  if (self->context != NULL)
    ZSTD_DCtx_setParameter (self->context, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
  else
    bd_decode_set_no_memory (&self->parent.error);

  return &self->parent.parent;
}
