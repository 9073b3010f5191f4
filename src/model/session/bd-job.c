#include "session/bd-job.h"

struct _BdJobGroup
{
  GObject parent_instance;

  guint n_running;
};

G_DEFINE_FINAL_TYPE (BdJobGroup, bd_job_group, G_TYPE_OBJECT)

static guint changed_signal;

static void
bd_job_group_class_init (BdJobGroupClass *klass)
{
  changed_signal = g_signal_new ("changed", BD_TYPE_JOB_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
bd_job_group_init (BdJobGroup *self)
{
}

BdJobGroup *
bd_job_group_new (void)
{
  return g_object_new (BD_TYPE_JOB_GROUP, NULL);
}

static void
bd_job_group_begin (BdJobGroup *self)
{
  if (self->n_running++ == 0)
    g_signal_emit (self, changed_signal, 0);
}

static void
bd_job_group_end (BdJobGroup *self)
{
  if (--self->n_running == 0)
    g_signal_emit (self, changed_signal, 0);
}

gboolean
bd_job_group_is_busy (BdJobGroup *self)
{
  return self->n_running > 0;
}

struct BdJob
{
  const BdJobKind *kind;
  BdJobGroup *group;
  gpointer owner;
  GCancellable *cancellable; /* of the current run; NULL when there is none */
};

/* What a worker needs. It can outlive its job. */
typedef struct
{
  const BdJobKind *kind;
  gpointer input;
} Run;

static void
run_free (gpointer data)
{
  Run *run = data;

  run->kind->free_input (run->input);
  g_free (run);
}

static void
run_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;

  if (g_task_return_error_if_cancelled (task))
    return;

  GError *error = NULL;
  gpointer result = run->kind->run (run->input, cancellable, &error);

  if (result != NULL)
    g_task_return_pointer (task, result, run->kind->free_result);
  else
    g_task_return_error (task, error);
}

static void
finished_cb (GObject *source, GAsyncResult *task, gpointer data)
{
  /* Freeing a job cancels its run, so @data is valid only past this check. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (task))))
    return;

  BdJob *self = data;
  g_autoptr (BdJobGroup) group = g_object_ref (self->group);
  g_autoptr (GError) error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);

  /* The callback may start the job again, or free it. */
  g_clear_object (&self->cancellable);
  self->kind->done (self->owner, result, error);
  bd_job_group_end (group);
}

BdJob *
bd_job_new (const BdJobKind *kind, BdJobGroup *group, gpointer owner)
{
  BdJob *self = g_new0 (BdJob, 1);

  self->kind = kind;
  self->group = group != NULL ? g_object_ref (group) : bd_job_group_new ();
  self->owner = owner;
  return self;
}

void
bd_job_free (BdJob *self)
{
  bd_job_cancel (self);
  g_object_unref (self->group);
  g_free (self);
}

void
bd_job_start (BdJob *self, gpointer input)
{
  /* In this order the group is never idle between two runs. */
  bd_job_group_begin (self->group);
  bd_job_cancel (self);
  self->cancellable = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (NULL, self->cancellable, finished_cb, self);
  Run *run = g_new (Run, 1);

  *run = (Run){ self->kind, input };
  g_task_set_task_data (task, run, run_free);
  g_task_run_in_thread (task, run_in_thread);
}

void
bd_job_cancel (BdJob *self)
{
  if (self->cancellable == NULL)
    return;

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  bd_job_group_end (self->group);
}

gboolean
bd_job_is_running (const BdJob *self)
{
  return self->cancellable != NULL;
}

BdJobInput *
bd_job_input_new (const BdProfile *profile, const BdQuery *query)
{
  BdJobInput *self = g_new (BdJobInput, 1);

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);
  return self;
}

void
bd_job_input_free (BdJobInput *self)
{
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
  g_free (self);
}
