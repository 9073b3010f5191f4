#pragma once

#include "profile/bd-causal-graph.h"
#include "profile/bd-diagnostic-codes.h"

/* A causal graph under construction. First add all tasks, then seal them, which numbers them; then
 * add the other rows, in any order.
 *
 * Rows need no checking: one whose task is BD_NONE is dropped (but for the source of an edge), and
 * times are clamped to BD_TIME_LIMIT. Failure is sticky, as in BdBuilder.
 */
typedef struct BdCausalBuilder BdCausalBuilder;

/* An importer registers one with bd_builder_set_hook (builder, BD_CAUSAL_HOOK, &hook). It runs on
 * first use of the graph, on any thread, and reads the finished profile. Without a hook, the graph
 * is that of bd_causal_builder_add_spans() and bd_causal_builder_add_long_tasks().
 */
#define BD_CAUSAL_HOOK "causal-graph"

typedef struct
{
  void (*translate) (const BdProfile *profile, BdCausalBuilder *builder);
} BdCausalHook;

BdCausalBuilder *bd_causal_builder_new (guint32 n_tracks);
void bd_causal_builder_free (BdCausalBuilder *self);
BdAllocator *bd_causal_builder_get_allocator (BdCausalBuilder *self);

/* Invalid UTF-8 is replaced. The text must not point into the builder. */
BdCausalName bd_causal_builder_add_slice (BdCausalBuilder *self, BdSlice text);
BdCausalName bd_causal_builder_add_name (BdCausalBuilder *self, const char *text);

/* These take their diagnostic, which may be NULL. */
void bd_causal_builder_take_advice (BdCausalBuilder *self, BdDiagnostic *advice);
void bd_causal_builder_take_warning (BdCausalBuilder *self, BdDiagnostic *warning);

/* In any order. Tasks that overlap become one, which has the name of the first that has any. So
 * does a task of no length with one that holds it.
 */
void bd_causal_builder_add_task (BdCausalBuilder *self, const BdTask *task);

/* Adds a task for each outermost span of @profile. */
void bd_causal_builder_add_spans (BdCausalBuilder *self, const BdProfile *profile);

/* Returns the graph so far, for its tasks and for bd_causal_graph_find_task(). Its other tables
 * are empty. It stays valid until the builder is finished.
 */
const BdCausalGraph *bd_causal_builder_seal_tasks (BdCausalBuilder *self);

void bd_causal_builder_name_task (BdCausalBuilder *self, BdTaskIndex task, BdCausalName name);

/* An edge to fill in further: it is ready at once, and explains the whole of @target. */
static inline BdEdge
bd_edge (BdTaskIndex source, gint64 at_ns, BdTaskIndex target)
{
  return (BdEdge){ .at_ns = at_ns,
                   .ready_ns = at_ns,
                   .scope_start_ns = -BD_TIME_LIMIT,
                   .scope_end_ns = BD_TIME_LIMIT,
                   .source = source,
                   .target = target,
                   .request = BD_NONE,
                   .kind = BD_SEGMENT_QUEUE };
}

void bd_causal_builder_add_edge (BdCausalBuilder *self, const BdEdge *edge);
void bd_causal_builder_add_wait (BdCausalBuilder *self, const BdWait *wait);

/* Of those that a task dispatched at once, the walk takes the last to be added. */
void bd_causal_builder_add_origin (BdCausalBuilder *self, const BdOrigin *origin);

/* Both return a number for other rows to refer to, or BD_NONE for a row that was dropped. */
guint32 bd_causal_builder_add_objective (BdCausalBuilder *self, const BdObjective *objective);
guint32 bd_causal_builder_add_request (BdCausalBuilder *self, const BdCausalRequest *request);

void bd_causal_builder_add_sub_objective (BdCausalBuilder *self,
                                          const BdSubObjective *sub_objective);

/* Makes an objective of the end of each task of @track that lasts BD_LONG_TASK_NS or more. */
#define BD_LONG_TASK_NS (50 * 1000 * 1000)
void bd_causal_builder_add_long_tasks (BdCausalBuilder *self, BdTrackIndex track);

/* The builder can then only be freed. Fails when memory ran out. */
BdCausalGraph *bd_causal_builder_finish (BdCausalBuilder *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCausalBuilder, bd_causal_builder_free)
