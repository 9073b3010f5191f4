/* Backdraft's probe: records what caused what in a C or C++ program on Linux, for Backtrack.
 *
 * Include it anywhere and link with -pthread. It does nothing unless the environment variable
 * BACKDRAFT_TRACE names a file, in which "%p" stands for the process id. Defining
 * BACKDRAFT_PROBE_DISABLED compiles it out.
 *
 * Any thread may call any function, but a signal handler may not. Names are copied, up to 255
 * bytes. A `begin` and its `end` are on one thread and nest. Names that end in `_` are private.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef BACKDRAFT_PROBE_H
#define BACKDRAFT_PROBE_H

#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(__linux__) && !defined(BACKDRAFT_PROBE_DISABLED)
#define BACKDRAFT_PROBE_DISABLED
#endif

#define BD_PROBE_FORMAT_VERSION 1

/* Joins a dispatch to its execution, or a request to its response. It is 0 while the probe is off.
 */
typedef uint64_t bd_probe_id;

/* The interface. The functions are defined at the end. */

/* Something arrived from outside, such as a key or a request. Paths start here. The second form
 * takes the time on CLOCK_MONOTONIC at which it really happened.
 */
static inline void bd_probe_input (const char *name);
static inline void bd_probe_input_at (const char *name, int64_t time_ns);

/* What the user waits for is done. Paths end here. */
static inline void bd_probe_objective (const char *name);

/* Something is done that the next objective of that name needs. NULL means the next of any name. */
static inline void bd_probe_sub_objective (const char *name, const char *objective);

/* A job goes into a queue. Keep the id with the job, and give it back when the job runs. */
static inline bd_probe_id bd_probe_dispatch (const char *name);
static inline void bd_probe_execute_begin (bd_probe_id id, const char *name);
static inline void bd_probe_execute_end (void);

/* Names a stretch of work. */
static inline void bd_probe_scope_begin (const char *name);
static inline void bd_probe_scope_end (void);

static inline void bd_probe_io_begin (const char *name);
static inline void bd_probe_io_end (void);

/* The response may come on any thread. What follows it there is taken to handle it. */
static inline bd_probe_id bd_probe_request (const char *url);
static inline void bd_probe_response (bd_probe_id id);

/* For any kind of lock, known by its address. The wait may be left out if the lock was free. */
static inline void bd_probe_mutex_wait_begin (const void *mutex, const char *name);
static inline void bd_probe_mutex_wait_end (void);
static inline void bd_probe_mutex_hold_begin (const void *mutex, const char *name);
static inline void bd_probe_mutex_hold_end (const void *mutex);

/* For any kind of condition, known by its address. Note the signal before sending it. */
static inline void bd_probe_condition_signal (const void *condition);
static inline void bd_probe_condition_wait_begin (const void *condition, const char *name);
static inline void bd_probe_condition_wait_end (void);

/* These do what their namesakes in pthread.h do, and record it. */
static inline int bd_probe_pthread_mutex_lock (pthread_mutex_t *mutex, const char *name);
static inline int bd_probe_pthread_mutex_unlock (pthread_mutex_t *mutex);
static inline int bd_probe_pthread_cond_signal (pthread_cond_t *condition);
static inline int bd_probe_pthread_cond_broadcast (pthread_cond_t *condition);
static inline int
bd_probe_pthread_cond_wait (pthread_cond_t *condition, pthread_mutex_t *mutex, const char *name);

/* Without this a thread has the name that the system gives it. */
static inline void bd_probe_thread_name (const char *name);

/* Empties every thread's buffer into the file. A long-running program calls it now and then. */
static inline void bd_probe_flush (void);

typedef enum
{
  BD_PROBE_INPUT_,
  BD_PROBE_OBJECTIVE_,
  BD_PROBE_SUB_OBJECTIVE_,
  BD_PROBE_DISPATCH_,
  BD_PROBE_REQUEST_,
  BD_PROBE_RESPONSE_,
  BD_PROBE_SIGNAL_,
  BD_PROBE_EXECUTE_,
  BD_PROBE_SCOPE_,
  BD_PROBE_IO_,
  BD_PROBE_LOCK_,
  BD_PROBE_WAIT_,
  BD_PROBE_END_,
  BD_PROBE_HOLD_,
  BD_PROBE_RELEASE_,
  BD_PROBE_THREAD_NAME_,
  BD_PROBE_DROPPED_
} bd_probe_kind_;

