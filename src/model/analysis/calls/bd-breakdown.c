#include "analysis/calls/bd-breakdown.h"

#include <math.h>

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-series-lookup.h"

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

gboolean
bd_query_find_share_base (const BdQuery *query,
                          const BdProfile *profile,
                          double *base,
                          GError **error)
{
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);
  BdWeightSum sum = { 0 };

  if (filter == NULL)
    return FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      bd_weight_sum_add (&sum, bd_row_filter_walk (filter, track, query->metric, query->range));

  *base = bd_profile_get_share_base (profile, sum.total, sum.magnitude);
  return TRUE;
}

static void
add_magnitudes (BdBreakdown *self, BdAllocator *allocator)
{
  guint32 n_paths = bd_call_path_table_get_size (self->paths);

  self->magnitude = 0;
  self->magnitudes = bd_allocator_new0 (allocator, double, MAX (n_paths, 1));
  for (BdCallPathIndex path = n_paths; self->magnitudes != NULL && path-- > 0;)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (self->paths, path);

      self->magnitudes[path] += fabs (self->costs[path].self);
      *(parent != BD_NONE ? &self->magnitudes[parent] : &self->magnitude) += self->magnitudes[path];
    }
}

BdBreakdown *
bd_breakdown_new_for_costs (const BdProfile *profile,
                            const BdCallPathTable *paths,
                            BdMetricIndex metric,
                            BdCost *costs,
                            BdAllocator *allocator)
{
  BdBreakdown *self = g_atomic_rc_box_new0 (BdBreakdown);
  gboolean is_signed = bd_metric_is_signed (&profile->metrics[metric]);

  *self = (BdBreakdown){ bd_profile_ref (profile), bd_call_path_table_ref (paths), metric, costs };

  /* Going backwards, a total is complete before its parent needs it. */
  for (BdCallPathIndex path = bd_call_path_table_get_size (paths); path-- > 0;)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);

      is_signed |= costs[path].self < 0;
      costs[path].total += costs[path].self;
      if (parent != BD_NONE)
        costs[parent].total += costs[path].total;
      else
        self->total += costs[path].total;
    }

  self->magnitude = self->total;
  if (is_signed)
    add_magnitudes (self, allocator);

  self->share_base = self->magnitude;
  return self;
}

BdBreakdown *
bd_breakdown_new_for_paths (const BdProfile *profile,
                            const BdCallPathTable *paths,
                            const BdQuery *query,
                            GCancellable *cancellable,
                            GError **error)
{
  g_autofree double *sums = bd_query_sum_stacks (query, profile, cancellable, error);

  if (sums == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  BdCost *costs = bd_allocator_new0 (&allocator, BdCost, bd_call_path_table_get_size (paths));

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    if (sums[stack] != 0 && paths->stack_paths[stack] != BD_NONE)
      costs[paths->stack_paths[stack]].self += sums[stack];

  g_autoptr (BdBreakdown) self =
      bd_breakdown_new_for_costs (profile, paths, query->metric, costs, &allocator);

  self->query = bd_query_copy (query);

  if (bd_breakdown_is_signed (self) &&
      !bd_query_find_share_base (query, profile, &self->share_base, error))
    return NULL;

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

BdBreakdown *
bd_breakdown_new (const BdProfile *profile,
                  const BdQuery *query,
                  GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, error);

  if (paths == NULL)
    return NULL;

  return bd_breakdown_new_for_paths (profile, paths, query, cancellable, error);
}

gboolean
bd_breakdown_count_samples (const BdBreakdown *self, BdBreakdown **samples, GError **error)
{
  BdMetricIndex metric = bd_metric_find_sample_count (self->profile, self->metric);

  *samples = NULL;
  if (self->query == NULL || metric == BD_NONE || bd_breakdown_is_signed (self))
    return TRUE;

  g_autoptr (BdQuery) query = bd_query_copy (self->query);

  query->metric = metric;
  *samples = bd_breakdown_new_for_paths (self->profile, self->paths, query, NULL, error);
  return *samples != NULL;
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

  bd_call_path_table_unref (self->paths);
  bd_profile_unref (self->profile);
  g_clear_pointer (&self->query, bd_query_free);
  g_free (self->costs);
  g_free (self->magnitudes);
}

void
bd_breakdown_unref (BdBreakdown *self)
{
  g_atomic_rc_box_release_full (self, breakdown_clear);
}
