#include "config.h"

#include "app/pages/compare/bd-call-pairs.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/pages/compare/bd-compare-parts.h"
#include "base/bd-error.h"
#include "profile/bd-wording.h"

#define MAX_LISTED_CALLS 1000

/* One pair of calls cannot be tested, so the verdict is by size alone. */
static BdChange
get_change (const BdCallLane *lane, BdCallIndex call)
{
  const BdCallPairs *pairs = lane->owner;
  BdCallIndex partner = pairs->alignment->partners[lane->side][call];
  double durations_ns[BD_N_SIDES] = { 0 };

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    if (side == lane->side || partner != BD_NONE)
      {
        const BdCall *own = &pairs->sides[side].calls->calls[side == lane->side ? call : partner];

        durations_ns[side] = (double) (own->end_ns - own->start_ns);
      }

  BdChange change = { durations_ns[BD_BEFORE], durations_ns[BD_AFTER], NAN };
  double difference = bd_change_get_difference (&change);

  if (partner == BD_NONE)
    change.verdict = lane->side == BD_BEFORE ? BD_VERDICT_REMOVED : BD_VERDICT_ADDED;
  else if (difference != 0 && fabs (difference) >= pairs->threshold_ns)
    change.verdict = difference > 0 ? BD_VERDICT_SLOWER : BD_VERDICT_FASTER;

  return change;
}

static const char *
get_name (const BdCallLane *lane, BdCallIndex call)
{
  return bd_profile_get_function_name (lane->run->profile, lane->calls->calls[call].function);
}

static gboolean
is_unpaired (const BdChange *change)
{
  return change->verdict == BD_VERDICT_ADDED || change->verdict == BD_VERDICT_REMOVED;
}

/* Sampling alone makes brief calls come and go, so those do not stand out. */
static double
get_strength (const BdCallPairs *self, const BdChange *change)
{
  if (fabs (bd_change_get_difference (change)) < self->threshold_ns)
    return 0;
  if (is_unpaired (change))
    return change->verdict == BD_VERDICT_ADDED ? 1 : -1;

  return 0.6 * bd_diff_get_strength (change, self->changes->largest);
}

static BdColor
get_fill (const BdLane *lane, guint32 call, const BdPalette *palette)
{
  const BdCallLane *self = (const BdCallLane *) lane;
  BdChange change = get_change (self, call);

  return bd_diff_get_fill (palette, self->owner->colors, get_strength (self->owner, &change));
}

static const char *
get_word (const BdChange *change)
{
  if (!is_unpaired (change))
    return "";

  return change->verdict == BD_VERDICT_ADDED ? _ ("inserted") : _ ("removed");
}

static const char *
get_label (const BdLane *lane, guint32 call)
{
  const BdCallLane *self = (const BdCallLane *) lane;
  BdChange change = get_change (self, call);
  double strength = get_strength (self->owner, &change);

  if (strength == 0)
    return get_name (self, call);

  const char *sign =
      is_unpaired (&change) ? (strength > 0 ? "⊕" : "⊖") : (strength > 0 ? "+" : "−");

  g_string_printf (self->owner->label, "%s %s", sign, get_name (self, call));
  return self->owner->label->str;
}

static char *
describe (const BdLane *lane, guint32 call)
{
  const BdCallLane *self = (const BdCallLane *) lane;
  BdChange change = get_change (self, call);
  g_autofree char *text =
      bd_change_describe (&change, BD_UNIT_NS, is_unpaired (&change) ? get_word (&change) : NULL);

  return g_strdup_printf ("%s: %s", get_name (self, call), text);
}

static const BdLaneKind call_lane = { get_fill, get_label, BD_TEXT_STYLE_SYMBOL, describe };

static double
weigh_track (const BdRun *run, const BdRowFilter *filter, BdTrackIndex track)
{
  BdSeriesCursor cursor = bd_row_filter_walk (filter, track, run->query->metric, run->query->range);
  double weight = 0;

  while (bd_series_cursor_next (&cursor))
    weight += fabs (cursor.weight);

  return weight;
}

/* A thread that is called @name comes first. Returns BD_NONE if no chosen thread has a cost. */
static BdTrackIndex
choose_track (const BdRun *run, const BdRowFilter *filter, const char *name)
{
  BdTrackIndex best[2] = { BD_NONE, BD_NONE };
  double most[2] = { 0, 0 };

  for (BdTrackIndex track = 0; track < run->profile->n_tracks; track++)
    {
      g_autofree char *label = bd_wording_track (run->profile, track);
      gboolean is_namesake = g_strcmp0 (label, name) == 0;
      double weight = bd_query_has_track (run->query, track) ? weigh_track (run, filter, track) : 0;

      if (weight > most[is_namesake])
        {
          most[is_namesake] = weight;
          best[is_namesake] = track;
        }
    }

  return best[TRUE] != BD_NONE ? best[TRUE] : best[FALSE];
}

static guint32
get_row (gconstpointer data, guint32 index)
{
  const BdCallLane *self = data;
  const BdCall *call = &self->calls->calls[index];
  BdRange range = self->run->query->range;

  return call->end_ns > range.start_ns && call->start_ns < range.end_ns ? call->depth : BD_NONE;
}

static gboolean
refuse (const BdCallLane *self, GError **error)
{
  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       self->side == BD_BEFORE
                           ? _ ("A has no calls in time order in its threads and range.")
                           : _ ("B has no calls in time order in its threads and range."));
  return FALSE;
}

