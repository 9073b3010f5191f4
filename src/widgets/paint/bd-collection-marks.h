#pragma once

#include <gio/gio.h>

#include "analysis/bd-collections.h"
#include "paint/bd-time-mark.h"

/* Appends a BdTimeMark for each slice, so the script that ran between slices stays unmarked. */
void bd_collection_add_marks (const BdCollection *collection,
                              const BdCollections *collections,
                              GArray *marks);

/* The same for all collections. It may have to find them first, so call it in a worker. */
void
bd_collection_marks_add_all (const BdProfile *profile, GArray *marks, GCancellable *cancellable);

/* Returns the row of the collection that has a mark from @start_ns on @track, or BD_NONE. */
guint32
bd_collection_marks_find (const BdCollections *collections, BdTrackIndex track, gint64 start_ns);
