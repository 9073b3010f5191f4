#include "config.h"

#include "io/bd-output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/bd-file-facts.h"

#define NEW_FILE_MODE 0666
#define PERMISSIONS 0777
#define MAX_LINKS 40 /* as many as Linux follows */

struct BdOutputFile
{
  BdOutput output;
  int fd;
  char *name;      /* for messages */
  char *target;    /* NULL when writing directly */
  char *temporary; /* the name that the file has meanwhile, if any */
};

static gboolean
fail (const BdOutputFile *self, int code, const char *cause, GError **error)
{
  g_set_error (error, G_IO_ERROR, code, _ ("Could not write “%s”: %s"), self->name, cause);
  return FALSE;
}

static gboolean
fail_with_errno (const BdOutputFile *self, GError **error)
{
  int number = errno;

  return fail (self, (int) g_io_error_from_errno (number), g_strerror (number), error);
}

static gboolean
is_among (const struct stat *file, const char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    {
      struct stat other;
      int status = g_str_equal (*paths, "-") ? fstat (STDIN_FILENO, &other)
                                             : bd_outer_file_stat (*paths, &other);

      if (status == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
        return TRUE;
    }

  return FALSE;
}

static char *
make_temporary_name (const char *target)
{
  g_autofree char *folder = g_path_get_dirname (target);

  return g_strdup_printf ("%s/.backdraft-%08x%08x", folder, g_random_int (), g_random_int ());
}

/* Where a file system has no unnamed files, a hidden one stands in. An interrupt may leave that. */
static int
open_temporary (BdOutputFile *self)
{
  g_autofree char *folder = g_path_get_dirname (self->target);
  int fd = access ("/proc/self/fd", X_OK) == 0
               ? open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE)
               : -1;

  if (fd >= 0)
    return fd;

  g_autofree char *name = make_temporary_name (self->target);

  fd = open (name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
  if (fd >= 0)
    self->temporary = g_steal_pointer (&name);

  return fd;
}

/* Returns where @path leads, which need not exist. realpath() fails on a link to such a file. */
static char *
follow_links (const char *path)
{
  char *current = g_strdup (path);

  for (guint n_links = 0; n_links < MAX_LINKS; n_links++)
    {
      g_autofree char *target = g_file_read_link (current, NULL);
      g_autofree char *folder = g_path_get_dirname (current);

      if (target == NULL)
        break;

      g_free (current);
      current = g_build_filename (g_path_is_absolute (target) ? "" : folder, target, NULL);
    }

  return current;
}

static gboolean
open_file (BdOutputFile *self, const char *path, const char *const *inputs, GError **error)
{
  struct stat old;
  gboolean exists = stat (path, &old) == 0;

  if (!exists && errno != ENOENT)
    return fail_with_errno (self, error);

  if (exists && !S_ISREG (old.st_mode))
    {
      self->fd = open (path, O_WRONLY | O_CLOEXEC);
      return self->fd >= 0 || fail_with_errno (self, error);
    }

  if (exists && is_among (&old, inputs))
    return fail (self, G_IO_ERROR_INVALID_ARGUMENT, _ ("it is also an input."), error);

  self->target = exists ? realpath (path, NULL) : follow_links (path);
  if (self->target == NULL || (exists && access (path, W_OK) != 0))
    return fail_with_errno (self, error);

  self->fd = open_temporary (self);
  if (self->fd < 0)
    return fail_with_errno (self, error);
  if (exists)
    (void) fchmod (self->fd, old.st_mode & PERMISSIONS);

  return TRUE;
}

BdOutputFile *
bd_output_file_new (const char *path, const char *const *inputs, GError **error)
{
  g_autoptr (BdOutputFile) self = g_new0 (BdOutputFile, 1);

  self->fd = -1;
  self->name = g_filename_display_name (path);
  if (!open_file (self, path, inputs, error))
    return NULL;

  bd_output_init_for_fd (&self->output, self->fd);
  return g_steal_pointer (&self);
}

void
bd_output_file_free (BdOutputFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->temporary != NULL)
    unlink (self->temporary);

  bd_output_clear (&self->output);
  g_free (self->temporary);
  g_free (self->target);
  g_free (self->name);
  g_free (self);
}

BdOutput *
bd_output_file_get_output (BdOutputFile *self)
{
  return &self->output;
}

/* A link cannot replace a file, so the file gets a temporary name and is then renamed. */
static gboolean
put_in_place (BdOutputFile *self, GError **error)
{
  if (self->temporary == NULL)
    {
      g_autofree char *source = g_strdup_printf ("/proc/self/fd/%d", self->fd);
      g_autofree char *name = make_temporary_name (self->target);

      if (linkat (AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
        return fail_with_errno (self, error);
      self->temporary = g_steal_pointer (&name);
    }

  if (rename (self->temporary, self->target) != 0)
    return fail_with_errno (self, error);

  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

gboolean
bd_output_file_commit (BdOutputFile *self, GError **error)
{
  g_autoptr (GError) cause = NULL;
  sigset_t all;
  sigset_t usual;

  if (!bd_output_flush (&self->output, &cause))
    return fail (self, cause->code, cause->message, error);
  if (self->target == NULL)
    return TRUE;

  /* Some file systems tell only now that the disk is full. */
  if (fsync (self->fd) != 0 && errno != EINVAL)
    return fail_with_errno (self, error);

  sigfillset (&all);
  pthread_sigmask (SIG_BLOCK, &all, &usual);
  gboolean is_done = put_in_place (self, error);
  pthread_sigmask (SIG_SETMASK, &usual, NULL);

  return is_done;
}
