#include "analysis/bd-series-cursor.h"

#include "profile/bd-time-sort.h"

BdSeriesCursor
bd_series_cursor (const BdSeries *series, BdRange range, gboolean hide_idle)
{
  BdSeriesCursor self = { .series = series, .range = range };

  if (series == NULL)
    return self;

  self.hidden = hide_idle ? series->idle : NULL;
  self.end_row = series->n_rows;
  if (series->times_ns == NULL)
    return self;

  const gint64 *times_ns = series->times_ns;

  self.next_row = bd_time_lower_bound (times_ns, sizeof *times_ns, series->n_rows, range.start_ns);
  self.end_row = bd_time_lower_bound (times_ns, sizeof *times_ns, series->n_rows, range.end_ns);

  /* Rows do not overlap, so only one can reach into the range from before it. */
  if (series->durations_ns != NULL && self.next_row > 0 && range.start_ns < range.end_ns &&
      times_ns[self.next_row - 1] + series->durations_ns[self.next_row - 1] > range.start_ns)
    self.next_row--;

  return self;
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
