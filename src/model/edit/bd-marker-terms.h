#pragma once

#include "profile/bd-profile.h"

/* The terms by which `--keep-threads-with-markers` chooses threads. */

/* Returns a flag for each track: whether a marker or a span on it matches @text. Free it with
 * g_free().
 *
 * @text is terms between commas, of which one must match. A term is as for a marker search; or it
 * is `field:value`, where the field is `name`, `cat`, `type` or a key of the payload; or it is
 * `-field:value`, which rules a marker out. Fails with BD_ERROR_BAD_QUERY, also if no track
 * matches.
 */
gboolean *bd_marker_terms_find_tracks (const BdProfile *profile, const char *text, GError **error);
