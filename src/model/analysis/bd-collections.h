#pragma once

#include "analysis/bd-query.h"
#include "profile/bd-collection-log.h"

/* The garbage collections of a profile, each with its window: the time in which the memory that it
 * collects was allocated.
 *
 * A window ends where its collection starts. It opens at the end of the thread's previous
 * collection, or with the recording; where major cycles have a budget of their own, theirs open at
 * the end of the previous major one. On one thread, windows of one kind never overlap.
 */
typedef struct
{
  const BdCollection *rows; /* by track, and within a track by start */
  guint32 n_rows;
  const guint32 *time_order; /* the rows' indexes, by start */
  const BdRange *slices;
  const char *const *warnings; /* NULL-terminated sentences */
} BdCollections;

typedef struct
{
  guint32 n_collections[BD_N_COLLECTION_KINDS];
  guint32 n_triggered;
  double pause_ns; /* a minor collection within a major one's slice counts once */
  double kind_pause_ns[BD_N_COLLECTION_KINDS];
  double early_ns; /* of the marking that led up to cycles; no part of the pause */
  guint32 worst;   /* the row with the longest slice, or BD_NONE */

  /* The pause may come from several threads, so shares are of @duration_ns on each of these. */
  guint32 n_tracks;
  gint64 duration_ns;
} BdCollectionSummary;

/* Borrowed from @profile, and empty if it records none. The first call takes time linear in the
 * markers, spans and allocations, apart from sorting the collections. Fails only when memory runs
 * out.
 */
const BdCollections *bd_collections_get (const BdProfile *profile, GError **error);

/* Whether @collection is on one of the query's threads and starts within its range. */
gboolean bd_collection_is_in_query (const BdCollection *collection, const BdQuery *query);

BdCollectionSummary bd_collections_summarize (const BdCollections *self,
                                              const BdProfile *profile,
                                              const BdQuery *query);

/* The time that the pause is a share of. */
static inline double
bd_collection_summary_get_thread_time (const BdCollectionSummary *self)
{
  return (double) self->duration_ns * MAX (self->n_tracks, 1);
}

/* Returns the track's allocated bytes if they have times and stacks, or else NULL. */
const BdSeries *bd_collections_find_allocations (const BdProfile *profile, BdTrackIndex track);
