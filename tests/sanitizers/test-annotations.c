/* ThreadSanitizer must pass each of GLib's ways to hand a value over, and still see a race. */

#include <gio/gio.h>

static GMutex lock;

static void
run_twice (GThreadFunc func, gpointer data)
{
  GThread *other = g_thread_new ("other", func, data);

  func (data);
  g_thread_join (other);
}

static gpointer
count_with_lock (gpointer count)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  ++*(int *) count;
  return NULL;
}

static gpointer
make_value (gpointer value)
{
  *(int *) value = 7;
  return value;
}

static gpointer
read_value_made_once (gpointer value)
{
  static GOnce once = G_ONCE_INIT;

  g_assert_cmpint (*(int *) g_once (&once, make_value, value), ==, 7);
  return NULL;
}

static void
clear_value (gpointer value)
{
  *(int *) value = 0;
}

static gpointer
read_and_release (gpointer box)
{
  g_assert_cmpint (*(int *) box, ==, 7);
  g_atomic_rc_box_release_full (box, clear_value);
  return NULL;
}

static void
count_in_pool (gpointer count, gpointer unused)
{
  ++*(int *) count;
}

static void
count_in_task (GTask *task, gpointer source, gpointer count, GCancellable *cancellable)
{
  ++*(int *) count;
  g_task_return_boolean (task, TRUE);
}

static void
test_order (void)
{
  int count = 0, value;

  run_twice (count_with_lock, &count);
  run_twice (read_value_made_once, &value);
  run_twice (read_and_release, g_atomic_rc_box_acquire (make_value (g_atomic_rc_box_new (int))));

  GThreadPool *pool = g_thread_pool_new (count_in_pool, NULL, 1, FALSE, NULL);

  g_thread_pool_push (pool, &count, NULL);
  g_thread_pool_free (pool, FALSE, TRUE);

  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, &count, NULL);
  g_task_run_in_thread (task, count_in_task);
  while (!g_task_get_completed (task))
    g_main_context_iteration (NULL, TRUE);

  g_assert_cmpint (count, ==, 4);
}

/* The starter touches the count before the callback, under a lock that the worker does not take. */
static void
test_planted_race (void)
{
  if (g_test_subprocess ())
    {
      static int count;
      g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

      g_task_set_task_data (task, &count, NULL);
      g_task_run_in_thread (task, count_in_task);
      while (!g_main_context_pending (NULL))
        g_thread_yield ();
      count_with_lock (&count);
      return;
    }

  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*data race*count_in_task*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/annotations/order", test_order);
  g_test_add_func ("/annotations/planted-race", test_planted_race);
  return g_test_run ();
}
