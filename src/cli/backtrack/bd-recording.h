#pragma once

#include "analysis/backtrack/bd-objective-list.h"
#include "cli/bd-loading.h"

/* A profile with all that Backtrack needs to answer questions about it. */
typedef struct
{
  const char *name; /* what messages call the file */
  BdProfile *profile;
  const BdCausalGraph *graph;
  BdWalker *walker;
  BdObjectiveList *objectives;
} BdRecording;

/* Prints the warnings of the profile and of its graph. Borrows @path. */
BdRecording *bd_recording_open (const BdLoadSettings *settings, const char *path, GError **error);
void bd_recording_free (BdRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRecording, bd_recording_free)
