#pragma once

#include "profile/bd-causal-graph.h"
#include "profile/bd-diagnostic-codes.h"

/* A causal graph under construction. First add all tasks, then seal them, which numbers them; then
 * add the other rows, in any order.
 *
 * Rows need no checking: one whose task is BD_NONE is dropped (but for the source of an edge), and
 * times are clamped to BD_TIME_LIMIT. Failure is sticky, as in BdBuilder.
 */
typedef BdCausalGraph BdCausalBuilder;

/* Runs on first use of the graph, on any thread, and reads the finished profile. Without a finder,
 * the graph is that of bd_causal_builder_add_spans() and bd_causal_builder_add_long_tasks().
 */
typedef void (*BdCauseFinder) (const BdProfile *profile, BdCausalBuilder *builder);

static inline void
bd_builder_set_cause_finder (BdBuilder *builder, BdCauseFinder finder)
{
  bd_builder_set_finder (builder, &bd_causal_graph_type, G_CALLBACK (finder));
}

BdAllocator *bd_causal_builder_get_allocator (BdCausalBuilder *self);

/* Invalid UTF-8 is replaced. The text must not point into the builder. */
BdCausalName bd_causal_builder_add_slice (BdCausalBuilder *self, BdSlice text);
BdCausalName bd_causal_builder_add_name (BdCausalBuilder *self, const char *text);

/* Returns a name made of @action, which may be NULL, and the last part of @url. */
BdCausalName
bd_causal_builder_add_file_name (BdCausalBuilder *self, const char *action, const char *url);

void bd_causal_builder_take_advice (BdCausalBuilder *self, BdDiagnostic *advice);
void bd_causal_builder_take_warning (BdCausalBuilder *self, BdDiagnostic *warning);

/* In any order. Tasks that overlap become one, which has the name of the first that has any. So
 * does a task of no length with one that holds it.
 */
void bd_causal_builder_add_task (BdCausalBuilder *self, const BdTask *task);

/* Adds a task for each outermost span of @profile. */
void bd_causal_builder_add_spans (BdCausalBuilder *self, const BdProfile *profile);

/* Returns the graph so far, for its tasks and for bd_causal_graph_find_task(). Its other tables
 * are not in order yet.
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
                   .wait_stack = BD_NONE,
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
