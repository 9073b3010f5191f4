#pragma once

#include "profile/bd-marker-ref.h"

/* The stretches in which a program did not respond, as an importer reports them. */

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

  gint64 work_ns[BD_N_WORKS]; /* these add up to the length of @range */
  gboolean is_sampled;        /* @work_ns is estimated from samples */
  BdFunctionIndex hottest;    /* ran most, with native code counted for its script; or BD_NONE */
} BdJank;

/* All jank of a profile, the longest delay first. */
typedef struct
{
  BD_COLUMN (BdJank) rows;

  /* private */
  BdAllocator allocator;
} BdJanks;

/* An importer registers this under BD_JANK_HOOK. Input delay needs no hook: it is a counter. */
typedef struct
{
  /* Reports the tasks and frames of one track, each in order of start. */
  void (*find) (const BdProfile *profile, BdTrackIndex track, BdJanks *janks);
} BdJankHook;

#define BD_JANK_HOOK "jank"

/* Keeps the task if it is long. */
void bd_janks_add_task (BdJanks *self, BdTrackIndex track, BdRange range);

/* @track is the thread to blame. A frame of no length is taken to last 1/60 s, and frames that
 * follow one another become one stretch.
 */
void bd_janks_add_dropped_frame (BdJanks *self, BdTrackIndex track, BdRange range);

/* Takes off the newest row, if it is like @jank and ends within @gap_ns of it, and widens @jank to
 * hold it.
 */
gboolean bd_janks_absorb_last (BdJanks *self, BdJank *jank, gint64 gap_ns);
