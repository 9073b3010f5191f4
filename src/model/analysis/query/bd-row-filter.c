#include "analysis/query/bd-row-filter.h"

#include "analysis/query/bd-block-sizes.h"
#include "analysis/query/bd-marker-windows.h"

struct BdRowFilter
{
  BdProfile *profile;
  gboolean hide_idle;
  BdCallPathTable *paths;    /* NULL without transforms */
  GArray *windows;           /* NULL for the whole time */
  GHashTable *hidden_blocks; /* NULL for all sizes */
};

BdRowFilter *
bd_row_filter_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  g_autoptr (BdRowFilter) self = g_new0 (BdRowFilter, 1);

  self->profile = bd_profile_ref (profile);
  self->hide_idle = query->hide_idle;
  if (bd_query_get_n_transforms (query) == 0)
    return g_steal_pointer (&self);

  self->paths = bd_call_path_table_new (profile, query, error);
  if (self->paths == NULL || !bd_marker_windows_find (profile, query, &self->windows, error) ||
      !bd_block_sizes_find_hidden (profile, query, &self->hidden_blocks, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
bd_row_filter_free (BdRowFilter *self)
{
  g_clear_pointer (&self->hidden_blocks, g_hash_table_unref);
  g_clear_pointer (&self->windows, g_array_unref);
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  bd_profile_unref (self->profile);
  g_free (self);
}

static const BdRangeColumn *
get_windows (const BdRowFilter *self, BdTrackIndex track)
{
  return &g_array_index (self->windows, BdRangeColumn, track);
}

BdSeriesCursor
bd_row_filter_walk (const BdRowFilter *self,
                    BdTrackIndex track,
                    BdMetricIndex metric,
                    BdRange range)
{
  const BdSeries *series = bd_track_get_series (&self->profile->tracks[track], metric);
  BdSeriesCursor cursor = bd_series_cursor (series, range, self->hide_idle);

  if (self->paths != NULL)
    cursor.stack_paths = self->paths->stack_paths;
  if (self->hidden_blocks != NULL && series != NULL && cursor.hidden == NULL)
    cursor.hidden = g_hash_table_lookup (self->hidden_blocks, series->stacks);
  if (self->windows != NULL)
    bd_series_cursor_confine (&cursor, get_windows (self, track)->items,
                              get_windows (self, track)->len);

  return cursor;
}

const BdRange *
bd_row_filter_get_windows (const BdRowFilter *self, BdTrackIndex track, guint32 *n_windows)
{
  static const BdRange whole_time = { -BD_TIME_LIMIT, BD_TIME_LIMIT + 1 };

  *n_windows = self->windows != NULL ? get_windows (self, track)->len : 1;
  return self->windows != NULL ? get_windows (self, track)->items : &whole_time;
}

static gboolean
may_drop_rows (const BdQuery *query)
{
  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    if (bd_transform_types[bd_query_get_transform (query, i)->kind].keeps != BD_KEEPS_ALL)
      return TRUE;

  return FALSE;
}

gboolean
bd_row_filter_is_same (const BdQuery *query, const BdQuery *other)
{
  return query->hide_idle == other->hide_idle &&
         (bd_query_has_same_transforms (query, other) ||
          (!may_drop_rows (query) && !may_drop_rows (other)));
}

/* Most transforms drop a stack only along with its last frame. This one keeps it as a caller. */
static gboolean
keeps_dropped_frames (const BdQuery *query)
{
  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    if (bd_query_get_transform (query, i)->kind == BD_TRANSFORM_FOCUS_CALLERS)
      return TRUE;

  return FALSE;
}

guint8 *
bd_query_find_shown_frames (const BdQuery *query, const BdProfile *profile, GError **error)
{
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, error);

  if (paths == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  guint8 *shown = bd_allocator_new0 (&allocator, guint8, profile->n_stacks);
  gboolean keeps_dropped = keeps_dropped_frames (query);

  for (BdStackIndex stack = 0; shown != NULL && stack < profile->n_stacks; stack++)
    {
      BdCallPathIndex path = paths->stack_paths[stack];
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      shown[stack] = path != BD_NONE
                         ? bd_call_path_table_get_function (paths, path) == function
                         : keeps_dropped &&
                               bd_frame_filter_shows (query->frames, &profile->functions[function]);
    }

  return bd_allocator_check (&allocator, error) ? shown : NULL;
}
