/* Finds a shortest retaining path to each object, breadth first. The program's globals go first,
 * because a path from one of them explains more than a shorter one from the engine's own roots.
 */

#include "profile/bd-heap-graph-private.h"

typedef struct
{
  BdHeapSurvey *survey;
  BdHeapGraph *graph;
  BdObjectIndex *queue;
  guint32 n_queued;
  guint32 n_done;
  guint8 *is_half_open;  /* for each label of a WeakMap's entry: one of its two sides is reached */
  BdIndexColumn skipped; /* the targets of strong references that were not followed */
} Search;

static inline void
reach (Search *self, BdObjectIndex object, BdReferenceIndex step, guint32 distance)
{
  self->graph->distances[object] = distance;
  self->graph->last_steps[object] = step;
  self->queue[self->n_queued++] = object;
}

static void
spread (Search *self)
{
  BdHeapGraph *graph = self->graph;
  const guint8 *kinds = self->survey->kinds;

  for (; self->n_done < self->n_queued; self->n_done++)
    {
      BdObjectIndex holder = self->queue[self->n_done];
      guint32 distance = graph->distances[holder] + 1;

      if (self->n_queued - self->n_done > 2 * BD_HEAP_LOOK_AHEAD)
        {
          const BdObjectIndex *ahead = &self->queue[self->n_done + BD_HEAP_LOOK_AHEAD];

          __builtin_prefetch (&graph->first_references[ahead[BD_HEAP_LOOK_AHEAD]]);
          __builtin_prefetch (&graph->distances[*ahead]);
          __builtin_prefetch (&graph->references.items[graph->first_references[*ahead]]);
        }

      BD_FOR_EACH_REFERENCE (step, graph, holder)
        {
          BdHeapReference reference = graph->references.items[step];

          if (graph->distances[reference.target] != BD_NONE)
            continue;

          BdReferenceKind kind = kinds[reference.label];

          if (kind == BD_REFERENCE_DETOUR ||
              (kind == BD_REFERENCE_WEAK_MAP && (self->is_half_open[reference.label] ^= TRUE)))
            bd_column_append (&graph->side.allocator, &self->skipped, reference.target);
          else if (kind != BD_REFERENCE_WEAK)
            reach (self, reference.target, step, distance);
        }
    }
}

/* The program has what the search has reached so far, and all that lies behind what it skipped. */
static void
mark_program (Search *self)
{
  BdHeapGraph *graph = self->graph;
  guint8 *is_program = self->survey->is_program;

  for (BdObjectIndex object = 0; object < graph->objects.len; object++)
    is_program[object] = graph->distances[object] != BD_NONE;

  while (self->skipped.len > 0)
    {
      BdObjectIndex object = self->skipped.items[--self->skipped.len];

      if (is_program[object])
        continue;

      is_program[object] = TRUE;
      BD_FOR_EACH_REFERENCE (step, graph, object)
        if (bd_heap_get_label (graph, step)->kind != BD_REFERENCE_WEAK)
          bd_column_append (&graph->side.allocator, &self->skipped,
                            graph->references.items[step].target);
    }
}

static gboolean
has_globals (const BdHeapGraph *graph, BdObjectIndex root)
{
  BD_FOR_EACH_REFERENCE (step, graph, root)
    if (bd_heap_get_label (graph, step)->kind == BD_REFERENCE_GLOBAL)
      return TRUE;

  return FALSE;
}

void
bd_heap_find_distances (BdHeapSurvey *survey)
{
  BdHeapGraph *graph = survey->graph;
  BdAllocator *allocator = &graph->side.allocator;
  guint32 n_objects = graph->objects.len;
  g_autofree BdObjectIndex *queue = bd_allocator_new0 (allocator, BdObjectIndex, n_objects);
  g_autofree guint8 *is_half_open = bd_allocator_new0 (allocator, guint8, graph->labels.len);
  Search self = { survey, graph, queue, .is_half_open = is_half_open };

  graph->distances = bd_allocator_new0 (allocator, guint32, n_objects);
  graph->last_steps = bd_allocator_new0 (allocator, BdReferenceIndex, n_objects);
  survey->is_program = bd_allocator_new0 (allocator, guint8, n_objects);
  if (bd_allocator_failed (allocator))
    return;

  memset (graph->distances, 0xff, n_objects * sizeof *graph->distances);
  memset (graph->last_steps, 0xff, n_objects * sizeof *graph->last_steps);

  /* The roots have their distances first, so that no path leads back into one. */
  for (guint32 i = 0; i < survey->roots.len; i++)
    graph->distances[survey->roots.items[i]] =
        has_globals (graph, survey->roots.items[i]) ? BD_DISTANCE_BEYOND_GLOBALS : 0;

  for (guint32 i = 0; i < survey->roots.len; i++)
    BD_FOR_EACH_REFERENCE (step, graph, survey->roots.items[i])
      if (bd_heap_get_label (graph, step)->kind == BD_REFERENCE_GLOBAL &&
          graph->distances[graph->references.items[step].target] == BD_NONE)
        reach (&self, graph->references.items[step].target, step, 1);
  spread (&self);
  mark_program (&self);

  for (guint32 i = 0; i < survey->roots.len; i++)
    queue[self.n_queued++] = survey->roots.items[i];
  spread (&self);
  bd_column_clear (&self.skipped);
}
