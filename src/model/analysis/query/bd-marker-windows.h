#pragma once

#include "analysis/query/bd-query.h"

/* The stretches of time that the transform `--within-markers` keeps. */

typedef BD_COLUMN (BdRange) BdRangeColumn;

/* When each track is inside a matching marker or span, for each of a query's transforms about
 * markers at once. Immutable and reference-counted.
 */
typedef struct
{
  BdRangeColumn *tracks; /* sorted and apart */
  guint32 n_tracks;
} BdMarkerWindows;

/* Sets @windows to NULL if @query has no such transform. The profile keeps the last result, since
 * the search reads every payload. Fails for a bad pattern, or when memory runs out.
 */
gboolean bd_marker_windows_find (const BdProfile *profile,
                                 const BdQuery *query,
                                 BdMarkerWindows **windows,
                                 GError **error);
void bd_marker_windows_unref (BdMarkerWindows *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMarkerWindows, bd_marker_windows_unref)
