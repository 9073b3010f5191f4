#include "session/bd-history.h"

#define MAX_QUERIES 500

void
bd_history_init (BdHistory *self, const BdQuery *first)
{
  self->queries = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_query_free);
  self->position = 0;
  g_ptr_array_add (self->queries, bd_query_copy (first));
}

void
bd_history_clear (BdHistory *self)
{
  g_clear_pointer (&self->queries, g_ptr_array_unref);
}

BdQuery *
bd_history_get_current (const BdHistory *self)
{
  return g_ptr_array_index (self->queries, self->position);
}

void
bd_history_push (BdHistory *self, const BdQuery *query)
{
  BdQuery *current = bd_history_get_current (self);

  bd_query_set_search (current, query->search);
  if (bd_query_equal (current, query))
    return;

  g_ptr_array_set_size (self->queries, (int) self->position + 1);
  g_ptr_array_add (self->queries, bd_query_copy (query));
  if (self->queries->len > MAX_QUERIES)
    g_ptr_array_remove_index (self->queries, 0);
  self->position = self->queries->len - 1;
}

void
bd_history_set_measure (BdHistory *self, BdMeasure measure)
{
  g_autofree char *search = g_strdup (bd_history_get_current (self)->search);

  for (guint i = self->queries->len; i-- > 0;)
    {
      BdQuery *query = g_ptr_array_index (self->queries, i);

      query->metric = measure.metric;
      query->inverted = measure.inverted;
      bd_query_set_search (query, search);
      if (i + 1 < self->queries->len && bd_query_equal (query, self->queries->pdata[i + 1]))
        {
          g_ptr_array_remove_index (self->queries, i + 1);
          if (self->position > i)
            self->position--;
        }
    }
}

gboolean
bd_history_can_step (const BdHistory *self, int step)
{
  return step < 0 ? self->position > 0 : self->position + 1 < self->queries->len;
}

void
bd_history_step (BdHistory *self, int step)
{
  g_return_if_fail (bd_history_can_step (self, step));

  const char *search = bd_history_get_current (self)->search;

  self->position = step < 0 ? self->position - 1 : self->position + 1;
  bd_query_set_search (bd_history_get_current (self), search);
}
