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

  const char
      *thread_markers; /* only threads with such markers stay: see bd_marker_terms_find_tracks() */
  gboolean merge_runs;
  BdStripFlags strip;
  const GArray *stamps; /* from bd_join(), for merging; may be NULL */
} BdEdits;

/* Returns the edited profile, or a new reference to @profile if there is nothing to do. */
BdProfile *bd_edits_apply (const BdEdits *self,
                           const BdProfile *profile,
                           GCancellable *cancellable,
                           GError **error);

/* Whether applying @query for good would change anything. */
gboolean bd_query_hides_anything (const BdQuery *query);

/* Returns a flag for each track: whether a marker or a span on it matches @text. Free it with
 * g_free().
 *
 * @text is terms between commas, of which one must match. A term is as for a marker search; or it
 * is `field:value`, where the field is `name`, `cat`, `type` or a key of the payload; or it is
 * `-field:value`, which rules a marker out. Fails with BD_ERROR_BAD_QUERY, also if no track
 * matches.
 */
gboolean *bd_marker_terms_find_tracks (const BdProfile *profile, const char *text, GError **error);

/* Lays the repetitions of a workload on the same threads. Returns @profile with like-named
 * processes that do not overlap in time made one, and likewise their threads, under the ids of the
 * first. Where those processes are repetitions of the work, the result marks them as runs
 * (profile/bd-runs.h). It warns if it finds nothing to merge, or no runs.
 */
BdProfile *bd_run_merging_apply (const BdProfile *profile, const GArray *stamps, GError **error);
