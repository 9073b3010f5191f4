#include "analysis/compare/bd-run-reader.h"

#include <stdlib.h>

#include "base/bd-percentile.h"
#include "profile/bd-series-lookup.h"

/* The quartile is taken from this many rows, evenly spread. */
#define MAX_LOOKED_AT 255

double
bd_run_find_usual_weight (const BdRun *self)
{
  const BdProfile *profile = self->profile;
  BdMetricIndex metric = self->query->metric;
  double weights[MAX_LOOKED_AT];
  guint n_weights = 0;
  guint64 n_rows = 0;
  guint64 next = 0;

  if (!profile->has_time || metric != bd_metric_find_sample_time (profile))
    return 0;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      n_rows += series != NULL ? series->n_rows : 0;
    }

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      if (series == NULL)
        continue;

      for (; next < series->n_rows; next += n_rows / MAX_LOOKED_AT + 1)
        weights[n_weights++] = bd_series_get_weight (series, (guint32) next);
      next -= series->n_rows;
    }

  qsort (weights, n_weights, sizeof *weights, bd_compare_doubles);
  return n_weights > 0 ? weights[n_weights / 4] : 0;
}

BdRunReader
bd_run_reader (const BdRun *run,
               double usual_weight,
               const BdRowFilter *filter,
               BdTrackIndex track,
               BdRange range)
{
  const BdTrack *thread = &run->profile->tracks[track];
  const BdSeries *series = bd_track_get_series (thread, run->query->metric);
  BdRunReader self = { bd_row_filter_walk (filter, track, run->query->metric, range),
                       .usual_weight = usual_weight };

  if (series == NULL)
    return self;

  const BdSeries *counts = bd_series_find (run->profile, thread, BD_METRIC_SAMPLES);

  /* Series of the same rows share their columns. Other rows are samples if each is an instant. */
  if (counts != NULL && counts->stacks == series->stacks)
    self.counts = counts;
  self.has_samples =
      self.counts != NULL || (series->times_ns != NULL && series->durations_ns == NULL);

  return self;
}
