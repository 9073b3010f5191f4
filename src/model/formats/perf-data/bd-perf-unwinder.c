#include "formats/perf-data/bd-perf-unwinder.h"

#include "base/bd-swar-word.h"
#include "formats/perf-data/bd-call-frame-rule.h"
#include "symbols/elf/bd-elf-finder.h"

#define NO_RULE (BD_NONE - 1)
#define MAX_NAMED_LIBRARIES 3

/* Register numbers are DWARF's, except for the one of the program counter. */
typedef struct
{
  guint n_registers;
  guint8 perf_numbers[BD_N_REGISTERS];
  guint perf_pc;
  guint stack_pointer;
  guint frame_pointer;
  guint64 address_mask; /* AArch64 signs return addresses in their upper bits */
} Architecture;

static const Architecture x86_64 = {
  17,
  { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
  .perf_pc = 8,
  .stack_pointer = 7,
  .frame_pointer = 6,
  .address_mask = G_MAXUINT64,
};

static const Architecture aarch64 = {
  32,
  { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 },
  .perf_pc = 32,
  .stack_pointer = 31,
  .frame_pointer = 29,
  .address_mask = (G_GUINT64_CONSTANT (1) << 48) - 1,
};

typedef struct
{
  BdStringId path;
  BdElfFiles files;
  Dwarf_CFI *eh_frame;
  Dwarf *dwarf; /* for `.debug_frame`; opened only when `.eh_frame` lacks an address */
  gboolean has_opened_dwarf;
} Library;

struct BdPerfUnwinder
{
  const BdPerfHeader *header;
  const BdMappings *mappings;
  BdSymbolSearch *search;
  BdAllocator *allocator;

  BD_COLUMN (Library) libraries;
  BdIdMap library_indexes; /* by file and build id */
  BD_COLUMN (BdCallFrameRule) rules;
  BdIdMap rule_indexes; /* by library and file offset */
  BdCallFrameStore store;

  unsigned long long n_stacks;
  unsigned long long n_unsupported;
  unsigned long long n_endings[BD_STEP_IMPOSSIBLE + 1];
};

BdPerfUnwinder *
bd_perf_unwinder_new (const BdPerfSurvey *survey, BdSymbolSearch *search)
{
  BdPerfUnwinder *self = g_new0 (BdPerfUnwinder, 1);

  self->header = survey->header;
  self->mappings = survey->mappings;
  self->search = search;
  self->allocator = bd_builder_get_allocator (self->header->builder);

  return self;
}

void
bd_perf_unwinder_free (BdPerfUnwinder *self)
{
  for (guint32 i = 0; i < self->libraries.len; i++)
    {
      Library *library = &self->libraries.items[i];

      g_clear_pointer (&library->eh_frame, dwarf_cfi_end);
      g_clear_pointer (&library->dwarf, dwarf_end);
      bd_elf_files_clear (&library->files);
    }

  bd_column_clear (&self->libraries);
  bd_id_map_clear (&self->library_indexes);
  bd_column_clear (&self->rules);
  bd_id_map_clear (&self->rule_indexes);
  bd_column_clear (&self->store.recipes);
  bd_column_clear (&self->store.operations);
  g_free (self);
}

static const char *
get_string (const BdPerfUnwinder *self, BdStringId id)
{
  return bd_builder_get_string (self->header->builder, id).data;
}

static Library
open_library (const BdPerfUnwinder *self, const BdMapping *mapping)
{
  BdStringId path = mapping->name;
  BdEvidence known = bd_perf_evidence_describe_binary (&self->header->evidence, mapping);
  g_autofree char *evidence = bd_evidence_format (&known);
  g_autofree char *name = g_path_get_basename (get_string (self, path));
  BdLibraryId id = { .name = name,
                     .path = get_string (self, path),
                     .build_id =
                         get_string (self, bd_perf_header_get_build_id (self->header, mapping)),
                     .evidence = evidence };
  Library library = { path, bd_elf_files_find (self->search, &id, NULL) };

  if (library.files.binary != NULL)
    library.eh_frame = dwarf_getcfi_elf (library.files.binary->elf);

  return library;
}

/* Returns an index past the end once the allocator has failed. */
static guint32
ensure_library (BdPerfUnwinder *self, const BdMapping *mapping)
{
  guint32 index = bd_id_map_get (&self->library_indexes, mapping->file, mapping->build_id);

  if (index != BD_NONE)
    return index;

  index = self->libraries.len;
  bd_column_append (self->allocator, &self->libraries, open_library (self, mapping));
  bd_id_map_set (&self->library_indexes, self->allocator, mapping->file, mapping->build_id, index);

  return index;
}

static Dwarf_CFI *
get_debug_frame (Library *library)
{
  const BdElfFile *file =
      library->files.debug != NULL ? library->files.debug : library->files.binary;

  if (!library->has_opened_dwarf && (bd_elf_file_find_section (file, ".debug_frame") != NULL ||
                                     bd_elf_file_find_section (file, ".zdebug_frame") != NULL))
    library->dwarf = dwarf_begin_elf (file->elf, DWARF_C_READ, NULL);

  library->has_opened_dwarf = TRUE;
  return library->dwarf != NULL ? dwarf_getcfi (library->dwarf) : NULL;
}

/* Returns NULL if the library's tables do not cover @offset. */
static const BdCallFrameRule *
ensure_rule (BdPerfUnwinder *self, guint32 library_index, guint64 offset)
{
  guint32 index = bd_id_map_get (&self->rule_indexes, library_index, offset);

  if (index == BD_NONE)
    {
      Library *library = &self->libraries.items[library_index];
      BdCallFrameRule rule;
      guint64 address;

      index = NO_RULE;
      if (bd_elf_file_convert_offset (library->files.binary, offset, &address) &&
          (bd_call_frame_rule_read (&rule, &self->store, self->allocator, library->eh_frame,
                                    address) ||
           bd_call_frame_rule_read (&rule, &self->store, self->allocator, get_debug_frame (library),
                                    address)))
        {
          index = self->rules.len;
          bd_column_append (self->allocator, &self->rules, rule);
        }
      bd_id_map_set (&self->rule_indexes, self->allocator, library_index, offset, index);
    }

  return index < self->rules.len ? &self->rules.items[index] : NULL;
}

/* JIT code and the vDSO have no file with tables, but they keep frame pointers. */
static BdStepResult
follow_frame_pointer (const Architecture *architecture, BdMachineState *state)
{
  guint64 *frame_pointer = &state->registers[architecture->frame_pointer];
  guint64 *stack_pointer = &state->registers[architecture->stack_pointer];
  guint64 frame = *frame_pointer;

  if (frame < *stack_pointer || frame % 8 != 0)
    return BD_STEP_IMPOSSIBLE;
  if (!bd_machine_state_read (state, frame, frame_pointer) ||
      !bd_machine_state_read (state, frame + 8, &state->pc))
    return BD_STEP_PAST_DUMP;

  *stack_pointer = frame + 16;
  return BD_STEP_OK;
}

static gboolean
is_pseudo_file (const BdPerfUnwinder *self, BdStringId path)
{
  return get_string (self, path)[0] == '[';
}

/* Moves @state from the frame at @address to its caller. */
static BdStepResult
step (BdPerfUnwinder *self,
      const Architecture *architecture,
      const BdMapping *mapping,
      guint64 address,
      BdMachineState *state,
      gboolean *is_interrupted)
{
  *is_interrupted = FALSE;
  if (mapping->flags & BD_MAPPING_ANONYMOUS)
    return follow_frame_pointer (architecture, state);

  guint32 index = ensure_library (self, mapping);

  if (index >= self->libraries.len || self->libraries.items[index].files.binary == NULL)
    return is_pseudo_file (self, mapping->name) ? follow_frame_pointer (architecture, state)
                                                : BD_STEP_NO_BINARY;

  const BdCallFrameRule *rule =
      ensure_rule (self, index, address - mapping->start + mapping->file_offset);

  if (rule == NULL)
    return follow_frame_pointer (architecture, state);

  *is_interrupted = rule->is_signal_frame;
  return bd_call_frame_rule_apply (rule, &self->store, architecture->stack_pointer, state);
}

static BdStepResult
unwind (BdPerfUnwinder *self,
        const Architecture *architecture,
        BdEpoch epoch,
        BdMachineState *state,
        BdPerfChain *chain)
{
  const guint64 *stack_pointer = &state->registers[architecture->stack_pointer];
  guint64 address = state->pc;
  const BdMapping *mapping = bd_mappings_find (self->mappings, epoch, address);

  /* A sample in user code has its leaf already. */
  if (chain->n_addresses == chain->n_kernel)
    chain->addresses[chain->n_addresses++] = address;

  for (gboolean may_be_leaf = TRUE;
       mapping != NULL && chain->n_addresses < BD_PERF_CHAIN_MAX_DEPTH;)
    {
      guint64 callee_stack_pointer = *stack_pointer;
      gboolean is_interrupted;
      BdStepResult result = step (self, architecture, mapping, address, state, &is_interrupted);

      if (result != BD_STEP_OK)
        return result;

      state->pc &= architecture->address_mask;
      if (state->pc == 0)
        return BD_STEP_ROOT;

      /* A caller's frame lies above its callee's, unless a signal changed stacks. Only a leaf can
       * do without a frame.
       */
      if (!is_interrupted && *stack_pointer < callee_stack_pointer + (may_be_leaf ? 0 : 1))
        break;

      may_be_leaf = is_interrupted;
      address = state->pc - (is_interrupted ? 0 : 1);
      mapping = bd_mappings_find (self->mappings, epoch, address);
      if (mapping != NULL)
        chain->addresses[chain->n_addresses++] = address;
    }

  return BD_STEP_IMPOSSIBLE;
}

static gboolean
read_register (const BdPerfAttr *attr, const BdPerfFields *fields, guint number, guint64 *value)
{
  guint64 bit = G_GUINT64_CONSTANT (1) << number;
  gsize slot = (gsize) __builtin_popcountll (attr->user_register_mask & (bit - 1));
  gboolean is_recorded = (attr->user_register_mask & bit) != 0;

  *value = is_recorded ? bd_swar_word_load (fields->user_registers.data + 8 * slot) : 0;
  return is_recorded;
}

/* A file that was cut short does not name its machine, but perf's choice of registers does. */
static const Architecture *
find_architecture (const BdPerfUnwinder *self, const BdPerfAttr *attr)
{
  const guint64 x86_64_mask = 0xff0fff;
  const guint64 aarch64_mask = 0x1ffffffff;
  const char *name = get_string (self, self->header->architecture);
  guint64 mask = name[0] == '\0' ? attr->user_register_mask : 0;

  if (g_str_equal (name, "x86_64") || mask == x86_64_mask)
    return &x86_64;
  if (g_str_equal (name, "aarch64") || g_str_equal (name, "arm64") || mask == aarch64_mask)
    return &aarch64;

  return NULL;
}

void
bd_perf_unwinder_complete (BdPerfUnwinder *self,
                           BdEpoch epoch,
                           const BdPerfAttr *attr,
                           const BdPerfFields *fields,
                           BdPerfChain *chain)
{
  const Architecture *architecture = find_architecture (self, attr);
  BdMachineState state = { .stack = fields->user_stack };

  if (chain->n_addresses > chain->n_kernel + 1 || chain->n_addresses == BD_PERF_CHAIN_MAX_DEPTH)
    return;

  self->n_stacks++;
  if (architecture == NULL || fields->user_abi != PERF_SAMPLE_REGS_ABI_64 ||
      !read_register (attr, fields, architecture->perf_pc, &state.pc))
    {
      self->n_unsupported++;
      return;
    }

  for (guint i = 0; i < architecture->n_registers; i++)
    read_register (attr, fields, architecture->perf_numbers[i], &state.registers[i]);

  state.stack_address = state.registers[architecture->stack_pointer];
  self->n_endings[unwind (self, architecture, epoch, &state, chain)]++;
}

static char *
list_missing_libraries (const BdPerfUnwinder *self)
{
  GString *list = g_string_new (NULL);
  guint n = 0;

  for (guint32 i = 0; i < self->libraries.len && n <= MAX_NAMED_LIBRARIES; i++)
    {
      const Library *library = &self->libraries.items[i];

      if (library->files.binary != NULL || is_pseudo_file (self, library->path))
        continue;

      g_autofree char *name = g_path_get_basename (get_string (self, library->path));

      g_string_append (list, n > 0 ? ", " : "");
      g_string_append (list, n++ < MAX_NAMED_LIBRARIES ? name : "…");
    }

  return g_string_free (list, FALSE);
}

void
bd_perf_unwinder_add_warnings (const BdPerfUnwinder *self)
{
  BdBuilder *builder = self->header->builder;
  unsigned long long n_stacks = self->n_stacks;
  unsigned long long n_missing = self->n_endings[BD_STEP_NO_BINARY];
  unsigned long long n_deep = self->n_endings[BD_STEP_PAST_DUMP];
  unsigned long long n_lost = self->n_endings[BD_STEP_IMPOSSIBLE];

  if (self->n_unsupported > 0)
    bd_builder_warn (builder, BD_WARN_UNWINDING_UNSUPPORTED, self->n_unsupported, n_stacks);

  if (n_missing > 0)
    {
      g_autofree char *names = list_missing_libraries (self);

      bd_builder_warn (builder, BD_WARN_UNWINDING_LACKS_BINARIES, names, n_missing, n_stacks);
    }

  /* A few always fail, in the kernel's page faults and exec, and are not worth a warning. */
  if (n_deep > n_stacks / 100)
    bd_builder_warn (builder, BD_WARN_UNWINDING_PAST_COPY, n_deep, n_stacks);
  if (n_lost > n_stacks / 100)
    bd_builder_warn (builder, BD_WARN_UNWINDING_LACKS_TABLES, n_lost, n_stacks);
}
