#include "formats/perf-data/bd-installed-files.h"

#include "io/bd-file-facts.h"
#include "symbols/elf/bd-elf-file.h"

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
 * the file. So only its creation tells a newer file that reuses the inode.
 */
static gboolean
is_unchanged (const BdInstalledFiles *self, const char *path, const BdEvidence *seen)
{
  BdFileFacts file = bd_file_facts_read (path);

  return file.inode == seen->inode && file.device == seen->device &&
         (file.generation == 0 || seen->generation == 0 || file.generation == seen->generation) &&
         MAX (file.modified_s, file.created_s) < self->recorded_s;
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
                                  const BdEvidence *seen)
{
  BdStringId build_id = bd_id_map_get (&self->build_ids, path, seen->inode);

  if (build_id != BD_NONE)
    return build_id;

  g_autofree char *text = bd_slice_dup (bd_builder_get_string (builder, path));

  build_id =
      is_installed (text) && is_unchanged (self, text, seen) ? read_build_id (builder, text) : 0;
  bd_id_map_set (&self->build_ids, bd_builder_get_allocator (builder), path, seen->inode, build_id);
  return build_id;
}
