#pragma once

#include "analysis/query/bd-query.h"

/* The stretches of time that the transform `--within-markers` keeps. */

typedef BD_COLUMN (BdRange) BdRangeColumn;

/* Sets @windows to a BdRangeColumn for each track: when it is inside a matching marker or span, for
 * each of the query's transforms about markers at once. The ranges are sorted and apart. @windows
 * is NULL if there is no such transform. The profile keeps the last result, since the search reads
 * every payload. Fails for a bad pattern, or when memory runs out.
 */
gboolean bd_marker_windows_find (const BdProfile *profile,
                                 const BdQuery *query,
                                 GArray **windows,
                                 GError **error);
