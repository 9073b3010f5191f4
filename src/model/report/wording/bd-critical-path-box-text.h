#pragma once

#include "analysis/backtrack/bd-critical-path-boxes.h"

/* The boxes of a path in plain words. Free each result with g_free(). */

/* What ran or was awaited, with a URL cut down to its file. It may be empty. */
char *bd_causal_name_dup_short (const BdCausalGraph *graph, BdCausalName name);

/* To be written on the box. It tells whatever the box's colour does. */
char *bd_critical_path_box_dup_label (const BdCriticalPathBox *self,
                                      const BdProfile *profile,
                                      const BdCausalGraph *graph,
                                      const BdCriticalPath *path);

/* One line, with its times. */
char *bd_critical_path_box_describe (const BdCriticalPathBox *self,
                                     const BdProfile *profile,
                                     const BdCausalGraph *graph,
                                     const BdCriticalPath *path);

/* The thread that the box ran on or held up, or BD_NONE. */
BdTrackIndex bd_critical_path_box_get_track (const BdCriticalPathBox *self,
                                             const BdCausalGraph *graph,
                                             const BdCriticalPath *path);
