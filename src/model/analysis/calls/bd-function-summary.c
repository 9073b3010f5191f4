#include "analysis/calls/bd-function-summary.h"

#include <math.h>
#include <stdlib.h>

/* The calls on one side of the function. A call is known by the path of its callee. */
typedef struct
{
  BdNeighborColumn *neighbors;
  gboolean are_callers;
  BdCallPathIndex *last_calls; /* for each path: the innermost call at or above it, or BD_NONE */
  guint32 *rows_plus_one;      /* for each function */
} Side;

static BdCallPathIndex
get_neighbor_path (const Side *side, const BdCallPathTable *paths, BdCallPathIndex call)
{
  return side->are_callers ? bd_call_path_table_get_parent (paths, call) : call;
}

static BdFunctionIndex
get_neighbor (const Side *side, const BdCallPathTable *paths, BdCallPathIndex call)
{
  return bd_call_path_table_get_function (paths, get_neighbor_path (side, paths, call));
}

static gboolean
repeats_outer_call (const Side *side, const BdCallPathTable *paths, BdCallPathIndex call)
{
  BdFunctionIndex neighbor = get_neighbor (side, paths, call);

  while ((call = side->last_calls[bd_call_path_table_get_parent (paths, call)]) != BD_NONE)
    if (get_neighbor (side, paths, call) == neighbor)
      return TRUE;

  return FALSE;
}

static void
add_call (Side *side, BdAllocator *allocator, const BdBreakdown *breakdown, BdCallPathIndex call)
{
  const BdCallPathTable *paths = breakdown->paths;
  BdFunctionIndex neighbor = get_neighbor (side, paths, call);

  if (side->rows_plus_one[neighbor] == 0)
    {
      BdCategoryIndex category = paths->categories.items[get_neighbor_path (side, paths, call)];

      bd_column_append (allocator, side->neighbors, (BdNeighbor){ neighbor, category, 0 });
      if (bd_allocator_failed (allocator))
        return;
      side->rows_plus_one[neighbor] = side->neighbors->len;
    }

  side->neighbors->items[side->rows_plus_one[neighbor] - 1].weight += breakdown->costs[call].total;
}

static int
compare_neighbors (const void *first, const void *second)
{
  const BdNeighbor *a = first;
  const BdNeighbor *b = second;

  if (fabs (a->weight) != fabs (b->weight))
    return fabs (a->weight) > fabs (b->weight) ? -1 : 1;

  return (a->function > b->function) - (a->function < b->function);
}

static void
find_neighbors (BdAllocator *allocator,
                const BdBreakdown *breakdown,
                BdFunctionIndex function,
                gboolean are_callers,
                BdNeighborColumn *neighbors)
{
  const BdCallPathTable *paths = breakdown->paths;
  guint32 n_paths = bd_call_path_table_get_size (paths);
  g_autofree BdCallPathIndex *last_calls = bd_allocator_new0 (allocator, BdCallPathIndex, n_paths);
  g_autofree guint32 *rows =
      bd_allocator_new0 (allocator, guint32, breakdown->profile->n_functions);
  Side side = { neighbors, are_callers, last_calls, rows };

  if (bd_allocator_failed (allocator))
    return;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);

      last_calls[path] = parent != BD_NONE ? last_calls[parent] : BD_NONE;
      if (parent == BD_NONE ||
          bd_call_path_table_get_function (paths, are_callers ? path : parent) != function)
        continue;

      last_calls[path] = path;
      if (bd_breakdown_get_magnitude (breakdown, path) != 0 &&
          !repeats_outer_call (&side, paths, path))
        add_call (&side, allocator, breakdown, path);
    }

  if (neighbors->len > 1)
    qsort (neighbors->items, neighbors->len, sizeof *neighbors->items, compare_neighbors);
}

static void
sum_costs (BdFunctionSummary *self,
           BdAllocator *allocator,
           const BdBreakdown *breakdown,
           BdFunctionIndex function)
{
  const BdCallPathTable *paths = breakdown->paths;
  guint32 n_paths = bd_call_path_table_get_size (paths);
  g_autofree guint8 *inside = bd_allocator_new0 (allocator, guint8, n_paths);
  double heaviest = -G_MAXDOUBLE;

  for (BdCallPathIndex path = 0; inside != NULL && path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);
      BdCost cost = breakdown->costs[path];

      inside[path] = parent != BD_NONE && inside[parent];
      if (bd_call_path_table_get_function (paths, path) != function)
        continue;

      self->cost.self += cost.self;
      if (!inside[path])
        self->cost.total += cost.total;
      inside[path] = TRUE;

      if (bd_breakdown_get_magnitude (breakdown, path) > heaviest)
        {
          heaviest = bd_breakdown_get_magnitude (breakdown, path);
          self->category = paths->categories.items[path];
        }
    }
}

static void
find_tiers (BdAllocator *allocator,
            const BdProfile *profile,
            BdFunctionIndex function,
            BdIndexColumn *tiers)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (BdFrameIndex i = 0; i < profile->n_frames; i++)
    {
      const BdFrame *frame = &profile->frames[i];

      if (frame->function == function && frame->tier != 0 &&
          g_hash_table_add (seen, GUINT_TO_POINTER (frame->tier)))
        bd_column_append (allocator, tiers, frame->tier);
    }
}

BdFunctionSummary *
bd_function_summary_new (const BdBreakdown *breakdown, BdFunctionIndex function, GError **error)
{
  g_return_val_if_fail (function < breakdown->profile->n_functions, NULL);

  g_autoptr (BdFunctionSummary) self = g_new0 (BdFunctionSummary, 1);
  g_auto (BdAllocator) allocator = { 0 };

  sum_costs (self, &allocator, breakdown, function);
  find_neighbors (&allocator, breakdown, function, TRUE, &self->callers);
  find_neighbors (&allocator, breakdown, function, FALSE, &self->callees);
  find_tiers (&allocator, breakdown->profile, function, &self->tiers);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_function_summary_free (BdFunctionSummary *self)
{
  bd_column_clear (&self->callers);
  bd_column_clear (&self->callees);
  bd_column_clear (&self->tiers);
  g_free (self);
}
