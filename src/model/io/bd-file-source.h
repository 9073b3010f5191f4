#pragma once

#include "io/bd-byte-source.h"

/* Byte sources for files that a profile names, such as source code and symbols. */

/* For paths that a profile names, which may be anything: all but regular files count as absent
 * (G_IO_ERROR_NOT_FOUND). Returns a new read-only descriptor, or -1.
 */
int bd_open_regular_file (const char *path, GError **error);
BdByteSource *bd_byte_source_new_for_regular_file (const char *path, GError **error);
