#pragma once

#include "analysis/backtrack/bd-critical-path.h"
#include "analysis/compare/bd-comparison.h"

/* Compares the critical paths that lead to one objective in A and in B. */

/* A segment of one path, with its counterpart in the other if it has one. */
typedef struct
{
  guint32 segments[BD_N_SIDES]; /* BD_NONE on the side that lacks it */
  gint64 durations_ns[BD_N_SIDES];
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
  const char *objective;
  BdChange total_ns;
  BdChange by_kind_ns[BD_N_SEGMENT_KINDS];
  guint32 n_incomplete; /* paths whose origin is unknown; their times are lower bounds */

  /* The run of each side whose path has the median length, and those two paths step by step. */
  const BdRun *runs[BD_N_SIDES];
  const BdCausalGraph *graphs[BD_N_SIDES];
  BdCriticalPath *paths[BD_N_SIDES];
  BD_COLUMN (BdCriticalPathStep) steps; /* every segment of both, in order */

  BD_COLUMN (BdBlockerChange) blockers; /* by the size of the change */
} BdCriticalPathComparison;

/* A run's path leads to the first @objective in its range; in a run with a choice of threads, one
 * on those threads comes first. Fails with BD_ERROR_BAD_QUERY if a run has none.
 */
BdCriticalPathComparison *bd_critical_path_comparison_new (const BdComparison *comparison,
                                                           const char *objective,
                                                           GError **error);
void bd_critical_path_comparison_free (BdCriticalPathComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathComparison, bd_critical_path_comparison_free)
