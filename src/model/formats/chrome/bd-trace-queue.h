#pragma once

#include "formats/chrome/bd-trace-event.h"

/* Hands events in their order to a second thread, so that one core parses while the other builds.
 * The queue is bounded. A short trace never starts the thread.
 */
typedef struct BdTraceQueue BdTraceQueue;

/* Returns FALSE to be given no more events. */
typedef gboolean (*BdTraceEventFunc) (const BdTraceEvent *event, gpointer user_data);

/* What @func uses belongs to the second thread until the queue is freed. @allocator is for the
 * thread that pushes.
 */
BdTraceQueue *
bd_trace_queue_new (BdAllocator *allocator, BdTraceEventFunc func, gpointer user_data);

/* Copies @event. Returns FALSE some time after the function did. */
gboolean bd_trace_queue_push (BdTraceQueue *self, const BdTraceEvent *event);

/* Waits until the function has had all events. */
void bd_trace_queue_free (BdTraceQueue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdTraceQueue, bd_trace_queue_free)
