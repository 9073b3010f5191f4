#include "config.h"

#include "io/bd-libarchive-source.h"

#include <glib/gi18n.h>

#include "io/bd-decode.h"
#include "io/bd-error.h"

typedef struct
{
  BdSource parent;
  struct archive *handle; /* NULL until the first read */
  GError *inner_error;
  guint64 n_received;
  char block[64 << 10];
} Unpacker;

void
bd_libarchive_set_error (struct archive *handle, GError **error)
{
  const char *message = archive_error_string (handle);
  g_autofree char *cause = g_utf8_make_valid (message != NULL ? message : _ ("damaged data"), -1);

  g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED, _ ("the archive cannot be read (%s)"),
               g_strstrip (cause));
}

static la_ssize_t
read_cb (struct archive *handle, void *data, const void **block)
{
  Unpacker *self = data;
  BdSource *inner = self->parent.inner;

  if (self->inner_error != NULL ||
      !bd_source_check_ratio (inner, self->n_received, &self->inner_error))
    return -1;

  gssize n = inner->read (inner, self->block, sizeof self->block, &self->inner_error);

  *block = self->block;
  self->n_received += (guint64) MAX (n, 0);
  return n;
}

static gboolean
start (Unpacker *self)
{
  struct archive_entry *entry;

  self->handle = archive_read_new ();
  archive_read_support_filter_xz (self->handle);
  archive_read_support_filter_bzip2 (self->handle);
  archive_read_support_format_raw (self->handle);

  return archive_read_open (self->handle, self, NULL, read_cb, NULL) == ARCHIVE_OK &&
         archive_read_next_header (self->handle, &entry) == ARCHIVE_OK;
}

static gssize
unpacker_read (BdSource *source, void *buffer, gsize size, GError **error)
{
  Unpacker *self = (Unpacker *) source;
  gssize n =
      self->handle != NULL || start (self) ? archive_read_data (self->handle, buffer, size) : -1;

  if (n >= 0)
    return n;

  if (self->inner_error != NULL)
    g_propagate_error (error, g_error_copy (self->inner_error));
  else
    bd_libarchive_set_error (self->handle, error);
  return -1;
}

static void
unpacker_clear (BdSource *source)
{
  Unpacker *self = (Unpacker *) source;

  g_clear_pointer (&self->handle, archive_read_free);
  g_clear_error (&self->inner_error);
}

BdSource *
bd_source_new_xz_or_bzip2 (BdSource *inner)
{
  Unpacker *self = g_new0 (Unpacker, 1);

  self->parent.read = unpacker_read;
  self->parent.clear = unpacker_clear;
  self->parent.inner = inner;
  self->parent.plain_fd = -1;
  return &self->parent;
}
