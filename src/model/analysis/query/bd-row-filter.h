#pragma once

#include "analysis/query/bd-call-path-table.h"
#include "profile/bd-series-cursor.h"

/* The rows that a query leaves in, whatever its tracks, range and metric: those that are not idle
 * if it hides these, not dropped by a transform, and of the markers and sizes that it asks for.
 *
 *   g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);
 *   BdSeriesCursor cursor = bd_row_filter_walk (filter, track, query->metric, query->range);
 *
 *   while (bd_series_cursor_next (&cursor))
 *     total += cursor.weight;
 *
 * Immutable. Without transforms it costs nothing to make; with them, make it in a worker.
 */
typedef struct BdRowFilter BdRowFilter;

/* Fails as bd_call_path_table_new() does. */
BdRowFilter *bd_row_filter_new (const BdProfile *profile, const BdQuery *query, GError **error);
void bd_row_filter_free (BdRowFilter *self);

/* The cursor borrows from @self. A row with a duration comes once for each marker that it meets. */
BdSeriesCursor bd_row_filter_walk (const BdRowFilter *self,
                                   BdTrackIndex track,
                                   BdMetricIndex metric,
                                   BdRange range);

/* For what is not a series, such as spans: the stretches of time in which @track counts. They are
 * sorted and apart. With no transform about markers there is one, BD_RANGE_ALL.
 */
const BdRange *
bd_row_filter_get_windows (const BdRowFilter *self, BdTrackIndex track, guint32 *n_windows);

/* Returns a flag for each of the profile's stacks: whether its last frame is still a frame under
 * the query's transforms and frame filter. Free it with g_free().
 */
guint8 *bd_query_find_shown_frames (const BdQuery *query, const BdProfile *profile, GError **error);

/* Whether the two queries would give the same filter. */
gboolean bd_row_filter_is_same (const BdQuery *query, const BdQuery *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRowFilter, bd_row_filter_free)
