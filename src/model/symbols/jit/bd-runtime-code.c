#include "symbols/jit/bd-runtime-code.h"

BdLibraryIndex
bd_runtime_code_add_kernel (BdBuilder *builder, const char *build_id)
{
  BdLibrary library = { .name = bd_builder_add_string (builder, BD_KERNEL_LIBRARY_NAME) };

  library.build_id = bd_builder_add_string (builder, build_id);
  return bd_builder_add_library (builder, &library);
}

char *
bd_runtime_code_dup_module_name (const char *path)
{
  static const char *const suffixes[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst" };
  g_autofree char *base = g_path_get_basename (path);

  /* perf records just the name where it does not find the file. */
  if (path[0] == '[' && g_str_has_suffix (path, "]"))
    return g_strdup (path);

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_has_suffix (base, suffixes[i]))
      {
        base[strlen (base) - strlen (suffixes[i])] = '\0';
        return g_strconcat ("[", g_strdelimit (base, "-", '_'), "]", NULL);
      }

  return NULL;
}

BdLibraryIndex
bd_runtime_code_add_module (BdBuilder *builder,
                            const char *name,
                            const char *path,
                            const char *build_id)
{
  BdLibrary library = { .name = bd_builder_add_string (builder, name) };

  library.path = bd_builder_add_string (builder, path);
  library.debug_name = bd_builder_add_string (builder, BD_KERNEL_LIBRARY_NAME);
  library.build_id = bd_builder_add_string (builder, build_id);
  return bd_builder_add_library (builder, &library);
}
