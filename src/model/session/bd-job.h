#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"

/* Jobs: the one way in which a front end runs work in the background. A job runs a function in a
 * worker thread and hands the result to the main thread. Only its newest run matters, so starting
 * it cancels the run before. All of these calls belong to the main thread.
 */

/* Counts the jobs that are under way for one owner, so that a window can tell when what it shows is
 * complete. It emits `changed` when it becomes busy or idle.
 */
#define BD_TYPE_JOB_GROUP (bd_job_group_get_type ())
G_DECLARE_FINAL_TYPE (BdJobGroup, bd_job_group, BD, JOB_GROUP, GObject)

BdJobGroup *bd_job_group_new (void);
gboolean bd_job_group_is_busy (BdJobGroup *self);

/* Runs in a worker thread, and returns NULL only with @error set. Each request's function is one.
 */
typedef gpointer (*BdJobFunc) (gpointer input, GCancellable *cancellable, GError **error);

/* What a job does. Define it statically. */
typedef struct
{
  BdJobFunc run;

  /* Runs in the main thread, and takes @result, which is NULL when there is an @error. It is not
   * called for a run that was cancelled.
   */
  void (*done) (gpointer owner, gpointer result, const GError *error);

  /* These may run in either thread, so neither value may hold a widget. */
  GDestroyNotify free_input;
  GDestroyNotify free_result; /* for a result that came too late */
} BdJobKind;

typedef struct BdJob BdJob;

/* @group is busy from the start of a run until its `done` has returned. It may be NULL, for work
 * that nobody waits for. @owner is borrowed: it frees the job when it is disposed of.
 */
BdJob *bd_job_new (const BdJobKind *kind, BdJobGroup *group, gpointer owner);

/* Cancels the run, and does not wait for its thread. */
void bd_job_free (BdJob *self);

/* Takes @input, and cancels the run before. */
void bd_job_start (BdJob *self, gpointer input);
void bd_job_cancel (BdJob *self);
gboolean bd_job_is_running (const BdJob *self);

/* A profile with a query: what opening and editing give, and what most jobs start from. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
} BdJobInput;

BdJobInput *bd_job_input_new (const BdProfile *profile, const BdQuery *query);
void bd_job_input_free (BdJobInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdJobInput, bd_job_input_free)
