#include "analysis/compare/bd-sampling-pace.h"

#include "analysis/query/bd-row-filter.h"

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-series-lookup.h"

#define TOLERANCE 1.05

/* One function's pace varies more than a side's, and matters only if the function does. */
#define FUNCTION_TOLERANCE 1.25
#define MIN_FUNCTION_SHARE 0.02

typedef struct
{
  double n_samples;
  double time_ns;
} Pace;

typedef struct
{
  Pace whole[BD_N_SIDES];
  GHashTable *by_name; /* from a function's name to BD_N_SIDES paces */

  const BdProfile *profile; /* of the run at hand */
  Pace **by_function;       /* those of its functions that were looked up */
} Survey;

gboolean
bd_run_counts_samples (const BdRun *self)
{
  return self->query->metric == bd_profile_find_metric (self->profile, BD_METRIC_SAMPLES);
}

static Pace *
ensure_paces (Survey *self, BdFunctionIndex function)
{
  if (self->by_function[function] != NULL)
    return self->by_function[function];

  const char *name = bd_profile_get_function_name (self->profile, function);
  Pace *paces = g_hash_table_lookup (self->by_name, name);

  if (paces == NULL)
    {
      paces = g_new0 (Pace, BD_N_SIDES);
      g_hash_table_insert (self->by_name, bd_unconst (name), paces);
    }

  return self->by_function[function] = paces;
}

static void
survey_track (Survey *self, BdSideIndex side, BdSeriesCursor rows, const BdSeries *times)
{
  while (bd_series_cursor_next (&rows))
    {
      Pace *own =
          &ensure_paces (self, bd_profile_get_stack_function (self->profile, rows.stack))[side];
      double time_ns = times->durations_ns != NULL
                           ? bd_series_clip_weight (times, rows.row, rows.range)
                           : bd_series_get_weight (times, rows.row);

      own->n_samples += rows.weight;
      own->time_ns += time_ns;
      self->whole[side].n_samples += rows.weight;
      self->whole[side].time_ns += time_ns;
    }
}

/* A query that fails here fails the comparison too, which reports it. */
static void
survey_run (Survey *self, BdSideIndex side, const BdRun *run)
{
  const BdProfile *profile = run->profile;
  BdMetricIndex samples = bd_profile_find_metric (profile, BD_METRIC_SAMPLES);
  BdMetricIndex time = bd_metric_find_sample_time (profile);
  g_autoptr (BdRowFilter) filter =
      time != BD_NONE ? bd_row_filter_new (profile, run->query, NULL) : NULL;

  if (profile != self->profile)
    {
      g_free (self->by_function);
      self->by_function = g_new0 (Pace *, profile->n_functions);
      self->profile = profile;
    }

  for (BdTrackIndex track = 0; filter != NULL && track < profile->n_tracks; track++)
    if (bd_query_has_track (run->query, track))
      survey_track (self, side, bd_row_filter_walk (filter, track, samples, run->query->range),
                    bd_track_get_series (&profile->tracks[track], time));
}

static double
get_interval_ns (Pace pace)
{
  return pace.time_ns / pace.n_samples;
}

/* The longer interval over the shorter one, or 1 if there are too few samples to tell. */
static double
get_ratio (const Pace paces[BD_N_SIDES])
{
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    if (paces[side].n_samples < BD_MIN_TESTED_SAMPLES || paces[side].time_ns <= 0)
      return 1;

  double ratio = get_interval_ns (paces[BD_BEFORE]) / get_interval_ns (paces[BD_AFTER]);

  return MAX (ratio, 1 / ratio);
}

/* Returns the name of the costliest function whose pace differs, or NULL. */
static const char *
find_uneven_function (const Survey *self)
{
  double most_ns =
      MIN_FUNCTION_SHARE * (self->whole[BD_BEFORE].time_ns + self->whole[BD_AFTER].time_ns);
  const char *found = NULL;
  GHashTableIter iter;
  gpointer name;
  gpointer value;

  g_hash_table_iter_init (&iter, self->by_name);
  while (g_hash_table_iter_next (&iter, &name, &value))
    {
      const Pace *paces = value;
      double time_ns = paces[BD_BEFORE].time_ns + paces[BD_AFTER].time_ns;

      if (time_ns > most_ns && get_ratio (paces) > FUNCTION_TOLERANCE)
        {
          most_ns = time_ns;
          found = name;
        }
    }

  return found;
}

static BdDiagnostic *
describe_observed (const BdSide *const sides[BD_N_SIDES])
{
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Survey survey = { .by_name = by_name };

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint32 i = 0; i < bd_side_get_n_runs (sides[side]); i++)
      survey_run (&survey, side, bd_side_get_run (sides[side], i));
  g_free (survey.by_function);

  gboolean is_all_over = get_ratio (survey.whole) > TOLERANCE;
  const char *name = is_all_over ? NULL : find_uneven_function (&survey);

  if (!is_all_over && name == NULL)
    return NULL;

  const Pace *paces = is_all_over ? survey.whole : g_hash_table_lookup (by_name, name);
  double before_ns = get_interval_ns (paces[BD_BEFORE]);
  double after_ns = get_interval_ns (paces[BD_AFTER]);

  return is_all_over
             ? bd_diagnostic_new (BD_REASON_MEAN_INTERVALS, before_ns, after_ns)
             : bd_diagnostic_new (BD_REASON_MEAN_INTERVALS_IN_FUNCTION, before_ns, after_ns, name);
}

static BdDiagnostic *
describe_settings (const BdSide *const sides[BD_N_SIDES])
{
  gint64 shortest_ns = G_MAXINT64;
  gint64 longest_ns = 0;

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint32 i = 0; i < bd_side_get_n_runs (sides[side]); i++)
      {
        gint64 interval_ns = bd_side_get_run (sides[side], i)->profile->interval_ns;

        if (interval_ns > 0)
          shortest_ns = MIN (shortest_ns, interval_ns);
        longest_ns = MAX (longest_ns, interval_ns);
      }

  if ((double) longest_ns <= (double) shortest_ns * TOLERANCE)
    return NULL;

  return bd_diagnostic_new (BD_REASON_CONFIGURED_INTERVALS, (double) shortest_ns,
                            (double) longest_ns);
}

BdDiagnostic *
bd_sides_describe_uneven_pace (const BdSide *before, const BdSide *after)
{
  const BdSide *const sides[] = { before, after };
  BdDiagnostic *observed = describe_observed (sides);

  return observed != NULL ? observed : describe_settings (sides);
}
