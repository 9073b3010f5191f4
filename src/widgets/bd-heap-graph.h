#pragma once

#include "analysis/bd-query.h"
#include "bd-canvas.h"

/* A strip with the allocation rate, the collections and the heap's size over the whole recording.
 * It takes no focus: the list of collections and the timeline do the same by keyboard.
 *
 * Signals, only for what the user does. A row of bd_collections_get() is a guint.
 *   picked (row)                                     a click on a collection
 *   activated (row)                                  a double click
 *   hovered (row)                                    BD_NONE for none
 *   range-selected (gint64 start_ns, gint64 end_ns)  when a drag ends
 */
#define BD_TYPE_HEAP_GRAPH (bd_heap_graph_get_type ())
G_DECLARE_FINAL_TYPE (BdHeapGraph, bd_heap_graph, BD, HEAP_GRAPH, BdCanvas)

/* Shows the threads of @query and marks its range; the widget hides itself if they have nothing.
 * bd_memory_curves_get() must have succeeded for @profile.
 */
void bd_heap_graph_set_query (BdHeapGraph *self, const BdProfile *profile, const BdQuery *query);

/* Outlines a collection. @row may be BD_NONE. */
void bd_heap_graph_set_selected (BdHeapGraph *self, guint32 row);
