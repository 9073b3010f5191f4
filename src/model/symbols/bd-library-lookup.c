#include "symbols/bd-library-lookup.h"

#include "base/bd-language.h"
#include "symbols/bd-sidecar.h"
#include "symbols/bd-trust.h"
#include "symbols/breakpad/bd-breakpad.h"
#include "symbols/elf/bd-elf-source.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/macho/bd-macho-source.h"
#include "symbols/pdb/bd-pdb-source.h"

typedef struct
{
  BdLibraryLookup *work;
  const BdProfile *profile;
  BdLibraryId id;
  BdSymbolSearch *search;
  BdAllocator *allocator;
  BdSymbolOutcome outcome;
} Attempt;

static gboolean
is_kernel (const BdLibraryId *id)
{
  return g_str_has_prefix (id->name, "[kernel");
}

static gboolean
is_module (const BdLibraryId *id)
{
  return !is_kernel (id) && g_str_equal (id->debug_name, BD_KERNEL_LIBRARY_NAME);
}

static gboolean
is_runtime_code (const BdLibraryId *id)
{
  return is_kernel (id) || is_module (id) || g_str_equal (id->name, BD_JIT_LIBRARY_NAME);
}

gboolean
bd_library_lookup_accepts (const BdProfile *profile, BdLibraryIndex library, BdAddressKind kind)
{
  const BdLibrary *row = &profile->libraries[library];
  BdLibraryId id = { .name = bd_profile_get_string (profile, row->name),
                     .debug_name = bd_profile_get_string (profile, row->debug_name) };

  return library != 0 && kind != BD_ADDRESS_NONE &&
         (kind == BD_ADDRESS_ABSOLUTE) == is_runtime_code (&id);
}

static int
compare_wanted (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const BdWantedFrame *) a)->address;
  guint64 second = ((const BdWantedFrame *) b)->address;

  return (first > second) - (first < second);
}

/* Returns FALSE if there is nothing to look up. */
static gboolean
list_addresses (BdLibraryLookup *self, BdAllocator *allocator)
{
  qsort (self->wanted.items, self->wanted.len, sizeof (BdWantedFrame), compare_wanted);

  for (guint32 i = 0; i < self->wanted.len && self->wanted.items[i].address != BD_NO_ADDRESS; i++)
    if (i == 0 || self->wanted.items[i].address != self->wanted.items[i - 1].address)
      bd_column_append (allocator, &self->addresses, self->wanted.items[i].address);

  return self->addresses.len > 0 &&
         bd_lookup_init (&self->found, self->addresses.items, self->addresses.len, allocator);
}

/* Takes the @file that was consulted, which may be NULL. Returns whether it named anything. */
static gboolean
settle (Attempt *self, BdSymbolStatus status, BdSymbolFile *file)
{
  gboolean has_names = self->work->found.frames.len > 0;

  if (file == NULL)
    return FALSE;

  bd_symbol_file_unref (self->outcome.file);
  self->outcome.file = file;
  self->outcome.status = has_names ? status : BD_SYMBOLS_STRIPPED;
  return has_names;
}

/* A module has no list of symbols of its own, and the kernel's is found by the kernel's build id.
 */
static BdLibraryId
find_kernel (const BdProfile *profile)
{
  for (BdLibraryIndex i = 1; i < profile->n_libraries; i++)
    if (g_str_equal (bd_profile_get_string (profile, profile->libraries[i].name),
                     BD_KERNEL_LIBRARY_NAME))
      return bd_library_id_from_profile (profile, i);

  return bd_library_id_normalize (&(BdLibraryId){ 0 });
}

static gboolean
look_up_runtime_code (Attempt *self)
{
  BdLookup *found = &self->work->found;
  gboolean in_module = is_module (&self->id);
  BdLibraryId kernel = in_module ? find_kernel (self->profile) : self->id;

  if (!list_addresses (self->work, self->allocator))
    return FALSE;
  if (!in_module && !is_kernel (&self->id))
    return settle (self, BD_SYMBOLS_JIT_MAP, bd_perf_map_look_up (self->search, &self->id, found));

  return settle (self, BD_SYMBOLS_KALLSYMS,
                 bd_kallsyms_look_up (self->search, &kernel, in_module ? self->id.name : NULL,
                                      self->profile->kernel_anchor, found));
}

static gboolean
try_elf (Attempt *self, BdElfSource *elf)
{
  const BdElfFile *binary = elf->files.binary;
  gboolean has_names = settle (self, elf->dwarf != NULL ? BD_SYMBOLS_DWARF : BD_SYMBOLS_ELF,
                               bd_elf_source_look_up (elf, &self->work->found));

  self->outcome.is_unchecked =
      has_names && !bd_library_id_is_checkable (&self->id) &&
      (binary == NULL || !bd_trust_is_proven (self->search, &self->id, binary->file));
  return has_names;
}

/* Only an ELF file, which may be missing, can place a file offset. */
static void
convert_offsets (Attempt *self, BdElfSource *elf)
{
  for (guint32 i = 0; i < self->work->wanted.len; i++)
    {
      BdWantedFrame *wanted = &self->work->wanted.items[i];

      if (self->profile->frames[wanted->frame].address_kind == BD_ADDRESS_FILE_OFFSET &&
          (elf == NULL || !bd_elf_source_convert_offset (elf, wanted->address, &wanted->address)))
        wanted->address = BD_NO_ADDRESS;
    }
}

