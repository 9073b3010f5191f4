#include "session/bd-first-query.h"

#include <math.h>

#include "profile/bd-label-frames.h"
#include "profile/bd-series-cursor.h"

/* With fewer busy threads than this, all of them together are still easy to read. */
#define MANY_TRACKS 4

/* What a stack passes through, from the weakest sign of the user's own code to the strongest. */
typedef enum
{
  LEVEL_ANY,
  LEVEL_PAGE_WORK,
  LEVEL_SCRIPT,
  LEVEL_OWN_SCRIPT,
  N_LEVELS,
} Level;

typedef struct
{
  guint8 level;
  guint8 has_js;
  guint8 n_native_frames; /* saturates */
} StackFacts;

typedef struct
{
  double weights[N_LEVELS]; /* of the stacks at that level or above */
  double buried_weight;     /* of the stacks with JavaScript among many native frames */
} TrackFacts;

/* The scripts of a browser or runtime have schemes of their own, such as resource: and node:. */
static gboolean
is_own_script (const char *file)
{
  return g_str_has_prefix (file, "http") || g_str_has_prefix (file, "file:") || file[0] == '/';
}

static Level
get_frame_level (const BdProfile *profile, const BdFunction *function, BdCategoryIndex category)
{
  if (function->flags & BD_FUNCTION_JS)
    return is_own_script (bd_profile_get_string (profile, function->file)) ? LEVEL_OWN_SCRIPT
                                                                           : LEVEL_SCRIPT;

  BdRole role = profile->categories[category].role;

  return role == BD_ROLE_SCRIPT || role == BD_ROLE_DOM || role == BD_ROLE_LAYOUT ? LEVEL_PAGE_WORK
                                                                                 : LEVEL_ANY;
}

static void
survey_stacks (const BdProfile *profile, StackFacts *stacks)
{
  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];
      const BdFunction *function = &profile->functions[frame->function];
      BdStackIndex parent = profile->stack_parents[stack];
      StackFacts facts = parent != BD_NONE ? stacks[parent] : (StackFacts){ 0 };
      Level level = get_frame_level (profile, function, profile->stack_categories[stack]);

      /* Labels must not sway the choice, since the window makes it before they are applied. */
      gboolean is_label =
          (function->flags & BD_FUNCTION_RELEVANT_FOR_JS) && bd_frame_is_label (frame, profile);

      facts.level = MAX (facts.level, level);
      if (function->flags & BD_FUNCTION_JS)
        facts.has_js = TRUE;
      else if (!is_label && facts.n_native_frames < G_MAXUINT8)
        facts.n_native_frames++;
      stacks[stack] = facts;
    }
}

static TrackFacts
survey_track (const BdTrack *track, BdMetricIndex metric, const StackFacts *stacks)
{
  const guint many_native_frames = 8;
  BdSeriesCursor cursor =
      bd_series_cursor (bd_track_get_series (track, metric), BD_RANGE_ALL, TRUE);
  TrackFacts facts = { 0 };

  while (bd_series_cursor_next (&cursor))
    {
      StackFacts stack = stacks[cursor.stack];

      for (guint level = 0; level <= stack.level; level++)
        facts.weights[level] += fabs (cursor.weight);
      if (stack.has_js && stack.n_native_frames >= many_native_frames)
        facts.buried_weight += fabs (cursor.weight);
    }

  return facts;
}

/* Goes by the strongest sign that is more than a trace in the recording. BD_NONE if none is. */
static BdTrackIndex
choose_track (const TrackFacts *tracks, guint32 n_tracks)
{
  double busiest = 0;

  for (BdTrackIndex track = 0; track < n_tracks; track++)
    busiest = MAX (busiest, tracks[track].weights[LEVEL_ANY]);

  for (Level level = LEVEL_OWN_SCRIPT; level > LEVEL_ANY; level--)
    {
      BdTrackIndex best = 0;

      for (BdTrackIndex track = 1; track < n_tracks; track++)
        if (tracks[track].weights[level] > tracks[best].weights[level])
          best = track;

      if (tracks[best].weights[level] > 0.02 * busiest)
        return best;
    }

  return BD_NONE;
}

