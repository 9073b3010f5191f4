#pragma once

#include "analysis/compare/bd-cost-table.h"
#include "analysis/compare/bd-side.h"
#include "analysis/query/bd-row-filter.h"

/* Walks the rows of one thread of a run, as amounts that know how many samples are behind them. */
typedef struct
{
  BdSeriesCursor rows;
  BdAmount amount;

  /* FALSE where the weights are measured or summed up, as of spans and folded stacks. */
  gboolean has_samples;

  /* private */
  const BdSeries *counts; /* NULL if each row is one sample */
  double usual_weight;
} BdRunReader;

/* Where a sample weighs the time until the next, a busy machine stretches some samples a lot, and
 * may stretch most. This returns the lower quartile of the weights of the profile's samples, or 0
 * if the run's metric is of another kind.
 */
double bd_run_find_usual_weight (const BdRun *self);

/* @filter is of the run's query, and @range lies within that query's. */
BdRunReader bd_run_reader (const BdRun *run,
                           double usual_weight,
                           const BdRowFilter *filter,
                           BdTrackIndex track,
                           BdRange range);

static inline gboolean
bd_run_reader_next (BdRunReader *self)
{
  if (!bd_series_cursor_next (&self->rows))
    return FALSE;

  double weight = self->rows.weight;
  double count =
      self->counts != NULL ? ABS (bd_series_get_weight (self->counts, self->rows.row)) : 1;

  double lateness = self->usual_weight > 0 ? weight - self->usual_weight * count : 0;

  self->amount = (BdAmount){ weight, lateness, count, count > 0 ? weight * weight / count : 0 };

  /* Such a row sums up an unknown number of samples, perhaps one for each unit. */
  if (!self->has_samples && self->rows.series->times_ns == NULL)
    self->amount.variance = MIN (self->amount.variance, ABS (weight));

  return TRUE;
}
