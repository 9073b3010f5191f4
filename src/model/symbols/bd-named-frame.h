#pragma once

#include "profile/bd-builder.h"
#include "symbols/names/bd-jit-name.h"

/* Turns a symbol into a frame of a profile, with the name trimmed by the rules of its language. */

/* Adds the bare name of a function in any language. @symbol may be mangled. */
BdStringId bd_named_frame_add_name (BdBuilder *builder, BdSlice symbol);

/* Returns a frame, not yet added, for a symbol, mangled or not, or for the name in a JIT map. @file
 * and @line say where the function is defined, and may be empty and 0. Only JIT code gets a
 * category.
 */
BdFrame bd_named_frame_describe (BdBuilder *builder,
                                 BdSlice symbol,
                                 BdSlice file,
                                 guint32 line,
                                 BdLibraryIndex library);

/* The same for a JIT compiler's code, where the parts of its name are known already. */
BdFrame bd_named_frame_describe_jit (BdBuilder *builder, const BdJitName *parts);
