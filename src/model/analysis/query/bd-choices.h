#pragma once

#include "profile/bd-profile.h"

/* Turns what a user typed into parts of a profile. Each failure is a BD_ERROR_BAD_QUERY, whose
 * message may go on for several lines to list what the profile has.
 */

/* Each field is a NULL-terminated list, or NULL. A track is chosen if it matches any of the given
 * threads and any of the given processes. Names match in part, whatever their case.
 */
typedef struct
{
  GStrv tids;
  GStrv threads;
  GStrv pids;
  GStrv processes;
} BdTrackChoice;

void bd_track_choice_clear (BdTrackChoice *self);
gboolean bd_track_choice_is_empty (const BdTrackChoice *self);

/* Returns BdTrackIndex values, ascending. Fails if any one id or name matches nothing, since a
 * mistyped one would otherwise leave a plausible answer.
 */
GArray *bd_choose_tracks (const BdProfile *profile, const BdTrackChoice *choice, GError **error);

/* Returns BD_NONE on failure. */
BdMetricIndex bd_choose_metric (const BdProfile *profile, const char *id, GError **error);

/* Reads milliseconds, or a number with `ns`, `us`, `ms` or `s`. The decimal sign is a point. */
gboolean bd_parse_duration (const char *text, gint64 *duration_ns, GError **error);

/* Reads `FROM..TO`, two such durations. An end that is left out lies as far out as it can. */
gboolean bd_parse_range (const char *text, BdRange *offsets, GError **error);

/* These count from the start of @profile, and give times on the profile's clock. */
gboolean
bd_choose_time (const BdProfile *profile, const char *text, gint64 *time_ns, GError **error);
gboolean
bd_choose_range (const BdProfile *profile, const char *text, BdRange *range, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTrackChoice, bd_track_choice_clear)