#ifdef BACKDRAFT_PROBE_DISABLED

#define BD_PROBE_IS_ON_() 0

static inline bd_probe_id
bd_probe_record_ (bd_probe_kind_ kind, uint64_t id, const char *name, const char *detail)
{
  (void) kind, (void) id, (void) name, (void) detail;
  return 0;
}

static inline void
bd_probe_flush (void)
{
}

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A strict -std=c11 hides these, and a header cannot ask for them once another has been read. */
#if !defined(__cplusplus) && defined(__STRICT_ANSI__) && !defined(_DEFAULT_SOURCE)
extern long syscall (long, ...);
#ifndef CLOCK_MONOTONIC
extern int clock_gettime (int, struct timespec *);
#endif
#endif

#define BD_PROBE_MONOTONIC_ 1
#define BD_PROBE_MAX_NAME_ 255
#define BD_PROBE_HEAD_WORDS_ 3 /* time; id; kind and the length of the record */
#define BD_PROBE_MAX_WORDS_ (BD_PROBE_HEAD_WORDS_ + 2 * (BD_PROBE_MAX_NAME_ + 1) / 8)
#define BD_PROBE_HUGE_PAGES_ 14

/* A ring of words that its thread fills without a lock, and that a holder of the lock empties. A
 * record never wraps round: there is room for one after the end.
 */
typedef struct bd_probe_buffer_
{
  struct bd_probe_buffer_ *next;
  uint64_t *words;
  uint64_t n_filled;
  uint64_t n_emptied;
  uint64_t n_dropped; /* since the last record */
  uint64_t next_id;
  uint64_t last_ns;
  long tid;

  /* These belong to the holder of the lock. */
  uint64_t last_written_ns;
  unsigned long depth;
} bd_probe_buffer_;

typedef struct
{
  int is_off; /* 0 at first, so that the first call reads the environment */
  pthread_once_t once;
  pthread_mutex_t lock;
  pthread_key_t key;
  bd_probe_buffer_ *buffers;
  uint64_t n_buffers;
  uint64_t n_words; /* of each buffer; a power of two */
  FILE *file;
  long pid;
  char path[4096];
  char partial_path[4096 + 32];
} bd_probe_state_;

/* Weak, so that all the files and libraries of a program share one of each. */
#ifdef __cplusplus
extern "C"
{
#endif
  extern bd_probe_state_ bd_probe_v1_;
  extern __thread bd_probe_buffer_ *bd_probe_v1_buffer_;
  __attribute__ ((weak, visibility ("default"))) bd_probe_state_ bd_probe_v1_ = {
    0, PTHREAD_ONCE_INIT, PTHREAD_MUTEX_INITIALIZER, 0, NULL, 0, 0, NULL, 0, "", "",
  };
  __attribute__ ((weak, visibility ("default"))) __thread bd_probe_buffer_ *bd_probe_v1_buffer_;
#ifdef __cplusplus
}
#endif

#define BD_PROBE_IS_ON_()                                                                          \
  __builtin_expect (!__atomic_load_n (&bd_probe_v1_.is_off, __ATOMIC_RELAXED), 0)

static inline void
bd_probe_write_string_ (const char *key, const char *text)
{
  fprintf (bd_probe_v1_.file, "\"%s\":\"", key);
  for (; *text != '\0'; text++)
    if (*text == '"' || *text == '\\' || (unsigned char) *text < ' ')
      fprintf (bd_probe_v1_.file, "\\u%04x", (unsigned) *text);
    else
      putc (*text, bd_probe_v1_.file);
  putc ('"', bd_probe_v1_.file);
}

