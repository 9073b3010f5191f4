#include "symbols/bd-library-lookup.h"

#include "base/bd-language.h"
#include "symbols/bd-sidecar.h"
#include "symbols/bd-trust.h"
#include "symbols/breakpad/bd-breakpad.h"
#include "symbols/elf/bd-elf-source.h"
#include "symbols/jit/bd-kallsyms.h"
#include "symbols/jit/bd-perf-map.h"

/* Of a frame whose file offset could not be converted. It sorts last. */
#define NO_ADDRESS G_MAXUINT64

typedef struct
{
  BdLibraryLookup *work;
  const BdProfile *profile;
  BdLibraryId id;
  BdSymbolSearch *search;
  BdAllocator *allocator;
  BdRefusal refusal;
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

  for (guint32 i = 0; i < self->wanted.len && self->wanted.items[i].address != NO_ADDRESS; i++)
    {
      BdWantedFrame *wanted = &self->wanted.items[i];

      if (i == 0 || wanted->address != wanted[-1].address)
        bd_column_append (allocator, &self->addresses, wanted->address);
      wanted->run = self->addresses.len - 1;
    }

  return self->addresses.len > 0 &&
         bd_lookup_init (&self->found, self->addresses.items, self->addresses.len, allocator);
}

/* Records that @file was consulted, and returns whether it named anything. */
static gboolean
settle (Attempt *self, BdSymbolStatus status, const BdSymbolFile *file)
{
  gboolean has_names = self->work->found.frames.len > 0;

  if (file == NULL)
    return FALSE;

  g_free (self->outcome.file);
  self->outcome.file = bd_symbol_file_dup_label (file);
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

static BdSymbolFile *
look_up_kernel_code (Attempt *self)
{
  gboolean in_module = is_module (&self->id);
  BdLibraryId kernel = in_module ? find_kernel (self->profile) : self->id;

  return bd_kallsyms_look_up (self->search, &kernel, in_module ? self->id.name : NULL,
                              self->profile->kernel_anchor, &self->work->found, &self->refusal);
}

static void
look_up_runtime_code (Attempt *self)
{
  gboolean in_kernel = is_kernel (&self->id) || is_module (&self->id);

  if (!list_addresses (self->work, self->allocator))
    return;

  g_autoptr (BdSymbolFile) file =
      in_kernel ? look_up_kernel_code (self)
                : bd_perf_map_look_up (self->search, &self->id, &self->work->found, &self->refusal);

  if (settle (self, in_kernel ? BD_SYMBOLS_KALLSYMS : BD_SYMBOLS_JIT_MAP, file))
    bd_refusal_clear (&self->refusal);
}

static gboolean
try_elf (Attempt *self, BdElfSource *elf)
{
  const BdSymbolFile *binary = bd_elf_source_get_binary (elf);

  bd_elf_source_look_up (elf, &self->work->found);
  self->outcome.is_unchecked =
      self->work->found.frames.len > 0 && !bd_library_id_is_checkable (&self->id) &&
      (binary == NULL || !bd_trust_is_proven (self->search, &self->id, binary));

  return settle (self, bd_elf_source_has_dwarf (elf) ? BD_SYMBOLS_DWARF : BD_SYMBOLS_ELF,
                 bd_elf_source_get_file (elf));
}

static gboolean
try_breakpad (Attempt *self)
{
  const BdBreakpad *breakpad = bd_breakpad_get (self->search, &self->id);

  bd_refusal_merge (&self->refusal, bd_breakpad_get_refusal (breakpad));
  if (bd_breakpad_get_file (breakpad) != NULL)
    bd_breakpad_look_up (breakpad, &self->work->found);

  return settle (self, BD_SYMBOLS_BREAKPAD, bd_breakpad_get_file (breakpad));
}

static gboolean
try_sidecar (Attempt *self)
{
  const BdSidecar *sidecar = bd_sidecar_get (self->search);

  if (sidecar == NULL)
    return FALSE;

  bd_refusal_merge (&self->refusal, bd_sidecar_get_refusal (sidecar));
  bd_sidecar_look_up (sidecar, &self->id, &self->work->found);

  return self->work->found.frames.len > 0 &&
         settle (self, BD_SYMBOLS_SIDECAR, bd_sidecar_get_file (sidecar));
}

static void
convert_offsets (Attempt *self, BdElfSource *elf)
{
  for (guint32 i = 0; i < self->work->wanted.len; i++)
    {
      BdWantedFrame *wanted = &self->work->wanted.items[i];

      if (self->profile->frames[wanted->frame].address_kind == BD_ADDRESS_FILE_OFFSET &&
          !bd_elf_source_convert_offset (elf, wanted->address, &wanted->address))
        wanted->address = NO_ADDRESS;
    }
}

static void
explain_missing_offsets (Attempt *self, BdElfSource *elf)
{
  const BdSymbolFile *file = bd_elf_source_get_file (elf);

  if (file == NULL)
    file = bd_breakpad_get_file (bd_breakpad_get (self->search, &self->id));

  settle (self, BD_SYMBOLS_STRIPPED, file);
  if (file != NULL && bd_elf_source_get_binary (elf) == NULL)
    self->outcome.status = BD_SYMBOLS_NO_BINARY;
}

/* Sources with lines and inlined functions go before a bare symbol table. */
static void
look_up_file_code (Attempt *self, BdElfSource *elf)
{
  gboolean has_dwarf = bd_elf_source_has_dwarf (elf);

  bd_refusal_merge (&self->refusal, bd_elf_source_get_refusal (elf));
  convert_offsets (self, elf);

  if (!list_addresses (self->work, self->allocator))
    explain_missing_offsets (self, elf);
  else if ((has_dwarf && try_elf (self, elf)) || try_breakpad (self) || try_sidecar (self))
    bd_refusal_clear (&self->refusal);
  else if (!has_dwarf)
    try_elf (self, elf);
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
  if (is_runtime_code (&attempt.id))
    look_up_runtime_code (&attempt);
  else
    look_up_file_code (&attempt, bd_elf_source_get (search, &attempt.id, cancellable));
  bd_language_set_thread_neutral (FALSE);

  if (attempt.refusal.kind != BD_REFUSAL_NONE &&
      !bd_symbol_status_has_names (attempt.outcome.status))
    attempt.outcome.status =
        attempt.refusal.kind == BD_REFUSAL_BROKEN ? BD_SYMBOLS_BROKEN : BD_SYMBOLS_OTHER_BUILD;

  attempt.outcome.problem = attempt.refusal.reason;
  return attempt.outcome;
}

void
bd_library_lookup_clear (BdLibraryLookup *self)
{
  bd_column_clear (&self->wanted);
  bd_column_clear (&self->addresses);
  bd_lookup_clear (&self->found);
}
