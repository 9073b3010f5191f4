#include "formats/bd-parts.h"

#include "formats/bd-head.h"
#include "formats/bd-load.h"

typedef struct
{
  const BdImporter *importer; /* NULL unless its format has parts */
  char head[BD_PART_HEAD_BYTES];
  gsize head_bytes;
  guint recording; /* the index of its first file */
  gboolean has_partner;
} File;

/* A path that does not exist may lead into an archive. */
static gboolean
can_be_read_twice (const char *path)
{
  return !g_str_equal (path, "-") &&
         (g_file_test (path, G_FILE_TEST_IS_REGULAR) || !g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
read_head (File *self, const char *path, BdOpenArchives *archives)
{
  g_autoptr (BdByteSource) source =
      can_be_read_twice (path)
          ? bd_load_open (path, &(BdLoadOptions){ .archives = archives }, NULL, NULL)
          : NULL;

  if (source == NULL)
    return;

  bd_byte_source_read_fully (source, self->head, sizeof self->head, &self->head_bytes, NULL);
  self->importer = bd_head_choose_importer_of_parts ((BdSlice){ self->head, self->head_bytes });
}

static gint64
measure_delay (const File *self, const File *later)
{
  if (self == later || self->importer == NULL || self->importer != later->importer)
    return BD_TIME_NEVER;

  return self->importer->measure_delay ((BdSlice){ self->head, self->head_bytes },
                                        (BdSlice){ later->head, later->head_bytes });
}

static void
unite (File *files, guint n_files, File *one, File *other)
{
  guint kept = MIN (one->recording, other->recording);
  guint dropped = MAX (one->recording, other->recording);

  one->has_partner = other->has_partner = TRUE;
  for (guint i = 0; kept != dropped && i < n_files; i++)
    if (files[i].recording == dropped)
      files[i].recording = kept;
}

/* Runs follow each other closely, so a file goes with an earlier one only if none was recorded at
 * the same time as it, and then with the nearest.
 */
static void
find_recordings (File *files, guint n_files)
{
  for (File *file = files; file < files + n_files; file++)
    for (File *other = files; file->importer != NULL && other < file; other++)
      if (measure_delay (other, file) == 0)
        unite (files, n_files, other, file);

  for (File *file = files; file < files + n_files; file++)
    {
      File *nearest = NULL;
      gint64 least_ns = BD_TIME_NEVER;

      for (File *other = files;
           file->importer != NULL && !file->has_partner && other < files + n_files; other++)
        if (measure_delay (other, file) < least_ns)
          {
            least_ns = measure_delay (other, file);
            nearest = other;
          }

      if (nearest != NULL)
        unite (files, n_files, nearest, file);
    }
}

GPtrArray *
bd_parts_group (const char *const *paths, BdOpenArchives *archives)
{
  guint n_files = g_strv_length (bd_unconst (paths));
  g_autofree File *files = g_new0 (File, n_files);
  GPtrArray *recordings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (guint i = 0; i < n_files; i++)
    {
      files[i].recording = i;
      if (n_files > 1)
        read_head (&files[i], paths[i], archives);
    }

  find_recordings (files, n_files);
  for (guint first = 0; first < n_files; first++)
    if (files[first].recording == first)
      {
        g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();

        for (guint i = first; i < (files[first].has_partner ? n_files : first + 1); i++)
          if (files[i].recording == first)
            g_strv_builder_add (parts, paths[i]);
        g_ptr_array_add (recordings, g_strv_builder_end (parts));
      }

  return recordings;
}

GStrv
bd_parts_list_in_archive (const char *path, BdOpenArchives *archives)
{
  g_auto (BdArchivePath) found = { 0 };

  if (!bd_archive_path_look (&found, archives, path, NULL) || found.profiles == NULL)
    return NULL;

  g_auto (GStrv) paths = g_new0 (char *, found.profiles->len + 1);

  for (guint i = 0; i < found.profiles->len; i++)
    paths[i] = bd_archive_path_dup_path (&found, found.profiles->pdata[i]);

  /* Most archives hold runs of another format, which the first of them tells. */
  File first = { 0 };

  read_head (&first, paths[0], archives);
  if (first.importer == NULL)
    return NULL;

  g_autoptr (GPtrArray) recordings = bd_parts_group ((const char *const *) paths, archives);

  return recordings->len == 1 ? g_steal_pointer (&paths) : NULL;
}
