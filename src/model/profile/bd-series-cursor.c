#include "profile/bd-series-cursor.h"

#include <math.h>

#include "base/bd-time-sort.h"

/* The series has times. */
static void
seek (BdSeriesCursor *self, BdRange range)
{
  const BdSeries *series = self->series;
  const gint64 *times_ns = series->times_ns;
  guint32 first = bd_time_lower_bound (times_ns, sizeof *times_ns, series->n_rows, range.start_ns);

  /* Rows do not overlap, so only one can reach into the range from before it. */
  if (series->durations_ns != NULL && first > 0 && range.start_ns < range.end_ns &&
      times_ns[first - 1] + series->durations_ns[first - 1] > range.start_ns)
    first--;

  self->range = range;
  self->next_row = first;
  self->end_row = bd_time_lower_bound (times_ns, sizeof *times_ns, series->n_rows, range.end_ns);
}

BdSeriesCursor
bd_series_cursor (const BdSeries *series, BdRange range, gboolean hide_idle)
{
  BdSeriesCursor self = { .series = series, .range = range, .bounds = range };

  if (series == NULL)
    return self;

  self.hidden = hide_idle ? series->idle : NULL;
  self.end_row = series->n_rows;
  if (series->times_ns != NULL)
    seek (&self, range);

  return self;
}

void
bd_series_cursor_confine (BdSeriesCursor *self, const BdRange *windows, guint32 n_windows)
{
  self->next_row = self->end_row;
  self->windows = windows;
  self->n_windows = self->series != NULL && self->series->times_ns != NULL ? n_windows : 0;
}

gboolean
bd_series_cursor_next_window (BdSeriesCursor *self)
{
  while (self->next_row >= self->end_row && self->n_windows > 0)
    {
      BdRange part = { MAX (self->windows->start_ns, self->bounds.start_ns),
                       MIN (self->windows->end_ns, self->bounds.end_ns) };

      self->windows++;
      self->n_windows--;
      if (part.start_ns < part.end_ns)
        seek (self, part);
    }

  return self->next_row < self->end_row;
}

double
bd_series_clip_weight (const BdSeries *series, guint32 row, BdRange range)
{
  gint64 start_ns = series->times_ns[row];
  gint64 duration_ns = series->durations_ns[row];
  gint64 inside_ns = MIN (start_ns + duration_ns, range.end_ns) - MAX (start_ns, range.start_ns);

  if (inside_ns == duration_ns)
    return bd_series_get_weight (series, row);
  if (inside_ns <= 0)
    return 0;
  if (series->weights == NULL)
    return (double) inside_ns;

  return series->weights[row] * ((double) inside_ns / (double) duration_ns);
}

/* A thread that waits has one stack for thousands of rows, whose sum then stays in a register. */
static void
add_up_window (BdSeriesCursor *self, double *sums)
{
  const BdSeries series = *self->series;
  const guint8 *hidden = self->hidden;

  for (guint32 row = self->next_row, end_row = self->end_row; row < end_row;)
    {
      BdStackIndex stack = series.stacks[row];

      if (stack == BD_NONE || (self->stack_paths != NULL && self->stack_paths[stack] == BD_NONE))
        {
          row++;
          continue;
        }

      double sum = sums[stack];

      for (; row < end_row && series.stacks[row] == stack; row++)
        if (hidden == NULL || !hidden[row])
          sum += bd_series_get_weight (&series, row);
      sums[stack] = sum;
    }

  self->next_row = self->end_row;
}

void
bd_series_cursor_add_up (BdSeriesCursor *self, double *sums)
{
  if (self->series != NULL && self->series->durations_ns != NULL)
    while (bd_series_cursor_next (self))
      sums[self->stack] += self->weight;
  else
    while (self->next_row < self->end_row || bd_series_cursor_next_window (self))
      add_up_window (self, sums);
}

double
bd_series_cursor_sum (BdSeriesCursor self)
{
  double sum = 0;

  while (bd_series_cursor_next (&self))
    sum += self.weight;

  return sum;
}

void
bd_weight_sum_add (BdWeightSum *self, BdSeriesCursor cursor)
{
  BdWeightSum sum = { 0 };

  while (bd_series_cursor_next (&cursor))
    {
      sum.total += cursor.weight;
      sum.magnitude += fabs (cursor.weight);
    }

  self->total += sum.total;
  self->magnitude += sum.magnitude;
}
