#include "config.h"

#include "analysis/compare/bd-side.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "base/bd-error.h"
#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-marker-cursor.h"
#include "profile/bd-runs.h"
#include "profile/bd-series-cursor.h"

#define MARKER_PREFIX "marker:"
#define MAX_RUNS 100000
#define BLUR_DIVISOR 20

typedef BD_COLUMN (BdRange) RangeColumn;

gboolean
bd_split_parse (const char *text, BdSplit *split, GError **error)
{
  if (g_str_equal (text, "process"))
    *split = (BdSplit){ BD_SPLIT_PROCESS };
  else if (g_str_has_prefix (text, MARKER_PREFIX) && text[strlen (MARKER_PREFIX)] != '\0')
    *split = (BdSplit){ BD_SPLIT_MARKER, text + strlen (MARKER_PREFIX) };
  else
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   _ ("Runs are split by “process” or by “marker:NAME”, not by “%s”."), text);
      return FALSE;
    }

  return TRUE;
}

static void
run_clear (gpointer data)
{
  BdRun *run = data;

  bd_query_free (run->query);
  bd_profile_unref (run->profile);
}

BdSide *
bd_side_new (void)
{
  BdSide *self = g_atomic_rc_box_new0 (BdSide);

  self->runs = g_array_new (FALSE, FALSE, sizeof (BdRun));
  g_array_set_clear_func (self->runs, run_clear);
  self->warnings = bd_diagnostics_new ();

  return self;
}

BdSide *
bd_side_ref (const BdSide *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
side_clear (gpointer data)
{
  BdSide *self = data;

  g_array_unref (self->runs);
  g_ptr_array_unref (self->warnings);
}

void
bd_side_unref (BdSide *self)
{
  g_atomic_rc_box_release_full (self, side_clear);
}

/* Returns the run's own query, to be narrowed. */
static BdQuery *
add_run (BdSide *self, const BdProfile *profile, const BdQuery *query)
{
  BdRun run = { bd_profile_ref (profile), bd_query_copy (query) };

  g_array_append_val (self->runs, run);
  return run.query;
}

static gboolean
has_cost (const BdTrack *track, const BdQuery *query)
{
  BdSeriesCursor cursor =
      bd_series_cursor (bd_track_get_series (track, query->metric), query->range, query->hide_idle);

  return bd_series_cursor_next (&cursor);
}

static int
compare_by_process (gconstpointer a, gconstpointer b, gpointer data)
{
  const BdTrack *tracks = data;
  BdProcessIndex first = tracks[*(const BdTrackIndex *) a].process;
  BdProcessIndex second = tracks[*(const BdTrackIndex *) b].process;

  return (first > second) - (first < second);
}

static gboolean
split_by_process (BdSide *self, const BdProfile *profile, const BdQuery *query, GError **error)
{
  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (BdTrackIndex));
  const BdTrack *tracks = profile->tracks;
  const BdTrack *first_run = NULL;
  gboolean are_alike = TRUE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (bd_query_has_track (query, track))
      g_array_append_val (selected, track);
  g_array_sort_with_data (selected, compare_by_process, bd_unconst (tracks));

  for (guint start = 0, n; start < selected->len; start += n)
    {
      const BdTrackIndex *members = &g_array_index (selected, BdTrackIndex, start);
      const BdTrack *leader = &tracks[members[0]];
      gboolean is_run = FALSE;

      for (n = 0; start + n < selected->len && tracks[members[n]].process == leader->process; n++)
        is_run |= has_cost (&tracks[members[n]], query);
      if (!is_run)
        continue;

      bd_query_set_tracks (add_run (self, profile, query), members, n);
      first_run = first_run != NULL ? first_run : leader;
      are_alike &=
          profile->processes[leader->process].name == profile->processes[first_run->process].name;
    }

  if (!are_alike)
    bd_diagnostics_add_new (self->warnings, BD_WARN_RUNS_NAMED_DIFFERENTLY);
  if (first_run == NULL)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                         _ ("No process has a cost in the selection, so there are no runs."));

  return first_run != NULL;
}

/* A marker that a program sets may be named for its kind, with its own name in the payload. */
static gboolean
has_name_in_payload (const BdProfile *profile, const BdMarker *marker, const char *name)
{
  return marker->payload != 0 &&
         bd_slice_is (
             bd_json_path_get_text (bd_profile_get_payload (profile, marker->payload), "name"),
             name);
}

