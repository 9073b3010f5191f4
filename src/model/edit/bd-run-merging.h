#pragma once

#include "profile/bd-profile.h"

/* Merging runs lays the repetitions of a workload on the same threads, one after another. */

/* Returns @profile with like-named processes that do not overlap in time made one, and likewise
 * their threads, under the ids of the first. Where those processes are repetitions of the work, the
 * result marks them as runs (profile/bd-runs.h). It warns if it finds nothing to merge, or no runs.
 */
BdProfile *bd_run_merging_apply (const BdProfile *profile, GError **error);
