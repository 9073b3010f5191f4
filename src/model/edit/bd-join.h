#pragma once

#include "profile/bd-profile.h"

/* Joining makes one profile of several files of the same run. */

/* Returns one profile with the threads of all @profiles, of which there is at least one.
 *
 * Profiles on one clock keep their times, and a thread that two of them recorded in different
 * metrics is one thread. Any other profile is moved to follow those before it. Ids that would clash
 * get the profile's number as a suffix: "42.2". Fails as bd_copier_finish() does.
 *
 * @stamps may be NULL. It gets a BdRunStamp for each profile with times, for merging runs later.
 */
BdProfile *
bd_join (const BdProfile *const *profiles, guint n_profiles, GArray *stamps, GError **error);
