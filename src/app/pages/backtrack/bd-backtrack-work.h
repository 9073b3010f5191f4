#pragma once

#include <gio/gio.h>

#include "paint/backtrack/bd-critical-path-lanes.h"
#include "report/results/bd-backtrack-tables.h"
#include "session/bd-session.h"

/* What the page has worked out in the background. Each `_make` is the `run` of a BdJobKind. */

/* Objectives are those of the page, unless the browser's own are asked for too. */
BdQuery *bd_objectives_query_new (const BdProfile *profile, gboolean includes_browser);

/* The objectives of a profile. */
typedef struct
{
  BdProfile *profile;
  const BdCausalGraph *graph;
  BdObjectiveList *list;
  guint32 *group_of_occurrence;
} BdCatalog;

/* @input is a BdJobInput, whose query gives the threads. */
gpointer bd_catalog_make (gpointer input, GCancellable *cancellable, GError **error);
void bd_catalog_free (BdCatalog *self);

/* Further recordings, whose paths are summed up with the document's. */
typedef struct
{
  BdSession *session;
  GStrv paths; /* an archive stands for all its profiles */
} BdRecordingsOrder;

void bd_recordings_order_free (BdRecordingsOrder *self);

/* Returns a table of BdProfiles by their canonical paths. */
gpointer bd_recordings_make (gpointer input, GCancellable *cancellable, GError **error);
GHashTable *bd_recordings_new (void);

/* What to walk back from. */
typedef struct
{
  BdProfile *profile;
  GArray *objectives; /* indexes in the graph; with none, the point below is meant */
  BdTrackIndex track;
  gint64 time_ns;
  GArray *needs; /* of BdCausalName: the user's own sub-objectives */

  /* For a tally: profiles whose objectives of the same name count too. */
  GPtrArray *others;
  gboolean includes_browser; /* in those, as in the document's catalog */
} BdWalkOrder;

void bd_walk_order_free (BdWalkOrder *self);

/* The paths of an order taken together. Those of the order's own profile are added first. */
typedef struct
{
  BdCriticalPathSummary *summary;
  BdBlockerRows ranking;
  guint n_recordings;
  guint n_lacking; /* of those, the ones without the objective */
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
