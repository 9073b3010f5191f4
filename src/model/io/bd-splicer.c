#include "config.h"

#include "io/bd-splicer.h"

#include <glib/gi18n.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/bd-error.h"
#include "base/bd-parallel.h"

#define MAX_QUEUED_BYTES (8 * 1024 * 1024)

/* Higher levels take twice the time for a few percent. */
#define GZIP_LEVEL 5
#define RAW_DEFLATE_WINDOW (-15)
#define DEFLATE_MEMORY_LEVEL 8

typedef struct
{
  guint32 number;
  GQueue chunks; /* of GBytes; its own thread's until @is_done */
  gboolean is_done;
  BdSplicer *splicer;
  BdOutput output;

  z_stream deflater;
  gboolean is_deflating;
  guint32 crc;
  guint64 n_plain_bytes;
} Part;

struct BdSplicer
{
  BdCompression compression;
  GCancellable *cancellable;
  BdPartFunc func;
  gpointer data;

  /* Only the thread that holds the part whose turn it is touches these. */
  BdOutput *sink;
  ZSTD_CCtx *zstd;
  guint32 crc;
  guint64 n_plain_bytes;

  GMutex lock;
  GCond changed;
  GQueue parts; /* those begun and not yet flushed; it is the turn of the first */
  guint32 next_part;
  guint32 n_parts;
  gsize queued_bytes;
  GError *error;
};

static void
take_error (BdSplicer *self, GError *error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->error == NULL)
    self->error = error;
  else
    g_error_free (error);
  g_cond_broadcast (&self->changed);
}

static void
fail_to_compress (BdSplicer *self)
{
  take_error (self, g_error_new_literal (BD_ERROR, BD_ERROR_TOO_LARGE,
                                         _ ("there is not enough memory to compress it")));
}

static void
write_zstd (BdSplicer *self, BdSlice bytes, ZSTD_EndDirective directive)
{
  ZSTD_inBuffer in = { bytes.data, bytes.len, 0 };
  gsize n_left;

  do
    {
      bd_output_reserve (self->sink, BD_OUTPUT_BUFFER_BYTES / 2);

      ZSTD_outBuffer out = { self->sink->pos, BD_OUTPUT_BUFFER_BYTES / 2, 0 };

      n_left = ZSTD_compressStream2 (self->zstd, &out, &in, directive);
      if (ZSTD_isError (n_left))
        {
          fail_to_compress (self);
          return;
        }
      self->sink->pos += out.pos;
    }
  while (in.pos < in.size || (directive == ZSTD_e_end && n_left > 0));
}

static void
flush_chunks (BdSplicer *self, Part *part)
{
  gsize n_flushed = 0;
  GError *error = NULL;

  while (!g_queue_is_empty (&part->chunks))
    {
      g_autoptr (GBytes) chunk = g_queue_pop_head (&part->chunks);
      BdSlice bytes = { g_bytes_get_data (chunk, NULL), g_bytes_get_size (chunk) };

      if (self->zstd != NULL)
        write_zstd (self, bytes, ZSTD_e_continue);
      else
        bd_output_write_through (self->sink, bytes);
      n_flushed += bytes.len;
    }

  if (bd_output_failed (self->sink) && !bd_output_flush (self->sink, &error))
    take_error (self, error);

  g_mutex_lock (&self->lock);
  self->queued_bytes -= n_flushed;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
}

/* Takes @buffer. */
static void
queue_chunk (Part *part, char *buffer, gsize size)
{
  BdSplicer *self = part->splicer;

  /* A short chunk must not hold a whole buffer while it waits. */
  if (size < BD_OUTPUT_BUFFER_BYTES / 2)
    buffer = g_realloc (buffer, size + 1);
  g_queue_push_tail (&part->chunks, g_bytes_new_take (buffer, size));

  g_mutex_lock (&self->lock);
  self->queued_bytes += size;
  while (g_queue_peek_head (&self->parts) != part && self->queued_bytes > MAX_QUEUED_BYTES &&
         self->error == NULL)
    g_cond_wait (&self->changed, &self->lock);

  gboolean has_turn = g_queue_peek_head (&self->parts) == part;

  g_mutex_unlock (&self->lock);
  if (has_turn)
    flush_chunks (self, part);
}