/* Leaves the event open. */
static inline void
bd_probe_write_head_ (const bd_probe_buffer_ *buffer, char phase, const char *name)
{
  fprintf (bd_probe_v1_.file, ",\n{\"ph\":\"%c\",\"pid\":%ld,\"tid\":%ld,\"ts\":%llu.%03u,", phase,
           bd_probe_v1_.pid, buffer->tid, (unsigned long long) (buffer->last_written_ns / 1000),
           (unsigned) (buffer->last_written_ns % 1000));
  bd_probe_write_string_ ("name", name);
}

static inline void
bd_probe_write_end_ (bd_probe_buffer_ *buffer)
{
  /* Its beginning may have been dropped. */
  if (buffer->depth == 0)
    return;

  buffer->depth--;
  bd_probe_write_head_ (buffer, 'E', "");
  putc ('}', bd_probe_v1_.file);
}

/* What was open when the buffer filled up ends there, since its real end may be among the lost. */
static inline void
bd_probe_write_gap_ (bd_probe_buffer_ *buffer, uint64_t n_dropped)
{
  while (buffer->depth > 0)
    bd_probe_write_end_ (buffer);

  bd_probe_write_head_ (buffer, 'i', "Events dropped");
  fprintf (bd_probe_v1_.file, ",\"cat\":\"backdraft.dropped\",\"args\":{\"count\":%llu}}",
           (unsigned long long) n_dropped);
}

static inline void
bd_probe_write_record_ (bd_probe_buffer_ *buffer,
                        bd_probe_kind_ kind,
                        unsigned long long id,
                        const char *name,
                        const char *detail)
{
  static const char *const categories[] = {
    "input", "objective", "sub-objective", "dispatch", "request", "response", "signal", "execute",
    "scope", "io",        "lock",          "wait",     "",        "hold",     "hold",
  };
  FILE *file = bd_probe_v1_.file;

  if (kind == BD_PROBE_THREAD_NAME_)
    {
      bd_probe_write_head_ (buffer, 'M', "thread_name");
      fputs (",\"args\":{", file);
      bd_probe_write_string_ ("name", name);
      fputs ("}}", file);
      return;
    }

  if (kind == BD_PROBE_HOLD_ || kind == BD_PROBE_RELEASE_)
    {
      bd_probe_write_head_ (buffer, kind == BD_PROBE_HOLD_ ? 'b' : 'e', "Lock held");
      fprintf (file, ",\"id\":\"%ld:%llx\"", buffer->tid, id);
      detail = name;
    }
  else
    {
      bd_probe_write_head_ (buffer, kind >= BD_PROBE_EXECUTE_ ? 'B' : 'i', name);
      buffer->depth += kind >= BD_PROBE_EXECUTE_;
    }

  fprintf (file, ",\"cat\":\"backdraft.%s\",\"args\":{", categories[kind]);
  if (id != 0)
    fprintf (file, "\"%s\":\"%llu\"%s", kind == BD_PROBE_INPUT_ ? "time_ns" : "id", id,
             *detail != '\0' ? "," : "");
  if (*detail != '\0')
    bd_probe_write_string_ (kind == BD_PROBE_HOLD_ ? "lock" : "objective", detail);
  fputs ("}}", file);
}

/* The caller holds the lock. */
static inline void
bd_probe_empty_ (bd_probe_buffer_ *buffer)
{
  uint64_t mask = bd_probe_v1_.n_words - 1;
  uint64_t end = __atomic_load_n (&buffer->n_filled, __ATOMIC_ACQUIRE);

  for (uint64_t pos = buffer->n_emptied; bd_probe_v1_.file != NULL && pos < end;)
    {
      const uint64_t *record = &buffer->words[pos & mask];
      const char *name = (const char *) &record[BD_PROBE_HEAD_WORDS_];
      bd_probe_kind_ kind = (bd_probe_kind_) (record[2] & 0xff);
      uint64_t id = record[1];

      pos += record[2] >> 8;
      if (kind == BD_PROBE_DROPPED_)
        {
          bd_probe_write_gap_ (buffer, id);
          continue;
        }

      buffer->last_written_ns = record[0];
      if (kind == BD_PROBE_END_)
        bd_probe_write_end_ (buffer);
      else
        bd_probe_write_record_ (buffer, kind, id, name, name + strlen (name) + 1);
    }

  __atomic_store_n (&buffer->n_emptied, end, __ATOMIC_RELEASE);
}

