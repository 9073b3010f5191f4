#include "config.h"

#include "io/bd-archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <unistd.h>

#include "io/bd-decode.h"
#include "io/bd-input.h"

#define TAR_HEADER_BYTES 512
#define TAR_MAGIC_OFFSET 257

struct BdArchive
{
  BdInput *input; /* owns @fd */
  int fd;
  gint64 size_bytes;
  double packed_share; /* bytes of the original file for each byte of @fd */
  gboolean is_zip;
};

/* One pass over an archive. */
typedef struct
{
  BdArchive *archive;
  struct archive *handle;
  gint64 offset;
  guint64 read_bytes;
  char block[64 << 10];
} Reader;

/* The content of a reader's current entry. */
typedef struct
{
  BdByteSource parent;
  Reader *reader;
  guint64 start_bytes;
} EntrySource;

static gboolean
is_zip (BdSlice head)
{
  return bd_slice_has_prefix (head, "PK\3\4") || bd_slice_has_prefix (head, "PK\5\6");
}

/* The NUL keeps text that happens to have the word at that place from counting. */
static gboolean
is_tar (BdSlice head)
{
  return head.len == TAR_HEADER_BYTES && (memcmp (head.data + TAR_MAGIC_OFFSET, "ustar", 6) == 0 ||
                                          memcmp (head.data + TAR_MAGIC_OFFSET, "ustar  ", 8) == 0);
}

static void
set_error (struct archive *handle, GError **error)
{
  const char *message = archive_error_string (handle);
  g_autofree char *cause = g_utf8_make_valid (message != NULL ? message : _ ("damaged data"), -1);

  if (archive_errno (handle) == ENOMEM)
    bd_decode_set_no_memory (error);
  else
    g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED, _ ("the archive cannot be read (%s)"),
                 g_strstrip (cause));
}

/* A stream that is cut short says so again when it is next read. */
static gboolean
peek (BdByteSource **source, char buffer[TAR_HEADER_BYTES], BdSlice *head, GError **error)
{
  g_autoptr (GError) failure = NULL;

  head->data = buffer;
  if (!bd_byte_source_read_fully (*source, buffer, TAR_HEADER_BYTES, &head->len, &failure) &&
      !g_error_matches (failure, BD_ERROR, BD_ERROR_CUT_SHORT))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  *source = bd_byte_source_new_with_head (buffer, head->len, *source);
  return TRUE;
}

/* Takes @source. */
static BdArchive *
archive_new (BdByteSource *source, gboolean zip, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdInput) input =
      bd_input_new (source, &(BdInputOptions){ .cancellable = cancellable });
  guint64 size_bytes, consumed_bytes, source_bytes;
  int fd = bd_input_make_seekable (input, &size_bytes);

  bd_input_finish (input);
  if (bd_input_failed (input))
    {
      g_propagate_error (error, g_error_copy (input->error));
      return NULL;
    }

  BdArchive *self = g_atomic_rc_box_new0 (BdArchive);

  bd_byte_source_get_progress (source, &consumed_bytes, &source_bytes);
  self->packed_share = source->plain_fd < 0 ? (double) consumed_bytes / (double) size_bytes : 1;
  self->input = g_steal_pointer (&input);
  self->fd = fd;
  self->size_bytes = (gint64) size_bytes;
  self->is_zip = zip;
  return self;
}

gboolean
bd_archive_detect (BdByteSource **source,
                   BdArchive **archive,
                   GCancellable *cancellable,
                   GError **error)
{
  char buffer[TAR_HEADER_BYTES];
  BdSlice head;

  *archive = NULL;
  if (!peek (source, buffer, &head, error))
    return FALSE;

  if (!is_zip (head) && !is_tar (head))
    return TRUE;

  *archive = archive_new (g_steal_pointer (source), !is_tar (head), cancellable, error);
  return *archive != NULL;
}

