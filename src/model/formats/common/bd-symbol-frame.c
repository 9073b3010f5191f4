#include "formats/common/bd-symbol-frame.h"

#include "base/bd-tokens.h"
#include "formats/common/bd-native-frame.h"
#include "symbols/bd-named-frame.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/names/bd-jvm-name.h"

BdCategoryIndex
bd_symbol_frame_add_kernel_category (BdBuilder *builder)
{
  return bd_builder_add_category (builder, bd_builder_add_string (builder, "Kernel"),
                                  BD_ROLE_KERNEL);
}

BdFrame
bd_symbol_frame_describe (BdBuilder *builder,
                          BdSlice symbol,
                          BdLibraryIndex library,
                          gboolean is_kernel)
{
  BdFrame frame = bd_named_frame_describe (builder, symbol, BD_SLICE_EMPTY, 0, library);

  if (is_kernel && frame.category == 0)
    frame.category = bd_symbol_frame_add_kernel_category (builder);

  return frame;
}

void
bd_symbol_frame_add_all (BdBuilder *builder,
                         BdSlice symbol,
                         const BdSymbolPlace *place,
                         BdIndexColumn *frames)
{
  guint32 n_frames = bd_jvm_name_count_inlined (symbol);

  for (guint32 i = 0; i < n_frames; i++)
    {
      BdFrame frame =
          bd_symbol_frame_describe (builder, bd_jvm_name_take_inlined (&symbol, n_frames - i),
                                    place->library, place->is_kernel);

      frame.inline_depth = place->inline_depth + i;
      bd_column_append (bd_builder_get_allocator (builder), frames,
                        bd_builder_add_frame (builder, &frame));
    }
}

gboolean
bd_symbol_frame_is_jit_module (BdSlice path)
{
  BdSlice name = bd_tokens_get_base_name (path);

  return (bd_slice_has_prefix (name, "perf-") && bd_slice_has_suffix (name, ".map")) ||
         (bd_slice_has_prefix (name, "jitted-") && bd_slice_has_suffix (name, ".so"));
}

BdLibraryIndex
bd_symbol_frame_add_module (BdBuilder *builder, BdSlice path)
{
  BdSlice name = bd_tokens_get_base_name (path);

  /* These files are named after the process, and would keep two runs from matching. */
  if (bd_symbol_frame_is_jit_module (path))
    return bd_builder_add_library (
        builder, &(BdLibrary){ .name = bd_builder_add_string (builder, BD_JIT_LIBRARY_NAME) });
  if (bd_slice_is (name, "[unknown]") || bd_slice_is (name, "unknown"))
    return 0;

  return bd_native_frame_add_library (builder, path, BD_SLICE_EMPTY);
}
