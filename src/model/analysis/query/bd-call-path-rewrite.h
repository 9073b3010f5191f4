#pragma once

#include "analysis/query/bd-call-path-table.h"

/* The steps from one path table to the next. Each takes time linear in the paths plus the stacks,
 * and never looks at a sample. Use them through bd_call_path_table_new(), which keeps recent
 * results.
 */

/* Fails when memory runs out, or for a bad pattern. */
BdCallPathTable *bd_call_path_rewrite_transform (const BdProfile *profile,
                                                 const BdCallPathTable *paths,
                                                 const BdTransform *transform,
                                                 GError **error);

/* Fails only when memory runs out. */
BdCallPathTable *bd_call_path_rewrite_filter (const BdProfile *profile,
                                              const BdCallPathTable *paths,
                                              BdFrameFilter frames,
                                              GError **error);
