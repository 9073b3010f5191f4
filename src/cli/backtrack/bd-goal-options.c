#include "config.h"

#include "cli/backtrack/bd-goal-options.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"

static gboolean
parse_number (const char *text, guint64 *number)
{
  return g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT32, number, NULL);
}

static const char *
find_fault (const BdGoalOptions *self, const BdTrackChoice *threads)
{
  guint64 number;

  if (self->objective == NULL && (self->at == NULL || bd_track_choice_is_empty (threads)))
    return _ (
        "Give --objective, or a point with --tid and --at. The command “objectives” lists the names.");
  if (self->occurrence == NULL)
    return NULL;
  if (self->at != NULL)
    return _ ("--occurrence and --at both pick an occurrence; give one of them.");
  if (!g_str_equal (self->occurrence, "worst") && !g_str_equal (self->occurrence, "all") &&
      !parse_number (self->occurrence, &number))
    return _ ("--occurrence takes a number from 1, “worst” or “all”.");

  return NULL;
}

gboolean
bd_goal_options_check (const BdGoalOptions *self, const BdTrackChoice *threads, GError **error)
{
  const char *fault = find_fault (self, threads);

  if (fault != NULL)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, fault);

  return fault == NULL;
}

/* Threads of several processes can share an id; one that runs at that time is meant. */
static gboolean
choose_point (const BdRecording *recording,
              GArray *tracks,
              gint64 at_ns,
              GArray *goals,
              GError **error)
{
  for (guint i = 0; i < tracks->len; i++)
    {
      BdGoal goal =
          bd_goal_for_point (recording->graph, g_array_index (tracks, BdTrackIndex, i), at_ns);

      if (goal.objective.task != BD_NONE || (goals->len == 0 && i + 1 == tracks->len))
        g_array_append_val (goals, goal);
    }

  if (goals->len != 1)
    g_set_error (
        error, BD_ERROR, BD_ERROR_BAD_QUERY,
        _ ("Several of the chosen threads run at that time; choose one with --tid and --pid."));

  return goals->len == 1;
}

static gboolean
has_track (GArray *tracks, BdTrackIndex track)
{
  for (guint i = 0; i < tracks->len; i++)
    if (g_array_index (tracks, BdTrackIndex, i) == track)
      return TRUE;

  return FALSE;
}

static gboolean
occurs_in_page (const BdRecording *recording, const BdObjectiveGroup *group)
{
  for (guint32 i = 0; i < group->n_occurrences; i++)
    if (bd_profile_is_page_track (
            recording->profile,
            bd_goal_for_objective (recording->graph, group->occurrences[i].objective).track))
      return TRUE;

  return FALSE;
}

/* @tracks is NULL for the page's, or for all if only the browser has the objective. */
static gboolean
choose_occurrences (const BdGoalOptions *self,
                    const BdRecording *recording,
                    GArray *tracks,
                    gint64 at_ns,
                    GArray *goals,
                    GError **error)
{
  const BdObjectiveGroup *group =
      bd_objective_list_find (recording->objectives, recording->graph, self->objective, error);
  gint64 best_score = G_MININT64;
  guint64 number = 1;

  if (group == NULL)
    return FALSE;

  gboolean is_of_page = tracks == NULL && occurs_in_page (recording, group);

  if (self->occurrence != NULL && g_ascii_isdigit (*self->occurrence))
    parse_number (self->occurrence, &number);

  for (guint32 i = 0; i < group->n_occurrences; i++)
    {
      BdGoal goal = bd_goal_for_objective (recording->graph, group->occurrences[i].objective);
      gint64 score = self->at != NULL ? -ABS (goal.objective.time_ns - at_ns)
                                      : bd_objective_group_get_time (group, i);

      if ((tracks != NULL && !has_track (tracks, goal.track)) ||
          (is_of_page && !bd_profile_is_page_track (recording->profile, goal.track)))
        continue;

      g_array_append_val (goals, goal);

      /* The one that is nearest to --at, or else the worst. */
      if (score > best_score && (self->at != NULL || g_strcmp0 (self->occurrence, "worst") == 0))
        {
          best_score = score;
          number = goals->len;
        }
    }

  if (number > goals->len)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   ngettext ("“%s” occurs only %'u time on the chosen threads.",
                             "“%s” occurs only %'u times on the chosen threads.", goals->len),
                   self->objective, goals->len);
      return FALSE;
    }

  if (g_strcmp0 (self->occurrence, "all") != 0)
    g_array_set_size (g_array_remove_range (goals, 0, (guint) number - 1), 1);

  return TRUE;
}

static gboolean
choose_needs (const BdGoalOptions *self,
              const BdRecording *recording,
              GArray *needs,
              GError **error)
{
  for (GStrv name = self->needs; name != NULL && *name != NULL; name++)
    {
      const BdObjectiveGroup *group =
          bd_objective_list_find (recording->objectives, recording->graph, *name, error);

      if (group == NULL)
        return FALSE;
      g_array_append_vals (needs, &group->name, 1);
    }

  return TRUE;
}

GArray *
bd_goal_options_resolve (const BdGoalOptions *self,
                         const BdTrackChoice *threads,
                         const BdRecording *recording,
                         GArray *needs,
                         GError **error)
{
  const BdProfile *profile = recording->profile;
  g_autoptr (GArray) goals = g_array_new (FALSE, FALSE, sizeof (BdGoal));
  g_autoptr (GArray) tracks = NULL;
  gint64 at_ns = 0;
  gint64 from_ns = -BD_TIME_LIMIT;

  if ((!bd_track_choice_is_empty (threads) &&
       (tracks = bd_choose_tracks (profile, threads, error)) == NULL) ||
      (self->at != NULL && !bd_choose_time (profile, self->at, &at_ns, error)) ||
      (self->from != NULL && !bd_choose_time (profile, self->from, &from_ns, error)) ||
      !choose_needs (self, recording, needs, error))
    return NULL;

  if (self->objective != NULL ? !choose_occurrences (self, recording, tracks, at_ns, goals, error)
                              : !choose_point (recording, tracks, at_ns, goals, error))
    return NULL;

  for (guint i = 0; i < goals->len; i++)
    {
      BdGoal *goal = &g_array_index (goals, BdGoal, i);

      if (from_ns >= goal->objective.time_ns)
        {
          g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                       _ ("--from must lie before the objective."));
          return NULL;
        }

      goal->from_ns = from_ns;
      goal->needs = (gconstpointer) needs->data;
      goal->n_needs = needs->len;
    }

  return g_steal_pointer (&goals);
}
