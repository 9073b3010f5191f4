#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "analysis/compare/bd-comparison.h"

/* Compares the critical paths that lead to one objective in A and in B. */

/* A segment of one path, with its counterpart in the other if it has one. */
typedef struct
{
  double durations_ns[BD_N_SIDES]; /* 0 on a side that lacks it */
  BdSegmentKind kind;
  const char *name;
  const char *thread;
} BdCriticalPathStep;

/* The tasks that held the paths up, by their thread's name and their own. */
typedef struct
{
  const char *name;
  const char *thread;
  const char *function; /* the heaviest in its longest task; empty if none was sampled */
  gboolean is_related;
  double blocked_ns[BD_N_SIDES]; /* means per run; 0 on a side where it did not block */
} BdBlockerChange;

/* The critical paths to one objective in each run. Strings last as long as this does. */
typedef struct
{
  BdComparison *comparison;
  char *objective;
  BdChange total_ns;
  BdChange by_kind_ns[BD_N_SEGMENT_KINDS];
  guint32 n_incomplete; /* paths whose origin is unknown; their times are lower bounds */

  /* The path of each side that has the median length, by kind and step by step. */
  gint64 median_by_kind_ns[BD_N_SIDES][BD_N_SEGMENT_KINDS];
  BD_COLUMN (BdCriticalPathStep) steps; /* every segment of both, in order */

  BD_COLUMN (BdBlockerChange) blockers; /* by the size of the change */
} BdCriticalPathComparison;

/* Each run's path is that of bd_run_walker_walk(). Fails with BD_ERROR_BAD_QUERY if a run has no
 * such @objective.
 */
BdCriticalPathComparison *bd_critical_path_comparison_new (const BdComparison *comparison,
                                                           const char *objective,
                                                           GError **error);
void bd_critical_path_comparison_free (BdCriticalPathComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathComparison, bd_critical_path_comparison_free)