static gboolean
has_idle_rows (const BdProfile *profile)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    for (guint32 i = 0; i < profile->tracks[track].n_series; i++)
      {
        const BdSeries *series = &profile->tracks[track].series[i];

        for (guint32 row = 0; series->idle != NULL && row < series->n_rows; row++)
          if (series->idle[row])
            return TRUE;
      }

  return FALSE;
}

/* Only a recording of a whole system has the system's idle task, which is thread 0 of process 0. */
static gboolean
is_system_wide (const BdProfile *profile, BdMetricIndex metric)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);
      BdStringId tid = profile->tracks[track].tid;

      if (series != NULL && series->idle != NULL &&
          bd_profile_get_track_process (profile, track)->pid == tid &&
          g_str_equal (bd_profile_get_string (profile, tid), "0"))
        return TRUE;
    }

  return FALSE;
}

/* Selects the threads of the process that weighs the most, if another weighs anything. Returns the
 * facts of those threads together.
 */
static TrackFacts
choose_busiest_process (BdQuery *query, const BdProfile *profile, const TrackFacts *tracks)
{
  g_autofree double *weights = g_new0 (double, profile->n_processes);
  g_autoptr (GArray) chosen = g_array_new (FALSE, FALSE, sizeof (BdTrackIndex));
  BdProcessIndex busiest = 0;
  gboolean has_others = FALSE;
  TrackFacts sum = { 0 };

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    weights[profile->tracks[track].process] += tracks[track].weights[LEVEL_ANY];
  for (BdProcessIndex process = 1; process < profile->n_processes; process++)
    if (weights[process] > weights[busiest])
      busiest = process;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (profile->tracks[track].process == busiest)
      {
        g_array_append_val (chosen, track);
        sum.weights[LEVEL_ANY] += tracks[track].weights[LEVEL_ANY];
        sum.buried_weight += tracks[track].buried_weight;
      }
    else
      has_others |= tracks[track].weights[LEVEL_ANY] > 0;

  if (has_others)
    bd_query_set_tracks (query, &g_array_index (chosen, BdTrackIndex, 0), chosen->len);
  return sum;
}

static gboolean
is_script_buried (const TrackFacts *facts)
{
  return facts->buried_weight > 0.25 * facts->weights[LEVEL_ANY];
}

BdQuery *
bd_query_new_first (const BdProfile *profile)
{
  BdQuery *query = bd_query_new (profile);
  g_autofree StackFacts *stacks = g_try_new (StackFacts, profile->n_stacks);
  g_autofree TrackFacts *tracks = g_try_new0 (TrackFacts, profile->n_tracks);
  guint n_busy_tracks = 0;

  if (stacks == NULL || tracks == NULL)
    return query;

  bd_query_choose_page (query, profile);
  survey_stacks (profile, stacks);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      if (bd_query_has_track (query, track))
        tracks[track] = survey_track (&profile->tracks[track], query->metric, stacks);
      n_busy_tracks += tracks[track].weights[LEVEL_ANY] > 0;
    }

  query->hide_idle = n_busy_tracks > 0 && has_idle_rows (profile);

  if (is_system_wide (profile, query->metric))
    {
      TrackFacts process = choose_busiest_process (query, profile, tracks);

      if (is_script_buried (&process))
        query->frames = BD_FRAMES_JS;
      return query;
    }

  BdTrackIndex best = choose_track (tracks, profile->n_tracks);

  if (best == BD_NONE)
    return query;

  /* One side of a difference would pass for the whole change. */
  if (n_busy_tracks >= MANY_TRACKS && !bd_metric_is_signed (&profile->metrics[query->metric]))
    bd_query_set_tracks (query, &best, 1);
  if (is_script_buried (&tracks[best]))
    query->frames = BD_FRAMES_JS;
  return query;
}
