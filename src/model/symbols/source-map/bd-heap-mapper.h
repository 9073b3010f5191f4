#pragma once

#include "profile/bd-heap-graph.h"

/* Takes the functions and classes of a heap snapshot back to their sources. A snapshot has a place
 * for each function, just as a CPU profile has, so its functions go through bd_script_mapper_run()
 * as frames. A class then follows the function that stands at its place, which is its constructor.
 */

/* Appends a frame to @frames for each of the types that is a function with a place. */
void
bd_heap_mapper_add_functions (const BdHeapGraph *heap, BdBuilder *builder, BdIndexColumn *frames);

/* @frames starts with the @n_recorded frames of the profile, and goes on with those that were
 * appended, which are mapped by now. If any has changed, this gives @builder a graph with the new
 * names and replaces the profile's frames to match.
 */
void bd_heap_mapper_apply (const BdHeapGraph *heap,
                           BdBuilder *builder,
                           BdFrameIndex *frames,
                           guint32 n_recorded);
