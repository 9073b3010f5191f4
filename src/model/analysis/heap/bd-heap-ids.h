#pragma once

#include "profile/bd-heap-graph.h"

/* Finds the objects of one snapshot in another, by their ids.
 *
 * An id means something only within one process, and a snapshot does not say which process it is
 * of. Every process counts from 1, so two unrelated snapshots share most of their ids. But there an
 * id names unrelated things, whereas in one process it names the same function or an instance of
 * the same class. That is how the two cases are told apart.
 */

/* Returns for each object of @graph the one with its id in @other, or BD_NONE. The result is for
 * g_free(), and NULL on failure.
 */
BdObjectIndex *
bd_heap_match_ids (const BdHeapGraph *graph, const BdHeapGraph *other, BdAllocator *allocator);

/* @matches is the result of the above. It is FALSE for joined snapshots. */
gboolean bd_heap_is_same_process (const BdHeapGraph *graph,
                                  const BdHeapGraph *other,
                                  const BdObjectIndex *matches,
                                  BdAllocator *allocator);

/* Ids only grow, so of two snapshots of one process the later has the higher result. */
guint32 bd_heap_find_last_id (const BdHeapGraph *graph);
