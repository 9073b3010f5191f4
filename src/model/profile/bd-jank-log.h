#pragma once

#include "profile/bd-marker-ref.h"
#include "profile/bd-side-tables.h"

/* The side table of long tasks and dropped frames. analysis/events/bd-jank.h adds input delay,
 * which is a counter, and works out what each stretch was spent on.
 */

/* A task or a wait longer than this is jank, as on the web platform. */
#define BD_JANK_THRESHOLD_NS (50 * G_GINT64_CONSTANT (1000000))

typedef enum
{
  BD_JANK_LONG_TASK,
  BD_JANK_INPUT_DELAY,
  BD_JANK_DROPPED_FRAMES,
} BdJankKind;

typedef enum
{
  BD_WORK_SCRIPT,
  BD_WORK_LAYOUT, /* with style */
  BD_WORK_GC,
  BD_WORK_GRAPHICS,
  BD_WORK_OTHER, /* with idle time, and time that the recording says nothing about */
} BdWork;

#define BD_N_WORKS (BD_WORK_OTHER + 1)

/* A stretch in which a program did not respond. Those of different kinds may overlap. */
typedef struct
{
  BdRange range;
  BdTrackIndex track;
  BdJankKind kind;
  gint64 delay_ns;  /* the length of @range; for input delay, the longest wait within it */
  guint32 n_frames; /* that were dropped */

  /* The analysis fills in the rest. */
  gint64 work_ns[BD_N_WORKS]; /* these add up to the length of @range */
  gboolean is_sampled;        /* @work_ns is estimated from samples */
  BdFunctionIndex hottest;    /* ran most, with native code counted for its script; or BD_NONE */
} BdJank;

/* "long-task", for machines. */
const char *bd_jank_get_id (const BdJank *self);

typedef BD_COLUMN (BdJank) BdJankColumn;

typedef struct
{
  BdSideTables side;
  BdJankColumn rows; /* by track, then by start */
} BdJankLog;

extern const BdSideTablesType bd_jank_log_type;

/* Adds the tasks and the frames of @track to @log, each in order of start. */
typedef void (*BdJankFinder) (const BdProfile *profile, BdTrackIndex track, BdJankLog *log);

static inline void
bd_builder_set_jank_finder (BdBuilder *builder, BdJankFinder finder)
{
  bd_builder_set_finder (builder, &bd_jank_log_type, G_CALLBACK (finder));
}

/* Keeps the task if it is long. */
void bd_jank_log_add_task (BdJankLog *self, BdTrackIndex track, BdRange range);

/* @track is the thread to blame. A frame of no length is taken to last 1/60 s, and frames that
 * follow one another become one stretch.
 */
void bd_jank_log_add_dropped_frame (BdJankLog *self, BdTrackIndex track, BdRange range);

/* Takes off the newest row, if it is like @jank and ends within @gap_ns of it, and widens @jank to
 * hold it.
 */
gboolean bd_jank_column_absorb_last (BdJankColumn *self, BdJank *jank, gint64 gap_ns);
