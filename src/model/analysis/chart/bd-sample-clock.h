#pragma once

#include "profile/bd-profile.h"
#include "profile/bd-sample-gaps.h"
#include "profile/bd-series-cursor.h"

/* A sample clock says until when each sample of a thread is taken to hold. A small value that
 * borrows from the profile.
 */
typedef struct
{
  const BdSeries *series;
  const BdSeries *timed; /* the same rows weighed in time, or NULL */
  double usual_ns;       /* between samples */
} BdSampleClock;

/* @series is of @track, and has times. */
BdSampleClock
bd_sample_clock (const BdProfile *profile, const BdTrack *track, const BdSeries *series);

/* A sample holds until the next one, unless that is so late that the thread must have slept. */
static inline gint64
bd_sample_clock_get_end_ns (const BdSampleClock *self, guint32 row)
{
  const BdSeries *series = self->series;
  gint64 start_ns = series->times_ns[row];

  if (series->durations_ns != NULL)
    return start_ns + series->durations_ns[row];

  double length_ns = self->timed != NULL ? bd_series_get_weight (self->timed, row) : 0;

  if (length_ns <= 0)
    length_ns = self->usual_ns;

  if (row + 1 < series->n_rows &&
      (double) (series->times_ns[row + 1] - start_ns) <= BD_MAX_SAMPLE_LATENESS * length_ns)
    return series->times_ns[row + 1];

  return length_ns < (double) (BD_TIME_LIMIT - start_ns) ? start_ns + (gint64) length_ns
                                                         : BD_TIME_LIMIT;
}

/* The time of the row at which @cursor stands, as far as the cursor leaves it in. */
static inline BdRange
bd_sample_clock_get_range (const BdSampleClock *self, const BdSeriesCursor *cursor)
{
  gint64 end_ns = bd_sample_clock_get_end_ns (self, cursor->row);

  return (BdRange){ MAX (self->series->times_ns[cursor->row], cursor->range.start_ns),
                    MIN (end_ns, cursor->range.end_ns) };
}
