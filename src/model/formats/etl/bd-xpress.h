#pragma once

#include "base/bd-slice.h"

/* Microsoft's Xpress compression in its plain LZ77 form, which [MS-XCA] describes. */

/* Fills @out with exactly @size bytes. Returns FALSE if @packed is damaged, or holds fewer. */
gboolean bd_xpress_unpack (BdSlice packed, char *out, gsize size);