/* Empties a buffer for the last time. The caller holds the lock. */
static inline void
bd_probe_drain_ (bd_probe_buffer_ *buffer)
{
  uint64_t n_dropped = __atomic_load_n (&buffer->n_dropped, __ATOMIC_RELAXED);

  bd_probe_empty_ (buffer);
  if (n_dropped > 0 && bd_probe_v1_.file != NULL)
    bd_probe_write_gap_ (buffer, n_dropped);
}

static inline void
bd_probe_flush (void)
{
  if (!BD_PROBE_IS_ON_ ())
    return;

  pthread_mutex_lock (&bd_probe_v1_.lock);
  for (bd_probe_buffer_ *buffer = bd_probe_v1_.buffers; buffer != NULL; buffer = buffer->next)
    bd_probe_empty_ (buffer);
  if (bd_probe_v1_.file != NULL)
    fflush (bd_probe_v1_.file);
  pthread_mutex_unlock (&bd_probe_v1_.lock);
}

static inline void
bd_probe_end_thread_ (void *data)
{
  bd_probe_buffer_ *buffer = (bd_probe_buffer_ *) data;
  bd_probe_buffer_ **link = &bd_probe_v1_.buffers;

  pthread_mutex_lock (&bd_probe_v1_.lock);
  bd_probe_drain_ (buffer);
  while (*link != buffer)
    link = &(*link)->next;
  *link = buffer->next;
  pthread_mutex_unlock (&bd_probe_v1_.lock);

  bd_probe_v1_buffer_ = NULL;
  free (buffer->words);
  free (buffer);
}

static inline void
bd_probe_end_process_ (void)
{
  bd_probe_state_ *self = &bd_probe_v1_;

  __atomic_store_n (&self->is_off, 1, __ATOMIC_RELAXED);
  pthread_mutex_lock (&self->lock);
  if (self->file != NULL)
    {
      for (bd_probe_buffer_ *buffer = self->buffers; buffer != NULL; buffer = buffer->next)
        bd_probe_drain_ (buffer);
      fputs ("\n]}\n", self->file);

      int has_failed = ferror (self->file);

      if (fclose (self->file) != 0 || has_failed || rename (self->partial_path, self->path) != 0)
        fprintf (stderr, "backdraft-probe: cannot write %s: %s\n", self->path, strerror (errno));
      self->file = NULL;
    }
  pthread_mutex_unlock (&self->lock);
}

/* Nothing may stay in the file's buffer, or the child would write it a second time. */
static inline void
bd_probe_before_fork_ (void)
{
  pthread_mutex_lock (&bd_probe_v1_.lock);
  if (bd_probe_v1_.file != NULL)
    fflush (bd_probe_v1_.file);
}

static inline void
bd_probe_in_parent_ (void)
{
  pthread_mutex_unlock (&bd_probe_v1_.lock);
}

static inline void
bd_probe_in_child_ (void)
{
  bd_probe_v1_.is_off = 1;
  bd_probe_v1_.file = NULL;
  pthread_mutex_unlock (&bd_probe_v1_.lock);
}

/* The file has its name only once it is whole. */
static inline FILE *
bd_probe_open_ (const char *pattern)
{
  bd_probe_state_ *self = &bd_probe_v1_;
  const char *place = strstr (pattern, "%p");

  if (place != NULL)
    snprintf (self->path, sizeof self->path, "%.*s%ld%s", (int) (place - pattern), pattern,
              self->pid, place + 2);
  else
    snprintf (self->path, sizeof self->path, "%s", pattern);
  snprintf (self->partial_path, sizeof self->partial_path, "%.4095s.%ld.part", self->path,
            self->pid);

  FILE *file = fopen (self->partial_path, "we");

  if (file == NULL)
    fprintf (stderr, "backdraft-probe: cannot write %s: %s\n", self->path, strerror (errno));

  return file;
}

