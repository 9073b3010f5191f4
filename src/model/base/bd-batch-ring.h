#pragma once

#include <glib.h>

/* A few batches of work that go round between their owner and a second thread.
 *
 * The owner holds one batch at a time. It passes that batch on and gets the next one round the
 * ring. The second thread calls a function on each batch that was passed, in order, and so gives
 * it back. Which side fills the batches is up to the owner: a parser passes full ones for the
 * thread to consume, and a reader passes empty ones for the thread to fill. Either side waits when
 * it is a whole ring ahead, so memory is bounded.
 *
 * The thread starts with the first pass. If it cannot start, each pass calls the function itself.
 */
typedef struct BdBatchRing BdBatchRing;

/* Returns FALSE to stop. Later batches then go round untouched. */
typedef gboolean (*BdBatchFunc) (gpointer batch, gpointer data);

/* @batches is an array of @n_batches items of @batch_size bytes. It stays the caller's, who starts
 * out holding its first item. @thread_name is static.
 */
BdBatchRing *bd_batch_ring_new (const char *thread_name,
                                gpointer batches,
                                guint n_batches,
                                gsize batch_size,
                                BdBatchFunc func,
                                gpointer data);

/* Passes on the batch that the owner holds, and returns the one that it holds now. That batch is
 * as the function left it, or as it was at the start if it has not been round yet. What the
 * function uses belongs to the second thread until bd_batch_ring_finish().
 */
gpointer bd_batch_ring_pass (BdBatchRing *self);

/* Whether the function has returned FALSE so far. */
gboolean bd_batch_ring_has_stopped (BdBatchRing *self);

/* Waits for the batches that were passed, and frees @self. Returns FALSE if the function did. */
gboolean bd_batch_ring_finish (BdBatchRing *self);
