#pragma once

#include "analysis/query/bd-choices.h"
#include "cli/backtrack/bd-recording.h"

/* The options that say what to walk back from, as typed. Each may be NULL. */
typedef struct
{
  char *objective;
  char *occurrence;
  char *at;
  char *from;
  GStrv needs;
} BdGoalOptions;

/* Checks what can be checked before a file is read. */
gboolean
bd_goal_options_check (const BdGoalOptions *self, const BdTrackChoice *threads, GError **error);

/* Returns at least one BdGoal, or NULL on failure. The goals borrow the BdCausalName values that
 * this puts in @needs.
 */
GArray *bd_goal_options_resolve (const BdGoalOptions *self,
                                 const BdTrackChoice *threads,
                                 const BdRecording *recording,
                                 GArray *needs,
                                 GError **error);
