#pragma once

#include <archive.h>

#include "io/bd-source.h"

/* Takes @inner, which is compressed with xz or bzip2, and gives its content. */
BdSource *bd_source_new_xz_or_bzip2 (BdSource *inner);

/* Reports the last failure of @handle. */
void bd_libarchive_set_error (struct archive *handle, GError **error);
