#include "session/bd-query-result.h"

/* These two name the fields that do not matter, so that a field they have never heard of makes a
 * result slower and not wrong.
 */
static gboolean
has_same_costs (const BdQuery *query, const BdQuery *other)
{
  g_autoptr (BdQuery) probe = bd_query_copy (query);

  probe->inverted = other->inverted;
  bd_query_set_search (probe, other->search);
  return bd_query_equal (probe, other);
}

static gboolean
has_same_call_paths (const BdQuery *query, const BdQuery *other)
{
  g_autoptr (BdQuery) probe = bd_query_copy (query);

  probe->range = other->range;
  probe->metric = other->metric;
  g_clear_pointer (&probe->tracks, g_array_unref);
  if (other->tracks != NULL)
    probe->tracks = g_array_copy (other->tracks);
  return has_same_costs (probe, other);
}

static BdBreakdown *
make_breakdown (const BdProfile *profile,
                const BdQuery *query,
                const BdQueryResult *previous,
                GCancellable *cancellable,
                GError **error)
{
  if (previous == NULL || !has_same_call_paths (query, previous->query))
    return bd_breakdown_new (profile, query, cancellable, error);

  if (has_same_costs (query, previous->query))
    return bd_breakdown_ref (previous->breakdown);

  return bd_breakdown_new_for_paths (profile, previous->breakdown->paths, query, cancellable,
                                     error);
}

BdQueryResult *
bd_query_result_new (const BdProfile *profile,
                     const BdQuery *query,
                     const BdQueryResult *previous,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (BdQueryResult) self = g_atomic_rc_box_new0 (BdQueryResult);

  self->query = bd_query_copy (query);
  self->breakdown = make_breakdown (profile, query, previous, cancellable, error);
  if (self->breakdown == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  if (previous != NULL && previous->breakdown == self->breakdown &&
      previous->query->inverted == query->inverted)
    self->tree = bd_call_tree_ref (previous->tree);
  else
    self->tree = bd_call_tree_new (self->breakdown, NULL, query->inverted, error);
  if (self->tree == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  self->functions = bd_function_table_new (self->breakdown, BD_SORT_BY_SELF, error);
  if (self->functions == NULL)
    return NULL;

  if (query->search != NULL)
    self->search = bd_search_new (self->breakdown, query->search, &self->search_error);

  return g_steal_pointer (&self);
}

BdQueryResult *
bd_query_result_ref (BdQueryResult *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
result_clear (gpointer data)
{
  BdQueryResult *self = data;

  g_clear_error (&self->search_error);
  g_clear_pointer (&self->search, bd_search_unref);
  g_clear_pointer (&self->functions, bd_function_table_free);
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  g_clear_pointer (&self->breakdown, bd_breakdown_unref);
  g_clear_pointer (&self->query, bd_query_free);
}

void
bd_query_result_unref (BdQueryResult *self)
{
  g_atomic_rc_box_release_full (self, result_clear);
}

BdFunctionIndex
bd_query_result_step_match (const BdQueryResult *self, BdFunctionIndex function, int step)
{
  if (self->search == NULL)
    return BD_NONE;

  const BdFunctionTable *table = self->functions;
  gint64 n_rows = table->n_rows;
  gint64 row = step > 0 ? -1 : n_rows;

  if (function != BD_NONE && self->search->matches[function] &&
      table->function_rows[function] != BD_NONE)
    row = table->function_rows[function];

  for (gint64 n_tried = 0; n_tried < n_rows; n_tried++)
    {
      row = (row + step + n_rows) % n_rows;
      if (self->search->matches[table->rows[row].function])
        return table->rows[row].function;
    }

  return BD_NONE;
}
