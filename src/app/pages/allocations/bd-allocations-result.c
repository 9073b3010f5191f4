#include "app/pages/allocations/bd-allocations-result.h"

#include "analysis/memory/bd-memory-curves.h"

static gboolean
add_sizes (BdAllocationsResult *self, BdMetricPair pair, GError **error)
{
  if (!bd_block_sizes_require (self->profile, pair.bytes, NULL))
    return TRUE;

  g_autoptr (BdQuery) all_sizes = bd_query_copy (self->query);

  bd_query_set_block_sizes (all_sizes, NULL);
  self->sizes = bd_size_histogram_new (self->profile, all_sizes, pair, error);
  return self->sizes != NULL;
}

static gboolean
add_allocations (BdAllocationsResult *self, GCancellable *cancellable, GError **error)
{
  BdMetricPair pair = bd_metric_pair_for_metric (self->profile, self->query->metric);

  if (pair.bytes == BD_NONE)
    return TRUE;

  self->allocations = bd_allocation_tree_new (self->profile, self->query, pair, cancellable, error);
  if (self->allocations == NULL || !add_sizes (self, pair, error))
    return FALSE;
  if (!bd_class_table_is_available (self->profile, pair.bytes))
    return TRUE;

  self->classes = bd_class_table_new (self->profile, self->query, pair, cancellable, error);
  return self->classes != NULL;
}

static gboolean
add_gcs (BdAllocationsResult *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdQuery) all_time = bd_query_copy (self->query);

  self->gcs = bd_gc_list_get (self->profile, error);
  if (self->gcs == NULL)
    return FALSE;

  all_time->range = BD_RANGE_ALL;
  self->summary = bd_gc_list_summarize (self->gcs, all_time);
  if (self->gcs->n_rows == 0 || bd_pause_blame_find_metric (self->profile) == BD_NONE)
    return TRUE;

  self->blame = bd_pause_blame_new (self->profile, self->query, cancellable, error);
  if (self->blame == NULL)
    return FALSE;

  self->causes = bd_function_table_new (self->blame->pauses, BD_SORT_BY_SELF, error);
  return self->causes != NULL;
}

BdAllocationsResult *
bd_allocations_result_new (const BdJobInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdAllocationsResult) self = g_new0 (BdAllocationsResult, 1);

  self->profile = bd_profile_ref (input->profile);
  self->query = bd_query_copy (input->query);

  /* The curves are kept with the profile, where the graph finds them. */
  if (!add_allocations (self, cancellable, error) || !add_gcs (self, cancellable, error) ||
      bd_memory_curves_get (self->profile, error) == NULL)
    return NULL;

  return g_steal_pointer (&self);
}

void
bd_allocations_result_free (BdAllocationsResult *self)
{
  g_clear_pointer (&self->causes, bd_function_table_free);
  g_clear_pointer (&self->blame, bd_pause_blame_free);
  g_clear_pointer (&self->classes, bd_class_table_free);
  g_clear_pointer (&self->allocations, bd_allocation_tree_free);
  g_free (self->sizes);
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
  g_free (self);
}
