#pragma once

#include "profile/bd-profile.h"

/* Says until when each sample of a thread is taken to hold. A small value that borrows from the
 * profile.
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
gint64 bd_sample_clock_get_end_ns (const BdSampleClock *self, guint32 row);
