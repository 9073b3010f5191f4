#include "base/bd-parallel.h"

#define MAX_THREADS 16

typedef struct
{
  _Atomic guint64 next_item;
  guint32 n_items;
  BdParallelFunc func;
  gpointer data;
} Loop;

guint
bd_parallel_get_n_threads (void)
{
  const char *chosen = g_getenv ("BACKDRAFT_THREADS");
  guint64 n_threads = chosen != NULL ? g_ascii_strtoull (chosen, NULL, 10) : 0;

  if (n_threads == 0)
    n_threads = g_get_num_processors ();

  return (guint) MIN (n_threads, MAX_THREADS);
}

static void
take_items (Loop *loop, BdAllocator *allocator)
{
  for (guint64 item; (item = loop->next_item++) < loop->n_items;)
    loop->func ((guint32) item, allocator, loop->data);
}

/* Returns its allocator's error. */
static gpointer
help (gpointer loop)
{
  BdAllocator allocator = { 0 };

  take_items (loop, &allocator);
  return allocator.error;
}

void
bd_parallel_for (guint32 n_items,
                 guint n_threads,
                 BdAllocator *allocator,
                 BdParallelFunc func,
                 gpointer data)
{
  Loop loop = { 0, n_items, func, data };
  GThread *threads[MAX_THREADS] = { NULL };

  /* The items of a thread that cannot start are taken by the others. */
  for (guint i = 1; i < n_threads && i < n_items && i < MAX_THREADS; i++)
    threads[i] = g_thread_try_new ("parallel", help, &loop, NULL);

  take_items (&loop, allocator);

  for (guint i = 1; i < MAX_THREADS; i++)
    {
      g_autoptr (GError) error = threads[i] != NULL ? g_thread_join (threads[i]) : NULL;

      if (error != NULL)
        bd_allocator_fail (allocator, error->message);
    }
}
