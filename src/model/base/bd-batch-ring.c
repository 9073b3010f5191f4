#include "base/bd-batch-ring.h"

struct BdBatchRing
{
  const char *thread_name;
  guint8 *batches;
  guint n_batches;
  gsize batch_size;
  BdBatchFunc func;
  gpointer data;

  GThread *thread;
  _Atomic gboolean has_stopped;

  /* The two sides never wait at the same time, so one condition serves both. */
  GMutex lock;
  GCond changed;
  guint64 n_passed;
  guint64 n_returned;
  gboolean is_finishing;
};

BdBatchRing *
bd_batch_ring_new (const char *thread_name,
                   gpointer batches,
                   guint n_batches,
                   gsize batch_size,
                   BdBatchFunc func,
                   gpointer data)
{
  BdBatchRing *self = g_new (BdBatchRing, 1);

  *self = (BdBatchRing){ thread_name, batches, n_batches, batch_size, func, data };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

static gpointer
get_batch (const BdBatchRing *self, guint64 turn)
{
  return self->batches + turn % self->n_batches * self->batch_size;
}

static void
work_on (BdBatchRing *self, guint64 turn)
{
  if (!self->has_stopped && !self->func (get_batch (self, turn), self->data))
    self->has_stopped = TRUE;
}

/* Gives back the batches before @turn, and waits for the next. Returns FALSE if none will come. */
static gboolean
wait_for_turn (BdBatchRing *self, guint64 turn)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->n_returned = turn;
  g_cond_signal (&self->changed);
  while (self->n_passed == turn && !self->is_finishing)
    g_cond_wait (&self->changed, &self->lock);

  return self->n_passed > turn;
}

static gpointer
work (gpointer self)
{
  for (guint64 turn = 0; wait_for_turn (self, turn); turn++)
    work_on (self, turn);

  return NULL;
}

gpointer
bd_batch_ring_pass (BdBatchRing *self)
{
  if (self->thread == NULL)
    self->thread = g_thread_try_new (self->thread_name, work, self, NULL);

  /* Without a thread the first batch is the only one in use. */
  if (self->thread == NULL)
    {
      work_on (self, 0);
      return self->batches;
    }

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->n_passed++;
  g_cond_signal (&self->changed);
  while (self->n_passed - self->n_returned == self->n_batches)
    g_cond_wait (&self->changed, &self->lock);

  return get_batch (self, self->n_passed);
}

gboolean
bd_batch_ring_has_stopped (BdBatchRing *self)
{
  return self->has_stopped;
}

gboolean
bd_batch_ring_finish (BdBatchRing *self)
{
  if (self->thread != NULL)
    {
      g_mutex_lock (&self->lock);
      self->is_finishing = TRUE;
      g_cond_signal (&self->changed);
      g_mutex_unlock (&self->lock);
      g_thread_join (self->thread);
    }

  gboolean has_stopped = self->has_stopped;

  g_cond_clear (&self->changed);
  g_mutex_clear (&self->lock);
  g_free (self);
  return !has_stopped;
}
