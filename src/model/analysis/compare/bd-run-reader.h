#pragma once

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
} BdRunReader;

/* @filter is of the run's query, and @range lies within that query's. */
BdRunReader
bd_run_reader (const BdRun *run, const BdRowFilter *filter, BdTrackIndex track, BdRange range);

static inline gboolean
bd_run_reader_next (BdRunReader *self)
{
  if (!bd_series_cursor_next (&self->rows))
    return FALSE;

  double weight = self->rows.weight;
  double count =
      self->counts != NULL ? ABS (bd_series_get_weight (self->counts, self->rows.row)) : 1;

  self->amount = (BdAmount){ weight, count, count > 0 ? weight * weight / count : 0 };
  return TRUE;
}
