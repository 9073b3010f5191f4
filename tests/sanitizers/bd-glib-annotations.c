/* Tells ThreadSanitizer how GLib orders threads.
 *
 * GLib is not built with the sanitizer, and its locks are plain futexes, so correct code would seem
 * full of races. In a build with the sanitizer, the linker sends our calls of each function that is
 * named in a WRAP() line here. A thread that hands something over "releases" an address, and one
 * that takes it over "acquires" the same address.
 *
 * A false report means that the code has started to use another of GLib's ways to order threads.
 * Add that here, and a case to test-annotations.c.
 */

#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(type, name, parameters)                                                               \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters

const char *
__tsan_default_options (void)
{
  return "halt_on_error=1 atexit_sleep_ms=0 report_thread_leaks=0";
}

/* The locks that guard these libraries' own memory cannot be seen from outside. */
const char *
__tsan_default_suppressions (void)
{
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgio-2.0.so\n"
         "called_from_lib:libfontconfig.so\n";
}

WRAP (void, g_mutex_lock, (GMutex * mutex))
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, (GMutex * mutex))
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, (GCond * cond, GMutex *mutex))
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

typedef struct
{
  GOnce *once;
  GThreadFunc func;
  gpointer data;
} OnceCall;

/* Later callers of g_once() only load the status, which the sanitizer sees as an acquire. */
static gpointer
run_once (gpointer data)
{
  OnceCall *call = data;
  gpointer result = call->func (call->data);

  __tsan_release ((gpointer) &call->once->status);
  return result;
}

WRAP (gpointer, g_once_impl, (GOnce * once, GThreadFunc func, gpointer data))
{
  gpointer result = __real_g_once_impl (once, run_once, &(OnceCall){ once, func, data });

  __tsan_acquire ((gpointer) &once->status);
  return result;
}

WRAP (gboolean, g_once_init_enter, (gpointer location))
{
  gboolean is_first = __real_g_once_init_enter (location);

  __tsan_acquire (location);
  return is_first;
}

WRAP (void, g_once_init_leave, (gpointer location, gsize result))
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}

/* Only the thread that drops the last reference acquires, so dropping one hides no race. */
WRAP (gboolean, g_atomic_ref_count_dec, (gatomicrefcount * count))
{
  __tsan_release (count);
  if (!__real_g_atomic_ref_count_dec (count))
    return FALSE;

  __tsan_acquire (count);
  return TRUE;
}

static _Thread_local GDestroyNotify pending_clear;

static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  if (pending_clear != NULL)
    pending_clear (box);
}

WRAP (void, g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear))
{
  __tsan_release (box);
  pending_clear = clear;
  __real_g_atomic_rc_box_release_full (box, clear_box);
}

typedef struct
{
  GFunc func;
  gpointer data;
} PoolCall;

static void
run_pool_item (gpointer item, gpointer data)
{
  PoolCall *call = data;

  __tsan_acquire (item);
  call->func (item, call->data);
  __tsan_release (call);
}

WRAP (GThreadPool *,
      g_thread_pool_new,
      (GFunc func, gpointer data, int max_threads, gboolean is_exclusive, GError **error))
{
  PoolCall *call = g_memdup2 (&(PoolCall){ func, data }, sizeof *call);

  return __real_g_thread_pool_new (run_pool_item, call, max_threads, is_exclusive, error);
}

WRAP (gboolean, g_thread_pool_push, (GThreadPool * pool, gpointer item, GError **error))
{
  __tsan_release (item);
  return __real_g_thread_pool_push (pool, item, error);
}

WRAP (void, g_thread_pool_free, (GThreadPool * pool, gboolean is_immediate, gboolean waits))
{
  PoolCall *call = pool->user_data;

  __real_g_thread_pool_free (pool, is_immediate, waits);
  if (waits)
    __tsan_acquire (call);
}

/* A task passes from its starter to its worker, to its callback, and to whoever frees it. */
typedef struct
{
  GTaskThreadFunc work;
  GAsyncReadyCallback callback;
  gpointer data;
} TaskCalls;

#define TASK_CALLS "bd-task-calls"

static void
run_task_work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TaskCalls *calls = g_object_get_data (G_OBJECT (task), TASK_CALLS);

  __tsan_acquire (task);
  calls->work (task, source, data, cancellable);
  __tsan_release (task);
}

static void
run_task_callback (GObject *source, GAsyncResult *task, gpointer data)
{
  TaskCalls *calls = data;

  __tsan_acquire (task);
  if (calls->callback != NULL)
    calls->callback (source, task, calls->data);
  __tsan_release (task);
}

static void
take_over_task (gpointer unused, GObject *task)
{
  __tsan_acquire (task);
}

WRAP (GTask *,
      g_task_new,
      (gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data))
{
  TaskCalls *calls = g_memdup2 (&(TaskCalls){ NULL, callback, data }, sizeof *calls);
  GTask *task = __real_g_task_new (source, cancellable, run_task_callback, calls);

  g_object_set_data_full (G_OBJECT (task), TASK_CALLS, calls, g_free);
  g_object_weak_ref (G_OBJECT (task), take_over_task, NULL);
  return task;
}

WRAP (void, g_task_run_in_thread, (GTask * task, GTaskThreadFunc work))
{
  TaskCalls *calls = g_object_get_data (G_OBJECT (task), TASK_CALLS);

  calls->work = work;
  __tsan_release (task);
  __real_g_task_run_in_thread (task, run_task_work);
}
