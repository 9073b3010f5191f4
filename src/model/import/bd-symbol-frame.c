#include "import/bd-symbol-frame.h"

#include "symbols/bd-named-frame.h"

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
