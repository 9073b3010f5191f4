#include "config.h"

#include "symbols/bd-symbol-file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/bd-decode.h"

#define BLOCK_BYTES (64 << 10)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Archive, archive_read_free)

BdSymbolFile *
bd_symbol_file_new (const char *path, const char *member)
{
  BdSymbolFile *self = g_new (BdSymbolFile, 1);

  *self = (BdSymbolFile){ g_strdup (path), g_strdup (member) };
  return self;
}

BdSymbolFile *
bd_symbol_file_copy (const BdSymbolFile *self)
{
  return bd_symbol_file_new (self->path, self->member);
}

void
bd_symbol_file_free (BdSymbolFile *self)
{
  if (self == NULL)
    return;

  g_free (self->path);
  g_free (self->member);
  g_free (self);
}

char *
bd_symbol_file_dup_label (const BdSymbolFile *self)
{
  g_autofree char *whole = g_strjoin ("/", self->path, self->member, NULL);

  return g_filename_display_name (whole);
}

static int
fail_with_code (int code, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  return -1;
}

static int
open_regular (const char *path, GError **error)
{
  struct stat status;

  /* Merely opening a device can set it going, so look first. */
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return fail_with_code (ENOENT, error);

  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

  if (fd < 0)
    return fail_with_code (errno, error);
  if (fstat (fd, &status) == 0 && S_ISREG (status.st_mode))
    return fd;

  close (fd);
  return fail_with_code (ENOENT, error);
}

static Archive *
open_archive (const char *path)
{
  g_autoptr (Archive) archive = archive_read_new ();

  archive_read_support_format_zip_seekable (archive);
  archive_read_support_format_tar (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);

  return archive_read_open_filename (archive, path, BLOCK_BYTES) == ARCHIVE_OK
             ? g_steal_pointer (&archive)
             : NULL;
}

/* Returns the name of the next regular member, or NULL at the end. */
static const char *
next_member (Archive *archive)
{
  struct archive_entry *entry;

  for (;;)
    {
      int result = archive_read_next_header (archive, &entry);

      if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
        return NULL;
      if (archive_entry_filetype (entry) == AE_IFREG && archive_entry_pathname (entry) != NULL)
        return archive_entry_pathname (entry);
    }
}

GPtrArray *
bd_symbol_archive_list (const char *path)
{
  g_autoptr (Archive) archive = open_archive (path);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; archive != NULL && (name = next_member (archive)) != NULL;)
    g_ptr_array_add (names, g_strdup (name));

  return names->len > 0 ? g_steal_pointer (&names) : NULL;
}

static gboolean
copy_member (Archive *archive, guint64 archive_bytes, int fd, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_BYTES);
  guint64 limit_bytes = MAX (BD_INPUT_UNCHECKED_BYTES, archive_bytes * BD_INPUT_MAX_RATIO);
  guint64 total_bytes = 0;
  gssize size;

  while ((size = archive_read_data (archive, block, BLOCK_BYTES)) > 0)
    {
      total_bytes += (guint64) size;
      if (total_bytes > limit_bytes || write (fd, block, (gsize) size) != size)
        {
          fail_with_code (total_bytes > limit_bytes ? EFBIG : ENOSPC, error);
          return FALSE;
        }
    }

  if (size < 0)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED, _ ("the archive is damaged"));

  return size == 0;
}

static int
unpack_member (const BdSymbolFile *self, GError **error)
{
  g_autoptr (Archive) archive = open_archive (self->path);
  g_autofree char *temporary = NULL;
  const char *name = NULL;
  struct stat status;

  while (archive != NULL && (name = next_member (archive)) != NULL &&
         !g_str_equal (name, self->member))
    continue;
  if (name == NULL || stat (self->path, &status) != 0)
    return fail_with_code (ENOENT, error);

  int fd = g_file_open_tmp ("backdraft-XXXXXX", &temporary, error);

  if (fd < 0)
    return -1;

  g_unlink (temporary);
  if (copy_member (archive, (guint64) status.st_size, fd, error) && lseek (fd, 0, SEEK_SET) == 0)
    return fd;

  close (fd);
  return -1;
}

int
bd_symbol_file_open (const BdSymbolFile *self, GError **error)
{
  return self->member != NULL ? unpack_member (self, error) : open_regular (self->path, error);
}

GBytes *
bd_symbol_file_map (const BdSymbolFile *self, BdSlice *text, GError **error)
{
  int fd = bd_symbol_file_open (self, error);

  if (fd < 0)
    return NULL;

  g_autoptr (GMappedFile) mapped = g_mapped_file_new_from_fd (fd, FALSE, error);

  close (fd);
  if (mapped == NULL)
    return NULL;

  *text = g_mapped_file_get_length (mapped) > 0
              ? (BdSlice){ g_mapped_file_get_contents (mapped), g_mapped_file_get_length (mapped) }
              : BD_SLICE_EMPTY;
  return g_mapped_file_get_bytes (mapped);
}

typedef struct
{
  BdSource parent;
  int fd;
} DescriptorSource;

static gssize
read_descriptor (BdSource *source, void *buffer, gsize size, GError **error)
{
  gssize n_read = read (((DescriptorSource *) source)->fd, buffer, size);

  if (n_read < 0)
    return fail_with_code (errno, error);

  source->consumed_bytes += (guint64) n_read;
  return n_read;
}

static void
close_descriptor (BdSource *source)
{
  close (((DescriptorSource *) source)->fd);
}

BdInput *
bd_symbol_file_read (const BdSymbolFile *self, GCancellable *cancellable, GError **error)
{
  int fd = bd_symbol_file_open (self, error);

  if (fd < 0)
    return NULL;

  DescriptorSource *source = g_new0 (DescriptorSource, 1);

  source->parent.read = read_descriptor;
  source->parent.clear = close_descriptor;
  source->parent.plain_fd = -1;
  source->fd = fd;

  BdSource *decoded = bd_source_decode (&source->parent, error);

  return decoded != NULL ? bd_input_new (decoded, &(BdInputOptions){ .cancellable = cancellable })
                         : NULL;
}
