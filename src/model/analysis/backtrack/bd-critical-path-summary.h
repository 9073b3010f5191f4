#pragma once

#include "analysis/backtrack/bd-critical-path.h"

/* One or many paths taken together: occurrences of an objective, in one recording or several. It
 * copies what it needs, so paths and graphs may go once they are added.
 */
typedef struct BdCriticalPathSummary BdCriticalPathSummary;

/* A set of kinds has the bit 1 << kind for each. */
typedef guint BdSegmentKinds;
#define BD_SEGMENT_KINDS_ALL ((1u << BD_N_SEGMENT_KINDS) - 1)

/* The time that @kinds take on @path. */
static inline gint64
bd_critical_path_sum_kinds (const BdCriticalPath *path, BdSegmentKinds kinds)
{
  gint64 sum_ns = 0;

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    sum_ns += kinds >> kind & 1 ? path->by_kind_ns[kind] : 0;

  return sum_ns;
}

/* The blockers that share a name, a thread's name, an input's name and whether they are related. */
typedef struct
{
  const char *name;
  const char *thread;
  const char *started_by; /* the name of an input; NULL if unknown */
  gboolean is_related;
  gint64 blocked_ns; /* on all paths together */
  guint32 n_paths;   /* that it delayed */

  /* The longest of them: the how-manieth path to be added it is on, and where. */
  guint32 worst_path;
  guint32 worst_segment;
  BdBlocker worst;
} BdRankedBlocker;

BdCriticalPathSummary *bd_critical_path_summary_new (void);
void bd_critical_path_summary_free (BdCriticalPathSummary *self);

/* Fails when memory runs out. */
gboolean bd_critical_path_summary_add (BdCriticalPathSummary *self,
                                       const BdProfile *profile,
                                       const BdCausalGraph *graph,
                                       const BdCriticalPath *path,
                                       GError **error);

guint32 bd_critical_path_summary_get_n_paths (const BdCriticalPathSummary *self);

/* Paths that end for want of a link. Their times are lower bounds. */
guint32 bd_critical_path_summary_get_n_incomplete (const BdCriticalPathSummary *self);

/* Sums the time of @kinds on each path, and returns that @percentile (0 to 100) of the sums. It is
 * by nearest rank, so it is a time that occurred. Returns 0 with no paths.
 */
gint64 bd_critical_path_summary_get_percentile (BdCriticalPathSummary *self,
                                                BdSegmentKinds kinds,
                                                double percentile);

/* Unrelated ones first, each part by the delay that they caused. Valid until the next addition. */
const BdRankedBlocker *bd_critical_path_summary_rank_blockers (BdCriticalPathSummary *self,
                                                               guint32 *n_blockers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathSummary, bd_critical_path_summary_free)
