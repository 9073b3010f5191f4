#include "analysis/bd-row-filter.h"

#include "analysis/bd-marker-search.h"

typedef BD_COLUMN (BdRange) RangeColumn;

struct BdRowFilter
{
  BdProfile *profile;
  gboolean hide_idle;
  BdPathTable *paths;   /* NULL without transforms */
  RangeColumn *windows; /* for each track; NULL for the whole time */
};

/* Stretches come in the order of their starts. */
static void
add_window (RangeColumn *windows, BdAllocator *allocator, gint64 start_ns, gint64 end_ns)
{
  BdRange *last = windows->len > 0 ? &windows->items[windows->len - 1] : NULL;

  if (last != NULL && start_ns <= last->end_ns)
    last->end_ns = MAX (last->end_ns, end_ns);
  else if (start_ns < end_ns)
    bd_column_append (allocator, windows, (BdRange){ start_ns, end_ns });
}

static RangeColumn
find_windows (const BdProfile *profile,
              BdTrackIndex index,
              BdMarkerSearch *search,
              BdAllocator *allocator)
{
  const BdTrack *track = &profile->tracks[index];
  RangeColumn windows = { 0 };
  guint32 i = 0;
  guint32 j = 0;

  while (i < track->n_markers || j < track->n_spans)
    {
      if (j == track->n_spans ||
          (i < track->n_markers && track->markers[i].start_ns < track->spans[j].start_ns))
        {
          const BdMarker *marker = &track->markers[i++];

          if (bd_marker_search_matches_marker (search, index, marker))
            add_window (&windows, allocator, marker->start_ns, marker->end_ns);
        }
      else
        {
          const BdSpan *span = &track->spans[j++];

          if (bd_marker_search_matches_span (search, index, span))
            add_window (&windows, allocator, span->start_ns, span->end_ns);
        }
    }

  return windows;
}

static RangeColumn
intersect (const BdRange *a, guint32 n_a, const RangeColumn *b, BdAllocator *allocator)
{
  RangeColumn both = { 0 };

  for (guint32 i = 0, j = 0; i < n_a && j < b->len;)
    {
      add_window (&both, allocator, MAX (a[i].start_ns, b->items[j].start_ns),
                  MIN (a[i].end_ns, b->items[j].end_ns));
      if (a[i].end_ns < b->items[j].end_ns)
        i++;
      else
        j++;
    }

  return both;
}

static void
free_windows (RangeColumn *windows, guint32 n_tracks)
{
  for (BdTrackIndex track = 0; windows != NULL && track < n_tracks; track++)
    bd_column_clear (&windows[track]);

  g_free (windows);
}

static gboolean
narrow_to_markers (BdRowFilter *self, const char *pattern, GError **error)
{
  g_autoptr (BdMarkerSearch) search = bd_marker_search_new (self->profile, pattern, error);

  if (search == NULL)
    return FALSE;

  const BdProfile *profile = self->profile;
  g_auto (BdAllocator) allocator = { 0 };
  RangeColumn *narrowed = bd_allocator_new0 (&allocator, RangeColumn, profile->n_tracks);

  for (BdTrackIndex track = 0; narrowed != NULL && track < profile->n_tracks; track++)
    {
      RangeColumn found = find_windows (profile, track, search, &allocator);
      guint32 n_windows;
      const BdRange *windows = bd_row_filter_get_windows (self, track, &n_windows);

      narrowed[track] = intersect (windows, n_windows, &found, &allocator);
      bd_column_clear (&found);
    }

  free_windows (self->windows, profile->n_tracks);
  self->windows = narrowed;
  return bd_allocator_check (&allocator, error);
}

BdRowFilter *
bd_row_filter_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  g_autoptr (BdRowFilter) self = g_new0 (BdRowFilter, 1);

  self->profile = bd_profile_ref (profile);
  self->hide_idle = query->hide_idle;
  if (bd_query_get_n_transforms (query) == 0)
    return g_steal_pointer (&self);

  self->paths = bd_path_table_new (profile, query, error);
  if (self->paths == NULL)
    return NULL;

  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    {
      const BdTransform *transform = bd_query_get_transform (query, i);

      if (transform->kind == BD_TRANSFORM_WITHIN_MARKERS &&
          !narrow_to_markers (self, transform->text, error))
        return NULL;
    }

  return g_steal_pointer (&self);
}

void
bd_row_filter_free (BdRowFilter *self)
{
  free_windows (self->windows, self->profile->n_tracks);
  g_clear_pointer (&self->paths, bd_path_table_unref);
  bd_profile_unref (self->profile);
  g_free (self);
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
  if (self->windows != NULL)
    bd_series_cursor_confine (&cursor, self->windows[track].items, self->windows[track].len);

  return cursor;
}

const BdRange *
bd_row_filter_get_windows (const BdRowFilter *self, BdTrackIndex track, guint32 *n_windows)
{
  static const BdRange whole_time = { -BD_TIME_LIMIT, BD_TIME_LIMIT + 1 };

  *n_windows = self->windows != NULL ? self->windows[track].len : 1;
  return self->windows != NULL ? self->windows[track].items : &whole_time;
}

gboolean
bd_row_filter_is_same (const BdQuery *query, const BdQuery *other)
{
  return query->hide_idle == other->hide_idle && bd_query_has_same_transforms (query, other);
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
  g_autoptr (BdPathTable) paths = bd_path_table_new (profile, query, error);

  if (paths == NULL)
    return NULL;

  g_auto (BdAllocator) allocator = { 0 };
  guint8 *shown = bd_allocator_new0 (&allocator, guint8, profile->n_stacks);
  gboolean keeps_dropped = keeps_dropped_frames (query);

  for (BdStackIndex stack = 0; shown != NULL && stack < profile->n_stacks; stack++)
    {
      BdPathIndex path = paths->stack_paths[stack];
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      shown[stack] = path != BD_NONE
                         ? bd_path_table_get_function (paths, path) == function
                         : keeps_dropped &&
                               bd_frame_filter_shows (query->frames, &profile->functions[function]);
    }

  return bd_allocator_check (&allocator, error) ? shown : NULL;
}
