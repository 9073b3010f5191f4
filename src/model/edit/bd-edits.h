#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"
#include "edit/bd-scrubber.h"

/* The steps that make a profile smaller, or fit to share. They apply in the order of the fields,
 * after Join (edit/bd-join.h) and labels (edit/bd-labelling.h). Zeroed, it changes nothing.
 */
typedef struct
{
  /* Only what it shows stays, in all metrics. Its metric, direction and search play no part. */
  const BdQuery *query;

  const char *thread_markers; /* only threads with such markers stay: see edit/bd-marker-terms.h */
  gboolean merge_runs;
  BdStripFlags strip;
} BdEdits;

/* Returns the edited profile, or a new reference to @profile if there is nothing to do. */
BdProfile *bd_edits_apply (const BdEdits *self,
                           const BdProfile *profile,
                           GCancellable *cancellable,
                           GError **error);

/* Whether applying @query for good would change anything. */
gboolean bd_query_hides_anything (const BdQuery *query);
