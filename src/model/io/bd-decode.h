#pragma once

#include "io/bd-source.h"

/* How many times over a file may be compressed. */
#define BD_DECODE_MAX_LAYERS 4

/* Takes @source and returns its content: decompressed, as UTF-8 if it was UTF-16, and without a
 * byte order mark. All of this is found from the bytes. Decoding runs on a thread of its own.
 */
BdSource *bd_source_decode (BdSource *source, GError **error);

/* The layers. Each takes @inner. A stream that ends early fails with BD_ERROR_CUT_SHORT, after
 * giving all that it can.
 */
BdSource *bd_source_new_gzip (BdSource *inner);
BdSource *bd_source_new_zstd (BdSource *inner);
BdSource *bd_source_new_utf16 (BdSource *inner, gboolean big_endian);

/* Reads @inner on another thread, a few blocks ahead. */
BdSource *bd_source_new_read_ahead (BdSource *inner);
