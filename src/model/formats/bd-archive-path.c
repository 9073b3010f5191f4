#include "config.h"

#include "formats/bd-archive-path.h"

#include <glib/gi18n.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/bd-error.h"
#include "io/bd-decode.h"

#define MAX_KEPT_FILES 4
#define MAX_LISTED_PROFILES 1000
#define MAX_LISTED_OTHERS 10

/* An open archive, or the unread bytes of a pipe. */
typedef struct
{
  char *path;
  char *version; /* NULL for a pipe */
  GPtrArray *members;
  BdByteSource *unread;
} Kept;

struct BdOpenArchives
{
  GMutex lock;
  GQueue kept; /* the newest first */
};

static void
kept_free (gpointer data)
{
  Kept *kept = data;

  g_free (kept->path);
  g_free (kept->version);
  g_clear_pointer (&kept->members, g_ptr_array_unref);
  g_clear_pointer (&kept->unread, bd_byte_source_free);
  g_free (kept);
}

BdOpenArchives *
bd_open_archives_new (void)
{
  BdOpenArchives *self = g_atomic_rc_box_new0 (BdOpenArchives);

  g_mutex_init (&self->lock);
  return self;
}

BdOpenArchives *
bd_open_archives_ref (BdOpenArchives *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
open_archives_clear (gpointer data)
{
  BdOpenArchives *self = data;

  g_queue_clear_full (&self->kept, kept_free);
  g_mutex_clear (&self->lock);
}

void
bd_open_archives_unref (BdOpenArchives *self)
{
  g_atomic_rc_box_release_full (self, open_archives_clear);
}

/* Takes @members and @unread. */
static void
keep (BdOpenArchives *self,
      const char *path,
      const char *version,
      GPtrArray *members,
      BdByteSource *unread)
{
  Kept kept = { g_strdup (path), g_strdup (version), members, unread };
  guint n_files = 1;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (GList *link = self->kept.head, *next; link != NULL; link = next)
    {
      const Kept *other = link->data;

      next = link->next;
      if (g_str_equal (other->path, path) || (other->version != NULL && ++n_files > MAX_KEPT_FILES))
        {
          kept_free (link->data);
          g_queue_delete_link (&self->kept, link);
        }
    }
  g_queue_push_head (&self->kept, g_memdup2 (&kept, sizeof kept));
}

/* Sets at most one of @members and @unread. */
static void
recall (BdOpenArchives *self,
        const char *path,
        const char *version,
        GPtrArray **members,
        BdByteSource **unread)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (GList *link = self->kept.head; link != NULL; link = link->next)
    {
      Kept *kept = link->data;

      if (!g_str_equal (kept->path, path) || g_strcmp0 (kept->version, version) != 0)
        continue;

      *members = kept->members != NULL ? g_ptr_array_ref (kept->members) : NULL;
      *unread = g_steal_pointer (&kept->unread);
    }
}

