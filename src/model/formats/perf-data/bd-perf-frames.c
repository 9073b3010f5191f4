#include "formats/perf-data/bd-perf-frames.h"

#include "formats/common/bd-native-frame.h"
#include "formats/simpleperf/bd-simpleperf-symbols.h"
#include "symbols/jit/bd-runtime-code.h"

#define CACHE_SLOTS (1 << 15)
#define KERNEL_EPOCH (BD_NONE - 1)

typedef struct
{
  guint64 address;
  BdEpoch epoch;
  guint32 frame_plus_one;
} Slot;

struct BdPerfFrames
{
  BdBuilder *builder;
  const BdPerfHeader *header;
  const BdMappings *mappings;
  BdStringId kernel_name;
  BdStringId kernel_build_id;
  BdIdMap known; /* frames by the mapping that put the code there, and the address */

  /* Spares most look-ups the search for that mapping. A newer address evicts an older one. */
  Slot cache[CACHE_SLOTS];
};

BdPerfFrames *
bd_perf_frames_new (const BdPerfHeader *header,
                    const BdMappings *mappings,
                    BdStringId kernel_build_id)
{
  BdPerfFrames *self = g_new0 (BdPerfFrames, 1);

  self->builder = header->builder;
  self->header = header;
  self->mappings = mappings;
  self->kernel_name = bd_builder_add_string (self->builder, BD_KERNEL_LIBRARY_NAME);
  self->kernel_build_id = kernel_build_id != 0
                              ? kernel_build_id
                              : bd_perf_header_get_build_id (header, self->kernel_name);

  return self;
}

void
bd_perf_frames_free (BdPerfFrames *self)
{
  bd_id_map_clear (&self->known);
  g_free (self);
}

/* The builder's strings move as it grows. */
static char *
dup_string (const BdPerfFrames *self, BdStringId id)
{
  return bd_slice_dup (bd_builder_get_string (self->builder, id));
}

static BdFrame
describe_unnamed (BdPerfFrames *self,
                  BdLibraryIndex library,
                  const char *path,
                  guint64 address,
                  BdAddressKind kind)
{
  return bd_native_frame_describe_address (self->builder, library, bd_slice_from_string (path),
                                           address, kind);
}

static BdStringId
add_evidence (BdPerfFrames *self, BdEvidence evidence)
{
  g_autofree char *text = bd_evidence_format (&evidence);

  return bd_builder_add_string (self->builder, text);
}

static BdStringId
get_build_id (const BdPerfFrames *self, const BdMapping *mapping)
{
  return mapping->build_id != 0 ? mapping->build_id
                                : bd_perf_header_get_build_id (self->header, mapping->name);
}

/* @module is the kernel's mapping at an address, or NULL. */
static BdLibraryIndex
add_kernel_library (BdPerfFrames *self, const BdMapping *module, char **name)
{
  g_autofree char *kernel_build_id = dup_string (self, self->kernel_build_id);
  BdLibraryIndex kernel = bd_runtime_code_add_kernel (self->builder, kernel_build_id);

  /* Users who may not see the kernel's addresses record each module at 0. */
  g_autofree char *path =
      module != NULL && module->start != 0 ? dup_string (self, module->name) : NULL;

  *name = path != NULL ? bd_runtime_code_dup_module_name (path) : NULL;
  if (*name == NULL)
    {
      *name = g_strdup (BD_KERNEL_LIBRARY_NAME);
      return kernel;
    }

  g_autofree char *build_id = dup_string (self, get_build_id (self, module));

  return bd_runtime_code_add_module (self->builder, *name, path, build_id);
}

static BdFrame
describe_kernel (BdPerfFrames *self, guint64 address)
{
  BdEpoch epoch = bd_mappings_find_epoch (self->mappings, BD_PERF_KERNEL_PID, G_MAXINT64);
  const BdMapping *module = bd_mappings_find (self->mappings, epoch, address);
  const BdMapping kernel = { .name = self->kernel_name };
  g_autofree char *name = NULL;
  BdLibraryIndex library = add_kernel_library (self, module, &name);
  BdSlice symbol = bd_simpleperf_symbols_find (&self->header->symbols,
                                               module != NULL ? module : &kernel, address);

  if (symbol.len > 0)
    return bd_symbol_frame_describe (self->builder, symbol, library, TRUE);

  BdFrame frame = describe_unnamed (self, library, name, address, BD_ADDRESS_ABSOLUTE);

  frame.category = bd_symbol_frame_add_kernel_category (self->builder);
  return frame;
}

