#pragma once

#include <gio/gio.h>

#include "analysis/memory/bd-gc-list.h"
#include "paint/lanes/bd-time-mark.h"

/* Appends a BdTimeMark for each slice, so the script that ran between slices stays unmarked. */
void bd_gc_add_marks (const BdGc *collection, const BdGcList *collections, GArray *marks);

/* The same for all collections. It may have to find them first, so call it in a worker. */
void bd_gc_marks_add_all (const BdProfile *profile, GArray *marks, GCancellable *cancellable);

/* Returns the row of the collection that has a mark from @start_ns on @track, or BD_NONE. */
guint32 bd_gc_marks_find (const BdGcList *collections, BdTrackIndex track, gint64 start_ns);
