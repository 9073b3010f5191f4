#include "analysis/compare/bd-run-reader.h"

BdRunReader
bd_run_reader (const BdRun *run, const BdRowFilter *filter, BdTrackIndex track, BdRange range)
{
  const BdTrack *thread = &run->profile->tracks[track];
  const BdSeries *series = bd_track_get_series (thread, run->query->metric);
  BdRunReader self = { bd_row_filter_walk (filter, track, run->query->metric, range) };

  if (series == NULL)
    return self;

  BdMetricIndex samples = bd_profile_find_metric (run->profile, BD_METRIC_SAMPLES);
  const BdSeries *counts = samples != BD_NONE ? bd_track_get_series (thread, samples) : NULL;

  /* Series of the same rows share their columns. Other rows are samples if each is an instant. */
  if (counts != NULL && counts->stacks == series->stacks)
    self.counts = counts;
  self.has_samples =
      self.counts != NULL || (series->times_ns != NULL && series->durations_ns == NULL);

  return self;
}