/* An expression takes the place of the exact @name. */
static void
find_occurrences (const BdProfile *profile,
                  BdTrackIndex track,
                  const char *name,
                  BdMatcher *matcher,
                  RangeColumn *found,
                  BdAllocator *allocator)
{
  BdMarkerCursor cursor = bd_marker_cursor (profile, track);
  BdStringId id = bd_profile_find_string (profile, name);

  while (bd_marker_cursor_next (&cursor))
    {
      BdMarker marker = bd_marker_ref_get (cursor.ref, profile);
      gboolean is_span = bd_marker_ref_is_span (cursor.ref, profile);

      if (!is_span && marker.flags & (BD_MARKER_NO_START | BD_MARKER_NO_END))
        continue;
      if (bd_matcher_is_expression (matcher)
              ? bd_matcher_matches_string (matcher, profile, marker.name)
              : marker.name == id || (!is_span && has_name_in_payload (profile, &marker, name)))
        bd_column_append (allocator, found, cursor.range);
    }
}

/* Browsers blur their clocks, so a measure may seem to start just before the last one ended. */
static gboolean
overlaps_truly (BdRange earlier, BdRange later)
{
  return earlier.end_ns - later.start_ns >
         MIN (earlier.end_ns - earlier.start_ns, later.end_ns - later.start_ns) / BLUR_DIVISOR;
}

/* Turns sorted occurrences into runs that are apart, and keeps those that lie wholly in @bounds: a
 * part of a run would pass for a fast one.
 */
static void
settle_runs (RangeColumn *ranges, BdRange bounds, gint64 end_ns)
{
  BdRange *items = ranges->items;
  gboolean are_instants = TRUE;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < ranges->len; i++)
    are_instants &= items[i].start_ns == items[i].end_ns;

  for (guint32 i = 0; i < ranges->len; i++)
    {
      BdRange range = items[i];

      if (are_instants)
        range.end_ns = i + 1 < ranges->len ? items[i + 1].start_ns : MIN (end_ns, bounds.end_ns);
      if (range.start_ns >= range.end_ns || range.start_ns < bounds.start_ns ||
          range.end_ns > bounds.end_ns)
        continue;

      if (n_kept > 0 && overlaps_truly (items[n_kept - 1], range))
        items[n_kept - 1].end_ns = MAX (items[n_kept - 1].end_ns, range.end_ns);
      else
        {
          range.start_ns = MAX (range.start_ns, n_kept > 0 ? items[n_kept - 1].end_ns : G_MININT64);
          items[n_kept++] = range;
        }
    }

  ranges->len = n_kept;
}

static gboolean
split_by_marker (BdSide *self,
                 const BdProfile *profile,
                 const BdQuery *query,
                 const char *marker,
                 GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdMatcher) matcher = bd_matcher_new (marker, error);
  RangeColumn found = { 0 };

  if (matcher == NULL)
    return FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    find_occurrences (profile, track, marker, matcher, &found, &allocator);
  bd_time_sort_rows (&allocator, found.items, found.len, sizeof (BdRange));
  settle_runs (&found, query->range, profile->range.end_ns);

  g_autofree BdRange *ranges = found.items;

  if (!bd_allocator_check (&allocator, error))
    return FALSE;

  if (found.len == 0)
    g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                 _ ("No whole marker or span named “%s” lies in the range, so there are no runs."),
                 marker);
  else if (found.len > MAX_RUNS)
    g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                 _ ("“%s” occurs too often to mark runs: the limit is %'d."), marker, MAX_RUNS);
  else
    {
      for (guint32 i = 0; i < found.len; i++)
        add_run (self, profile, query)->range = ranges[i];
      return TRUE;
    }

  return FALSE;
}

/* Rows without times would count in each run. */
static gboolean
is_timed (const BdProfile *profile, BdMetricIndex metric)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      if (series != NULL && series->times_ns == NULL)
        return FALSE;
    }

  return TRUE;
}

static gboolean
split_by_own_runs (BdSide *self, const BdProfile *profile, const BdQuery *query, GError **error)
{
  const BdRuns *runs = bd_runs_get (profile, error);

  if (runs == NULL)
    return FALSE;

  guint32 first = bd_runs_find (runs, query->range.start_ns);
  guint32 last = bd_runs_find (runs, query->range.end_ns - 1);

  if (first >= last || !is_timed (profile, query->metric))
    {
      add_run (self, profile, query);
      return TRUE;
    }

  for (guint32 run = first; run <= last; run++)
    {
      BdRange range = bd_runs_get_range (runs, run);

      add_run (self, profile, query)->range =
          (BdRange){ MAX (range.start_ns, query->range.start_ns),
                     MIN (range.end_ns, query->range.end_ns) };
    }

  if (bd_query_has_range (query))
    bd_diagnostics_add_new (self->warnings, BD_WARN_RUNS_CUT_BY_RANGE);
  return TRUE;
}

gboolean
bd_side_add (BdSide *self,
             const BdProfile *profile,
             const BdQuery *query,
             BdSplit split,
             GError **error)
{
  switch (split.kind)
    {
    case BD_SPLIT_PROCESS:
      return split_by_process (self, profile, query, error);
    case BD_SPLIT_MARKER:
      return split_by_marker (self, profile, query, split.marker, error);
    default:
      return split_by_own_runs (self, profile, query, error);
    }
}