static BdFrame
describe_anonymous (BdPerfFrames *self, const BdMapping *mapping, guint64 address)
{
  BdStringId evidence =
      add_evidence (self, bd_perf_evidence_describe_jit_file (&self->header->evidence, mapping));
  BdLibraryIndex library =
      bd_runtime_code_add_jit (self->builder, (guint32) mapping->pid, evidence);

  return describe_unnamed (self, library, BD_JIT_LIBRARY_NAME, address, BD_ADDRESS_ABSOLUTE);
}

static BdFrame
describe_mapped (BdPerfFrames *self, const BdMapping *mapping, guint64 address)
{
  BdSlice symbol = bd_simpleperf_symbols_find (&self->header->symbols, mapping, address);

  if (symbol.len == 0 && mapping->flags & BD_MAPPING_ANONYMOUS)
    return describe_anonymous (self, mapping, address);

  g_autofree char *path = dup_string (self, mapping->name);
  g_autofree char *build_id = dup_string (self, get_build_id (self, mapping));

  if (symbol.len > 0)
    return bd_android_frame_describe (self->builder, symbol, bd_slice_from_string (path),
                                      bd_slice_from_string (build_id));

  BdLibraryIndex library =
      *build_id != '\0'
          ? bd_native_frame_add_library (self->builder, bd_slice_from_string (path),
                                         bd_slice_from_string (build_id))
          : bd_native_frame_add_unidentified_library (
                self->builder, bd_slice_from_string (path),
                add_evidence (self,
                              bd_perf_evidence_describe_binary (&self->header->evidence, mapping)));

  return describe_unnamed (self, library, path, address - mapping->start + mapping->file_offset,
                           BD_ADDRESS_FILE_OFFSET);
}

static BdFrame
describe_user (BdPerfFrames *self, const BdMapping *mapping, guint64 address)
{
  if (mapping == NULL)
    return describe_unnamed (self, 0, "", 0, BD_ADDRESS_NONE);
  if (!(mapping->flags & BD_MAPPING_JIT))
    return describe_mapped (self, mapping, address);

  g_autofree char *name = dup_string (self, mapping->name);

  return bd_symbol_frame_describe (self->builder, bd_slice_from_string (name), 0, FALSE);
}

/* Returns the mapping or the JIT compiler's load that holds @address, or NULL. */
static const BdMapping *
find_code (const BdPerfFrames *self, BdEpoch epoch, guint64 address)
{
  const BdMapping *mapping = bd_mappings_find (self->mappings, epoch, address);

  if (mapping != NULL && !(mapping->flags & BD_MAPPING_ANONYMOUS))
    return mapping;

  const BdMapping *load = bd_mappings_find_jit (self->mappings, epoch, address);

  return load != NULL ? load : mapping;
}

static BdFrameIndex
ensure_frame (BdPerfFrames *self, BdEpoch epoch, guint64 address)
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

BdFrameIndex
bd_perf_frames_find_user (BdPerfFrames *self, BdEpoch epoch, guint64 address)
{
  Slot *slot = &self->cache[bd_hash_mix ((guint64) epoch << 32, address) % CACHE_SLOTS];

  if (G_UNLIKELY (slot->address != address || slot->epoch != epoch || slot->frame_plus_one == 0))
    *slot = (Slot){ address, epoch, ensure_frame (self, epoch, address) + 1 };

  return slot->frame_plus_one - 1;
}

BdFrameIndex
bd_perf_frames_find_kernel (BdPerfFrames *self, guint64 address)
{
  return bd_perf_frames_find_user (self, KERNEL_EPOCH, address);
}

BdFrameIndex
bd_perf_frames_add_label (BdPerfFrames *self, const char *label)
{
  BdFunction function = { .name = bd_builder_add_string (self->builder, label) };

  return bd_builder_add_plain_frame (self->builder, &function, 0);
}
