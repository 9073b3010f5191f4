#include "profile/bd-series-lookup.h"

/* Series of the same rows share their columns. */
static gboolean
have_same_rows (const BdProfile *profile, BdMetricIndex metric, BdMetricIndex other)
{
  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    {
      const BdSeries *first = bd_track_get_series (track, metric);
      const BdSeries *second = bd_track_get_series (track, other);

      if ((first != NULL ? first->stacks : NULL) != (second != NULL ? second->stacks : NULL))
        return FALSE;
    }

  return TRUE;
}

BdMetricIndex
bd_metric_find_sample_count (const BdProfile *profile, BdMetricIndex metric)
{
  BdMetricIndex samples = bd_profile_find_metric (profile, BD_METRIC_SAMPLES);

  return samples != BD_NONE && samples != metric && have_same_rows (profile, samples, metric)
             ? samples
             : BD_NONE;
}

BdMetricIndex
bd_metric_find_sample_time (const BdProfile *profile)
{
  static const char *const ids[] = { BD_METRIC_SAMPLE_TIME, BD_METRIC_TIME, BD_METRIC_CPU };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      BdMetricIndex metric = bd_profile_find_metric (profile, ids[i]);

      if (metric != BD_NONE && profile->metrics[metric].unit == BD_UNIT_NS &&
          bd_metric_find_sample_count (profile, metric) != BD_NONE)
        return metric;
    }

  return BD_NONE;
}
