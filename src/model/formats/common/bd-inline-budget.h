#pragma once

#include "io/bd-input.h"

/* Where a format lists an address's inlined frames once, each use of that address costs the file a
 * byte or two and the profile all of those frames. This keeps their number in proportion to the
 * bytes read. Start with a zeroed struct.
 */
typedef struct
{
  guint64 n_frames;
} BdInlineBudget;

/* Counts @n_frames more. If that is too many, it fails @input and returns FALSE. */
gboolean bd_inline_budget_spend (BdInlineBudget *self, BdInput *input, guint32 n_frames);
