#include "analysis/calls/bd-function-calls.h"

#include "analysis/query/bd-row-filter.h"

/* Takes @costs. */
static BdCallTree *
make_tree (const BdBreakdown *whole,
           const BdCallPathTable *paths,
           BdCost *costs,
           gboolean inverted,
           GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdBreakdown) part =
      bd_breakdown_new_for_costs (whole->profile, paths, whole->metric, costs, &allocator);

  return bd_allocator_check (&allocator, error) ? bd_call_tree_new (part, NULL, inverted, error)
                                                : NULL;
}

BdCallTree *
bd_function_calls_new_callers (const BdBreakdown *breakdown,
                               BdFunctionIndex function,
                               GError **error)
{
  const BdCallPathTable *paths = breakdown->paths;
  guint32 n_paths = bd_call_path_table_get_size (paths);
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree guint8 *inside = bd_allocator_new0 (&allocator, guint8, n_paths);
  g_autofree BdCost *costs = bd_allocator_new0 (&allocator, BdCost, n_paths);

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);

      inside[path] = parent != BD_NONE && inside[parent];
      if (!inside[path] && bd_call_path_table_get_function (paths, path) == function)
        {
          inside[path] = TRUE;
          costs[path].self = breakdown->costs[path].total;
        }
    }

  return make_tree (breakdown, paths, g_steal_pointer (&costs), TRUE, error);
}

BdCallTree *
bd_function_calls_new_callees (const BdBreakdown *breakdown,
                               BdFunctionIndex function,
                               GError **error)
{
  const BdCallPathTable *paths = breakdown->paths;
  guint32 n_paths = bd_call_path_table_get_size (paths);
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdCallPathTable) below = bd_call_path_table_new_empty ();
  g_autofree BdCallPathIndex *images = bd_allocator_new0 (&allocator, BdCallPathIndex, n_paths);

  for (BdCallPathIndex path = 0; images != NULL && path < n_paths; path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);
      BdFunctionIndex callee = bd_call_path_table_get_function (paths, path);

      images[path] = parent != BD_NONE ? images[parent] : BD_NONE;
      if (images[path] != BD_NONE || callee == function)
        images[path] = bd_call_path_table_add (below, &allocator, images[path], callee,
                                               paths->categories.items[path]);
    }

  g_autofree BdCost *costs =
      bd_allocator_new0 (&allocator, BdCost, bd_call_path_table_get_size (below));

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdCallPathIndex path = 0; path < n_paths; path++)
    if (images[path] != BD_NONE)
      costs[images[path]].self += breakdown->costs[path].self;

  return make_tree (breakdown, below, g_steal_pointer (&costs), FALSE, error);
}

static void
count_spans (const BdProfile *profile,
             BdTrackIndex index,
             BdRange range,
             const BdRowFilter *filter,
             const guint8 *shown,
             guint32 *counts)
{
  const BdTrack *track = &profile->tracks[index];
  guint32 n_windows;
  const BdRange *windows = bd_row_filter_get_windows (filter, index, &n_windows);
  guint32 window = 0;

  for (guint32 i = 0; i < track->n_spans; i++)
    {
      const BdSpan *span = &track->spans[i];
      gint64 start_ns = MAX (span->start_ns, range.start_ns);
      /* A call that took no time is still a call. */
      gint64 end_ns = MIN (MAX (span->end_ns, span->start_ns + 1), range.end_ns);
      gboolean is_counted_already =
          span->flags & BD_SPAN_CONTINUED && span->start_ns > range.start_ns;

      while (window < n_windows && windows[window].end_ns <= start_ns)
        window++;

      if (window < n_windows && MAX (start_ns, windows[window].start_ns) < end_ns &&
          shown[span->stack] && !is_counted_already)
        counts[bd_profile_get_stack_function (profile, span->stack)]++;
    }
}

guint32 *
bd_function_calls_count (const BdProfile *profile, const BdQuery *query, GError **error)
{
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, error);
  g_autofree guint8 *shown =
      filter != NULL ? bd_query_find_shown_frames (query, profile, error) : NULL;

  if (shown == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  guint32 *counts = bd_allocator_new0 (&allocator, guint32, profile->n_functions);

  for (BdTrackIndex track = 0; counts != NULL && track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      count_spans (profile, track, query->range, filter, shown, counts);

  return bd_allocator_check (&allocator, error) ? counts : NULL;
}
