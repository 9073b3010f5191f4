#pragma once

#include "profile/bd-tables.h"

/* Walks the rows of a series that count within a range. It is the one place that knows how a range
 * clips a row, and which rows a query leaves out:
 *
 *   BdSeriesCursor cursor = bd_series_cursor (series, range, hide_idle);
 *
 *   while (bd_series_cursor_next (&cursor))
 *     sums[cursor.stack] += cursor.weight;
 *
 * Rows without times are in every range.
 */
typedef struct
{
  guint32 row;
  BdStackIndex stack;
  double weight;

  /* private */
  const BdSeries *series;
  const guint8 *hidden;
  BdRange range;
  guint32 next_row;
  guint32 end_row;
} BdSeriesCursor;

/* @series may be NULL, which has no rows. */
BdSeriesCursor bd_series_cursor (const BdSeries *series, BdRange range, gboolean hide_idle);

/* Returns the share of a row's weight that falls in @range. The series has durations. */
double bd_series_clip_weight (const BdSeries *series, guint32 row, BdRange range);

static inline gboolean
bd_series_cursor_next (BdSeriesCursor *self)
{
  while (self->next_row < self->end_row)
    {
      const BdSeries *series = self->series;
      guint32 row = self->next_row++;

      if (series->stacks[row] == BD_NONE || (self->hidden != NULL && self->hidden[row]))
        continue;

      self->row = row;
      self->stack = series->stacks[row];
      if (series->durations_ns != NULL)
        self->weight = bd_series_clip_weight (series, row, self->range);
      else
        self->weight = bd_series_get_weight (series, row);
      return TRUE;
    }

  return FALSE;
}
