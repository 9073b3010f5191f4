#pragma once

#include "profile/bd-causal-graph.h"

/* A critical path is the one chain of work and waiting that led to an objective. The walk finds it
 * by going backwards through the causal graph: from a point in a task, to the edge that made that
 * task run, to the point in the task that the edge comes from, until it meets an input.
 *
 * A click comes at 0 ms. Its handler starts at 2 and sends a request at 5. The response is ready
 * at 40, but an unrelated timer holds the thread until 50. The callback sets the mark at 58. The
 * walk starts at the mark and makes these segments, from the last to the first:
 *
 *   50 to 58  run      the callback, back to its start
 *   40 to 50  queue    it was ready and had to wait; the timer is a blocker
 *    5 to 40  network  the edge from the handler to the callback
 *    2 to 5   run      the handler, from the point where it sent the request
 *    0 to 2   queue    the click waited for the thread; this is the origin
 *
 * Whatever the handler did after 5 ms is not on the path, because the mark did not wait for it.
 *
 * Along an edge that is a detour, the walk follows the source only back to the time at which the
 * target's thread began to wait, and then goes on in that thread.
 */

/* A point in a task. */
typedef struct
{
  BdTaskIndex task;
  gint64 time_ns;
} BdTaskPoint;

/* What to walk back from. Make one with bd_goal_for_objective() or bd_goal_for_point(). */
typedef struct
{
  BdObjective objective; /* its task is BD_NONE for a point at which the thread was idle */
  guint32 index;         /* in the graph's objectives, or BD_NONE */
  BdTrackIndex track;
  gint64 from_ns; /* the walk stops here, if it gets that far */

  /* The user's own sub-objectives, besides the graph's: names of objectives, of each of which the
   * last occurrence before the goal counts. Borrowed.
   */
  const BdCausalName *needs;
  guint32 n_needs;
} BdGoal;

BdGoal bd_goal_for_objective (const BdCausalGraph *graph, guint32 objective);

/* A point at which the thread was blocked has the path of its later wake-up, up to that point. */
BdGoal bd_goal_for_point (const BdCausalGraph *graph, BdTrackIndex track, gint64 time_ns);

/* One stretch of a path. It is never empty. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdSegmentKind kind;
  BdTrackIndex track;  /* that ran, or that the wait held up */
  BdTaskIndex task;    /* likewise */
  BdCausalName name;   /* what ran, or what was awaited */
  guint32 request;     /* of a network segment, or BD_NONE */
  guint32 wait;        /* the BdWait that it is a part of, or BD_NONE */
  BdStackIndex stack;  /* in which its thread was blocked, or BD_NONE */
  gboolean is_off_cpu; /* its thread could run nothing else meanwhile */
  guint32 first_blocker;
  guint32 n_blockers;
  gboolean is_inferred; /* it is a part of an inferred link, or the run that such a link leads to */
  BdLinkEvidence evidence; /* what that link rests on */
} BdSegment;

/* Whether the thread was idle for whatever part of the segment no blocker took. */
static inline gboolean
bd_segment_may_be_idle (const BdSegment *self)
{
  return self->kind == BD_SEGMENT_QUEUE && !self->is_off_cpu &&
         self->evidence != BD_EVIDENCE_INPUT_ONLY;
}

/* A task that ran while a segment waited: on its thread, or on that of a lock's holder. */
typedef struct
{
  BdRange range;    /* the part of the segment that it took */
  BdTaskIndex task; /* BD_NONE for a holder that was in no task */
  BdTrackIndex track;
  BdTaskIndex scheduler; /* the task that caused it directly, or BD_NONE */
  guint32 origin;        /* the input that its own walk leads to, or BD_NONE */
  gboolean is_related;   /* the objective needs it too; so is any holder */
} BdBlocker;

/* A sub-objective on a path. */
typedef struct
{
  gint64 time_ns;
  gint64 slack_ns; /* how much later it could have been done without being the last to be */
  BdTaskIndex task;
  BdCausalName name;
  gboolean is_on_path; /* then it has no slack */
} BdNeed;

/* Why the walk stopped. With any but the first, the origin is unknown. */
typedef enum
{
  BD_WALK_ORIGIN,
  BD_WALK_LIMIT,   /* it reached BdGoal.from_ns */
  BD_WALK_NO_LINK, /* show bd_causal_graph_get_advice() */
  BD_WALK_CYCLE,
  BD_WALK_BACKWARDS, /* a cause is stamped after its effect */
} BdWalkEnd;

/* The one chain that led to a goal. Its indexes and names are those of the graph. */
typedef struct
{
  BdObjective objective;
  BdTrackIndex track;
  BdWalkEnd end;
  guint32 origin; /* in the graph's origins, or BD_NONE */
  BdRange range;  /* the segments tile it exactly */
  gint64 by_kind_ns[BD_N_SEGMENT_KINDS];
  gint64 unrelated_ns; /* taken by unrelated blockers */
  guint32 n_inferred_links;
  gboolean is_ambiguous; /* it has no link because the candidates lead to different origins */

  BD_COLUMN (BdSegment) segments; /* by time */
  BD_COLUMN (BdBlocker) blockers; /* by time; for the rest of a queue segment the thread was idle */
  BD_COLUMN (BdNeed) needs;       /* by time */
} BdCriticalPath;

/* Walks a graph. It remembers what it has learnt, so keep one for many walks. It is for one thread
 * at a time, and borrows the graph.
 */
typedef struct BdWalker BdWalker;

/* Both fail only when memory runs out. */
BdWalker *bd_walker_new (const BdCausalGraph *graph, GError **error);
BdCriticalPath *bd_walker_walk (BdWalker *self, const BdGoal *goal, GError **error);

/* Returns the input that an objective's walk leads to, or BD_NONE. It makes no path, and takes
 * constant time on average, so it suits a list of all objectives with their latencies.
 */
guint32 bd_walker_find_origin (BdWalker *self, guint32 objective);

void bd_walker_free (BdWalker *self);
void bd_critical_path_free (BdCriticalPath *self);

/* Splits a network segment by phase; what they leave of it is time that the file does not explain.
 * Returns FALSE if the file has no such times.
 */
gboolean bd_segment_get_phases (const BdSegment *self,
                                const BdCausalGraph *graph,
                                gint64 phases_ns[BD_N_NETWORK_PHASES]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdWalker, bd_walker_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPath, bd_critical_path_free)
