#pragma once

#include "analysis/backtrack/bd-critical-path.h"

/* The functions behind a segment or a blocker. They are worked out when asked for, since a path can
 * have more segments than anyone looks at.
 */
#define BD_MAX_PATH_FUNCTIONS 12

/* Heaviest first: by the weight of the samples in which each is the innermost function, and then by
 * that of all that hold it. Where any JavaScript was sampled, only that is named. On a thread
 * without samples, spans stand in for them. Where the scheduler was recorded, the time off the
 * processor counts too, and the kernel's functions are left out.
 */
typedef struct
{
  BdFunctionIndex items[BD_MAX_PATH_FUNCTIONS];
  guint32 len;
} BdCriticalPathFunctions;

BdCriticalPathFunctions
bd_critical_path_functions_for_range (const BdProfile *profile, BdTrackIndex track, BdRange range);

/* Those sampled in a run segment, or the stack in which a thread blocked, innermost first. */
BdCriticalPathFunctions bd_critical_path_functions_for_segment (const BdProfile *profile,
                                                                const BdCausalGraph *graph,
                                                                const BdSegment *segment);

/* Leaves out the system's functions (profile/bd-own-code.h). */
BdCriticalPathFunctions bd_critical_path_functions_keep_own (const BdProfile *profile,
                                                             BdCriticalPathFunctions all);

/* Returns the one function that best says what a thread did in @range, or NULL. */
const char *
bd_critical_path_name_work (const BdProfile *profile, BdTrackIndex track, BdRange range);

/* The title of the blocker's task. A scheduler's tasks are only named after their threads, so those
 * give way to what the thread did.
 */
const char *
bd_blocker_get_title (const BdBlocker *self, const BdProfile *profile, const BdCausalGraph *graph);
