#pragma once

#include "analysis/compare/bd-side.h"
#include "cli/bd-command.h"

/* One side as it was typed. Its own threads and range take the place of the shared ones. */
typedef struct
{
  GStrv files;
  BdTrackChoice tracks;
  char *range;
} BdSideOptions;

/* Loads each file once and fills @sides, which are new. Appends the files' warnings to @warnings.
 */
gboolean bd_diff_load_sides (const BdInvocation *invocation,
                             const BdSideOptions options[BD_N_SIDES],
                             BdSplit split,
                             BdSide *const sides[BD_N_SIDES],
                             GStrvBuilder *warnings,
                             GError **error);