/* Streams of raw deflate that end on a byte and have no final block can be joined end to end. */
static void
deflate_bytes (Part *part, BdSlice bytes, int flush)
{
  z_stream *stream = &part->deflater;

  if (!part->is_deflating && deflateInit2 (stream, GZIP_LEVEL, Z_DEFLATED, RAW_DEFLATE_WINDOW,
                                           DEFLATE_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    {
      fail_to_compress (part->splicer);
      return;
    }

  part->is_deflating = TRUE;
  part->crc = (guint32) crc32_z (part->crc, (const Bytef *) bytes.data, bytes.len);
  part->n_plain_bytes += bytes.len;
  stream->next_in = (const Bytef *) bytes.data;
  stream->avail_in = (uInt) bytes.len;

  do
    {
      char *buffer = g_malloc (BD_OUTPUT_BUFFER_BYTES);

      stream->next_out = (Bytef *) buffer;
      stream->avail_out = BD_OUTPUT_BUFFER_BYTES;
      deflate (stream, flush);
      queue_chunk (part, buffer, BD_OUTPUT_BUFFER_BYTES - stream->avail_out);
    }
  while (stream->avail_out == 0);
}

static gboolean
check (BdSplicer *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->error == NULL && g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    g_cond_broadcast (&self->changed);
  if (self->error != NULL && error != NULL)
    g_propagate_error (error, g_error_copy (self->error));

  return self->error == NULL;
}

static gboolean
write_part (BdSlice bytes, gpointer data, GError **error)
{
  Part *part = data;

  if (part->splicer->compression == BD_COMPRESSION_GZIP)
    deflate_bytes (part, bytes, Z_NO_FLUSH);
  else
    queue_chunk (part, bd_output_steal_bytes (&part->output, bytes), bytes.len);

  return check (part->splicer, error);
}

/* Whoever ends the part whose turn it is also flushes those after it that are done. */
static void
end_part (BdSplicer *self, Part *part)
{
  g_mutex_lock (&self->lock);
  part->is_done = TRUE;

  for (gboolean has_turn = g_queue_peek_head (&self->parts) == part; has_turn;)
    {
      g_mutex_unlock (&self->lock);
      flush_chunks (self, part);
      self->crc = (guint32) crc32_combine (self->crc, part->crc, (z_off_t) part->n_plain_bytes);
      self->n_plain_bytes += part->n_plain_bytes;
      g_mutex_lock (&self->lock);

      g_free (g_queue_pop_head (&self->parts));
      part = g_queue_peek_head (&self->parts);
      has_turn = part != NULL && part->is_done;
    }

  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
}

/* Returns NULL when there is nothing left to do. */
static Part *
begin_part (BdSplicer *self)
{
  if (!check (self, NULL))
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->next_part == self->n_parts)
    return NULL;

  Part *part = g_new0 (Part, 1);

  part->number = self->next_part++;
  part->splicer = self;
  g_queue_push_tail (&self->parts, part);
  return part;
}

/* Each worker takes parts in their order, since a part may wait for those before it. */
static void
make_parts (guint32 worker, BdAllocator *allocator, gpointer data)
{
  BdSplicer *self = data;

  for (Part *part; (part = begin_part (self)) != NULL;)
    {
      bd_output_init (&part->output, write_part, part);

      GError *error = self->func (part->number, &part->output, self->data);

      if (error != NULL)
        take_error (self, error);

      bd_output_flush (&part->output, NULL);
      bd_output_clear (&part->output);
      if (part->is_deflating)
        {
          deflate_bytes (part, BD_SLICE_EMPTY, Z_SYNC_FLUSH);
          deflateEnd (&part->deflater);
        }
      end_part (self, part);
    }
}

void
bd_splicer_add (BdSplicer *self, guint32 n_parts, guint n_threads, BdPartFunc func, gpointer data)
{
  g_auto (BdAllocator) allocator = { 0 };

  self->func = func;
  self->data = data;
  self->next_part = 0;
  self->n_parts = n_parts;
  bd_parallel_for (MIN (MAX (n_threads, 1), n_parts), n_threads, &allocator, make_parts, self);
}

BdSplicer *
bd_splicer_new (BdOutput *sink, BdCompression compression, GCancellable *cancellable)
{
  /* No name and no date, so that the same input gives the same bytes. */
  static const BdSlice gzip_header = BD_SLICE_LITERAL ("\x1f\x8b\x08\0\0\0\0\0\0\x03");
  BdSplicer *self = g_new0 (BdSplicer, 1);

  self->sink = sink;
  self->compression = compression;
  self->cancellable = cancellable;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);

  if (compression == BD_COMPRESSION_GZIP)
    bd_output_write (sink, gzip_header);
  else if (compression == BD_COMPRESSION_ZSTD && (self->zstd = ZSTD_createCCtx ()) == NULL)
    fail_to_compress (self);
  else if (compression == BD_COMPRESSION_ZSTD)
    ZSTD_CCtx_setParameter (self->zstd, ZSTD_c_checksumFlag, 1);

  return self;
}

void
bd_splicer_free (BdSplicer *self)
{
  ZSTD_freeCCtx (self->zstd);
  g_clear_error (&self->error);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

gboolean
bd_splicer_finish (BdSplicer *self, GError **error)
{
  static const BdSlice empty_final_block = BD_SLICE_LITERAL ("\x03\0");

  if (!check (self, error))
    return FALSE;

  if (self->compression == BD_COMPRESSION_GZIP)
    {
      const guint32 trailer[] = { GUINT32_TO_LE (self->crc),
                                  GUINT32_TO_LE ((guint32) self->n_plain_bytes) };

      bd_output_write (self->sink, empty_final_block);
      bd_output_write (self->sink, (BdSlice){ (const char *) trailer, sizeof trailer });
    }
  else if (self->zstd != NULL)
    write_zstd (self, BD_SLICE_EMPTY, ZSTD_e_end);

  return check (self, error);
}