/* Returns what changes whenever the file does, or NULL if it is no regular file. */
static char *
dup_version (const char *path)
{
  struct stat status;

  if (g_str_equal (path, "-") || stat (path, &status) < 0 || !S_ISREG (status.st_mode))
    return NULL;

  return g_strdup_printf ("%ju %jd %jd %ld", (uintmax_t) status.st_ino, (intmax_t) status.st_size,
                          (intmax_t) status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/* Returns the start of @path that is a file, and sets @inside to the rest, or to NULL. */
static char *
split_path (const char *path, const char **inside)
{
  *inside = NULL;
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_strdup (path);

  for (const char *slash = strchr (path, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    {
      g_autofree char *start = g_strndup (path, (gsize) (slash - path));

      if (g_str_equal (start, "-") ||
          (g_file_test (start, G_FILE_TEST_EXISTS) && !g_file_test (start, G_FILE_TEST_IS_DIR)))
        {
          *inside = slash + 1;
          return g_steal_pointer (&start);
        }
    }

  return g_strdup (path);
}

/* Sets either @members or @source. */
static gboolean
open_file (BdOpenArchives *archives,
           const char *path,
           gboolean wants_inside,
           GPtrArray **members,
           BdByteSource **source,
           GCancellable *cancellable,
           GError **error)
{
  g_autofree char *version = dup_version (path);
  g_autoptr (BdArchive) archive = NULL;

  /* A pipe that is opened anew has new content. */
  recall (archives, path, version, members, source);
  if (version == NULL && !wants_inside)
    g_clear_pointer (members, g_ptr_array_unref);
  if (*members != NULL || *source != NULL)
    return TRUE;

  BdByteSource *raw = bd_byte_source_new_for_path (path, cancellable, error);

  if (raw == NULL || (*source = bd_byte_source_decode (raw, error)) == NULL ||
      !bd_archive_detect (source, &archive, cancellable, error))
    return FALSE;
  if (archive == NULL)
    return TRUE;

  *members = bd_members_list (archive, cancellable, error);
  if (*members != NULL)
    keep (archives, path, version, g_ptr_array_ref (*members), NULL);

  return *members != NULL;
}

static gboolean
lies_below (const char *name, const char *folder)
{
  gsize len = strlen (folder);

  return g_str_has_prefix (name, folder) &&
         (len == 0 || folder[len - 1] == '/' || name[len] == '/');
}

/* Beside a real profile, a file that only could be one is more likely a note on the run. */
static void
set_doubtful_aside (BdArchivePath *self)
{
  guint n_sure = 0;

  for (guint i = 0; i < self->profiles->len; i++)
    n_sure += !((const BdMember *) self->profiles->pdata[i])->is_doubtful;

  for (guint i = 0; n_sure > 0 && i < self->profiles->len; i++)
    if (((const BdMember *) self->profiles->pdata[i])->is_doubtful)
      g_ptr_array_add (self->others, g_ptr_array_steal_index (self->profiles, i--));
}

static gboolean
choose_members (BdArchivePath *self, const char *inside, GError **error)
{
  self->profiles = g_ptr_array_new ();
  self->others = g_ptr_array_new ();

  for (guint i = 0; i < self->members->len; i++)
    {
      BdMember *member = self->members->pdata[i];
      gboolean is_named = g_str_equal (member->name, inside);

      if (is_named || lies_below (member->name, inside))
        g_ptr_array_add (member->is_profile ? self->profiles : self->others, member);

      /* It sorts before any folder of the same name. */
      if (is_named)
        break;
    }

  set_doubtful_aside (self);
  if (self->profiles->len > 0)
    return TRUE;

  g_autofree char *list = bd_members_format (self->others, MAX_LISTED_OTHERS);

  if (self->others->len > 0)
    g_set_error (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT, "%s%s",
                 _ ("none of these files in the archive is a profile of a known format:"), list);
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         inside[0] == '\0' ? _ ("the archive holds no files")
                                           : _ ("the archive holds no such file"));
  return FALSE;
}

gboolean
bd_archive_path_open (BdArchivePath *self,
                      BdOpenArchives *archives,
                      const char *path,
                      GCancellable *cancellable,
                      GError **error)
{
  const char *inside;
  g_autofree char *file = split_path (path, &inside);

  *self = (BdArchivePath){ 0 };
  if (!open_file (archives, file, inside != NULL, &self->members, &self->source, cancellable,
                  error))
    return FALSE;

  if (self->members != NULL)
    {
      self->archive_path = g_steal_pointer (&file);
      return choose_members (self, inside != NULL ? inside : "", error);
    }

  if (inside != NULL)
    g_set_error_literal (
        error, G_IO_ERROR, G_IO_ERROR_NOT_DIRECTORY,
        _ ("the path leads through a file that is neither a folder nor an archive"));
  return inside == NULL;
}

gboolean
bd_archive_path_look (BdArchivePath *self,
                      BdOpenArchives *archives,
                      const char *path,
                      GError **error)
{
  g_autofree char *version = dup_version (path);

  if (!bd_archive_path_open (self, archives, path, NULL, error))
    return FALSE;

  if (self->source != NULL && version == NULL)
    keep (archives, path, NULL, NULL, g_steal_pointer (&self->source));

  g_clear_pointer (&self->source, bd_byte_source_free);
  return TRUE;
}

void
bd_archive_path_clear (BdArchivePath *self)
{
  g_clear_pointer (&self->source, bd_byte_source_free);
  g_clear_pointer (&self->archive_path, g_free);
  g_clear_pointer (&self->profiles, g_ptr_array_unref);
  g_clear_pointer (&self->others, g_ptr_array_unref);
  g_clear_pointer (&self->members, g_ptr_array_unref);
}

char *
bd_archive_path_dup_path (const BdArchivePath *self, const BdMember *member)
{
  return g_strjoin ("/", self->archive_path, member->name, NULL);
}

BdByteSource *
bd_archive_path_steal_source (BdArchivePath *self, GError **error)
{
  if (self->profiles == NULL)
    return g_steal_pointer (&self->source);

  guint n_profiles = self->profiles->len;

  if (n_profiles > 1)
    {
      g_autofree char *list = bd_members_format (self->profiles, MAX_LISTED_PROFILES);

      /* Translators: %s is a list of names, each on a new line. */
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   ngettext ("the archive holds %u profile:%s", "the archive holds %u profiles:%s",
                             n_profiles),
                   n_profiles, list);
      return NULL;
    }

  const BdMember *member = self->profiles->pdata[0];
  BdByteSource *content = bd_archive_open_entry (member->archive, member->position, error);

  return content != NULL ? bd_byte_source_decode (content, error) : NULL;
}
