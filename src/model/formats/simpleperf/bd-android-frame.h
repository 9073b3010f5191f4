#pragma once

#include "profile/bd-builder.h"

/* Returns a frame, not yet added, for a @symbol that simpleperf found in the file at @path. A Java
 * method is one function whether it is interpreted or compiled, though each form lies in another
 * file. No slice may point into the builder.
 */
BdFrame
bd_android_frame_describe (BdBuilder *builder, BdSlice symbol, BdSlice path, BdSlice build_id);

gboolean bd_android_path_is_kernel (BdSlice path);
