#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "io/bd-input.h"

static int
open_unlinked_file (GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("backdraft-XXXXXX", &path, error);

  if (fd >= 0)
    g_unlink (path);

  return fd;
}

static void
write_window (BdInput *self)
{
  while (self->pos < self->end)
    {
      gssize n = TEMP_FAILURE_RETRY (
          write (self->seekable_fd, self->pos, (gsize) (self->end - self->pos)));
      int number = errno;

      if (n >= 0)
        self->pos += n;
      else
        bd_input_take_error (self, g_error_new (G_IO_ERROR, g_io_error_from_errno (number),
                                                _ ("it could not be unpacked in %s: %s"),
                                                g_get_tmp_dir (), g_strerror (number)));
    }
}

static void
spool (BdInput *self)
{
  GError *error = NULL;

  self->seekable_fd = open_unlinked_file (&error);
  self->owns_seekable_fd = self->seekable_fd >= 0;
  if (error != NULL)
    bd_input_take_error (self, error);

  do
    write_window (self);
  while (bd_input_refill (self));
}

int
bd_input_make_seekable (BdInput *self, guint64 *size_bytes)
{
  g_return_val_if_fail (self->source != NULL, -1);

  if (self->seekable_fd < 0 && self->source->plain_fd >= 0)
    {
      guint64 consumed_bytes;

      self->seekable_fd = self->source->plain_fd;
      bd_byte_source_get_progress (self->source, &consumed_bytes, &self->end_offset);
      self->pos = self->end;
      self->exhausted = TRUE;
    }
  else if (self->seekable_fd < 0)
    spool (self);

  *size_bytes = self->end_offset;
  return bd_input_failed (self) ? -1 : self->seekable_fd;
}

BdInput *
bd_input_new_for_range (BdInput *seekable, guint64 offset, guint64 size_bytes)
{
  g_return_val_if_fail (seekable->seekable_fd >= 0, NULL);

  guint64 file_bytes = seekable->end_offset;
  guint64 start = MIN (offset, file_bytes);
  guint64 size = MIN (size_bytes, file_bytes - start);
  BdInputOptions options = seekable->options;

  options.window_bytes = CLAMP (size, 1, options.window_bytes);

  /* A small part, read at once, would only make the progress bar jump. */
  if (size < file_bytes / 2)
    options.progress = NULL;

  BdInput *self =
      bd_input_new (bd_byte_source_new_for_range (seekable->seekable_fd, start, size), &options);

  self->end_offset = start;
  return self;
}
