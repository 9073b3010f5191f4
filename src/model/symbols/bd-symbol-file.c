#include "symbols/bd-symbol-file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/bd-column.h"
#include "io/bd-decode.h"
#include "io/bd-file-source.h"

typedef struct
{
  const char *path;
  BdArchive *archive;
  GPtrArray *files;
} Listing;

static BdSymbolFile *
file_new (const char *path, const char *member, gboolean is_given)
{
  BdSymbolFile *self = g_atomic_rc_box_new (BdSymbolFile);
  char *full_path = g_strjoin ("/", path, member, NULL);

  *self =
      (BdSymbolFile){ g_strdup (path), full_path, g_filename_display_name (full_path), is_given };
  return self;
}

BdSymbolFile *
bd_symbol_file_new (const char *path, gboolean is_given)
{
  return file_new (path, NULL, is_given);
}

BdSymbolFile *
bd_symbol_file_ref (const BdSymbolFile *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
file_clear (gpointer data)
{
  BdSymbolFile *self = data;

  g_free (self->path);
  g_free (self->full_path);
  g_free (self->label);
  g_clear_pointer (&self->archive, bd_archive_unref);
}

void
bd_symbol_file_unref (BdSymbolFile *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, file_clear);
}

GPtrArray *
bd_symbol_files_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) bd_symbol_file_unref);
}

static BdByteSource *
open_decoded (const BdSymbolFile *self, GError **error)
{
  BdByteSource *source = self->archive != NULL
                             ? bd_archive_open_entry (self->archive, self->position, error)
                             : bd_byte_source_new_for_regular_file (self->path, error);

  return source != NULL ? bd_byte_source_decode (source, error) : NULL;
}

static gboolean
add_member (const BdArchiveEntry *entry, BdByteSource *content, gpointer data, GError **error)
{
  const Listing *listing = data;
  BdSymbolFile *file = file_new (listing->path, entry->name, TRUE);

  file->archive = bd_archive_ref (listing->archive);
  file->position = entry->position;
  g_ptr_array_add (listing->files, file);
  bd_byte_source_free (content);
  return TRUE;
}

GPtrArray *
bd_symbol_archive_list (const char *path)
{
  g_autoptr (BdByteSource) source = open_decoded (&(BdSymbolFile){ bd_unconst (path) }, NULL);
  g_autoptr (BdArchive) archive = NULL;

  if (source == NULL || !bd_archive_detect (&source, &archive, NULL, NULL) || archive == NULL)
    return NULL;

  Listing listing = { path, archive, bd_symbol_files_new () };

  /* The members before any damage are still of use. */
  bd_archive_foreach (archive, add_member, &listing, NULL);
  return listing.files;
}

BdInput *
bd_symbol_file_read (const BdSymbolFile *self, GCancellable *cancellable, GError **error)
{
  BdByteSource *source = open_decoded (self, error);

  return source != NULL ? bd_input_new (source, &(BdInputOptions){ .cancellable = cancellable })
                        : NULL;
}

/* Returns a descriptor for a file without a name that holds the decoded content, or -1. */
static int
unpack (const BdSymbolFile *self, GError **error)
{
  g_autoptr (BdInput) input = bd_symbol_file_read (self, NULL, error);
  guint64 size_bytes;

  if (input == NULL)
    return -1;

  int fd = bd_input_make_seekable (input, &size_bytes);

  bd_input_finish (input);
  if (bd_input_failed (input))
    {
      g_propagate_error (error, g_error_copy (input->error));
      return -1;
    }

  fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (fd < 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_TOO_MANY_OPEN_FILES, g_strerror (EMFILE));

  return fd;
}

int
bd_symbol_file_open (const BdSymbolFile *self, GError **error)
{
  return self->archive != NULL ? unpack (self, error) : bd_open_regular_file (self->path, error);
}

/* Takes @fd, which is -1 after a failure. */
static GBytes *
map (int fd, BdSlice *text, GError **error)
{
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

GBytes *
bd_symbol_file_map (const BdSymbolFile *self, BdSlice *text, GError **error)
{
  g_autoptr (GBytes) bytes = map (bd_symbol_file_open (self, error), text, error);

  if (bytes != NULL && bd_decode_is_needed (*text))
    return map (unpack (self, error), text, error);

  return g_steal_pointer (&bytes);
}
