#include "analysis/calls/bd-function-table.h"

#include <math.h>
#include <stdlib.h>

typedef struct
{
  const BdProfile *profile;
  BdCostOrder order;
} Sorting;

static int
compare_largest_first (double a, double b)
{
  return (fabs (a) < fabs (b)) - (fabs (a) > fabs (b));
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const Sorting *sorting = user_data;
  const BdFunctionRow *first = a;
  const BdFunctionRow *second = b;
  int by_self = compare_largest_first (first->cost.self, second->cost.self);
  int by_total = compare_largest_first (first->cost.total, second->cost.total);
  int result = sorting->order == BD_SORT_BY_SELF ? 2 * by_self + by_total : 2 * by_total + by_self;

  return result != 0
             ? result
             : bd_profile_compare_functions (sorting->profile, first->function, second->function);
}

static void
add_paths (BdFunctionTable *self,
           const BdBreakdown *breakdown,
           const guint8 *outermost,
           double *heaviest)
{
  const BdCallPathTable *paths = breakdown->paths;

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (paths); path++)
    {
      BdCost cost = breakdown->costs[path];
      BdFunctionIndex function = bd_call_path_table_get_function (paths, path);
      double magnitude = bd_breakdown_get_magnitude (breakdown, path);

      if (magnitude == 0)
        continue;

      if (self->function_rows[function] == BD_NONE)
        self->function_rows[function] = self->n_rows++;

      BdFunctionRow *row = &self->rows[self->function_rows[function]];

      row->function = function;
      row->cost.self += cost.self;
      if (outermost[path])
        row->cost.total += cost.total;
      if (magnitude > heaviest[function])
        {
          heaviest[function] = magnitude;
          row->category = paths->categories.items[path];
        }
    }
}

BdFunctionTable *
bd_function_table_new (const BdBreakdown *breakdown, BdCostOrder order, GError **error)
{
  guint32 n_functions = breakdown->profile->n_functions;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdFunctionTable) self = g_new0 (BdFunctionTable, 1);
  g_autofree double *heaviest = bd_allocator_new0 (&allocator, double, n_functions);
  g_autofree guint8 *outermost =
      bd_call_path_table_find_outermost (breakdown->paths, &allocator, n_functions);

  self->rows = bd_allocator_new0 (&allocator, BdFunctionRow, n_functions);
  self->function_rows = bd_allocator_new0 (&allocator, guint32, n_functions);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdFunctionIndex function = 0; function < n_functions; function++)
    self->function_rows[function] = BD_NONE;
  add_paths (self, breakdown, outermost, heaviest);

  qsort_r (self->rows, self->n_rows, sizeof *self->rows, compare_rows,
           &(Sorting){ breakdown->profile, order });
  for (guint32 row = 0; row < self->n_rows; row++)
    self->function_rows[self->rows[row].function] = row;

  return g_steal_pointer (&self);
}

void
bd_function_table_free (BdFunctionTable *self)
{
  g_free (self->rows);
  g_free (self->function_rows);
  g_free (self);
}

BdCost
bd_function_table_get_cost (const BdFunctionTable *self, BdFunctionIndex function)
{
  guint32 row = self->function_rows[function];

  return row != BD_NONE ? self->rows[row].cost : (BdCost){ 0 };
}
