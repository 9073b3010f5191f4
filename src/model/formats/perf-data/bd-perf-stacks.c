#include "formats/perf-data/bd-perf-stacks.h"

#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-stack-cache.h"
#include "symbols/jit/bd-runtime-code.h"

#define CACHE_SLOTS (1 << 15)
#define KERNEL_EPOCH (BD_NONE - 1)

typedef struct
{
  guint64 address;
  BdEpoch epoch;
  guint32 frame_plus_one;
} Slot;

struct BdPerfStacks
{
  BdBuilder *builder;
  const BdPerfHeader *header;
  const BdMappings *mappings;
  BdMapping kernel; /* only its name and its build id */
  BdIdMap known;    /* frames by the mapping that put the code there, and the address */

  /* Spares most look-ups the search for that mapping. A newer address evicts an older one. */
  Slot cache[CACHE_SLOTS];

  BdStackCache known_callers;
  BdFingerprint fingerprints[BD_PERF_CHAIN_MAX_DEPTH]; /* of the chain, up to each address */
};

BdPerfStacks *
bd_perf_stacks_new (const BdPerfSurvey *survey)
{
  BdPerfStacks *self = g_new0 (BdPerfStacks, 1);

  self->builder = survey->header->builder;
  self->header = survey->header;
  self->mappings = survey->mappings;
  self->kernel.name = bd_builder_add_string (self->builder, BD_KERNEL_LIBRARY_NAME);
  self->kernel.build_id = survey->kernel_build_id;

  return self;
}

void
bd_perf_stacks_free (BdPerfStacks *self)
{
  bd_id_map_clear (&self->known);
  bd_stack_cache_clear (&self->known_callers);
  g_free (self);
}

/* The builder's strings move as it grows. */
static char *
dup_string (const BdPerfStacks *self, BdStringId id)
{
  return bd_slice_dup (bd_builder_get_string (self->builder, id));
}

static char *
dup_build_id (const BdPerfStacks *self, const BdMapping *mapping)
{
  return dup_string (self, bd_perf_header_get_build_id (self->header, mapping));
}

static BdStringId
add_evidence (BdPerfStacks *self, BdEvidence evidence)
{
  g_autofree char *text = bd_evidence_format (&evidence);

  return bd_builder_add_string (self->builder, text);
}

static BdFrame
describe_kernel (BdPerfStacks *self, guint64 address)
{
  BdEpoch epoch = bd_mappings_find_epoch (self->mappings, BD_PERF_KERNEL_PID, G_MAXINT64);
  const BdMapping *module = bd_mappings_find (self->mappings, epoch, address);
  g_autofree char *kernel_build_id = dup_build_id (self, &self->kernel);
  BdLibraryIndex library = bd_runtime_code_add_kernel (self->builder, kernel_build_id);

  /* Users who may not see the kernel's addresses record each module at 0. */
  g_autofree char *path =
      module != NULL && module->start != 0 ? dup_string (self, module->name) : NULL;
  g_autofree char *name = path != NULL ? bd_runtime_code_dup_module_name (path) : NULL;

  if (name != NULL)
    {
      g_autofree char *build_id = dup_build_id (self, module);

      library = bd_runtime_code_add_module (self->builder, name, path, build_id);
    }

  BdSlice symbol = bd_simpleperf_symbols_find (&self->header->symbols,
                                               module != NULL ? module : &self->kernel, address);

  if (symbol.len > 0)
    return bd_symbol_frame_describe (self->builder, symbol, library, TRUE);

  BdFrame frame = bd_native_frame_describe_address (
      self->builder, library, bd_slice_from_string (name != NULL ? name : BD_KERNEL_LIBRARY_NAME),
      address, BD_ADDRESS_ABSOLUTE);

  frame.category = bd_symbol_frame_add_kernel_category (self->builder);
  return frame;
}

static BdFrame
describe_anonymous (BdPerfStacks *self, const BdMapping *mapping, guint64 address)
{
  BdStringId evidence =
      add_evidence (self, bd_perf_evidence_describe_jit_file (&self->header->evidence, mapping));
  BdLibraryIndex library =
      bd_runtime_code_add_jit (self->builder, (guint32) mapping->pid, evidence);

  return bd_native_frame_describe_address (self->builder, library,
                                           bd_slice_from_string (BD_JIT_LIBRARY_NAME), address,
                                           BD_ADDRESS_ABSOLUTE);
}

