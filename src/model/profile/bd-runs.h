#pragma once

#include "profile/bd-builder.h"

/* A profile that holds repetitions of one workload, one after another, has a marker for each. They
 * are ordinary markers, so they are saved with the rest and other viewers show them.
 */
#define BD_RUN_MARKER_TYPE "BackdraftRun"

/* Runs are moved in time to follow each other, but Compare needs the order in which those of two
 * profiles were recorded. From @start_ns on, @offset_ns turns a time of the profile into the time
 * of the recording: its date if that is known, and else the time on its own clock.
 */
typedef struct
{
  gint64 start_ns;
  gint64 offset_ns;
} BdRunStamp;

/* Runs follow one another without gaps, and together they cover all time. */
typedef struct
{
  BdTimeColumn cuts_ns;          /* where one run ends and the next starts, ascending */
  BD_COLUMN (BdRunStamp) stamps; /* ascending; there is at least one */
} BdRuns;

/* Borrowed from @profile. A profile with no such markers has one run. */
const BdRuns *bd_runs_get (const BdProfile *profile, GError **error);

static inline guint32
bd_runs_get_size (const BdRuns *self)
{
  return self->cuts_ns.len + 1;
}

BdRange bd_runs_get_range (const BdRuns *self, guint32 run);

/* Returns the run that holds @time_ns. */
guint32 bd_runs_find (const BdRuns *self, gint64 time_ns);

/* Returns when the moment @time_ns of the profile was recorded. */
gint64 bd_runs_get_recorded_time (const BdRuns *self, gint64 time_ns);

/* Adds the markers of @self to @track, if more than one run has a part in @range. */
void bd_runs_write (const BdRuns *self, BdRange range, BdBuilder *builder, BdTrackBuilder *track);
