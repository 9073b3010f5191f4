#pragma once

#include "analysis/query/bd-query.h"
#include "profile/bd-marker-ref.h"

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

/* Borrowed from @profile. These rows have no hottest function. */
const BdJanks *bd_janks_get (const BdProfile *profile, GError **error);

/* The stretches in which the query's transforms leave something, each with the hottest function of
 * what is left. Their lengths and their work stay as recorded.
 */
BdJanks *bd_janks_new (const BdProfile *profile, const BdQuery *query, GError **error);
void bd_janks_free (BdJanks *self);

/* Appends the rows that are on the query's threads and touch its range. */
gboolean
bd_janks_select (const BdJanks *self, const BdQuery *query, BdIndexColumn *rows, GError **error);

/* "long-task", for machines; and "3 dropped frames", for people, to be freed with g_free(). */
const char *bd_jank_get_id (const BdJank *self);
char *bd_jank_format_title (const BdJank *self);

const char *bd_work_get_id (BdWork work);
const char *bd_work_get_label (BdWork work);
BdRole bd_work_get_role (BdWork work);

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdJanks, bd_janks_free)
