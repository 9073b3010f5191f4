#include <archive.h>
#include <errno.h>

#include "io/bd-decode.h"

/* Decompresses with libarchive, for the codecs that need no library of their own. */
typedef struct
{
  BdByteSource parent;
  int format;
  int filter;
  const char *encoding;
  struct archive *handle; /* NULL until the first read */
  BdSlice unread;         /* of the block that libarchive gave last */
  GError *error;
  guint64 n_received;
  gboolean has_received_all;
  gboolean has_given_all;
  char block[64 << 10];
} Unpacker;

static la_ssize_t
read_cb (struct archive *handle, void *data, const void **block)
{
  Unpacker *self = data;
  BdByteSource *inner = self->parent.inner;

  if (self->error != NULL || !bd_byte_source_check_ratio (inner, self->n_received, &self->error))
    return -1;

  gssize n = inner->read (inner, self->block, sizeof self->block, &self->error);

  *block = self->block;
  self->n_received += (guint64) MAX (n, 0);
  self->has_received_all = n == 0;
  return n;
}

/* The filter is named, or libarchive would undo further layers without regard to their limits. */
static int
start (Unpacker *self)
{
  struct archive_entry *entry;

  self->handle = archive_read_new ();

  gboolean is_open = self->handle != NULL &&
                     archive_read_set_format (self->handle, self->format) == ARCHIVE_OK &&
                     archive_read_append_filter (self->handle, self->filter) == ARCHIVE_OK &&
                     archive_read_open (self->handle, self, NULL, read_cb, NULL) == ARCHIVE_OK;

  return is_open ? archive_read_next_header (self->handle, &entry) : ARCHIVE_FATAL;
}

static guint64
count_used_bytes (const Unpacker *self)
{
  return (guint64) MAX (archive_filter_bytes (self->handle, -1), 0);
}

static void
fail (Unpacker *self)
{
  /* The bzip2 filter has one message for all failures, so only errno tells of malloc's. */
  if (self->handle == NULL || errno == ENOMEM)
    bd_decode_set_no_memory (&self->error);
  else if (self->has_received_all)
    bd_decode_set_cut_short (&self->error, self->encoding, self->n_received);
  else
    bd_decode_set_damaged (&self->error, self->encoding, count_used_bytes (self),
                           archive_error_string (self->handle) != NULL
                               ? archive_error_string (self->handle)
                               : "no stream starts here");
}

static void
fetch_block (Unpacker *self)
{
  const void *block = NULL;
  size_t size = 0;
  la_int64_t offset;

  errno = 0;

  int status = self->handle != NULL ? ARCHIVE_OK : start (self);

  if (status == ARCHIVE_OK)
    status = archive_read_data_block (self->handle, &block, &size, &offset);

  /* The bzip2 filter ends in silence where the next of several streams has lost its signature. */
  if (status == ARCHIVE_OK)
    self->unread = (BdSlice){ block, size };
  else if (status == ARCHIVE_EOF &&
           (self->format != ARCHIVE_FORMAT_RAW || count_used_bytes (self) == self->n_received))
    self->has_given_all = TRUE;
  else if (self->error == NULL)
    fail (self);
}

static gssize
unpacker_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  Unpacker *self = (Unpacker *) source;

  while (self->unread.len == 0 && !self->has_given_all && self->error == NULL)
    fetch_block (self);

  if (self->unread.len == 0 && self->error != NULL)
    {
      g_propagate_error (error, g_error_copy (self->error));
      return -1;
    }

  size = MIN (size, self->unread.len);
  memcpy (buffer, self->unread.data, size);
  self->unread = bd_slice_between (self->unread.data + size, bd_slice_end (self->unread));
  return (gssize) size;
}

static void
unpacker_clear (BdByteSource *source)
{
  Unpacker *self = (Unpacker *) source;

  g_clear_pointer (&self->handle, archive_read_free);
  g_clear_error (&self->error);
}

static BdByteSource *
unpacker_new (BdByteSource *inner, int format, int filter, const char *encoding)
{
  Unpacker *self = g_new0 (Unpacker, 1);

  self->parent.read = unpacker_read;
  self->parent.clear = unpacker_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  self->format = format;
  self->filter = filter;
  self->encoding = encoding;
  self->unread = BD_SLICE_EMPTY;
  return &self->parent;
}

BdByteSource *
bd_byte_source_new_xz (BdByteSource *inner)
{
  return unpacker_new (inner, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ, "xz");
}

BdByteSource *
bd_byte_source_new_bzip2 (BdByteSource *inner)
{
  return unpacker_new (inner, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2, "bzip2");
}

BdByteSource *
bd_byte_source_new_cabinet (BdByteSource *inner)
{
  return unpacker_new (inner, ARCHIVE_FORMAT_CAB, ARCHIVE_FILTER_NONE, "cabinet");
}
