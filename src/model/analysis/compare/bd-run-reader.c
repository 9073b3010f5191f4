#include "analysis/compare/bd-run-reader.h"

#include "profile/bd-series-lookup.h"

BdRunReader
bd_run_reader (const BdRun *run, const BdRowFilter *filter, BdTrackIndex track, BdRange range)
{
  const BdTrack *thread = &run->profile->tracks[track];
  const BdSeries *series = bd_track_get_series (thread, run->query->metric);
  BdRunReader self = { bd_row_filter_walk (filter, track, run->query->metric, range) };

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
