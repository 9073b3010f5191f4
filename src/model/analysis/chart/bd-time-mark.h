#pragma once

#include "analysis/memory/bd-gc-list.h"

/* Time marks point out garbage collections and jank over a thread's lane. */

typedef enum
{
  BD_TIME_MARK_MINOR,   /* a minor garbage collection: short and faint */
  BD_TIME_MARK_MAJOR,   /* a major one, or one slice of it */
  BD_TIME_MARK_WARNING, /* jank */
} BdTimeMarkKind;

/* A stretch to point out over a thread. It is drawn at least one pixel wide. */
typedef struct
{
  BdRange range;
  BdTrackIndex track;
  BdTimeMarkKind kind;
} BdTimeMark;

/* Returns all BdTimeMarks of @profile, borrowed and sorted by bd_time_mark_compare(). The first
 * call may have to find the janks and the garbage collections, so make it in a worker. Those that
 * cannot be found have no marks.
 */
const GArray *bd_time_marks_get (const BdProfile *profile);

/* For qsort(): by track, kind and start. */
int bd_time_mark_compare (const void *a, const void *b);

/* Appends a BdTimeMark for each slice, so the script that ran between slices stays unmarked. */
void bd_gc_add_marks (const BdGc *gc, const BdGcList *gcs, GArray *marks);

/* Returns the row of the garbage collection that has a mark from @start_ns on @track, or BD_NONE.
 */
guint32 bd_gc_marks_find (const BdGcList *gcs, BdTrackIndex track, gint64 start_ns);
