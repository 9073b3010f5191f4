#pragma once

#include "analysis/query/bd-transform.h"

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
  GPtrArray *transforms; /* NULL for none. Copies share it, so use the functions below */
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

/* Selects the tracks of the page, if the profile has both those and the browser's own. Returns
 * whether it has.
 */
gboolean bd_query_choose_page (BdQuery *self, const BdProfile *profile);

void bd_query_set_search (BdQuery *self, const char *search);

/* Transforms apply in the order in which they were added. */
guint bd_query_get_n_transforms (const BdQuery *self);
const BdTransform *bd_query_get_transform (const BdQuery *self, guint position);
void bd_query_add_transform (BdQuery *self, const BdTransform *transform);
void bd_query_remove_transform (BdQuery *self, guint position);
gboolean bd_query_has_same_transforms (const BdQuery *self, const BdQuery *other);

/* See bd_transform_remap(). A transform that names a function which is gone is removed. */
void bd_query_remap (BdQuery *self, const BdFunctionIndex *function_map);

gboolean bd_query_has_track (const BdQuery *self, BdTrackIndex track);
gboolean bd_query_has_range (const BdQuery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdQuery, bd_query_free)
