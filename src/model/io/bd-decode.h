#pragma once

#include "base/bd-slice.h"
#include "io/bd-byte-source.h"

/* The stack of decoders that turns a file's bytes into its content. */

/* How many times over a file may be compressed. */
#define BD_DECODE_MAX_LAYERS 4

#define BD_BYTE_ORDER_MARK "\xef\xbb\xbf" /* in UTF-8 */

/* Takes @source and returns its content: decompressed, and as UTF-8 without a mark if it starts
 * with a byte order mark. Only signatures decide this, so other bytes pass unchanged. Decompressing
 * runs on a thread of its own.
 */
BdByteSource *bd_byte_source_decode (BdByteSource *source, GError **error);

/* Tells whether bd_byte_source_decode() would change @content. */
gboolean bd_decode_is_needed (BdSlice content);

/* Leaves out the byte order marks at the start of UTF-8 @text. */
BdSlice bd_decode_skip_marks (BdSlice text);

/* Fails if @packed_bytes of a file have become more than the limit on unpacking allows. Each layer
 * asks, since the outermost may give nothing while those inside it work through terabytes.
 */
gboolean bd_decode_check_ratio (guint64 unpacked_bytes, guint64 packed_bytes, GError **error);

/* The same for the bytes that @source has given, against those of the file at its bottom. */
gboolean
bd_byte_source_check_ratio (const BdByteSource *source, guint64 unpacked_bytes, GError **error);

/* The layers. Each takes @inner. A stream that ends early fails with BD_ERROR_CUT_SHORT, after
 * giving all that it can.
 */
BdByteSource *bd_byte_source_new_gzip (BdByteSource *inner);
BdByteSource *bd_byte_source_new_zlib (BdByteSource *inner);
BdByteSource *bd_byte_source_new_zstd (BdByteSource *inner);
BdByteSource *bd_byte_source_new_xz (BdByteSource *inner);
BdByteSource *bd_byte_source_new_bzip2 (BdByteSource *inner);
BdByteSource *bd_byte_source_new_cabinet (BdByteSource *inner);
BdByteSource *bd_byte_source_new_charset (BdByteSource *inner, const char *charset);

/* The ways in which a layer fails. @encoding names the layer, and the bytes are its input's. */
void bd_decode_set_cut_short (GError **error, const char *encoding, guint64 size_bytes);
void
bd_decode_set_damaged (GError **error, const char *encoding, guint64 offset, const char *cause);
void bd_decode_set_no_memory (GError **error);

/* Reads @inner on another thread, a few blocks ahead. */
BdByteSource *bd_byte_source_new_read_ahead (BdByteSource *inner);