static BdFrame
describe_mapped (BdPerfStacks *self, const BdMapping *mapping, guint64 address)
{
  BdSlice symbol = bd_simpleperf_symbols_find (&self->header->symbols, mapping, address);

  if (symbol.len == 0 && mapping->flags & BD_MAPPING_ANONYMOUS)
    return describe_anonymous (self, mapping, address);

  g_autofree char *path = dup_string (self, mapping->name);
  g_autofree char *build_id = dup_build_id (self, mapping);

  if (symbol.len > 0)
    return bd_android_frame_describe (self->builder, symbol, bd_slice_from_string (path),
                                      bd_slice_from_string (build_id));

  BdEvidence evidence = bd_perf_evidence_describe_binary (&self->header->evidence, mapping);
  BdLibraryIndex library = bd_native_frame_add_library_with_evidence (
      self->builder, bd_slice_from_string (path), bd_slice_from_string (build_id),
      *build_id == '\0' ? add_evidence (self, evidence) : 0);

  return bd_native_frame_describe_address (self->builder, library, bd_slice_from_string (path),
                                           address - mapping->start + mapping->file_offset,
                                           BD_ADDRESS_FILE_OFFSET);
}

static BdFrame
describe_user (BdPerfStacks *self, const BdMapping *mapping, guint64 address)
{
  if (mapping == NULL)
    return bd_native_frame_describe_address (self->builder, 0, BD_SLICE_EMPTY, 0, BD_ADDRESS_NONE);
  if (!(mapping->flags & BD_MAPPING_JIT))
    return describe_mapped (self, mapping, address);

  g_autofree char *name = dup_string (self, mapping->name);

  return bd_symbol_frame_describe (self->builder, bd_slice_from_string (name), 0, FALSE);
}

/* Returns the mapping or the JIT compiler's load that holds @address, or NULL. */
static const BdMapping *
find_code (const BdPerfStacks *self, BdEpoch epoch, guint64 address)
{
  const BdMapping *mapping = bd_mappings_find (self->mappings, epoch, address);

  if (mapping != NULL && !(mapping->flags & BD_MAPPING_ANONYMOUS))
    return mapping;

  const BdMapping *load = bd_mappings_find_jit (self->mappings, epoch, address);

  return load != NULL ? load : mapping;
}

static BdFrameIndex
ensure_frame (BdPerfStacks *self, BdEpoch epoch, guint64 address)
{
  gboolean is_kernel = epoch == KERNEL_EPOCH;
  const BdMapping *mapping = is_kernel ? NULL : find_code (self, epoch, address);
  guint64 scope = is_kernel ? 1 : (guintptr) mapping;

  /* Chains through code without frame pointers hold arbitrary numbers, which are all one frame. */
  guint64 id = scope != 0 ? address : 0;
  BdFrameIndex index = bd_id_map_get (&self->known, scope, id);

  if (index == BD_NONE)
    {
      BdFrame frame =
          is_kernel ? describe_kernel (self, address) : describe_user (self, mapping, address);

      index = bd_builder_add_frame (self->builder, &frame);
      bd_id_map_set (&self->known, bd_builder_get_allocator (self->builder), scope, id, index);
    }

  return index;
}

static inline BdFrameIndex
find_frame (BdPerfStacks *self, BdEpoch epoch, guint64 address)
{
  Slot *slot = &self->cache[bd_hash_mix ((guint64) epoch << 32, address) % CACHE_SLOTS];

  if (G_UNLIKELY (slot->address != address || slot->epoch != epoch || slot->frame_plus_one == 0))
    *slot = (Slot){ address, epoch, ensure_frame (self, epoch, address) + 1 };

  return slot->frame_plus_one - 1;
}

/* Leaves out the leaf, which differs far more often than its callers do. */
static void
fingerprint_callers (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain)
{
  BdFingerprint callers = bd_fingerprint_start ((guint64) epoch << 32 | base);

  for (guint32 i = chain->n_addresses; i-- > 1;)
    {
      if (G_UNLIKELY (i + 1 == chain->n_kernel))
        callers = bd_fingerprint_extend (callers, PERF_CONTEXT_KERNEL);

      callers = bd_fingerprint_extend (callers, chain->addresses[i]);
      self->fingerprints[i] = callers;
    }
}

BdStackIndex
bd_perf_stacks_add (BdPerfStacks *self, BdEpoch epoch, BdStackIndex base, const BdPerfChain *chain)
{
  BdStackIndex stack = BD_NONE;
  guint32 n_new = MIN (1, chain->n_addresses);

  fingerprint_callers (self, epoch, base, chain);
  while (n_new < chain->n_addresses &&
         (stack = bd_stack_cache_find (&self->known_callers, self->fingerprints[n_new])) == BD_NONE)
    n_new++;

  if (stack == BD_NONE)
    stack = base;

  for (guint32 i = n_new; i-- > 0;)
    {
      BdFrameIndex frame =
          find_frame (self, i < chain->n_kernel ? KERNEL_EPOCH : epoch, chain->addresses[i]);

      stack = bd_builder_add_stack (self->builder, stack, frame);
      if (i > 0)
        bd_stack_cache_add (&self->known_callers, bd_builder_get_allocator (self->builder),
                            self->fingerprints[i], stack);
    }

  return stack;
}
