#pragma once

#include "profile/bd-profile.h"

typedef enum
{
  BD_FRAMES_ALL,
  BD_FRAMES_JS,
  BD_FRAMES_NATIVE,
} BdFrameFilter;

/* What the user is looking at: a small value that belongs to one profile. Copy it and set fields;
 * a query that a worker holds is never changed.
 */
typedef struct
{
  GArray *tracks; /* of BdTrackIndex, ascending; NULL for all. See bd_query_set_tracks() */
  BdRange range;  /* BD_RANGE_ALL when there is no selection */
  BdMetricIndex metric;
  gboolean hide_idle;
  BdFrameFilter frames;
  gboolean inverted;
  char *search; /* NULL for none. It marks functions, and changes no number */
} BdQuery;

/* All threads, the whole time, the default metric, and the stacks as stored. */
BdQuery *bd_query_new (const BdProfile *profile);
BdQuery *bd_query_copy (const BdQuery *self);
void bd_query_free (BdQuery *self);
gboolean bd_query_equal (const BdQuery *self, const BdQuery *other);

/* @tracks is in any order; NULL selects all. */
void bd_query_set_tracks (BdQuery *self, const BdTrackIndex *tracks, guint n_tracks);
void bd_query_set_search (BdQuery *self, const char *search);

gboolean bd_query_has_track (const BdQuery *self, BdTrackIndex track);
gboolean bd_query_has_range (const BdQuery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdQuery, bd_query_free)
