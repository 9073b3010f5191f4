#pragma once

#include "edit/bd-edits.h"
#include "io/bd-input.h"
#include "session/bd-job.h"
#include "session/bd-query-choice.h"
#include "session/bd-session.h"

/* The two requests that make a profile: one starts from files, and one from a profile that is on
 * show. Both then follow a plan of edits, and give the profile with the query to show it with.
 */

/* Edits apply in the order of the fields. Zeroed, the plan changes nothing. */
typedef struct
{
  GStrv joined_paths;  /* profiles and packet captures; may be NULL, like the other pointers */
  GStrv label_sources; /* as for bd_label_rules_load() */
  gboolean keep_shown; /* only what the request's query shows stays */
  char *thread_markers;
  gboolean merge_runs;
  BdStripFlags strip;

  GPtrArray *label_rules; /* set by bd_edit_plan_read_labels() */
} BdEditPlan;

/* Reads the rules once, for all the files that follow this plan. */
gboolean bd_edit_plan_read_labels (BdEditPlan *self, GError **error);
gboolean bd_edit_plan_is_empty (const BdEditPlan *self);
void bd_edit_plan_clear (BdEditPlan *self);

/* Whether @query still means the same after the plan's joins and labels. A join numbers threads and
 * functions anew, and a label may come between the functions of a call path.
 */
gboolean bd_edit_plan_preserves_query (const BdEditPlan *self, const BdQuery *query);

/* Follows a request from the thread that runs it. Either function may be NULL. */
typedef struct
{
  BdProgressFunc progress; /* of the file that is being read */

  /* Gets each file once it is read, and then, with a NULL @path, what the edits make of them. For a
   * packet capture, and for each further part of a recording, @profile is NULL.
   */
  void (*made) (const char *path, const BdProfile *profile, gpointer data);
  gpointer data;
} BdOpenObserver;

typedef struct
{
  BdSession *session;

  /* At least one, and several are joined. A path may be "-", or lead into an archive. An archive
   * with several profiles is a BD_ERROR_BAD_QUERY that lists them.
   */
  GStrv paths;
  gboolean skip_symbols;
  BdEditPlan edits;     /* with its labels read */
  BdQueryChoice choice; /* put to the profile once that is joined and labelled */
  BdOpenObserver observer;
} BdOpenRequest;

/* Several threads may run one request at once. */
BdJobInput *
bd_open_request_run (const BdOpenRequest *self, GCancellable *cancellable, GError **error);

typedef struct
{
  BdSession *session;
  BdJobInput *shown;
  BdEditPlan edits; /* it can keep what is shown only if it preserves that query */
} BdEditRequest;

void bd_edit_request_free (BdEditRequest *self);

/* Reads the plan's labels too. */
BdJobInput *bd_edit_request_run (BdEditRequest *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdEditRequest, bd_edit_request_free)
