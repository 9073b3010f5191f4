#pragma once

#include "base/bd-column.h"

/* A loop whose items run on several threads. */

/* The number of processors, or that in the environment variable BACKDRAFT_THREADS. No result may
 * depend on it.
 */
guint bd_parallel_get_n_threads (void);

/* @allocator is the running thread's own. */
typedef void (*BdParallelFunc) (guint32 item, BdAllocator *allocator, gpointer data);

/* Calls @func once for each item, on up to @n_threads threads of which the caller's is one, and
 * returns when all are done. A failure of any thread's allocator becomes that of @allocator.
 */
void bd_parallel_for (guint32 n_items,
                      guint n_threads,
                      BdAllocator *allocator,
                      BdParallelFunc func,
                      gpointer data);
