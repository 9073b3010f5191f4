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
 * Rows without times are in every range. To obey a query's transforms too, get the cursor from a
 * BdRowFilter.
 */
typedef struct
{
  guint32 row;
  BdStackIndex stack;
  double weight;
  BdRange range; /* the part of the range in which the row was met */

  /* private */
  const BdSeries *series;
  const guint8 *hidden;
  const guint32 *stack_paths; /* BD_NONE for a stack to leave out */
  guint32 next_row;
  guint32 end_row;
  BdRange bounds;
  const BdRange *windows; /* that are still to come */
  guint32 n_windows;
} BdSeriesCursor;

/* @series may be NULL, which has no rows. */
BdSeriesCursor bd_series_cursor (const BdSeries *series, BdRange range, gboolean hide_idle);

/* Leaves out all but @windows, which are borrowed, sorted and apart. Rows without times are in
 * none. Call it before the first step.
 */
void bd_series_cursor_confine (BdSeriesCursor *self, const BdRange *windows, guint32 n_windows);

/* Takes all steps that are left, and adds each weight to its stack's item of @sums. */
void bd_series_cursor_add_up (BdSeriesCursor *self, double *sums);

/* Returns the weight of all steps that are left. */
double bd_series_cursor_sum (BdSeriesCursor self);

/* Weights added up with their signs, and without them. */
typedef struct
{
  double total;
  double magnitude;
} BdWeightSum;

/* Adds the steps that @cursor has left. */
void bd_weight_sum_add (BdWeightSum *self, BdSeriesCursor cursor);

/* For bd_series_cursor_next(). Moves on to the next window that has rows. */
gboolean bd_series_cursor_next_window (BdSeriesCursor *self);

/* Returns the share of a row's weight that falls in @range. The series has durations. */
double bd_series_clip_weight (const BdSeries *series, guint32 row, BdRange range);

static inline gboolean
bd_series_cursor_next (BdSeriesCursor *self)
{
  while (self->next_row < self->end_row || bd_series_cursor_next_window (self))
    {
      const BdSeries *series = self->series;
      guint32 row = self->next_row++;

      if (series->stacks[row] == BD_NONE || (self->hidden != NULL && self->hidden[row]))
        continue;
      if (self->stack_paths != NULL && self->stack_paths[series->stacks[row]] == BD_NONE)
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