BdArchive *
bd_archive_ref (BdArchive *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
archive_clear (gpointer self)
{
  bd_input_free (((BdArchive *) self)->input);
}

void
bd_archive_unref (BdArchive *self)
{
  g_atomic_rc_box_release_full (self, archive_clear);
}

static la_ssize_t
read_cb (struct archive *handle, void *data, const void **block)
{
  Reader *self = data;
  gssize n =
      TEMP_FAILURE_RETRY (pread (self->archive->fd, self->block, sizeof self->block, self->offset));

  if (n < 0)
    {
      archive_set_error (handle, errno, "%s", g_strerror (errno));
      return -1;
    }

  *block = self->block;
  self->offset += n;
  self->read_bytes += (guint64) n;
  return n;
}

/* It stops at the end, so that libarchive notices an entry that is cut short. */
static la_int64_t
skip_cb (struct archive *handle, void *data, la_int64_t request)
{
  Reader *self = data;
  gint64 n = MAX (0, MIN (request, self->archive->size_bytes - self->offset));

  self->offset += n;
  return n;
}

static la_int64_t
seek_cb (struct archive *handle, void *data, la_int64_t offset, int whence)
{
  Reader *self = data;
  gint64 base = whence == SEEK_END   ? self->archive->size_bytes
                : whence == SEEK_CUR ? self->offset
                                     : 0;

  if (offset < -base || offset > self->archive->size_bytes - base)
    return ARCHIVE_FATAL;

  self->offset = base + offset;
  return self->offset;
}

static void
reader_free (Reader *self)
{
  archive_read_free (self->handle);
  bd_archive_unref (self->archive);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reader, reader_free)

static Reader *
reader_new (BdArchive *archive, GError **error)
{
  g_autoptr (Reader) self = g_new0 (Reader, 1);

  self->archive = bd_archive_ref (archive);
  self->handle = archive_read_new ();
  if (archive->is_zip)
    archive_read_support_format_zip_seekable (self->handle);
  else
    archive_read_support_format_tar (self->handle);

  archive_read_set_seek_callback (self->handle, seek_cb);
  if (archive_read_open2 (self->handle, self, NULL, read_cb, skip_cb, NULL) == ARCHIVE_OK)
    return g_steal_pointer (&self);

  if (archive->is_zip && archive_errno (self->handle) != ENOMEM)
    g_set_error_literal (
        error, BD_ERROR, BD_ERROR_MALFORMED,
        _ ("the zip file is cut short or damaged: the list at its end is missing"));
  else
    set_error (self->handle, error);
  return NULL;
}

/* Returns NULL at the end too. libarchive converts names for the locale, and loses what that cannot
 * hold, so it is given one that holds all. @name may be NULL.
 */
static struct archive_entry *
reader_next (Reader *self, char **name, GError **error)
{
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t usual = uselocale (utf8);
  struct archive_entry *entry = NULL;
  int status = archive_read_next_header (self->handle, &entry);
  gboolean has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;

  if (has_entry && name != NULL)
    *name = g_strdup (archive_entry_pathname (entry));

  uselocale (usual);
  if (utf8 != NULL)
    freelocale (utf8);

  if (!has_entry && status != ARCHIVE_EOF)
    set_error (self->handle, error);
  return has_entry ? entry : NULL;
}

static gssize
entry_read (BdByteSource *source, void *buffer, gsize size, GError **error)
{
  EntrySource *self = (EntrySource *) source;
  Reader *reader = self->reader;
  gssize n = archive_read_data (reader->handle, buffer, size);

  /* The limit on unpacking goes by this count, so it is of the outermost file's bytes. */
  source->consumed_bytes =
      (guint64) ((double) (reader->read_bytes - self->start_bytes) * reader->archive->packed_share);
  if (n < 0)
    set_error (reader->handle, error);

  return MAX (n, -1);
}

static void
entry_free_reader (BdByteSource *source)
{
  reader_free (((EntrySource *) source)->reader);
}

static BdByteSource *
entry_source_new (Reader *reader)
{
  EntrySource *self = g_new0 (EntrySource, 1);

  self->parent.read = entry_read;
  self->parent.plain_fd = -1;
  self->reader = reader;
  self->start_bytes = reader->read_bytes;
  return &self->parent;
}

static gboolean
is_litter (const char *part)
{
  static const char *const names[] = { "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", NULL };

  return g_str_has_prefix (part, "._") || g_strv_contains (names, part);
}

/* Returns NULL for litter. */
static char *
clean_name (const char *stored)
{
  g_autofree char *valid = g_utf8_make_valid (stored != NULL ? stored : "", -1);
  g_auto (GStrv) parts = g_strsplit_set (valid, "/\\", -1);
  g_autoptr (GString) name = g_string_new (NULL);

  for (GStrv part = parts; *part != NULL; part++)
    if (is_litter (*part))
      return NULL;
    else if (**part != '\0' && !g_str_equal (*part, ".") && !g_str_equal (*part, ".."))
      g_string_append_printf (name, "%s%s", name->len > 0 ? "/" : "", *part);

  return g_strdup (name->len > 0 ? name->str : "unnamed");
}

gboolean
bd_archive_foreach (BdArchive *self, BdArchiveFunc func, gpointer user_data, GError **error)
{
  g_autoptr (Reader) reader = reader_new (self, error);
  g_autoptr (GError) failure = NULL;

  if (reader == NULL)
    return FALSE;

  for (guint position = 0;; position++)
    {
      g_autofree char *stored = NULL;
      struct archive_entry *header = reader_next (reader, &stored, &failure);

      if (header == NULL)
        break;

      g_autofree char *name = clean_name (stored);
      BdArchiveEntry entry = { position, name, (guint64) MAX (archive_entry_size (header), 0) };

      if (name != NULL && archive_entry_filetype (header) == AE_IFREG &&
          archive_entry_hardlink (header) == NULL &&
          !func (&entry, entry_source_new (reader), user_data, error))
        return FALSE;
    }

  if (failure == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

BdByteSource *
bd_archive_open_entry (BdArchive *self, guint position, GError **error)
{
  g_autoptr (Reader) reader = reader_new (self, error);

  if (reader == NULL)
    return NULL;

  for (guint i = 0; i <= position; i++)
    if (reader_next (reader, NULL, NULL) == NULL)
      {
        set_error (reader->handle, error);
        return NULL;
      }

  BdByteSource *source = entry_source_new (g_steal_pointer (&reader));

  source->clear = entry_free_reader;
  return source;
}
