#pragma once

#include "edit/bd-edits.h"
#include "session/bd-job.h"
#include "symbols/bd-symbol-search.h"

/* The edits that the user asked for at once. They apply in the order of the fields. */
typedef struct
{
  gboolean keep_shown;
  char *join_path; /* these three may be NULL */
  char *labels;    /* as for bd_label_rules_load() */
  char *thread_markers;
  gboolean merge_runs;
  BdStripFlags strip;

  /* What they apply to. */
  BdJobInput *input;
  BdSymbolSearch *symbols;
} BdEditRequest;

BdEditRequest *bd_edit_request_new (void);
void bd_edit_request_free (BdEditRequest *self);

/* For a worker. Returns the edited profile, and the query to show it with. */
BdJobInput *
bd_edit_request_run (const BdEditRequest *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdEditRequest, bd_edit_request_free)
