#pragma once

#include "io/bd-input.h"
#include "profile/bd-builder.h"

/* Libraries and frames of native code. The `native` functions are for formats that give a module,
 * an address, a name and a source file apart, and the `symbol` ones for those that give a symbol.
 */

/* The library is named after the last part of @path. Returns 0 if that is empty. Neither slice may
 * point into the builder.
 */
BdLibraryIndex bd_native_frame_add_library (BdBuilder *builder, BdSlice path, BdSlice build_id);

/* Adds the bare name of a function whose @symbol comes from a binary, and may be mangled. */
BdStringId bd_native_frame_add_name (BdBuilder *builder, BdSlice symbol);

/* The same, with the BdLibrary.evidence that stands in for an empty @build_id. */
BdLibraryIndex bd_native_frame_add_library_with_evidence (BdBuilder *builder,
                                                          BdSlice path,
                                                          BdSlice build_id,
                                                          BdStringId evidence);

/* Returns a frame, not yet added, for code without a name. Until it gets symbols, all such code in
 * a library is one function, `[libc.so.6]`.
 */
BdFrame bd_native_frame_describe_address (BdBuilder *builder,
                                          BdLibraryIndex library,
                                          BdSlice library_path,
                                          guint64 address,
                                          BdAddressKind kind);

/* Returns a stack of one frame, whose @name says why there is no real one. */
BdStackIndex bd_native_frame_add_placeholder (BdBuilder *builder, const char *name);

/* Returns @stack, or for BD_NONE one that stands in for it, so that its cost stays in the total. */
BdStackIndex bd_native_frame_ensure_stack (BdBuilder *builder, BdStackIndex stack);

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
} BdSymbolSite;

/* Adds that frame, and appends it to @frames. A name that lists inlined methods gives a frame for
 * each, from the outermost on.
 */
void bd_symbol_frame_add_all (BdBuilder *builder,
                              BdSlice symbol,
                              const BdSymbolSite *site,
                              BdIndexColumn *frames);

/* Tells whether @path is a JIT map, or one of the files that `perf inject --jit` writes. */
gboolean bd_symbol_frame_is_jit_module (BdSlice path);

/* Returns the library for a module as perf and bcc print it, or 0 if they call it unknown. */
BdLibraryIndex bd_symbol_frame_add_module (BdBuilder *builder, BdSlice path);

BdCategoryIndex bd_symbol_frame_add_kernel_category (BdBuilder *builder);

/* Where a format lists an address's inlined frames once, each use of that address costs the file a
 * byte or two and the profile all of those frames. This keeps their number in proportion to the
 * bytes read. Start with a zeroed struct.
 */
typedef struct
{
  guint64 n_frames;
} BdInlineBudget;

/* Counts @n_frames more. If that is too many, it fails @input and returns FALSE. */
gboolean bd_inline_budget_spend (BdInlineBudget *self, BdInput *input, guint32 n_frames);

/* Heap profilers record the callers of malloc(), which in C++ is nearly always `operator new`. Its
 * frames are left out, as heaptrack's own analysis does (accumulatedtracedata.cpp), so that the
 * self cost names the code that allocates.
 *
 * The bare names cover the nothrow and aligned forms. The operator of a class is the program's own
 * code, and stays.
 */
static inline gboolean
bd_is_operator_new (const BdBuilder *builder, BdStringId bare_name)
{
  BdSlice name = bd_builder_get_string (builder, bare_name);

  return bd_slice_is (name, "operator new") || bd_slice_is (name, "operator new[]");
}
