#include "analysis/query/bd-marker-windows.h"

#include "analysis/events/bd-marker-search.h"
#include "base/bd-parallel.h"
#include "profile/bd-marker-cursor.h"

/* Stretches come in the order of their starts. */
static void
add_window (BdRangeColumn *windows, BdAllocator *allocator, gint64 start_ns, gint64 end_ns)
{
  BdRange *last = windows->len > 0 ? &windows->items[windows->len - 1] : NULL;

  if (last != NULL && start_ns <= last->end_ns)
    last->end_ns = MAX (last->end_ns, end_ns);
  else if (start_ns < end_ns)
    bd_column_append (allocator, windows, (BdRange){ start_ns, end_ns });
}

/* A stretch that ends by then would add nothing, so it need not be searched. */
static gboolean
is_covered (const BdRangeColumn *windows, gint64 end_ns)
{
  return windows->len > 0 && end_ns <= windows->items[windows->len - 1].end_ns;
}

static BdRangeColumn
find_windows (const BdProfile *profile,
              BdTrackIndex track,
              BdMarkerSearch *search,
              BdAllocator *allocator)
{
  BdMarkerCursor cursor = bd_marker_cursor (profile, track);
  BdRangeColumn windows = { 0 };

  while (bd_marker_cursor_next (&cursor))
    {
      if (cursor.range.start_ns >= cursor.range.end_ns ||
          is_covered (&windows, cursor.range.end_ns))
        continue;

      BdMarker marker = bd_marker_ref_get (cursor.ref, profile);

      if (bd_marker_search_matches_marker (search, track, &marker))
        add_window (&windows, allocator, marker.start_ns, marker.end_ns);
    }

  return windows;
}

static BdRangeColumn
intersect (const BdRange *a, guint32 n_a, const BdRangeColumn *b, BdAllocator *allocator)
{
  BdRangeColumn both = { 0 };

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

typedef struct
{
  const BdProfile *profile;
  const char *const *patterns; /* known to be good */
  GArray *windows;
} Search;

static void
search_track (guint32 track, BdAllocator *allocator, gpointer data)
{
  const Search *self = data;
  BdRangeColumn *windows = &g_array_index (self->windows, BdRangeColumn, track);

  if (self->profile->tracks[track].n_markers == 0 && self->profile->tracks[track].n_spans == 0)
    return;

  bd_column_append (allocator, windows, BD_RANGE_ALL);
  for (guint i = 0; self->patterns[i] != NULL; i++)
    {
      g_autoptr (BdMarkerSearch) search =
          bd_marker_search_new (self->profile, self->patterns[i], NULL);
      BdRangeColumn found = find_windows (self->profile, track, search, allocator);
      BdRangeColumn both = intersect (windows->items, windows->len, &found, allocator);

      bd_column_clear (&found);
      bd_column_clear (windows);
      *windows = both;
    }
}

static void
clear_windows (gpointer windows)
{
  bd_column_clear ((BdRangeColumn *) windows);
}

static GArray *
search_tracks (const BdProfile *profile, const char *const *patterns, GError **error)
{
  for (guint i = 0; patterns[i] != NULL; i++)
    {
      g_autoptr (BdMarkerSearch) trial = bd_marker_search_new (profile, patterns[i], error);

      if (trial == NULL)
        return NULL;
    }

  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (GArray) self = g_array_new (FALSE, TRUE, sizeof (BdRangeColumn));

  g_array_set_clear_func (self, clear_windows);
  g_array_set_size (self, profile->n_tracks);
  bd_parallel_for (profile->n_tracks, bd_parallel_get_n_threads (), &allocator, search_track,
                   &(Search){ profile, patterns, self });

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

typedef struct
{
  GMutex mutex; /* held during a search, so that views which ask at once share it */
  GStrv patterns;
  GArray *windows; /* may be NULL */
} LastResult;

static gpointer
last_result_new (const BdProfile *profile, GError **error)
{
  LastResult *last = g_new0 (LastResult, 1);

  g_mutex_init (&last->mutex);
  return last;
}

static void
last_result_free (gpointer data)
{
  LastResult *last = data;

  g_clear_pointer (&last->windows, g_array_unref);
  g_strfreev (last->patterns);
  g_mutex_clear (&last->mutex);
  g_free (last);
}

static GStrv
dup_patterns (const BdQuery *query)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < bd_query_get_n_transforms (query); i++)
    if (bd_query_get_transform (query, i)->kind == BD_TRANSFORM_WITHIN_MARKERS)
      g_strv_builder_add (builder, bd_query_get_transform (query, i)->text);

  return g_strv_builder_end (builder);
}

gboolean
bd_marker_windows_find (const BdProfile *profile,
                        const BdQuery *query,
                        GArray **windows,
                        GError **error)
{
  static const BdDerivation derivation = { last_result_new, last_result_free };
  g_auto (GStrv) patterns = dup_patterns (query);
  const char *const *wanted = (const char *const *) patterns;

  *windows = NULL;
  if (wanted[0] == NULL)
    return TRUE;

  LastResult *last = bd_unconst (bd_profile_get_derived (profile, &derivation, NULL));
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&last->mutex);

  if (last->windows == NULL || !g_strv_equal (wanted, (const char *const *) last->patterns))
    {
      g_clear_pointer (&last->windows, g_array_unref);
      g_strfreev (last->patterns);
      last->patterns = g_steal_pointer (&patterns);
      last->windows = search_tracks (profile, wanted, error);
    }

  *windows = last->windows != NULL ? g_array_ref (last->windows) : NULL;
  return *windows != NULL;
}
