#include "analysis/compare/bd-comparison-private.h"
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

/* @paces has BD_N_SIDES for each function of the catalog, and then as many for the whole. */
static void
survey_run (const BdComparison *comparison, const BdCompareLedgerRun *entry, Pace *paces)
{
  const BdProfile *profile = entry->run->profile;
  const BdQuery *query = entry->run->query;
  BdMetricIndex time = bd_metric_find_sample_time (profile);
  g_autoptr (BdRowFilter) filter =
      time != BD_NONE ? bd_row_filter_new (profile, query, NULL) : NULL;
  Pace *whole = &paces[(gsize) comparison->catalog->n_functions * BD_N_SIDES + entry->side];

  for (guint32 i = 0; filter != NULL && i < bd_run_get_n_tracks (entry->run); i++)
    {
      BdTrackIndex track = bd_run_get_track (entry->run, i);
      const BdSeries *times = bd_track_get_series (&profile->tracks[track], time);
      BdSeriesCursor rows = bd_row_filter_walk (filter, track, query->metric, query->range);

      while (bd_series_cursor_next (&rows))
        {
          gsize function =
              entry->owner->functions[bd_profile_get_stack_function (profile, rows.stack)];
          Pace *own = &paces[function * BD_N_SIDES + entry->side];
          double time_ns = times->durations_ns != NULL
                               ? bd_series_clip_weight (times, rows.row, rows.range)
                               : bd_series_get_weight (times, rows.row);

          *own = (Pace){ own->n_samples + rows.weight, own->time_ns + time_ns };
          *whole = (Pace){ whole->n_samples + rows.weight, whole->time_ns + time_ns };
        }
    }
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

/* Of the whole, or else of the costliest function whose pace differs. */
static BdDiagnostic *
describe_observed (const BdProfile *catalog, const Pace *paces)
{
  const Pace *whole = &paces[(gsize) catalog->n_functions * BD_N_SIDES];
  double most_ns = MIN_FUNCTION_SHARE * (whole[BD_BEFORE].time_ns + whole[BD_AFTER].time_ns);
  const Pace *found = NULL;

  if (get_ratio (whole) > TOLERANCE)
    return bd_diagnostic_new (BD_REASON_MEAN_INTERVALS, get_interval_ns (whole[BD_BEFORE]),
                              get_interval_ns (whole[BD_AFTER]));

  for (const Pace *own = paces; own < whole; own += BD_N_SIDES)
    if (own[BD_BEFORE].time_ns + own[BD_AFTER].time_ns > most_ns &&
        get_ratio (own) > FUNCTION_TOLERANCE)
      {
        most_ns = own[BD_BEFORE].time_ns + own[BD_AFTER].time_ns;
        found = own;
      }

  if (found == NULL)
    return NULL;

  return bd_diagnostic_new (
      BD_REASON_MEAN_INTERVALS_IN_FUNCTION, get_interval_ns (found[BD_BEFORE]),
      get_interval_ns (found[BD_AFTER]),
      bd_profile_get_function_name (catalog, (BdFunctionIndex) ((found - paces) / BD_N_SIDES)));
}

static BdDiagnostic *
describe_settings (const BdCompareLedger *ledger)
{
  gint64 shortest_ns = G_MAXINT64;
  gint64 longest_ns = 0;

  for (guint32 i = 0; i < ledger->n_runs; i++)
    {
      gint64 interval_ns = ledger->runs[i].run->profile->interval_ns;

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
bd_comparison_describe_uneven_pace (const BdComparison *self)
{
  const BdRun *first = self->ledger->runs[0].run;

  if (first->query->metric != bd_profile_find_metric (first->profile, BD_METRIC_SAMPLES))
    return NULL;

  g_autofree Pace *paces = g_new0 (Pace, ((gsize) self->catalog->n_functions + 1) * BD_N_SIDES);

  for (guint32 i = 0; i < self->ledger->n_runs; i++)
    survey_run (self, &self->ledger->runs[i], paces);

  BdDiagnostic *observed = describe_observed (self->catalog, paces);

  return observed != NULL ? observed : describe_settings (self->ledger);
}
