#pragma once

#include "profile/bd-marker-ref.h"

/* Finds markers and spans by name, category, type, or the value of any field. Keys do not match,
 * and numbers match as the file writes them. For one thread at a time.
 */
typedef struct BdMarkerSearch BdMarkerSearch;

/* @text is as for bd_matcher_new(). Borrows @profile. */
BdMarkerSearch *bd_marker_search_new (const BdProfile *profile, const char *text, GError **error);
void bd_marker_search_free (BdMarkerSearch *self);

gboolean
bd_marker_search_matches_marker (BdMarkerSearch *self, BdTrackIndex track, const BdMarker *marker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdMarkerSearch, bd_marker_search_free)
