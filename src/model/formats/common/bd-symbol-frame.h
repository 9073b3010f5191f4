#pragma once

#include "profile/bd-builder.h"

/* Returns a frame, not yet added, for a symbol, mangled or not, or the name in a JIT map. It has
 * no address or line, so that all samples in one function share it. @library may be 0.
 */
BdFrame bd_symbol_frame_describe (BdBuilder *builder,
                                  BdSlice symbol,
                                  BdLibraryIndex library,
                                  gboolean is_kernel);

/* Where the code of a symbol lies. */
typedef struct
{
  BdLibraryIndex library;
  gboolean is_kernel;
  guint32 inline_depth;
} BdSymbolPlace;

/* Adds that frame, and appends it to @frames. A name that lists inlined methods gives a frame for
 * each, from the outermost on.
 */
void bd_symbol_frame_add_all (BdBuilder *builder,
                              BdSlice symbol,
                              const BdSymbolPlace *place,
                              BdIndexColumn *frames);

/* Tells whether @path is a JIT map, or one of the files that `perf inject --jit` writes. */
gboolean bd_symbol_frame_is_jit_module (BdSlice path);

/* Returns the library for a module as perf and bcc print it, or 0 if they call it unknown. */
BdLibraryIndex bd_symbol_frame_add_module (BdBuilder *builder, BdSlice path);

BdCategoryIndex bd_symbol_frame_add_kernel_category (BdBuilder *builder);
