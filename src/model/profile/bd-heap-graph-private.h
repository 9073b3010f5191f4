#pragma once

#include "profile/bd-heap-graph.h"

/* The steps that finish a heap graph, and what they share. Each reports its failure to the graph's
 * allocator, and does nothing after one.
 */
typedef struct
{
  BdHeapGraph *graph;
  BdIndexColumn roots;
  guint8 *kinds;      /* of each label, packed for the inner loops */
  guint8 *is_program; /* for each object: whether a global reaches it. The first step sets it */
} BdHeapSurvey;

void bd_heap_find_distances (BdHeapSurvey *survey);
void bd_heap_find_dominators (const BdHeapSurvey *survey);

/* Sets `first_references`. An importer may call it as soon as it has all the rows. Returns FALSE on
 * failure, and for a graph that is damaged.
 */
gboolean bd_heap_index_references (BdHeapGraph *graph);
