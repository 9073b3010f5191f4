/* An instrumented program: a document is saved by a pool of threads.
 *
 *   cc -pthread thread-pool.c -o thread-pool
 *   BACKDRAFT_TRACE=trace.json ./thread-pool
 *   backdraft-cli backtrack trace.json --objective saved
 *
 * The save is slow for three reasons. It queues behind a thumbnail, it needs the lock that a
 * rebuild of the index holds, and it writes a file.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <backdraft-probe.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define N_WORKERS 2
#define MAX_JOBS 8

typedef struct
{
  const char *name;
  void (*run) (void); /* NULL tells a worker to stop */
  bd_probe_id id;
} Job;

static struct
{
  pthread_mutex_t lock;
  pthread_cond_t has_job;
  Job jobs[MAX_JOBS];
  int n_added;
  int n_taken;
} queue = { .lock = PTHREAD_MUTEX_INITIALIZER, .has_job = PTHREAD_COND_INITIALIZER };

static pthread_mutex_t index_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t result_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t result_ready = PTHREAD_COND_INITIALIZER;
static bool is_saved;

/* These only make the example play out alike on a slow machine and on a fast one. */
static sem_t job_started, save_queued, save_needs_index;

static double
now_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
work (const char *name, double duration_ms)
{
  double end_ms = now_ms () + duration_ms;

  bd_probe_scope_begin (name);
  while (now_ms () < end_ms)
    continue;
  bd_probe_scope_end ();
}

static void
add_job (const char *name, void (*run) (void))
{
  pthread_mutex_lock (&queue.lock);
  queue.jobs[queue.n_added++ % MAX_JOBS] = (Job){ name, run, run ? bd_probe_dispatch (name) : 0 };
  pthread_cond_signal (&queue.has_job);
  pthread_mutex_unlock (&queue.lock);
}

static Job
take_job (void)
{
  pthread_mutex_lock (&queue.lock);
  while (queue.n_taken == queue.n_added)
    pthread_cond_wait (&queue.has_job, &queue.lock);

  Job job = queue.jobs[queue.n_taken++ % MAX_JOBS];

  pthread_mutex_unlock (&queue.lock);
  return job;
}

static void *
run_worker (void *name)
{
  bd_probe_thread_name (name);
  for (Job job = take_job (); job.run != NULL; job = take_job ())
    {
      bd_probe_execute_begin (job.id, job.name);
      job.run ();
      bd_probe_execute_end ();
    }

  return NULL;
}

static void
rebuild_index (void)
{
  bd_probe_pthread_mutex_lock (&index_lock, "index");
  sem_post (&job_started);
  sem_wait (&save_needs_index);
  work ("sort entries", 60);
  bd_probe_pthread_mutex_unlock (&index_lock);
}

static void
make_thumbnail (void)
{
  sem_post (&job_started);
  sem_wait (&save_queued);
  work ("scale image", 30);
}

static void
write_document (void)
{
  static const char page[4096];
  FILE *file = tmpfile ();

  if (file == NULL)
    return;

  bd_probe_io_begin ("write document");
  for (int i = 0; i < 1000; i++)
    fwrite (page, sizeof page, 1, file);
  fflush (file);
  fsync (fileno (file));
  bd_probe_io_end ();
  fclose (file);
}

static void
save_document (void)
{
  work ("serialize", 10);
  bd_probe_sub_objective ("serialized", "saved");

  /* This is bd_probe_pthread_mutex_lock() spelled out, as for a lock of another kind. */
  bd_probe_mutex_wait_begin (&index_lock, "index");
  sem_post (&save_needs_index);
  pthread_mutex_lock (&index_lock);
  bd_probe_mutex_wait_end ();
  bd_probe_mutex_hold_begin (&index_lock, "index");
  work ("update index", 2);
  bd_probe_pthread_mutex_unlock (&index_lock);

  write_document ();

  pthread_mutex_lock (&result_lock);
  is_saved = true;
  bd_probe_pthread_cond_signal (&result_ready);
  pthread_mutex_unlock (&result_lock);
}

static void
handle_save_key (void)
{
  bd_probe_input ("Ctrl+S");
  work ("collect changes", 5);

  bd_probe_pthread_mutex_lock (&result_lock, "result");
  add_job ("save document", save_document);
  sem_post (&save_queued);
  while (!is_saved)
    bd_probe_pthread_cond_wait (&result_ready, &result_lock, "save finished");
  bd_probe_pthread_mutex_unlock (&result_lock);

  work ("update title", 2);
  bd_probe_objective ("saved");
}

int
main (void)
{
  static char names[N_WORKERS][16] = { "worker 1", "worker 2" };
  pthread_t workers[N_WORKERS];

  sem_init (&job_started, 0, 0);
  sem_init (&save_queued, 0, 0);
  sem_init (&save_needs_index, 0, 0);
  bd_probe_thread_name ("main");
  for (int i = 0; i < N_WORKERS; i++)
    pthread_create (&workers[i], NULL, run_worker, names[i]);

  bd_probe_input ("idle timer");
  add_job ("rebuild index", rebuild_index);
  add_job ("make thumbnail", make_thumbnail);
  for (int i = 0; i < N_WORKERS; i++)
    sem_wait (&job_started);

  handle_save_key ();

  for (int i = 0; i < N_WORKERS; i++)
    add_job ("stop", NULL);
  for (int i = 0; i < N_WORKERS; i++)
    pthread_join (workers[i], NULL);
  return 0;
}
