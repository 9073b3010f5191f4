#include "config.h"

#include "symbols/elf/bd-elf-source.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n.h>

#include "symbols/bd-trust.h"
#include "symbols/elf/bd-dwarf.h"

typedef struct
{
  BdSymbolSearch *search;
  const BdLibraryId *id;
  GCancellable *cancellable;
} Request;

/* dwz moves shared DWARF to a supplement. Left to itself, libdw would take any file at its path,
 * unchecked. */
static gboolean
attach_supplement (BdElfSource *self, const Request *request)
{
  const char *path;
  const void *id_bytes;
  gssize n_id_bytes = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &path, &id_bytes);

  if (n_id_bytes <= 0)
    return n_id_bytes == 0;

  g_autofree char *id = bd_elf_format_id (id_bytes, (gsize) n_id_bytes);
  g_autofree char *folder = g_path_get_dirname (self->fullest->file->path);
  g_autofree char *whole_folder = g_canonicalize_filename (folder, NULL);
  g_autofree char *resolved = g_canonicalize_filename (path, whole_folder);
  g_auto (BdElfFiles) files = bd_elf_files_find (
      request->search, &(BdLibraryId){ .path = resolved, .build_id = id }, request->cancellable);

  self->supplement =
      files.debug != NULL ? g_steal_pointer (&files.debug) : g_steal_pointer (&files.binary);
  self->supplement_dwarf = self->supplement != NULL ? bd_dwarf_begin (self->supplement) : NULL;
  dwarf_setalt (self->dwarf, self->supplement_dwarf);

  return self->supplement_dwarf != NULL;
}

static void
open_dwarf (BdElfSource *self, const Request *request)
{
  self->dwarf = bd_dwarf_begin (self->fullest);
  if (self->dwarf != NULL && attach_supplement (self, request))
    {
      bd_dwarf_meet_units (self->dwarf);
      return;
    }

  g_autoptr (GError) error = g_error_new_literal (
      BD_ERROR, BD_ERROR_MALFORMED,
      self->dwarf != NULL ? _ ("the file that holds its shared DWARF is missing")
                          : _ ("its DWARF is damaged, or compressed in an unknown way"));

  bd_refusal_add_error (&self->files.refusal, self->fullest->file, error);
  g_clear_pointer (&self->dwarf, dwarf_end);
}

/* A source is kept for later look-ups, which may never come. */
static void
drop_pages (const BdElfSource *self)
{
  bd_elf_file_drop_pages (self->files.binary);
  bd_elf_file_drop_pages (self->files.debug);
  bd_elf_file_drop_pages (self->supplement);
}

static gpointer
source_new (BdSymbolSearch *search, gconstpointer data)
{
  const Request *request = data;
  BdElfSource *self = g_new0 (BdElfSource, 1);

  g_mutex_init (&self->lock);
  self->files = bd_elf_files_find (request->search, request->id, request->cancellable);
  self->fullest = self->files.debug != NULL ? self->files.debug : self->files.binary;

  if (self->fullest != NULL && bd_elf_file_has_dwarf (self->fullest))
    open_dwarf (self, request);
  if (self->files.binary != NULL && self->files.debug == NULL)
    self->embedded = bd_elf_file_open_embedded (self->files.binary);

  drop_pages (self);
  return self;
}

static void
source_free (gpointer data)
{
  BdElfSource *self = data;

  dwarf_end (self->dwarf);
  dwarf_end (self->supplement_dwarf);
  bd_elf_file_free (self->supplement);
  bd_elf_file_free (self->embedded);
  bd_elf_files_clear (&self->files);
  g_mutex_clear (&self->lock);
  g_free (self);
}

BdElfSource *
bd_elf_source_get (BdSymbolSearch *search, const BdLibraryId *id, GCancellable *cancellable)
{
  g_autofree char *files = bd_symbol_search_dup_key (search, "elf", id);
  g_autofree char *trust = bd_library_id_is_checkable (id) ? NULL : bd_trust_dup_key (search, id);
  g_autofree char *key = g_strjoin ("\n", files, trust, NULL);

  return bd_symbol_search_ensure (search, key, source_new, &(Request){ search, id, cancellable },
                                  source_free);
}

gboolean
bd_elf_source_convert_offset (BdElfSource *self, guint64 offset, guint64 *address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const BdElfFile *binary = self->files.binary;

  if (binary == NULL || !bd_elf_file_convert_offset (binary, offset, address))
    return FALSE;

  *address -= bd_elf_file_get_base (binary);
  return TRUE;
}

static void
look_up_elf_addresses (BdLookup *lookup, gpointer data)
{
  const BdElfSource *self = data;
  const BdElfFile *tables[] = { self->files.binary, self->files.debug, self->embedded };
  g_auto (BdSymbolMatch) match = { 0 };

  if (!bd_symbol_match_init (&match, lookup))
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (tables[i] != NULL)
      bd_elf_symbols_offer (tables[i], &match);
  bd_symbol_match_finish (&match);

  if (self->dwarf != NULL)
    bd_dwarf_look_up (self->dwarf, &match, lookup);
  else
    bd_symbol_match_add_names (&match, lookup);

  if (self->files.binary != NULL)
    bd_elf_symbols_name_stubs (self->files.binary, lookup);
}

BdSymbolFile *
bd_elf_source_look_up (BdElfSource *self, BdLookup *lookup)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->fullest == NULL)
    return NULL;

  bd_lookup_run_at_base (lookup, bd_elf_file_get_base (self->fullest), look_up_elf_addresses, self);
  drop_pages (self);
  return bd_symbol_file_ref (self->fullest->file);
}
