#pragma once

#include <gio/gio.h>

#include "analysis/query/bd-query.h"
#include "app/document/bd-job-group.h"

/* What a job does. Define it statically. */
typedef struct
{
  /* Runs in a worker thread, and returns NULL only with @error set. */
  gpointer (*run) (gpointer input, GCancellable *cancellable, GError **error);

  /* Runs in the main thread, and takes @result, which is NULL when there is an @error. It is not
   * called for a run that was cancelled.
   */
  void (*done) (gpointer owner, gpointer result, const GError *error);

  /* These may run in either thread, so neither value may hold a widget. */
  GDestroyNotify free_input;
  GDestroyNotify free_result; /* for a result that came too late */
} BdJobKind;

/* A place for background work of which only the newest run matters. @group is busy from the
 * start of a run until its `done` has returned.
 */
typedef struct BdJob BdJob;

/* @owner is borrowed: it frees the job when it is disposed of. */
BdJob *bd_job_new (const BdJobKind *kind, BdJobGroup *group, gpointer owner);

/* Cancels the run, and does not wait for its thread. */
void bd_job_free (BdJob *self);

/* Takes @input, and cancels the run before. */
void bd_job_start (BdJob *self, gpointer input);
void bd_job_cancel (BdJob *self);
gboolean bd_job_is_running (const BdJob *self);

/* The input of the common job, which is a function of a profile and a query. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
} BdJobInput;

BdJobInput *bd_job_input_new (const BdProfile *profile, const BdQuery *query);
void bd_job_input_free (BdJobInput *self);
