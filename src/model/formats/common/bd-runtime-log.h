#pragma once

#include "profile/bd-gc-log.h"

/* What a runtime such as the JVM or .NET tells besides its samples: allocations, waits and the
 * collections of a heap that all threads of a process share.
 *
 * Add the events in any order of time, and then finish. A failure is that of the builder's
 * allocator.
 */
typedef struct BdRuntimeLog BdRuntimeLog;

typedef struct
{
  BdRange range;
  BdTrackIndex track;
  BdStackIndex stack;
  const char *name;    /* of its marker */
  gboolean is_blocked; /* by a lock or for memory, as opposed to a signal or a timer */
  BdStringId class_name;
  BdTrackIndex other; /* the thread that held the lock or notified, or BD_NONE */
} BdRuntimeWait;

/* A collection, which is put together from several events. It is left out without a start. */
typedef struct
{
  BdRange range; /* either end is BD_TIME_NEVER until it is known */
  BdProcessIndex process;
  BdGcKind kind;
  BdGcCause cause;
  BdStringId collector;
  BdStringId reason;
  gboolean is_concurrent; /* the threads ran on, apart from the pauses that are added */
  gint64 pause_ns;        /* where the file sums up the pauses itself; otherwise -1 */
  gint64 longest_pause_ns;
  double heap_before_bytes;
  double heap_after_bytes;
} BdRuntimeGc;

/* @builder must outlive the result. */
BdRuntimeLog *bd_runtime_log_new (BdBuilder *builder);
void bd_runtime_log_free (BdRuntimeLog *self);

/* Returns the root for a stack whose outermost callers the runtime did not record. */
BdStackIndex bd_runtime_log_get_truncated_root (BdRuntimeLog *self);

/* Call it for each sample or allocation whose stack has that root, for the sake of a warning. */
void bd_runtime_log_count_truncated (BdRuntimeLog *self);

/* @stack may be BD_NONE, and the bytes still count. */
void bd_runtime_log_add_allocation (BdRuntimeLog *self,
                                    BdTrackIndex track,
                                    gint64 time_ns,
                                    BdStackIndex stack,
                                    BdStringId class_name,
                                    double size_bytes);

/* A wait becomes a marker, and a row of `off-cpu-blocked` or `off-cpu-sleeping`. */
void bd_runtime_log_add_wait (BdRuntimeLog *self, const BdRuntimeWait *wait);

/* Finds or adds the collection with the file's own @id. The result is never NULL, and is valid
 * until the next call.
 */
BdRuntimeGc *bd_runtime_log_ensure_gc (BdRuntimeLog *self, BdProcessIndex process, guint64 id);
void bd_runtime_log_add_gc_pause (BdRuntimeLog *self, const BdRuntimeGc *gc, BdRange pause);

/* Adds a point to the process's counter of the heap in use. */
void bd_runtime_log_add_heap_size (BdRuntimeLog *self,
                                   BdProcessIndex process,
                                   gint64 time_ns,
                                   double size_bytes);

/* Hands all over to the builder. The collections of a process go on its main thread, or on a lane
 * if it has none. @allocation_note is the signature that says what `alloc-bytes` means.
 */
void bd_runtime_log_finish (BdRuntimeLog *self, const char *allocation_note);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRuntimeLog, bd_runtime_log_free)
