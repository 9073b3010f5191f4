#include "symbols/bd-runtime-code.h"

#define KERNEL_ANCHOR_HOOK "kernel-anchor"

BdLibraryIndex
bd_runtime_code_add_kernel (BdBuilder *builder, const char *build_id)
{
  BdLibrary library = { .name = bd_builder_add_string (builder, BD_KERNEL_LIBRARY_NAME) };

  library.build_id = bd_builder_add_string (builder, build_id);
  return bd_builder_add_library (builder, &library);
}

void
bd_runtime_code_set_kernel_anchor (BdBuilder *builder, const char *symbol, guint64 address)
{
  gsize size = strlen (symbol) + 1;
  BdKernelAnchor *anchor = g_malloc (sizeof *anchor + size);

  anchor->address = address;
  memcpy (anchor->symbol, symbol, size);
  bd_builder_attach (builder, KERNEL_ANCHOR_HOOK, anchor, g_free);
}

const BdKernelAnchor *
bd_runtime_code_get_kernel_anchor (const BdProfile *profile)
{
  const BdKernelAnchor *anchor = bd_profile_get_hook (profile, KERNEL_ANCHOR_HOOK);

  /* Users who may not see the kernel's addresses record zeros. */
  return anchor != NULL && anchor->address != 0 ? anchor : NULL;
}

BdLibraryIndex
bd_runtime_code_add_jit (BdBuilder *builder, guint32 pid)
{
  g_autofree char *path = g_strdup_printf ("/tmp/perf-%u.map", pid);
  BdLibrary library = { .name = bd_builder_add_string (builder, BD_JIT_LIBRARY_NAME) };

  library.path = bd_builder_add_string (builder, path);
  return bd_builder_add_library (builder, &library);
}
