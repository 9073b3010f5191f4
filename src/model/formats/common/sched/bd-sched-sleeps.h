#pragma once

#include "formats/common/sched/bd-sched-signs.h"
#include "formats/common/sched/bd-sched.h"

/* The sleeps of all threads, with what ended each. They are the step between thread states and the
 * causal graph: bd-sched-sleeps.c finds the wakers, bd-sched-verdicts.c decides how far a critical
 * path follows each, and bd-sched-links.c writes the graph.
 */

typedef enum
{
  BD_SLEEP_STAYS,    /* the path stays in the thread; a waker is the holder of a lock */
  BD_SLEEP_OPEN,     /* a lock, unless the waker proves to have worked for the sleeper */
  BD_SLEEP_HAND_OFF, /* the path goes on in the waker */
  BD_SLEEP_DETOUR,   /* it does so only until the start of the sleep, and then comes back */
} BdSleepVerdict;

/* A thread's creation counts as a sleep that its parent ended. */
typedef struct
{
  gint64 end_ns;     /* the wake-up, or the arrival if that was not recorded */
  gint64 start_ns;   /* -BD_TIME_LIMIT for a creation */
  gint64 arrival_ns; /* on a processor */
  gint64 cause_ns;   /* when the waker woke it, or ended */
  BdTrackIndex track;
  BdTrackIndex waker; /* or BD_NONE */
  BdStackIndex stack;
  BdSchedSigns signs; /* of that stack */
  BdSegmentKind kind; /* if the path stays */
  BdSleepVerdict verdict;
  BdLinkEvidence evidence;

  /* For how long the waker had waited for the timer that made it end this. Mostly it is empty. */
  BdRange waker_timer;
  BdRange unexplained; /* see BdEdge */
} BdSleep;

typedef struct
{
  const BdProfile *profile;
  BdAllocator *allocator;
  BdStringId type, running, runnable, sleeping; /* of the markers of states */

  BD_COLUMN (BdSleep) rows; /* by track, then by time */
  guint32 *track_starts;    /* the first row of each track, and then their number */
  BdTrackIndex *parents;    /* that created each track's thread, or BD_NONE */
  BdIdMap connections; /* by the process that connected to a socket, and the one that it woke */
  BdIdMap servers;     /* the processes that were woken so */
  gboolean lacks_kernel_names; /* where they were needed */
} BdSleeps;

static inline gboolean
bd_sleep_is_followed (const BdSleep *self)
{
  return self->verdict == BD_SLEEP_HAND_OFF || self->verdict == BD_SLEEP_DETOUR;
}

static inline gboolean
bd_sleep_is_timer (const BdSleep *self)
{
  return self->waker == BD_NONE && self->kind == BD_SEGMENT_TIMER;
}

/* Without process ids, all threads are of process 0. */
static inline BdProcessIndex
bd_sleeps_get_process (const BdSleeps *self, BdTrackIndex track)
{
  return self->profile->tracks[track].process;
}

/* Fails only through @allocator. Clear @self in either case. */
void bd_sleeps_init (BdSleeps *self, const BdProfile *profile, BdAllocator *allocator);
void bd_sleeps_clear (BdSleeps *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdSleeps, bd_sleeps_clear)

/* A step of bd_sleeps_init(). perf stops recording a thread before it wakes those that wait for its
 * end, so a sleep without a wake-up may be due to a thread that ended during it.
 */
void bd_sleeps_infer_exits (BdSleeps *self);

/* Leaves no verdict open. */
void bd_sleeps_judge (BdSleeps *self);

/* Returns the last sleep of @track that has ended by @time_ns, or NULL. */
BdSleep *bd_sleeps_find (const BdSleeps *self, BdTrackIndex track, gint64 time_ns);

/* Returns the sleep of the same thread before @sleep, or NULL. */
static inline BdSleep *
bd_sleeps_get_previous (const BdSleeps *self, BdSleep *sleep)
{
  return sleep > self->rows.items + self->track_starts[sleep->track] ? sleep - 1 : NULL;
}

/* Returns the function that best says what @leaf waits for, or BD_NONE. That is the outermost one
 * that is named after a lock, or else the innermost of the program's own.
 */
BdFunctionIndex bd_sleeps_name_stack (const BdSleeps *self, BdStackIndex leaf);

/* Returns the state of @track that follows @after, or its first for NULL. */
const BdMarker *
bd_sleeps_next_state (const BdSleeps *self, BdTrackIndex track, const BdMarker *after);

/* Returns the last state of @track that starts before @time_ns, or NULL. */
const BdMarker *bd_sleeps_find_state (const BdSleeps *self, BdTrackIndex track, gint64 time_ns);

/* Returns when the thread of @track ended, or BD_TIME_NEVER. */
gint64 bd_sleeps_find_exit (const BdSleeps *self, BdTrackIndex track);

#define BD_FOR_EACH_STATE(state, sleeps, track)                                                    \
  for (const BdMarker *state = bd_sleeps_next_state (sleeps, track, NULL); state != NULL;          \
       state = bd_sleeps_next_state (sleeps, track, state))