static inline void
bd_probe_start_ (void)
{
  bd_probe_state_ *self = &bd_probe_v1_;
  const char *pattern = getenv ("BACKDRAFT_TRACE");
  const char *size = getenv ("BACKDRAFT_TRACE_KIB");
  unsigned long size_kib = size != NULL ? strtoul (size, NULL, 10) : 8192;
  char process[17] = "";

  self->pid = (long) getpid ();
  if (pattern != NULL && *pattern != '\0' && getuid () == geteuid () && getgid () == getegid () &&
      pthread_key_create (&self->key, bd_probe_end_thread_) == 0)
    self->file = bd_probe_open_ (pattern);

  if (self->file == NULL)
    {
      __atomic_store_n (&self->is_off, 1, __ATOMIC_RELAXED);
      return;
    }

  for (self->n_words = 128; self->n_words / 64 <= size_kib && self->n_words < 1u << 27;)
    self->n_words *= 2;

  prctl (PR_GET_NAME, process, 0, 0, 0);
  fprintf (self->file,
           "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%ld,\"name\":\"backdraft_probe\","
           "\"args\":{\"version\":%d,\"clock\":\"monotonic\"}},\n"
           "{\"ph\":\"M\",\"pid\":%ld,\"name\":\"process_name\",\"args\":{",
           self->pid, BD_PROBE_FORMAT_VERSION, self->pid);
  bd_probe_write_string_ ("name", process);
  fputs ("}}", self->file);

  pthread_atfork (bd_probe_before_fork_, bd_probe_in_parent_, bd_probe_in_child_);
  atexit (bd_probe_end_process_);
}

/* Returns the bytes used, with the NUL. */
static inline size_t
bd_probe_copy_name_ (char *to, const char *name)
{
  size_t len = name != NULL ? strlen (name) : 0;

  if (len > BD_PROBE_MAX_NAME_)
    len = BD_PROBE_MAX_NAME_;
  if (len > 0)
    memcpy (to, name, len);
  to[len] = '\0';
  return len + 1;
}

static inline void
bd_probe_append_ (bd_probe_buffer_ *buffer,
                  bd_probe_kind_ kind,
                  uint64_t id,
                  const char *name,
                  const char *detail)
{
  uint64_t mask = bd_probe_v1_.n_words - 1;
  uint64_t pos = buffer->n_filled;
  uint64_t n_dropped = buffer->n_dropped;
  uint64_t n_used = pos - __atomic_load_n (&buffer->n_emptied, __ATOMIC_ACQUIRE);
  struct timespec now;

  /* Once full, it stays so until it is emptied: a record without those before it would mislead. */
  if (n_used + BD_PROBE_HEAD_WORDS_ + BD_PROBE_MAX_WORDS_ > mask)
    {
      __atomic_store_n (&buffer->n_dropped, n_dropped + 1, __ATOMIC_RELAXED);
      return;
    }

  if (n_dropped > 0)
    {
      uint64_t *gap = &buffer->words[pos & mask];

      gap[1] = n_dropped;
      gap[2] = BD_PROBE_DROPPED_ | BD_PROBE_HEAD_WORDS_ << 8;
      pos += BD_PROBE_HEAD_WORDS_;
      __atomic_store_n (&buffer->n_dropped, 0, __ATOMIC_RELAXED);
    }

  /* No two times of a thread are equal, so they tell the order even on a coarse clock. */
  clock_gettime (BD_PROBE_MONOTONIC_, &now);
  uint64_t time_ns = (uint64_t) now.tv_sec * 1000000000 + (uint64_t) now.tv_nsec;
  buffer->last_ns = time_ns > buffer->last_ns ? time_ns : buffer->last_ns + 1;

  uint64_t *record = &buffer->words[pos & mask];
  char *text = (char *) &record[BD_PROBE_HEAD_WORDS_];
  size_t size = bd_probe_copy_name_ (text, name);
  uint64_t n_words =
      BD_PROBE_HEAD_WORDS_ + (size + bd_probe_copy_name_ (text + size, detail) + 7) / 8;

  record[0] = buffer->last_ns;
  record[1] = id;
  record[2] = (uint64_t) kind | n_words << 8;
  __atomic_store_n (&buffer->n_filled, pos + n_words, __ATOMIC_RELEASE);
}

