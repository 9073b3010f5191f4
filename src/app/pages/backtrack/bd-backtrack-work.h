#pragma once

#include <gio/gio.h>

#include "paint/backtrack/bd-critical-path-lanes.h"
#include "report/results/bd-backtrack-tables.h"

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

void bd_walk_order_free (BdWalkOrder *self);

/* The paths of an order taken together. */
typedef struct
{
  BdCriticalPathSummary *summary;
  BdBlockerRows ranking;
  BdKindTimes times;
} BdCriticalPathTally;

gpointer bd_critical_path_tally_make (gpointer input, GCancellable *cancellable, GError **error);
void bd_critical_path_tally_free (BdCriticalPathTally *self);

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
