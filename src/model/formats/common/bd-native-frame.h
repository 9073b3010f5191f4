#pragma once

#include "profile/bd-builder.h"

/* Frames for formats that give a module, an address, a name and a source file apart. */

/* The library is named after the last part of @path. Returns 0 if that is empty. Neither slice may
 * point into the builder.
 */
BdLibraryIndex bd_native_frame_add_library (BdBuilder *builder, BdSlice path, BdSlice build_id);

/* Adds the bare name of a function whose @symbol comes from a binary, and may be mangled. */
BdStringId bd_native_frame_add_name (BdBuilder *builder, BdSlice symbol);

/* The same for a library that has BdLibrary.evidence in place of a build id. */
BdLibraryIndex
bd_native_frame_add_unidentified_library (BdBuilder *builder, BdSlice path, BdStringId evidence);

/* Returns a frame, not yet added, for code without a name. Until it gets symbols, all such code in
 * a library is one function, `[libc.so.6]`.
 */
BdFrame bd_native_frame_describe_address (BdBuilder *builder,
                                          BdLibraryIndex library,
                                          BdSlice library_path,
                                          guint64 address,
                                          BdAddressKind kind);

/* Returns @stack, or for BD_NONE one that stands in for it, so that its cost stays in the total. */
BdStackIndex bd_native_frame_ensure_stack (BdBuilder *builder, BdStackIndex stack);