static gboolean
read_calls (BdCallLane *self, const char *thread, GError **error)
{
  const BdProfile *profile = self->run->profile;
  const BdQuery *query = self->run->query;
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, error);
  g_autoptr (BdRowFilter) filter = paths != NULL ? bd_row_filter_new (profile, query, error) : NULL;

  if (filter == NULL)
    return FALSE;

  BdTrackIndex track = profile->has_time ? choose_track (self->run, filter, thread) : BD_NONE;

  if (track == BD_NONE)
    return refuse (self, error);

  self->title = bd_wording_track (profile, track);
  self->calls = bd_call_sequence_new (profile, paths, filter, track, query->metric, error);
  return self->calls != NULL;
}

static gboolean
make_lane (BdCallLane *self, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdRange wanted = self->run->query->range;

  self->rows = bd_box_rows_new (&allocator, self->calls->calls, sizeof (BdCall),
                                self->calls->n_calls, get_row, self);
  if (!bd_allocator_check (&allocator, error))
    return FALSE;
  if (self->rows->n_rows == 0 || self->rows->row_starts[1] == 0)
    return refuse (self, error);

  self->range =
      (BdRange){ MAX (self->rows->ranges[0].start_ns, wanted.start_ns),
                 MIN (self->rows->ranges[self->rows->row_starts[1] - 1].end_ns, wanted.end_ns) };
  self->lane = (BdLane){ &call_lane, bd_side_get_caption (self->side), self->title,
                         .boxes = self->rows, .is_nested = TRUE };
  return TRUE;
}

static double
find_threshold_ns (const BdCallPairs *self)
{
  const BdComparison *comparison = self->comparison;
  double threshold_ns =
      bd_comparison_get_unit (comparison) == BD_UNIT_NS ? comparison->options.threshold : 0;

  for (const BdCallLane *lane = self->sides; lane < self->sides + BD_N_SIDES; lane++)
    {
      double interval_ns = (double) lane->run->profile->interval_ns;

      /* Each end of a sampled call may be off by a sample. */
      if (!lane->calls->is_from_spans)
        threshold_ns = MAX (threshold_ns, 2.5 * interval_ns);
      if (bd_comparison_get_unit (comparison) == BD_UNIT_COUNT)
        threshold_ns = MAX (threshold_ns, comparison->options.threshold * interval_ns);
    }

  return threshold_ns;
}

/* Lists each pair once, by its call in B, and of a subtree that came or went only its top. */
static void
list_changes (BdCallPairs *self, const BdCallLane *lane, BdChangeRows *rows)
{
  const BdCallIndex *partners = self->alignment->partners[lane->side];

  for (BdCallIndex call = 0; call < lane->calls->n_calls; call++)
    {
      BdCallIndex parent = lane->calls->calls[call].parent;
      BdChange change = get_change (lane, call);
      double size_ns = fabs (bd_change_get_difference (&change));
      gboolean is_told = is_unpaired (&change) ? parent != BD_NONE && partners[parent] == BD_NONE
                                               : lane->side == BD_BEFORE;

      if (get_row (lane, call) == BD_NONE || is_told || size_ns == 0 ||
          size_ns < self->threshold_ns)
        continue;

      bd_change_rows_add (rows, (BdChangeRow){ change, BD_UNIT_NS, "call", get_name (lane, call),
                                               .function = BD_NONE, .verdict = get_word (&change),
                                               .key = call * BD_N_SIDES + lane->side });
    }
}

BdCallPairs *
bd_call_pairs_new (const BdComparison *comparison, guint32 run, GError **error)
{
  g_autoptr (BdCallPairs) self = g_new0 (BdCallPairs, 1);
  const BdRun *runs[BD_N_SIDES];
  const BdCallSequence *calls[BD_N_SIDES];

  self->comparison = bd_comparison_ref (comparison);
  self->label = g_string_new (NULL);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      BdCallLane *lane = &self->sides[side];

      runs[side] = bd_side_get_run (comparison->sides[side],
                                    MIN (run, comparison->judge.facts.n_runs[side] - 1));
      *lane = (BdCallLane){ .owner = self, .side = side, .run = runs[side] };
      if (!read_calls (lane, self->sides[BD_BEFORE].title, error) || !make_lane (lane, error))
        return NULL;
      calls[side] = lane->calls;
    }

  self->alignment = bd_comparison_align_calls (comparison, runs, calls, error);
  if (self->alignment == NULL)
    return NULL;

  self->threshold_ns = find_threshold_ns (self);
  self->changes = bd_change_rows_new (comparison);
  list_changes (self, &self->sides[BD_AFTER], self->changes);
  list_changes (self, &self->sides[BD_BEFORE], self->changes);
  bd_change_rows_sort (self->changes);
  self->changes->rows.len = MIN (self->changes->rows.len, MAX_LISTED_CALLS);
  return g_steal_pointer (&self);
}

void
bd_call_pairs_free (BdCallPairs *self)
{
  for (BdCallLane *lane = self->sides; lane < self->sides + BD_N_SIDES; lane++)
    {
      g_clear_pointer (&lane->rows, bd_box_rows_free);
      g_clear_pointer (&lane->calls, bd_call_sequence_free);
      g_free (lane->title);
    }

  g_clear_pointer (&self->changes, bd_change_rows_unref);
  g_clear_pointer (&self->alignment, bd_call_alignment_free);
  g_string_free (self->label, TRUE);
  bd_comparison_unref (self->comparison);
  g_free (self);
}
