#pragma once

#include "formats/pprof/bd-pprof-document.h"

/* A pprof file can name the frames that are of no interest, such as those of the allocator, with
 * two regular expressions: `drop_frames`, and `keep_frames` for the exceptions.
 *
 * Returns a flag for each of the document's functions, for g_free(). Returns NULL if the file drops
 * nothing, or with a warning if an expression is bad or takes too long.
 */
guint8 *bd_pprof_find_dropped_functions (const BdPprofDocument *document, BdBuilder *builder);
