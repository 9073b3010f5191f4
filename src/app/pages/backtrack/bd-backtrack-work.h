#pragma once

#include <gio/gio.h>

#include "analysis/backtrack/bd-critical-path-summary.h"
#include "analysis/backtrack/bd-objective-list.h"
#include "paint/backtrack/bd-critical-path-lanes.h"

/* What the page has worked out in the background. Each `_make` is the `run` of a BdJobKind. */

/* The objectives of a profile. */
typedef struct
{
  BdProfile *profile;
  const BdCausalGraph *graph;
  BdObjectiveList *list;
  guint32 *group_of_occurrence;
} BdCatalog;

gpointer bd_catalog_make (gpointer profile, GCancellable *cancellable, GError **error);
void bd_catalog_free (BdCatalog *self);

/* What to walk back from. */
typedef struct
{
  BdProfile *profile;
  GArray *objectives; /* indexes in the graph; with none, the point below is meant */
  BdTrackIndex track;
  gint64 time_ns;
  GArray *needs; /* of BdCausalName: the user's own sub-objectives */
} BdWalkOrder;

BdWalkOrder *bd_walk_order_new (const BdProfile *profile);
void bd_walk_order_free (BdWalkOrder *self);

/* The paths of an order taken together. */
typedef struct
{
  BdCriticalPathSummary *summary;
  const BdRankedBlocker *blockers;
  guint32 n_blockers;
  gint64 total_ns; /* of all paths */

  /* Of each kind, and then of whole paths. */
  gint64 median_ns[BD_N_SEGMENT_KINDS + 1];
  gint64 p95_ns[BD_N_SEGMENT_KINDS + 1];
} BdCriticalPathTally;

gpointer bd_critical_path_tally_make (gpointer input, GCancellable *cancellable, GError **error);
void bd_critical_path_tally_free (BdCriticalPathTally *self);

/* A sub-objective of a path, or a mark during the path that could be made one. */
typedef struct
{
  gint64 time_ns;
  BdCausalName name;
  guint32 need; /* in the path, or BD_NONE */
  gboolean is_optional;
} BdNeedChoice;

/* The path of an order's first goal, ready to be shown. */
typedef struct
{
  BdProfile *profile;
  const BdCausalGraph *graph;
  BdCriticalPath *path;
  BdCriticalPathLanes *lanes;
  BdCriticalPathTally *tally;
  char *answer;
  BD_COLUMN (BdNeedChoice) choices; /* by time */
} BdWalk;

gpointer bd_walk_make (gpointer input, GCancellable *cancellable, GError **error);
void bd_walk_free (BdWalk *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCatalog, bd_catalog_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCriticalPathTally, bd_critical_path_tally_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdWalk, bd_walk_free)
