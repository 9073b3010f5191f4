#include "document/bd-activity.h"

struct _BdActivity
{
  GObject parent_instance;

  guint n_running;
};

G_DEFINE_FINAL_TYPE (BdActivity, bd_activity, G_TYPE_OBJECT)

static guint changed_signal;

static void
bd_activity_class_init (BdActivityClass *klass)
{
  changed_signal = g_signal_new ("changed", BD_TYPE_ACTIVITY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
bd_activity_init (BdActivity *self)
{
}

BdActivity *
bd_activity_new (void)
{
  return g_object_new (BD_TYPE_ACTIVITY, NULL);
}

void
bd_activity_begin (BdActivity *self)
{
  if (self->n_running++ == 0)
    g_signal_emit (self, changed_signal, 0);
}

void
bd_activity_end (BdActivity *self)
{
  g_return_if_fail (self->n_running > 0);

  if (--self->n_running == 0)
    g_signal_emit (self, changed_signal, 0);
}

gboolean
bd_activity_is_busy (BdActivity *self)
{
  return self->n_running > 0;
}
