#pragma once

#include "analysis/query/bd-query.h"
#include "profile/bd-gc-log.h"

/* The garbage collections of a profile, each with its window: the time in which the memory that it
 * collects was allocated.
 *
 * A window ends where its GC starts. It opens at the end of the thread's previous
 * GC, or with the recording; where major cycles have a budget of their own, theirs open at
 * the end of the previous major one. On one thread, windows of one kind never overlap. Where
 * threads share a heap, a window takes the allocations of them all. After a concurrent GC it opens
 * at that one's start, and a concurrent major cycle does not divide the window of a minor GC.
 */

/* What is known of one track. */
typedef struct
{
  const BdGc *first; /* the GCs of the heap that it allocates from; NULL if there are none */
  const BdGc *end;
  BdRange recorded; /* from its first sample to its last; set only if it has GCs of its own */
} BdGcTrack;

typedef struct
{
  const BdGc *rows; /* by track, and within a track by start */
  guint32 n_rows;
  const guint32 *time_order; /* the rows' indexes, by start */
  const BdRange *slices;
  const BdGcTrack *tracks; /* one for each of the profile's */
  const BdTrackIndex *tracks_by_process;
  const BdDiagnostic *const *warnings; /* NULL-terminated */
} BdGcList;

typedef struct
{
  guint32 n_gcs[BD_N_GC_KINDS];
  guint32 n_triggered;
  double pause_ns; /* a minor GC within a major one's slice counts once */
  double kind_pause_ns[BD_N_GC_KINDS];
  double early_ns; /* of the marking that led up to cycles; no part of the pause */
  guint32 worst;   /* the row with the longest slice, or BD_NONE */

  /* The pause may come from several threads. It is a share of the time in which they were
   * recorded, added up.
   */
  guint32 n_tracks;
  double recorded_ns;
} BdGcSummary;

/* Borrowed from @profile, and empty if it records none. The first call takes time linear in the
 * markers, spans and allocations, apart from sorting the GCs. Fails only when memory runs
 * out.
 */
const BdGcList *bd_gc_list_get (const BdProfile *profile, GError **error);

/* Whether one of the query's threads allocates from the heap that @gc collects. */
gboolean bd_gc_is_of_query_threads (const BdGc *gc, const BdQuery *query);

/* Whether that holds, and @gc starts within the query's range. */
gboolean bd_gc_is_in_query (const BdGc *gc, const BdQuery *query);

BdGcSummary bd_gc_list_summarize (const BdGcList *self, const BdQuery *query);

/* The rows that tell who triggered a GC. */
typedef struct
{
  BdMetricIndex metric; /* BD_NONE if there are none */
  BdRange range;        /* on each of BdGc.heap_tracks */
  double total;
} BdGcTriggers;

/* That is the allocations in the window, or else the stack that called the collector. */
BdGcTriggers bd_gc_get_triggers (const BdGc *gc, const BdProfile *profile);

/* Returns the track's allocated bytes if they have times and stacks, or else NULL. */
const BdSeries *bd_gc_list_find_allocations (const BdProfile *profile, BdTrackIndex track);

/* bd_allocations_get_sampling_factor() for the bytes of windows that have stacks. */
double bd_gc_windows_get_sampling_factor (const BdProfile *profile);
