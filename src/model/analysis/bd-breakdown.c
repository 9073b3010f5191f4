#include "analysis/bd-breakdown.h"

#include "analysis/bd-row-filter.h"

double *
bd_query_sum_stacks (const BdQuery *query,
                     const BdProfile *profile,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);

  if (filter == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  g_autofree double *sums = bd_allocator_new0 (&allocator, double, profile->n_stacks);

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (!bd_query_has_track (query, track))
        continue;

      BdSeriesCursor cursor = bd_row_filter_walk (filter, track, query->metric, query->range);

      bd_series_cursor_add_up (&cursor, sums);
    }

  return g_steal_pointer (&sums);
}

BdBreakdown *
bd_breakdown_new_for_costs (const BdProfile *profile,
                            const BdPathTable *paths,
                            BdMetricIndex metric,
                            BdCost *costs)
{
  BdBreakdown *self = g_atomic_rc_box_new0 (BdBreakdown);

  *self = (BdBreakdown){ bd_profile_ref (profile), bd_path_table_ref (paths), metric, costs };

  /* Going backwards, a total is complete before its parent needs it. */
  for (BdPathIndex path = bd_path_table_get_size (paths); path-- > 0;)
    {
      BdPathIndex parent = bd_path_table_get_parent (paths, path);

      costs[path].total += costs[path].self;
      if (parent != BD_NONE)
        costs[parent].total += costs[path].total;
      else
        self->total += costs[path].total;
    }

  return self;
}

BdBreakdown *
bd_breakdown_new_for_paths (const BdProfile *profile,
                            const BdPathTable *paths,
                            const BdQuery *query,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autofree double *sums = bd_query_sum_stacks (query, profile, cancellable, error);

  if (sums == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  BdCost *costs = bd_allocator_new0 (&allocator, BdCost, bd_path_table_get_size (paths));

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    if (sums[stack] != 0 && paths->stack_paths[stack] != BD_NONE)
      costs[paths->stack_paths[stack]].self += sums[stack];

  return bd_breakdown_new_for_costs (profile, paths, query->metric, costs);
}

BdBreakdown *
bd_breakdown_new (const BdProfile *profile,
                  const BdQuery *query,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (BdPathTable) paths = bd_path_table_new (profile, query, error);

  if (paths == NULL)
    return NULL;

  return bd_breakdown_new_for_paths (profile, paths, query, cancellable, error);
}

BdBreakdown *
bd_breakdown_ref (const BdBreakdown *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
breakdown_clear (gpointer data)
{
  BdBreakdown *self = data;

  bd_path_table_unref (self->paths);
  bd_profile_unref (self->profile);
  g_free (self->costs);
}

void
bd_breakdown_unref (BdBreakdown *self)
{
  g_atomic_rc_box_release_full (self, breakdown_clear);
}