/* Page faults would cost more than the records do, so a busy thread gets huge pages. A quiet one
 * never reaches them.
 */
static inline uint64_t *
bd_probe_allocate_ring_ (size_t n_words)
{
  const uintptr_t quiet_bytes = 1 << 18;
  size_t size = n_words * sizeof (uint64_t);
  uint64_t *words = (uint64_t *) malloc (size);

  if (words != NULL && size > 2 * quiet_bytes)
    syscall (SYS_madvise, ((uintptr_t) words + quiet_bytes) & ~(uintptr_t) 0xffff,
             size - quiet_bytes, BD_PROBE_HUGE_PAGES_);

  return words;
}

static inline bd_probe_buffer_ *
bd_probe_start_thread_ (void)
{
  bd_probe_state_ *self = &bd_probe_v1_;
  char name[17] = "";

  pthread_once (&self->once, bd_probe_start_);
  if (!BD_PROBE_IS_ON_ ())
    return NULL;

  bd_probe_buffer_ *buffer = (bd_probe_buffer_ *) calloc (1, sizeof *buffer);

  if (buffer != NULL)
    buffer->words = bd_probe_allocate_ring_ ((size_t) self->n_words + BD_PROBE_MAX_WORDS_);
  if (buffer == NULL || buffer->words == NULL)
    {
      free (buffer);
      return NULL;
    }

  buffer->tid = syscall (SYS_gettid);
  pthread_mutex_lock (&self->lock);
  buffer->next_id = ++self->n_buffers << 40;
  buffer->next = self->buffers;
  self->buffers = buffer;
  pthread_mutex_unlock (&self->lock);

  pthread_setspecific (self->key, buffer);
  prctl (PR_GET_NAME, name, 0, 0, 0);
  bd_probe_append_ (buffer, BD_PROBE_THREAD_NAME_, 0, name, NULL);
  return bd_probe_v1_buffer_ = buffer;
}

__attribute__ ((noinline, unused)) static bd_probe_id
bd_probe_record_ (bd_probe_kind_ kind, uint64_t id, const char *name, const char *detail)
{
  bd_probe_buffer_ *buffer = bd_probe_v1_buffer_;

  if (buffer == NULL)
    {
      int saved_errno = errno;

      buffer = bd_probe_start_thread_ ();
      errno = saved_errno;
      if (buffer == NULL)
        return 0;
    }

  if (kind == BD_PROBE_DISPATCH_ || kind == BD_PROBE_REQUEST_)
    id = ++buffer->next_id;
  bd_probe_append_ (buffer, kind, id, name, detail);
  return id;
}

#endif /* !BACKDRAFT_PROBE_DISABLED */

static inline bd_probe_id
bd_probe_note_ (bd_probe_kind_ kind, uint64_t id, const char *name)
{
  return BD_PROBE_IS_ON_ () ? bd_probe_record_ (kind, id, name, NULL) : 0;
}

static inline void
bd_probe_input (const char *name)
{
  bd_probe_note_ (BD_PROBE_INPUT_, 0, name);
}

static inline void
bd_probe_input_at (const char *name, int64_t time_ns)
{
  bd_probe_note_ (BD_PROBE_INPUT_, time_ns > 0 ? (uint64_t) time_ns : 0, name);
}

static inline void
bd_probe_objective (const char *name)
{
  bd_probe_note_ (BD_PROBE_OBJECTIVE_, 0, name);
}

static inline void
bd_probe_sub_objective (const char *name, const char *objective)
{
  if (BD_PROBE_IS_ON_ ())
    bd_probe_record_ (BD_PROBE_SUB_OBJECTIVE_, 0, name, objective);
}

static inline bd_probe_id
bd_probe_dispatch (const char *name)
{
  return bd_probe_note_ (BD_PROBE_DISPATCH_, 0, name);
}

static inline void
bd_probe_execute_begin (bd_probe_id id, const char *name)
{
  bd_probe_note_ (BD_PROBE_EXECUTE_, id, name);
}