static void
explain_missing_offsets (Attempt *self, const BdElfSource *elf)
{
  const BdSymbolFile *file =
      elf->fullest != NULL ? elf->fullest->file : bd_breakpad_get (self->search, &self->id)->file;

  if (file != NULL)
    self->outcome =
        (BdSymbolOutcome){ elf->files.binary != NULL ? BD_SYMBOLS_STRIPPED : BD_SYMBOLS_NO_BINARY,
                           bd_symbol_file_ref (file) };
}

/* These serve a library of any kind. */
static gboolean
try_converted_symbols (Attempt *self)
{
  BdLookup *found = &self->work->found;

  return settle (self, BD_SYMBOLS_BREAKPAD, bd_breakpad_look_up (self->search, &self->id, found)) ||
         settle (self, BD_SYMBOLS_SIDECAR, bd_sidecar_look_up (self->search, &self->id, found));
}

/* In this function and the next two, sources with lines and inlined functions go before a bare
 * symbol table. Each returns whether one of those gave names, and left nothing to warn of.
 */
static gboolean
look_up_elf_code (Attempt *self, BdElfSource *elf)
{
  BdLookup *found = &self->work->found;

  convert_offsets (self, elf);

  gboolean has_addresses = list_addresses (self->work, self->allocator);

  found->refusal = bd_diagnostic_copy (elf->files.refusal);
  if (!has_addresses)
    explain_missing_offsets (self, elf);
  else if ((elf->dwarf != NULL && try_elf (self, elf)) || try_converted_symbols (self))
    return TRUE;
  else if (elf->dwarf == NULL)
    try_elf (self, elf);

  return FALSE;
}

static gboolean
look_up_windows_code (Attempt *self, const BdPdbSource *source)
{
  BdLookup *found = &self->work->found;
  gboolean has_lines = source->pdb != NULL && source->pdb->has_lines;

  convert_offsets (self, NULL);
  if (!list_addresses (self->work, self->allocator))
    return FALSE;

  /* The PDB may be damaged in some modules, and name the others. */
  if (has_lines && settle (self, BD_SYMBOLS_PDB, bd_pdb_source_look_up (source, found)))
    return found->refusal == NULL;
  if (try_converted_symbols (self))
    return TRUE;

  if (!has_lines)
    settle (self, BD_SYMBOLS_PDB_PUBLICS, bd_pdb_source_look_up (source, found));
  return FALSE;
}

static gboolean
look_up_macho_code (Attempt *self, BdMachoSource *source)
{
  BdLookup *found = &self->work->found;

  convert_offsets (self, NULL);
  if (!list_addresses (self->work, self->allocator))
    return FALSE;

  if ((source->has_dwarf &&
       settle (self, BD_SYMBOLS_DWARF, bd_macho_source_look_up (source, found))) ||
      try_converted_symbols (self))
    return TRUE;

  if (!source->has_dwarf)
    settle (self, BD_SYMBOLS_MACHO, bd_macho_source_look_up (source, found));
  return FALSE;
}

static gboolean
look_up_file_code (Attempt *self, GCancellable *cancellable)
{
  BdLibraryKind kind = bd_library_id_get_kind (&self->id);

  if (kind == BD_LIBRARY_WINDOWS)
    return look_up_windows_code (self, bd_pdb_source_get (self->search, &self->id));

  BdMachoSource *macho =
      kind != BD_LIBRARY_ELF ? bd_macho_source_get (self->search, &self->id) : NULL;

  /* Where the ids leave the kind open, the files that are found decide. */
  if (macho != NULL && (kind == BD_LIBRARY_MACHO || macho->has_met_macho))
    return look_up_macho_code (self, macho);

  return look_up_elf_code (self, bd_elf_source_get (self->search, &self->id, cancellable));
}

BdSymbolOutcome
bd_library_lookup_run (BdLibraryLookup *self,
                       const BdProfile *profile,
                       BdLibraryIndex library,
                       BdSymbolSearch *search,
                       BdAllocator *allocator,
                       GCancellable *cancellable)
{
  Attempt attempt = {
    .work = self,
    .profile = profile,
    .id = bd_library_id_from_profile (profile, library),
    .search = search,
    .allocator = allocator,
    .outcome.status = BD_SYMBOLS_NOT_FOUND,
  };

  /* Errors become the causes in diagnostics, which are English. */
  bd_language_set_thread_neutral (TRUE);
  if (!(is_runtime_code (&attempt.id) ? look_up_runtime_code (&attempt)
                                      : look_up_file_code (&attempt, cancellable)))
    bd_symbol_outcome_refuse (&attempt.outcome, g_steal_pointer (&self->found.refusal));
  bd_language_set_thread_neutral (FALSE);

  attempt.outcome.name = profile->libraries[library].name;
  return attempt.outcome;
}

void
bd_library_lookup_clear (BdLibraryLookup *self)
{
  bd_column_clear (&self->wanted);
  bd_column_clear (&self->addresses);
  bd_lookup_clear (&self->found);
}
