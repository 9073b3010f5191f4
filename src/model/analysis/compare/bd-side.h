#pragma once

#include "analysis/compare/bd-change.h"
#include "analysis/query/bd-query.h"

/* A side of a comparison is the set of runs of one build, and a run is a query on a profile. */

/* One repetition of what is measured: a profile, or some threads or a stretch of one. */
typedef struct
{
  BdProfile *profile;
  BdQuery *query;
} BdRun;

/* These two list a run's own tracks, since a file that is split by process has as many as runs. */
static inline guint32
bd_run_get_n_tracks (const BdRun *self)
{
  return self->query->tracks != NULL ? self->query->tracks->len : self->profile->n_tracks;
}

static inline BdTrackIndex
bd_run_get_track (const BdRun *self, guint32 position)
{
  return self->query->tracks != NULL ? g_array_index (self->query->tracks, BdTrackIndex, position)
                                     : position;
}

/* The runs of A or of B. Reference-counted; once it is compared it must not change. */
typedef struct
{
  GArray *runs;        /* of BdRun */
  GPtrArray *warnings; /* diagnostics on how files were split */
} BdSide;

typedef enum
{
  BD_SPLIT_NONE,    /* but for the runs that the profile itself marks: see profile/bd-runs.h */
  BD_SPLIT_PROCESS, /* each process that has a cost in the query's metric */
  BD_SPLIT_MARKER,  /* each marker or span of one name, on any thread */
} BdSplitKind;

typedef struct
{
  BdSplitKind kind;
  const char *marker; /* borrowed */
} BdSplit;

#define BD_SPLIT_WHOLE ((BdSplit){ BD_SPLIT_NONE })

/* Reads `process` or `marker:NAME`. Fails with BD_ERROR_BAD_QUERY. */
gboolean bd_split_parse (const char *text, BdSplit *split, GError **error);

BdSide *bd_side_new (void);
BdSide *bd_side_ref (const BdSide *self);
void bd_side_unref (BdSide *self);

/* Adds what @query selects of @profile, as one run or split into several. Markers that overlap make
 * one run, and an instant starts a run that lasts until the next. Fails with BD_ERROR_BAD_QUERY if
 * the split finds no run.
 */
gboolean bd_side_add (BdSide *self,
                      const BdProfile *profile,
                      const BdQuery *query,
                      BdSplit split,
                      GError **error);

static inline guint32
bd_side_get_n_runs (const BdSide *self)
{
  return self->runs->len;
}

static inline const BdRun *
bd_side_get_run (const BdSide *self, guint32 run)
{
  return &g_array_index (self->runs, BdRun, run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSide, bd_side_unref)
