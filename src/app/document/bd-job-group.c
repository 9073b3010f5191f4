#include "app/document/bd-job-group.h"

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

void
bd_job_group_begin (BdJobGroup *self)
{
  if (self->n_running++ == 0)
    g_signal_emit (self, changed_signal, 0);
}

void
bd_job_group_end (BdJobGroup *self)
{
  g_return_if_fail (self->n_running > 0);

  if (--self->n_running == 0)
    g_signal_emit (self, changed_signal, 0);
}

gboolean
bd_job_group_is_busy (BdJobGroup *self)
{
  return self->n_running > 0;
}
