#include "analysis/events/bd-jank.h"

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-series-lookup.h"

/* Finds the function that a stretch was mostly in, on the stacks as a query shows them. */
typedef struct
{
  const BdProfile *profile;
  BdCallPathTable *paths;
  BdRowFilter *filter;
  double *sums; /* a zero for each function, between calls */
  BdAllocator *allocator;
} Blamer;

static void
blamer_clear (Blamer *self)
{
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  g_free (self->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Blamer, blamer_clear)

static gboolean
blamer_prepare (Blamer *self, const BdQuery *query, GError **error)
{
  g_autoptr (BdQuery) busy = bd_query_copy (query);

  busy->hide_idle = TRUE;
  self->paths = bd_call_path_table_new (self->profile, busy, error);
  self->filter = self->paths != NULL ? bd_row_filter_new (self->profile, busy, error) : NULL;
  self->sums = bd_allocator_new0 (self->allocator, double, self->profile->n_functions);
  return self->filter != NULL && bd_allocator_check (self->allocator, error);
}

/* The innermost script of the stack, or else its innermost function that has a name. */
static BdFunctionIndex
get_culprit (const Blamer *self, BdStackIndex stack)
{
  BdFunctionIndex named = BD_NONE;

  for (BdCallPathIndex path = self->paths->stack_paths[stack]; path != BD_NONE;
       path = bd_call_path_table_get_parent (self->paths, path))
    {
      BdFunctionIndex function = bd_call_path_table_get_function (self->paths, path);
      BdFunctionFlags flags = self->profile->functions[function].flags;

      if (flags & BD_FUNCTION_JS)
        return function;
      if (named == BD_NONE && !(flags & BD_FUNCTION_UNRESOLVED))
        named = function;
    }

  return named;
}

/* Sets @has_rows if the query leaves any in the stretch. */
static BdFunctionIndex
find_hottest (Blamer *self, const BdJank *jank, const char *metric_id, gboolean *has_rows)
{
  const BdSeries *series =
      bd_series_find_timed (self->profile, &self->profile->tracks[jank->track], metric_id);

  if (series == NULL)
    return BD_NONE;

  BdSeriesCursor cursor =
      bd_row_filter_walk (self->filter, jank->track, series->metric, jank->range);
  g_auto (BdIndexColumn) seen = { 0 };
  BdFunctionIndex hottest = BD_NONE;
  double *sums = self->sums;

  while (bd_series_cursor_next (&cursor))
    {
      BdFunctionIndex function = get_culprit (self, cursor.stack);

      *has_rows = TRUE;
      if (function == BD_NONE || !(cursor.weight > 0))
        continue;
      if (sums[function] == 0)
        bd_column_append (self->allocator, &seen, function);

      sums[function] += cursor.weight;
      if (hottest == BD_NONE || sums[function] > sums[hottest])
        hottest = function;
    }

  for (guint32 i = 0; i < seen.len; i++)
    sums[seen.items[i]] = 0;

  return hottest;
}

/* Returns whether the query leaves anything in the stretch. */
static gboolean
blame (Blamer *self, BdJank *jank)
{
  gboolean has_rows = FALSE;

  /* Samples name the scripts, where spans only say that one ran. */
  jank->hottest = find_hottest (self, jank, BD_METRIC_SAMPLE_TIME, &has_rows);
  if (jank->hottest == BD_NONE || !(self->profile->functions[jank->hottest].flags & BD_FUNCTION_JS))
    {
      BdFunctionIndex timed = find_hottest (self, jank, BD_METRIC_TIME, &has_rows);

      jank->hottest = timed != BD_NONE ? timed : jank->hottest;
    }

  return has_rows;
}

BdJanks *
bd_janks_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  const BdJanks *all = bd_janks_get (profile, error);
  g_autoptr (BdJanks) self = g_new0 (BdJanks, 1);
  g_auto (Blamer) blamer = { profile, .allocator = &self->allocator };

  if (all == NULL || (all->rows.len > 0 && !blamer_prepare (&blamer, query, error)))
    return NULL;

  for (guint32 i = 0; i < all->rows.len; i++)
    {
      BdJank jank = all->rows.items[i];

      if (blame (&blamer, &jank) || bd_query_get_n_transforms (query) == 0)
        bd_column_append (&self->allocator, &self->rows, jank);
    }

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self) : NULL;
}
