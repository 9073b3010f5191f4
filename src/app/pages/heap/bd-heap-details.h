#pragma once

#include <gtk/gtk.h>

#include "analysis/heap/bd-heap-summary.h"

/* What the details pane says of a heap: of one @object, or else of one @group, and then of the
 * whole. Either may be BD_NONE.
 */
GtkWidget *bd_heap_details_new (const BdHeapSummary *summary, guint32 group, BdObjectIndex object);
