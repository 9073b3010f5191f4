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

  BdTrackIndex best = choose_track (tracks, profile->n_tracks);

  if (best == BD_NONE)
    return query;

  /* One side of a difference would pass for the whole change. */
  if (n_busy_tracks >= MANY_TRACKS && !bd_metric_is_signed (&profile->metrics[query->metric]))
    bd_query_set_tracks (query, &best, 1);
  if (tracks[best].buried_weight > 0.25 * tracks[best].weights[LEVEL_ANY])
    query->frames = BD_FRAMES_JS;
  return query;
}
