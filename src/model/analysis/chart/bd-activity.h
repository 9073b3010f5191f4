#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"

#define BD_ACTIVITY_N_BINS 1024
#define BD_ACTIVITY_N_ROLES (BD_ROLE_KERNEL + 1)
#define BD_ACTIVITY_MAX_LANES 256

/* The weight that falls in a stretch of time, for each BdRole. */
typedef struct
{
  float weights[BD_ACTIVITY_N_ROLES];
} BdActivityBin;

typedef struct
{
  BdTrackIndex track;
  double busy_weight;  /* of the rows that are not idle */
  BdActivityBin *bins; /* BD_ACTIVITY_N_BINS equal parts of the range */
} BdActivityLane;

/* When each thread was busy, and with what, in a size that does not depend on the recording's. */
typedef struct
{
  BdRange range;
  BdActivityLane *lanes; /* busiest first, for the tracks that have timed rows in the metric */
  guint n_lanes;         /* at most BD_ACTIVITY_MAX_LANES */
  double full_weight;    /* of a bin that is drawn at full height; rare peaks are above it */
} BdActivity;

/* The rows that @query leaves in, on all tracks and over the profile's whole range. A row's weight
 * is spread over the time that BdSampleClock gives it. Fails when cancelled, and as
 * bd_row_filter_new() does.
 */
BdActivity *bd_activity_new_for_query (const BdProfile *profile,
                                       const BdQuery *query,
                                       GCancellable *cancellable,
                                       GError **error);
void bd_activity_free (BdActivity *self);

/* Gives the mean bin of @lane within @range, as a share of the full weight. The roles add up to at
 * most 1.
 */
BdActivityBin bd_activity_get_levels (const BdActivity *self, guint lane, BdRange range);

/* Returns BD_NONE for a track that has no lane. */
guint bd_activity_find_lane (const BdActivity *self, BdTrackIndex track);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdActivity, bd_activity_free)