static inline void
bd_probe_execute_end (void)
{
  bd_probe_note_ (BD_PROBE_END_, 0, NULL);
}

static inline void
bd_probe_scope_begin (const char *name)
{
  bd_probe_note_ (BD_PROBE_SCOPE_, 0, name);
}

static inline void
bd_probe_scope_end (void)
{
  bd_probe_note_ (BD_PROBE_END_, 0, NULL);
}

static inline void
bd_probe_io_begin (const char *name)
{
  bd_probe_note_ (BD_PROBE_IO_, 0, name);
}

static inline void
bd_probe_io_end (void)
{
  bd_probe_note_ (BD_PROBE_END_, 0, NULL);
}

static inline bd_probe_id
bd_probe_request (const char *url)
{
  return bd_probe_note_ (BD_PROBE_REQUEST_, 0, url);
}

static inline void
bd_probe_response (bd_probe_id id)
{
  bd_probe_note_ (BD_PROBE_RESPONSE_, id, "Response");
}

static inline void
bd_probe_mutex_wait_begin (const void *mutex, const char *name)
{
  bd_probe_note_ (BD_PROBE_LOCK_, (uintptr_t) mutex, name);
}

static inline void
bd_probe_mutex_wait_end (void)
{
  bd_probe_note_ (BD_PROBE_END_, 0, NULL);
}

static inline void
bd_probe_mutex_hold_begin (const void *mutex, const char *name)
{
  bd_probe_note_ (BD_PROBE_HOLD_, (uintptr_t) mutex, name);
}

static inline void
bd_probe_mutex_hold_end (const void *mutex)
{
  bd_probe_note_ (BD_PROBE_RELEASE_, (uintptr_t) mutex, NULL);
}

static inline void
bd_probe_condition_signal (const void *condition)
{
  bd_probe_note_ (BD_PROBE_SIGNAL_, (uintptr_t) condition, "Signal");
}

static inline void
bd_probe_condition_wait_begin (const void *condition, const char *name)
{
  bd_probe_note_ (BD_PROBE_WAIT_, (uintptr_t) condition, name);
}

static inline void
bd_probe_condition_wait_end (void)
{
  bd_probe_note_ (BD_PROBE_END_, 0, NULL);
}

static inline void
bd_probe_thread_name (const char *name)
{
  bd_probe_note_ (BD_PROBE_THREAD_NAME_, 0, name);
}

static inline int
bd_probe_pthread_mutex_lock (pthread_mutex_t *mutex, const char *name)
{
  if (!BD_PROBE_IS_ON_ ())
    return pthread_mutex_lock (mutex);

  int result = pthread_mutex_trylock (mutex);

  if (result == EBUSY)
    {
      bd_probe_mutex_wait_begin (mutex, name);
      result = pthread_mutex_lock (mutex);
      bd_probe_mutex_wait_end ();
    }
  if (result == 0 || result == EOWNERDEAD)
    bd_probe_mutex_hold_begin (mutex, name);

  return result;
}

static inline int
bd_probe_pthread_mutex_unlock (pthread_mutex_t *mutex)
{
  bd_probe_mutex_hold_end (mutex);
  return pthread_mutex_unlock (mutex);
}

static inline int
bd_probe_pthread_cond_signal (pthread_cond_t *condition)
{
  bd_probe_condition_signal (condition);
  return pthread_cond_signal (condition);
}

static inline int
bd_probe_pthread_cond_broadcast (pthread_cond_t *condition)
{
  bd_probe_condition_signal (condition);
  return pthread_cond_broadcast (condition);
}

static inline int
bd_probe_pthread_cond_wait (pthread_cond_t *condition, pthread_mutex_t *mutex, const char *name)
{
  bd_probe_mutex_hold_end (mutex);
  bd_probe_condition_wait_begin (condition, name);

  int result = pthread_cond_wait (condition, mutex);

  bd_probe_condition_wait_end ();
  bd_probe_mutex_hold_begin (mutex, NULL);
  return result;
}

#endif /* BACKDRAFT_PROBE_H */
