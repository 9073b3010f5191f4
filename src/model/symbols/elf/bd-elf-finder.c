#include "symbols/elf/bd-elf-finder.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "symbols/bd-trust.h"
#include "symbols/elf/bd-debuginfod.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

typedef struct
{
  BdSymbolSearch *search;
  GCancellable *cancellable;
  BdLibraryId id;
  char *build_id; /* in lower case: the recorded one, or else the binary's */
  GPtrArray *candidates;
  guint n_tried;
  BdElfFiles found;
} Finder;

/* Where a file's name does not tie it to the library, a mismatch is no news. */
typedef enum
{
  REFUSE_ALOUD,
  REFUSE_QUIETLY,
} Refuse;

static gboolean
has_dwarf (const Finder *self)
{
  return (self->found.binary != NULL && bd_elf_file_has_dwarf (self->found.binary)) ||
         (self->found.debug != NULL && bd_elf_file_has_dwarf (self->found.debug));
}

static gboolean
is_done (const Finder *self)
{
  return self->found.binary != NULL && has_dwarf (self);
}

static gboolean
matches_debug_link (const BdElfFile *binary, const BdElfFile *file)
{
  GElf_Word checksum;
  gsize size;

  if (dwelf_elf_gnu_debuglink (binary->elf, &checksum) == NULL)
    return FALSE;

  const char *bytes = elf_rawfile (file->elf, &size);

  return bytes != NULL && crc32_z (0, (const Bytef *) bytes, size) == checksum;
}

static gboolean
matches (const Finder *self, const BdElfFile *file)
{
  const BdElfFile *binary = self->found.binary;

  if (binary != NULL)
    return *binary->build_id != '\0' ? g_str_equal (binary->build_id, file->build_id)
                                     : matches_debug_link (binary, file);
  if (!bd_library_id_is_checkable (&self->id))
    return bd_elf_file_has_code (file);
  if (*file->build_id != '\0')
    return bd_library_id_matches_build_id (&self->id, file->build_id);

  g_autofree char *hash = bd_elf_file_dup_text_hash (file);

  return hash != NULL && bd_library_id_matches_build_id (&self->id, hash);
}

/* Without a build id the binary is taken by its name, and all other files are checked against it.
 */
static gboolean
is_trusted (Finder *self, const BdElfFile *file)
{
  if (self->found.binary != NULL || bd_library_id_is_checkable (&self->id))
    return TRUE;

  if (!bd_trust_check_binary (self->search, &self->id, file, &self->found.refusal))
    return FALSE;

  g_clear_pointer (&self->found.refusal, bd_diagnostic_free);
  return TRUE;
}

static int
rate (const BdElfFile *file)
{
  if (file == NULL)
    return 0;
  if (bd_elf_file_has_dwarf (file))
    return 2;

  return bd_elf_file_find_section (file, ".symtab") != NULL;
}

/* Takes @file. An unstripped copy of the binary serves as a debug file. */
static void
keep (Finder *self, BdElfFile *file)
{
  if (*file->build_id != '\0')
    {
      g_free (self->build_id);
      self->build_id = g_strdup (file->build_id);
    }

  if (self->found.binary == NULL && bd_elf_file_has_code (file))
    self->found.binary = file;
  else if (rate (file) > MAX (rate (self->found.binary), rate (self->found.debug)))
    {
      bd_elf_file_free (self->found.debug);
      self->found.debug = file;
    }
  else
    bd_elf_file_free (file);
}

static void
try_candidates (Finder *self, Refuse refuse)
{
  for (; self->n_tried < self->candidates->len && !is_done (self); self->n_tried++)
    {
      const BdSymbolFile *candidate = self->candidates->pdata[self->n_tried];
      g_autoptr (GError) error = NULL;
      g_autoptr (BdElfFile) file = bd_elf_file_open (candidate, &error);

      if (file != NULL && matches (self, file) && is_trusted (self, file))
        keep (self, g_steal_pointer (&file));
      else if (refuse == REFUSE_QUIETLY)
        continue;
      else if (file == NULL)
        bd_refusal_add_error (&self->found.refusal, candidate, error);
      else if (bd_library_id_is_checkable (&self->id))
        bd_refusal_add_other_build (&self->found.refusal, candidate, file->build_id,
                                    bd_library_id_get_recorded (&self->id));
    }
}

static void
add_path (Finder *self, const char *folder, const char *middle, const char *name)
{
  g_autofree char *path = g_build_filename (folder, middle, name, NULL);

  bd_symbol_candidates_add (self->candidates, path);
}

