#pragma once

#include "analysis/bd-path-table.h"

/* The steps from one path table to the next. Each takes time linear in the paths plus the stacks,
 * and never looks at a sample. Use them through bd_path_table_new(), which keeps recent results.
 */

/* Fails when memory runs out, or for a bad pattern. */
BdPathTable *bd_path_rewrite_transform (const BdProfile *profile,
                                        const BdPathTable *paths,
                                        const BdTransform *transform,
                                        GError **error);

/* Fails only when memory runs out. */
BdPathTable *bd_path_rewrite_filter (const BdProfile *profile,
                                     const BdPathTable *paths,
                                     BdFrameFilter frames,
                                     GError **error);
