#pragma once

#include "analysis/backtrack/bd-budgets.h"
#include "analysis/backtrack/bd-objective-list.h"
#include "report/table/bd-table-source.h"

/* The descriptions of Backtrack's tables: objectives, and the parts of a critical path. Each source
 * follows the type of its data, which borrows all that it points to.
 */

/* A time with its share of the paths. */
static inline BdCell
bd_cell_duration_share (gint64 part_ns, gint64 total_ns)
{
  return bd_cell_with_datum (bd_cell_cost ((double) part_ns, (double) total_ns, BD_UNIT_NS),
                             bd_datum_duration (part_ns));
}

/* A tree. Its items are the listed groups, and then the occurrences of all groups. */
typedef struct
{
  const BdProfile *profile;
  const BdCausalGraph *graph;
  const BdObjectiveList *list;
  guint32 n_listed;

  /* The window sets these two: the groups that it lists, in ascending order, and the group of each
   * occurrence. A group then has children only if it has several occurrences.
   */
  const guint32 *listed;
  const guint32 *group_of_occurrence;
} BdObjectiveRows;

extern const BdTableSource bd_objective_source;

/* The item's group, and its position in that group or BD_NONE for the group's own row. */
guint32 bd_objective_rows_get_group (const BdObjectiveRows *self, BdItem item, guint32 *occurrence);

/* The reverse. Returns BD_NONE if the group is not listed. */
BdItem bd_objective_rows_find (const BdObjectiveRows *self, guint32 group, guint32 occurrence);

/* A sub-objective of a path, or a mark during the path that could be made one. */
typedef struct
{
  gint64 time_ns;
  BdCausalName name;
  guint32 need; /* in the path, or BD_NONE */
  gboolean is_optional;
} BdNeedChoice;

/* In the times below, these follow the kinds. */
#define BD_ALL_KINDS BD_N_SEGMENT_KINDS
#define BD_COUNTED_KINDS (BD_N_SEGMENT_KINDS + 1)

/* The times of many paths by kind. */
typedef struct
{
  gint64 median_ns[BD_COUNTED_KINDS + 1];
  gint64 p95_ns[BD_COUNTED_KINDS + 1];
  BdSegmentKinds occurring;
  BdSegmentKinds counted;
  gboolean is_lower_bound;
} BdKindTimes;

BdKindTimes bd_kind_times (BdCriticalPathSummary *summary, BdSegmentKinds counted);

typedef struct
{
  const BdProfile *profile;
  const BdCausalGraph *graph;
  const BdCriticalPath *path;
  const BdNeedChoice *choices; /* listed in place of the path's sub-objectives; may be NULL */
  const BdKindTimes *times;    /* of the paths that this is one of; may be NULL */

  /* The window sets these two. Each kind then has a check box, for whether it is counted. */
  const BdBudgets *budgets;
  BdCriticalPathSummary *summary;
} BdCriticalPathRows;

extern const BdTableSource bd_segment_source;
extern const BdTableSource bd_need_source;

/* Its rows are the kinds that took time on any path, and then the totals. */
extern const BdTableSource bd_kind_source;
guint32 bd_critical_path_rows_count_kinds (const BdCriticalPathRows *self);

/* Returns a BdSegmentKind, BD_ALL_KINDS or BD_COUNTED_KINDS. */
guint bd_critical_path_rows_get_kind (const BdCriticalPathRows *self, BdItem item);

typedef struct
{
  const BdRankedBlocker *blockers;
  guint32 n_blockers;
  gint64 total_ns; /* of all paths */
} BdBlockerRows;

extern const BdTableSource bd_blocker_source;

/* The same as a tree, in which those that each took under 1% of the time lie below one last row. */
typedef struct
{
  BdBlockerRows all;
  guint32 n_top_rows;
  guint32 n_folded;
  gint64 folded_ns;
  guint32 indexes[]; /* in @all, for each item; BD_NONE for that row */
} BdFoldedBlockers;

/* Free it with g_free(). */
BdFoldedBlockers *bd_folded_blockers_new (const BdBlockerRows *all);

extern const BdTableSource bd_folded_blocker_source;

/* Returns NULL for the origin BD_NONE. */
const char *bd_origin_get_name (const BdCausalGraph *graph, guint32 origin);

/* For JSON that is nested by hand: "tid", and the label "thread". */
void bd_report_add_thread (BdJsonWriter *json, const BdProfile *profile, BdTrackIndex track);
