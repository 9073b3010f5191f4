#pragma once

#include <gio/gio.h>

#include "analysis/chart/bd-time-axis.h"
#include "analysis/query/bd-row-filter.h"

/* An activity says when each thread was busy, and with what. It is immutable, and answers for any
 * range without reading all rows: it keeps the sums of blocks of rows, and reads only the blocks
 * that a boundary between two bins cuts.
 *
 * A row's weight is spread evenly over the time that BdSampleClock gives it. Weights are counted in
 * whole quanta, so that the order of adding cannot matter, and blocks give exactly what a pass over
 * the rows would. For example, a row of 10 quanta that lasts from bin 0.5 to bin 2.0 has 3 of them
 * before bin 1 and all 10 before bin 2. It adds 3 to bin 0 and 7 to bin 1.
 */

#define BD_ACTIVITY_N_BINS 1024
#define BD_ACTIVITY_N_ROLES (BD_ROLE_KERNEL + 1)
#define BD_ACTIVITY_MAX_LANES 256

/* The weight that falls in a stretch of time, for each BdRole. */
typedef struct
{
  float weights[BD_ACTIVITY_N_ROLES];
} BdActivityBin;

typedef struct BdActivitySummary BdActivitySummary;

typedef struct
{
  BdTrackIndex track;
  double busy_weight;         /* of the rows that are not idle */
  BdActivitySummary *summary; /* private */
} BdActivityLane;

typedef struct
{
  BdRange range;         /* the profile's, but never empty */
  BdActivityLane *lanes; /* busiest first, for the tracks that have timed rows in the metric */
  guint n_lanes;         /* at most BD_ACTIVITY_MAX_LANES */
  double full_weight;    /* of a bin of @range that is drawn at full height; rare peaks are above */
  double quantum;        /* a power of two, of which the metric's whole weight has under 2^52 */

  BdProfile *profile;
  BdRowFilter *filter;
} BdActivity;

/* Sums up the rows that @query leaves in, on all tracks and over the profile's whole range, in time
 * linear in the rows. Fails when it is cancelled or memory runs out, and as bd_row_filter_new()
 * does.
 */
BdActivity *bd_activity_new_for_query (const BdProfile *profile,
                                       const BdQuery *query,
                                       GCancellable *cancellable,
                                       GError **error);
void bd_activity_free (BdActivity *self);

/* Cuts @range, which is not empty, into BD_ACTIVITY_N_BINS equal parts, and returns the weight of
 * @lane in each. Free the result with g_free().
 */
BdActivityBin *bd_activity_sum_bins (const BdActivity *self, guint lane, BdRange range);

/* Sets @levels to the height of the graph of @lane at each pixel of @axis. The roles of a pixel add
 * up to at most 1.
 */
void bd_activity_get_levels (const BdActivity *self,
                             guint lane,
                             const BdTimeAxis *axis,
                             BdActivityBin *levels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdActivity, bd_activity_free)
