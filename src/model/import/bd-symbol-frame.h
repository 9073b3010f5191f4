#pragma once

#include "profile/bd-builder.h"

/* Returns a frame, not yet added, for a symbol, mangled or not, or the name in a JIT map. It has
 * no address or line, so that all samples in one function share it. @library may be 0.
 */
BdFrame bd_symbol_frame_describe (BdBuilder *builder,
                                  BdSlice symbol,
                                  BdLibraryIndex library,
                                  gboolean is_kernel);

BdCategoryIndex bd_symbol_frame_add_kernel_category (BdBuilder *builder);
