#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "base/bd-bisect.h"

/* The state and the steps that the stages of a walk share. bd-critical-path.h explains the walk. */

/* Marks rows for the length of one walk, with no need to clear them for the next. */
typedef struct
{
  guint64 *stamps;
  guint64 current; /* the next value forgets all marks */
} BdMarks;

static inline gboolean
bd_marks_has (const BdMarks *self, guint32 row)
{
  return row != BD_NONE && self->stamps[row] == self->current;
}

/* Returns FALSE if @row was marked already. */
static inline gboolean
bd_marks_add (BdMarks *self, guint32 row)
{
  if (row == BD_NONE || self->stamps[row] == self->current)
    return FALSE;

  self->stamps[row] = self->current;
  return TRUE;
}

struct BdWalker
{
  const BdCausalGraph *graph;

  /* For each edge. */
  guint32 *outer_edges;   /* the last before it of its target and rank whose scope ends later */
  guint32 *known_origins; /* where a walk through it ends, encoded so that 0 is "not tried" */
  BdMarks taken_edges;

  /* What the objective of the current path needs. */
  BdMarks related_tasks;
  BdMarks related_requests;
};

/* One move back from a point. */
typedef struct
{
  guint32 origin;     /* that the point's task dispatched, or BD_NONE */
  guint32 edge;       /* to follow if there is no origin, or BD_NONE */
  BdTaskPoint cause;  /* never later than the point; its task is BD_NONE if the walk ends here */
  BdWalkEnd end;      /* why, in that case */
  gboolean is_detour; /* @cause is where the path comes back to, after the source of @edge */
} BdStep;

BdStep bd_walker_step (const BdWalker *self, BdTaskPoint point);

/* Returns the edge that woke the thread of @task from a wait before it, or NULL. */
const BdEdge *bd_walker_find_wake_up (const BdCausalGraph *graph, BdTaskIndex task);

/* Returns the input that the walk from @point leads to, or BD_NONE. Resets the taken edges. */
guint32 bd_walker_trace (BdWalker *self, BdTaskPoint point);

/* The stages of bd_walker_walk() after the segments are made, in order. */
void bd_walker_add_needs (BdWalker *self,
                          BdAllocator *allocator,
                          const BdGoal *goal,
                          BdCriticalPath *path);
void bd_walker_add_blockers (BdWalker *self, BdAllocator *allocator, BdCriticalPath *path);
