#include "formats/simpleperf/bd-android-frame.h"

#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-symbol-frame.h"
#include "symbols/jit/bd-runtime-code.h"

gboolean
bd_android_path_is_kernel (BdSlice path)
{
  return bd_slice_has_prefix (path, BD_KERNEL_LIBRARY_NAME) || bd_slice_has_suffix (path, ".ko");
}

/* Returns NULL for native code. */
static const char *
find_java_tier (BdSlice path)
{
  static const char *const bytecode[] = { ".dex", ".vdex", ".jar", ".apk" };
  static const char *const jit[] = { "[JIT ", "_jit_app_cache", "_jit_zygote_cache",
                                     "/TemporaryFile-" };

  if (bd_slice_has_suffix (path, ".oat") || bd_slice_has_suffix (path, ".odex"))
    return "aot";

  for (gsize i = 0; i < G_N_ELEMENTS (bytecode); i++)
    if (bd_slice_has_suffix (path, bytecode[i]))
      return "interpreter";

  for (gsize i = 0; i < G_N_ELEMENTS (jit); i++)
    if (bd_slice_find (path, jit[i]) != NULL)
      return "jit";

  return NULL;
}

BdFrame
bd_android_frame_describe (BdBuilder *builder, BdSlice symbol, BdSlice path, BdSlice build_id)
{
  const char *tier = find_java_tier (path);

  if (tier == NULL)
    return bd_symbol_frame_describe (builder, symbol,
                                     bd_native_frame_add_library (builder, path, build_id),
                                     bd_android_path_is_kernel (path));

  BdFrame frame = bd_symbol_frame_describe (builder, symbol, 0, FALSE);

  frame.category =
      bd_builder_add_category (builder, bd_builder_add_string (builder, "Java"), BD_ROLE_SCRIPT);
  frame.tier = bd_builder_add_string (builder, tier);

  return frame;
}
