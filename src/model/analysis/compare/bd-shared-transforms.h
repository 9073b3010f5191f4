#pragma once

#include "analysis/compare/bd-side.h"

/* A transform of a comparison applies to every run of both sides, or the difference would be the
 * transform's. A run may lack what it names, as when the function is new: there a focus leaves
 * nothing, and other transforms change nothing. Both functions append to the runs' queries.
 */

/* As bd_choose_transform(), whose error it gives if no run has what @text names. */
gboolean bd_sides_choose_transform (BdSide *const sides[BD_N_SIDES],
                                    BdTransformKind kind,
                                    const char *text,
                                    GError **error);

/* Adds the transforms of @query, which belongs to @profile, which a run of @side is of. Other
 * profiles get them for the functions that match. Fails only when memory runs out.
 */
gboolean bd_sides_share_transforms (BdSide *const sides[BD_N_SIDES],
                                    BdSideIndex side,
                                    const BdProfile *profile,
                                    const BdQuery *query,
                                    GError **error);
