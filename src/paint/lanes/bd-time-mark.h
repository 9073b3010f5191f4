#pragma once

#include <gio/gio.h>

#include "analysis/memory/bd-gc-list.h"

/* Time marks point out garbage collections and jank over a thread's lane. */

typedef enum
{
  BD_TIME_MARK_MINOR,   /* a minor collection: short and faint */
  BD_TIME_MARK_MAJOR,   /* a major collection, or one slice of it */
  BD_TIME_MARK_WARNING, /* jank */
} BdTimeMarkKind;

/* A stretch to point out over a thread. It is drawn at least one pixel wide. */
typedef struct
{
  BdRange range;
  BdTrackIndex track;
  BdTimeMarkKind kind;
} BdTimeMark;

/* For qsort(): by track, kind and start. */
int bd_time_mark_compare (const void *a, const void *b);

/* Appends a BdTimeMark for each slice, so the script that ran between slices stays unmarked. */
void bd_gc_add_marks (const BdGc *collection, const BdGcList *collections, GArray *marks);

/* The same for all collections. It may have to find them first, so call it in a worker. */
void bd_gc_marks_add_all (const BdProfile *profile, GArray *marks, GCancellable *cancellable);

/* Returns the row of the collection that has a mark from @start_ns on @track, or BD_NONE. */
guint32 bd_gc_marks_find (const BdGcList *collections, BdTrackIndex track, gint64 start_ns);