static void
add_named (Finder *self, const char *name, const char *suffix)
{
  g_autofree char *whole = g_strconcat (name, suffix, NULL);

  if (*name == '\0')
    return;

  bd_symbol_search_add_given (self->search, whole, self->candidates);
  bd_symbol_search_add_beside (self->search, whole, self->candidates);
}

static void
try_by_name (Finder *self)
{
  const BdLibraryId *id = &self->id;

  if (*id->path != '\0')
    bd_symbol_search_add_given (self->search, id->path, self->candidates);
  if (*id->name != '\0')
    bd_symbol_search_add_given (self->search, id->name, self->candidates);
  if (g_path_is_absolute (id->path))
    bd_symbol_candidates_add (self->candidates, id->path);
  if (g_path_is_absolute (id->debug_path))
    bd_symbol_candidates_add (self->candidates, id->debug_path);

  add_named (self, id->name, "");
  add_named (self, id->name, ".debug");
  add_named (self, id->name, ".dbg");
  add_named (self, id->debug_name, "");
  try_candidates (self, REFUSE_ALOUD);
}

static void
try_by_build_id (Finder *self)
{
  if (strlen (self->build_id) <= 2)
    return;

  g_autofree char *stem = g_strdup_printf (".build-id/%.2s/%s", self->build_id, self->build_id + 2);
  g_autofree char *debug = g_strconcat (stem, ".debug", NULL);
  g_autofree char *perf_cache = g_build_filename (g_get_home_dir (), ".debug", NULL);

  add_named (self, stem, "");
  add_named (self, debug, "");

  /* A place may be a copy of perf's cache, as `perf archive` makes. */
  for (const char *const *place = self->search->places; *place != NULL; place++)
    {
      add_path (self, *place, stem, "elf");
      add_path (self, *place, stem, "debug");
    }

  add_path (self, SYSTEM_DEBUG_FOLDER, debug, NULL);
  add_path (self, perf_cache, stem, NULL);
  add_path (self, perf_cache, stem, "elf");
  add_path (self, perf_cache, stem, "vdso");
  add_path (self, perf_cache, stem, "debug");
  try_candidates (self, REFUSE_ALOUD);
}

static void
try_by_debug_link (Finder *self)
{
  const BdElfFile *binary = self->found.binary;
  GElf_Word checksum;
  const char *name = binary != NULL ? dwelf_elf_gnu_debuglink (binary->elf, &checksum) : NULL;

  if (name == NULL || is_done (self))
    return;

  g_autofree char *folder = g_path_get_dirname (binary->file->path);

  add_named (self, name, "");
  add_path (self, folder, name, NULL);
  add_path (self, folder, ".debug", name);
  add_path (self, SYSTEM_DEBUG_FOLDER, folder, name);

  /* One of these may have been passed over while there was no binary to check it against. */
  if (*binary->build_id == '\0' || !bd_library_id_is_checkable (&self->id))
    self->n_tried = 0;
  try_candidates (self, REFUSE_ALOUD);
}

static void
try_download (Finder *self, BdDebuginfodPart part)
{
  g_autofree char *path =
      bd_debuginfod_fetch (self->search, part, self->build_id, self->cancellable);

  if (path != NULL)
    bd_symbol_candidates_add (self->candidates, path);
  try_candidates (self, REFUSE_ALOUD);
}

BdElfFiles
bd_elf_files_find (BdSymbolSearch *search, const BdLibraryId *id, GCancellable *cancellable)
{
  Finder self = { search, cancellable, bd_library_id_normalize (id) };

  self.build_id = g_ascii_strdown (self.id.build_id, -1);
  self.candidates = bd_symbol_files_new ();

  try_by_name (&self);
  try_by_build_id (&self);
  if (bd_library_id_is_checkable (&self.id) || self.found.binary != NULL)
    {
      bd_symbol_search_add_single_files (search, self.candidates);
      try_candidates (&self, REFUSE_QUIETLY);
    }
  try_by_debug_link (&self);

  if (!has_dwarf (&self))
    try_download (&self, BD_DEBUGINFOD_DEBUG_FILE);
  if (self.found.binary == NULL)
    try_download (&self, BD_DEBUGINFOD_BINARY);

  g_free (self.build_id);
  g_ptr_array_unref (self.candidates);
  return self.found;
}

void
bd_elf_files_clear (BdElfFiles *self)
{
  g_clear_pointer (&self->binary, bd_elf_file_free);
  g_clear_pointer (&self->debug, bd_elf_file_free);
  g_clear_pointer (&self->refusal, bd_diagnostic_free);
}
