#pragma once

#include "analysis/query/bd-query.h"
#include "widgets/time/bd-lane-view.h"

/* The memory graph is a strip with the allocation rate, the garbage collections and the heap's size
 * over the whole recording. It takes no focus: the list of garbage collections and the timeline do
 * the same by keyboard.
 *
 * Signals, only for what the user does, beside `range-selected`. A row of bd_gc_list_get() is a
 * guint.
 *   picked (row)      a click on a garbage collection
 *   activated (row)   a double click
 *   gc-hovered (row)  BD_NONE for none
 */
#define BD_TYPE_MEMORY_GRAPH (bd_memory_graph_get_type ())
G_DECLARE_FINAL_TYPE (BdMemoryGraph, bd_memory_graph, BD, MEMORY_GRAPH, BdLaneView)

/* Shows the threads of @query and marks its range; the widget hides itself if they have nothing.
 * bd_memory_curves_get() must have succeeded for @profile.
 */
void
bd_memory_graph_set_query (BdMemoryGraph *self, const BdProfile *profile, const BdQuery *query);

/* Outlines a garbage collection. @row may be BD_NONE. */
void bd_memory_graph_set_selected (BdMemoryGraph *self, guint32 row);
