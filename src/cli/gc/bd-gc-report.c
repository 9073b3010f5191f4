#include "cli/gc/bd-gc-report.h"

gboolean
bd_gc_report_analyze (BdGcReport *self, GError **error)
{
  self->collections = bd_gc_list_get (self->profile, error);
  if (self->collections == NULL)
    return FALSE;

  self->summary = bd_gc_list_summarize (self->collections, self->profile, self->query);
  self->ranker = bd_window_ranker_new (self->profile, self->query, error);
  if (self->ranker == NULL)
    return FALSE;

  self->blame = bd_pause_blame_new (self->profile, self->query, NULL, error);
  if (self->blame == NULL)
    return FALSE;

  self->causes = bd_function_table_new (self->blame->pauses, BD_SORT_BY_SELF, error);
  return self->causes != NULL;
}

void
bd_gc_report_clear (BdGcReport *self)
{
  g_clear_pointer (&self->causes, bd_function_table_free);
  g_clear_pointer (&self->blame, bd_pause_blame_free);
  g_clear_pointer (&self->ranker, bd_window_ranker_free);
  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);
}

const BdGc *
bd_gc_report_get_listed (const BdGcReport *self, guint32 position)
{
  const BdGc *row = &self->collections->rows[self->collections->time_order[position]];

  return bd_gc_is_in_query (row, self->query) && (self->kind == BD_NONE || self->kind == row->kind)
             ? row
             : NULL;
}

/* The table lists callers too, after the functions that allocated. */
guint32
bd_gc_report_count_causes (const BdGcReport *self)
{
  guint32 n_rows = 0;

  while (n_rows < MIN (self->causes->n_rows, self->n_top) &&
         self->causes->rows[n_rows].cost.self > 0)
    n_rows++;

  return n_rows;
}
