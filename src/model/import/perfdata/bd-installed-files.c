#include "import/perfdata/bd-installed-files.h"

#include <gio/gio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "symbols/bd-elf-file.h"

void
bd_installed_files_init (BdInstalledFiles *self, const char *recording_path)
{
  struct stat status;

  *self = (BdInstalledFiles){ 0 };
  if (recording_path != NULL && stat (recording_path, &status) == 0 && S_ISREG (status.st_mode))
    self->recorded_s = status.st_mtime;
}

void
bd_installed_files_clear (BdInstalledFiles *self)
{
  bd_id_map_clear (&self->build_ids);
}

static gboolean
is_installed (const char *path)
{
  return g_str_has_prefix (path, "/usr/lib") || g_str_has_prefix (path, "/usr/bin/") ||
         g_str_has_prefix (path, "/lib");
}

/* Packages bring their own modification times, and perf's cache alters the status by linking to
 * the file. So only its creation tells a newer file that reuses the inode. Returns 0 if unknown.
 */
static gint64
get_creation_s (const char *path)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_TIME_CREATED, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info != NULL
             ? (gint64) g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_CREATED)
             : 0;
}

static gboolean
is_unchanged (const BdInstalledFiles *self, const char *path, BdFileIdentity identity)
{
  struct stat status;

  return stat (path, &status) == 0 && status.st_ino == identity.inode &&
         status.st_dev == makedev (identity.major, identity.minor) &&
         status.st_mtime < self->recorded_s && get_creation_s (path) < self->recorded_s;
}

static BdStringId
read_build_id (BdBuilder *builder, const char *path)
{
  g_autoptr (BdSymbolFile) file = bd_symbol_file_new (path);
  g_autoptr (BdElfFile) elf = bd_elf_file_open (file, NULL);

  return elf != NULL ? bd_builder_add_string (builder, elf->build_id) : 0;
}

BdStringId
bd_installed_files_find_build_id (BdInstalledFiles *self,
                                  BdBuilder *builder,
                                  BdStringId path,
                                  BdFileIdentity identity)
{
  BdStringId build_id = bd_id_map_get (&self->build_ids, path, identity.inode);

  if (build_id != BD_NONE)
    return build_id;

  g_autofree char *text = bd_slice_dup (bd_builder_get_string (builder, path));

  build_id = is_installed (text) && is_unchanged (self, text, identity)
                 ? read_build_id (builder, text)
                 : 0;
  bd_id_map_set (&self->build_ids, bd_builder_get_allocator (builder), path, identity.inode,
                 build_id);
  return build_id;
}
