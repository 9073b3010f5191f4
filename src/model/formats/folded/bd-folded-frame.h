#pragma once

#include "profile/bd-builder.h"

/* What the writers of folded stacks put around the name of a function. */

/* Splits py-spy's `name (file:line)` and rbspy's `name - file:line`. Returns FALSE for other text.
 */
gboolean bd_folded_frame_split_source (BdSlice text, BdSlice *name, BdSlice *file, guint32 *line);

/* Appends the frames that @text stands for to @frames, from the outermost on. That is one frame,
 * unless the name holds inlined methods too.
 */
void bd_folded_frame_parse (BdBuilder *builder, BdSlice text, BdIndexColumn *frames);
