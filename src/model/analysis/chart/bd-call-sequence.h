#pragma once

#include "analysis/query/bd-row-filter.h"

/* A call sequence holds one thread's calls as a tree in time order. A call is followed by all that
 * it calls, and lies within its parent; calls of one depth do not overlap. Immutable.
 *
 * From spans, each span is a call. From samples, a call is a run of samples whose stacks are equal
 * down to it, so calls in quick succession cannot be told from one. In both, a call is cut in two
 * where the query leaves time out.
 */

typedef guint32 BdCallIndex;

typedef struct
{
  gint64 start_ns;
  gint64 end_ns; /* may equal the start */
  BdFunctionIndex function;
  BdCallPathIndex path;
  BdCallIndex parent; /* BD_NONE at depth 0 */
  guint32 depth;
} BdCall;

typedef struct
{
  BdCall *calls;
  guint32 n_calls;
  BdTrackIndex track;
  gboolean is_from_spans;
} BdCallSequence;

/* Covers the whole recording. @paths and @filter are of one query. A thread that has no rows in
 * @metric gives its spans. Takes time linear in the rows plus the calls, and fails only when memory
 * runs out.
 */
BdCallSequence *bd_call_sequence_new (const BdProfile *profile,
                                      const BdCallPathTable *paths,
                                      const BdRowFilter *filter,
                                      BdTrackIndex track,
                                      BdMetricIndex metric,
                                      GError **error);
void bd_call_sequence_free (BdCallSequence *self);

/* Returns the first call after those below @call, which may be the number of calls. */
BdCallIndex bd_call_sequence_skip (const BdCallSequence *self, BdCallIndex call);

/* The time in @call that is in none of its callees. */
gint64 bd_call_sequence_get_self_ns (const BdCallSequence *self, BdCallIndex call);

/* Returns the call of @function that shares the most time with @range, and of those the shortest.
 * Returns BD_NONE if none touches it.
 */
BdCallIndex
bd_call_sequence_find (const BdCallSequence *self, BdFunctionIndex function, BdRange range);

/* Returns the functions from depth 0 down to @call. */
GArray *bd_call_sequence_dup_functions (const BdCallSequence *self, BdCallIndex call);

/* Returns the span with the function and the times of @call, or NULL. */
const BdSpan *
bd_call_sequence_find_span (const BdCallSequence *self, const BdProfile *profile, BdCallIndex call);

/* Whether the times of @call are a span's, and not estimated from samples. */
gboolean
bd_call_sequence_is_exact (const BdCallSequence *self, const BdProfile *profile, BdCallIndex call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCallSequence, bd_call_sequence_free)
