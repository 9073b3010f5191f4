#include "io/bd-file-source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct
{
  BdByteSource parent;
  int fd;
  guint64 offset; /* of a range */

  /* Only a pipe can keep a reader waiting, so only a pipe has these. */
  GCancellable *cancellable;
  GCancellable *interrupted;
} FileSource;

static void
set_error_from_errno (GError **error, int number)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
}

static gboolean
wait_until_readable (FileSource *self, GError **error)
{
  GPollFD fds[3] = { { .fd = self->fd, .events = G_IO_IN } };
  GCancellable *stoppers[] = { self->cancellable, self->interrupted };

  for (guint i = 0; i < G_N_ELEMENTS (stoppers); i++)
    if (!g_cancellable_make_pollfd (stoppers[i], &fds[i + 1]))
      fds[i + 1].fd = -1;

  while (g_poll (fds, G_N_ELEMENTS (fds), -1) < 0 && errno == EINTR)
    continue;

  for (guint i = 0; i < G_N_ELEMENTS (stoppers); i++)
    if (fds[i + 1].fd >= 0)
      g_cancellable_release_fd (stoppers[i]);

  return !g_cancellable_set_error_if_cancelled (self->cancellable, error) &&
         !g_cancellable_set_error_if_cancelled (self->interrupted, error);
}

static gssize
count_read (BdByteSource *source, gssize n, GError **error)
{
  if (n < 0)
    set_error_from_errno (error, errno);
  else
    source->consumed_bytes += (guint64) n;

  return n;
}

static gssize
file_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  FileSource *self = (FileSource *) source;
  gssize n;

  do
    {
      if (self->interrupted != NULL && !wait_until_readable (self, error))
        return -1;
      n = read (self->fd, buffer, size);
    }
  while (n < 0 && (errno == EINTR || errno == EAGAIN));

  return count_read (source, n, error);
}

static void
file_interrupt (BdByteSource *source)
{
  g_cancellable_cancel (((FileSource *) source)->interrupted);
}

static void
file_clear (BdByteSource *source)
{
  FileSource *self = (FileSource *) source;

  close (self->fd);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->interrupted);
}

/* Without O_NONBLOCK, opening a named pipe that has no writer yet could not be cancelled. */
static int
open_for_reading (const char *path)
{
  return open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

/* Takes @fd, which is -1 if opening has just failed. */
static BdByteSource *
source_new (int fd, GCancellable *cancellable, GError **error)
{
  struct stat status;

  if (fd < 0 || fstat (fd, &status) < 0)
    {
      set_error_from_errno (error, errno);
      if (fd >= 0)
        close (fd);
      return NULL;
    }

  FileSource *self = g_new0 (FileSource, 1);

  self->parent.read = file_read;
  self->parent.clear = file_clear;
  self->parent.plain_fd = -1;
  self->fd = fd;

  if (S_ISREG (status.st_mode))
    {
      self->parent.size_bytes = (guint64) status.st_size;
      if (lseek (fd, 0, SEEK_CUR) == 0)
        self->parent.plain_fd = fd;
    }
  else
    {
      self->parent.interrupt = file_interrupt;
      self->interrupted = g_cancellable_new ();
      g_set_object (&self->cancellable, cancellable);

      /* A larger pipe means fewer switches between the writer and us. It is only a wish. */
      fcntl (fd, F_SETPIPE_SZ, 1 << 20);
    }

  return &self->parent;
}

BdByteSource *
bd_byte_source_new_for_path (const char *path, GCancellable *cancellable, GError **error)
{
  int fd =
      g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open_for_reading (path);

  return source_new (fd, cancellable, error);
}

int
bd_open_regular_file (const char *path, GError **error)
{
  struct stat status;

  /* Merely opening a device can set it going, so look first. */
  gboolean is_regular = stat (path, &status) == 0 && S_ISREG (status.st_mode);
  int fd = is_regular ? open_for_reading (path) : -1;

  if (fd >= 0 && fstat (fd, &status) == 0 && S_ISREG (status.st_mode))
    return fd;

  set_error_from_errno (error, is_regular && fd < 0 ? errno : ENOENT);
  if (fd >= 0)
    close (fd);
  return -1;
}

BdByteSource *
bd_byte_source_new_for_regular_file (const char *path, GError **error)
{
  int fd = bd_open_regular_file (path, error);

  return fd >= 0 ? source_new (fd, NULL, error) : NULL;
}

static gssize
range_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  FileSource *self = (FileSource *) source;
  guint64 done = source->consumed_bytes;
  gsize n = MIN (size, source->size_bytes - done);

  return count_read (
      source, TEMP_FAILURE_RETRY (pread (self->fd, buffer, n, (off_t) (self->offset + done))),
      error);
}

BdByteSource *
bd_byte_source_new_for_range (int fd, guint64 offset, guint64 size_bytes)
{
  FileSource *self = g_new0 (FileSource, 1);

  self->parent.read = range_read;
  self->parent.plain_fd = -1;
  self->parent.size_bytes = size_bytes;
  self->fd = fd;
  self->offset = offset;
  return &self->parent;
}
