#include "formats/common/sched/bd-sched-sleeps.h"

#include "base/bd-bisect.h"
#include "base/bd-number.h"
#include "io/json/bd-json-path.h"
#include "profile/bd-own-code.h"

/* How many frames above the kernel's are searched for what a thread waits for. */
#define MAX_TELLING_FRAMES 8

/* How many other markers may lie between a time and the marker that is sought before it. */
#define MAX_MARKERS_PASSED 256

typedef struct
{
  BdSleeps *sleeps;
  const BdProfile *profile;
  BdStringId waking, wakeup; /* the names of the tracepoints' markers */
  BdIdMap tracks;            /* by tid */
  BdIdMap function_signs;
  BdIdMap stack_signs;
} Finder;

const BdMarker *
bd_sleeps_next_state (const BdSleeps *self, BdTrackIndex track, const BdMarker *after)
{
  const BdTrack *thread = &self->profile->tracks[track];

  for (gsize i = after != NULL ? (gsize) (after - thread->markers) + 1 : 0; i < thread->n_markers;
       i++)
    if (thread->markers[i].type == self->type)
      return &thread->markers[i];

  return NULL;
}

const BdMarker *
bd_sleeps_find_state (const BdSleeps *self, BdTrackIndex track, gint64 time_ns)
{
  const BdTrack *thread = &self->profile->tracks[track];
  guint32 end;

  BD_BISECT (end, 0, thread->n_markers, thread->markers[probe].start_ns < time_ns);
  for (guint32 i = end; i-- > 0 && end - i < MAX_MARKERS_PASSED;)
    if (thread->markers[i].type == self->type)
      return &thread->markers[i];

  return NULL;
}

gint64
bd_sleeps_find_exit (const BdSleeps *self, BdTrackIndex track)
{
  const BdMarker *last = NULL;

  BD_FOR_EACH_STATE (state, self, track)
  last = state;

  return last != NULL && last->name == self->running && !(last->flags & BD_MARKER_NO_END)
             ? last->end_ns
             : BD_TIME_NEVER;
}

BdSleep *
bd_sleeps_find (const BdSleeps *self, BdTrackIndex track, gint64 time_ns)
{
  guint32 end;

  BD_BISECT (end, self->track_starts[track], self->track_starts[track + 1],
             self->rows.items[probe].end_ns <= time_ns);
  return end > self->track_starts[track] ? &self->rows.items[end - 1] : NULL;
}

/* Returns the outermost of the callers near @leaf that are named after a lock, or BD_NONE. */
static BdFunctionIndex
find_lock_function (const BdProfile *profile, BdStackIndex leaf)
{
  BdFunctionIndex found = BD_NONE;
  BdStackIndex stack = bd_stack_skip_kernel (profile, leaf);

  for (guint depth = 0;
       stack != BD_NONE && depth < (found == BD_NONE ? 1u : 2u) * MAX_TELLING_FRAMES;
       depth++, stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      if (!bd_function_is_own (profile, function))
        continue;

      if (bd_sched_name_has_lock_word (bd_profile_get_function_name (profile, function)))
        found = function;
      else if (found != BD_NONE)
        break;
    }

  return found;
}

BdFunctionIndex
bd_sleeps_name_stack (const BdSleeps *self, BdStackIndex leaf)
{
  const BdProfile *profile = self->profile;
  BdFunctionIndex lock = find_lock_function (profile, leaf);
  BdFunctionIndex innermost = BD_NONE;

  for (BdStackIndex stack = leaf; stack != BD_NONE && lock == BD_NONE;
       stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      if (bd_stack_is_in_kernel (profile, stack))
        continue;
      if (bd_function_is_own (profile, function))
        return function;
      if (innermost == BD_NONE && !(profile->functions[function].flags & BD_FUNCTION_UNRESOLVED))
        innermost = function;
    }

  return lock != BD_NONE ? lock : innermost;
}

static BdSchedSigns
get_function_signs (Finder *self, BdFunctionIndex function)
{
  guint32 signs = bd_id_map_get (&self->function_signs, 0, function);

  if (signs == BD_NONE)
    {
      signs = bd_sched_signs_from_name (bd_profile_get_function_name (self->profile, function));
      bd_id_map_set (&self->function_signs, self->sleeps->allocator, 0, function, signs);
    }

  return signs;
}

static BdSchedSigns
get_signs (Finder *self, BdStackIndex leaf)
{
  const BdProfile *profile = self->profile;
  guint32 signs = bd_id_map_get (&self->stack_signs, 0, leaf);
  guint depth = 0;

  if (signs != BD_NONE)
    return signs;

  signs = find_lock_function (profile, leaf) != BD_NONE ? BD_SIGN_LOCK_WORD : 0;
  for (BdStackIndex stack = leaf; stack != BD_NONE && depth < MAX_TELLING_FRAMES;
       stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);

      signs |= get_function_signs (self, function);
      if (!bd_stack_is_in_kernel (profile, stack))
        depth++;
      else if (!(profile->functions[function].flags & BD_FUNCTION_UNRESOLVED))
        signs |= BD_SIGN_KERNEL_NAME;
    }

  bd_id_map_set (&self->stack_signs, self->sleeps->allocator, 0, leaf, signs);
  return signs;
}

/* Returns the signs of the stack in which the thread of @index woke another at @time_ns. */
static BdSchedSigns
get_waking_signs (Finder *self, BdTrackIndex index, gint64 time_ns)
{
  const BdTrack *track = &self->profile->tracks[index];
  guint32 first;

  BD_BISECT (first, 0, track->n_markers, track->markers[probe].start_ns < time_ns);
  for (guint32 i = first; i < track->n_markers && track->markers[i].start_ns == time_ns &&
                          i - first < MAX_MARKERS_PASSED;
       i++)
    if (track->markers[i].name == self->waking || track->markers[i].name == self->wakeup)
      return get_signs (self, track->markers[i].stack);

  return 0;
}

/* Returns the track whose id stands under @key, or BD_NONE. */
static BdTrackIndex
read_track (const Finder *self, BdSlice payload, const char *key)
{
  gint64 tid = bd_json_path_get_int (payload, key, -1);

  return tid >= 0 ? bd_id_map_get (&self->tracks, 0, (guint64) tid) : BD_NONE;
}

static BdSleepVerdict
judge_by_signs (BdSchedSigns signs, BdSchedSigns waking)
{
  const BdSchedSigns never_locks =
      BD_SIGN_JOIN | BD_SIGN_CHILD | BD_SIGN_VFORK | BD_SIGN_TIME | BD_SIGN_SOCKET | BD_SIGN_PIPE;
  const BdSchedSigns seldom_locks =
      BD_SIGN_CONDITION | BD_SIGN_NO_MUTEX | BD_SIGN_POLL | BD_SIGN_EVENT_LOOP;

  if (signs & BD_SIGN_LOCK ||
      (signs & BD_SIGN_FUTEX && !(signs & BD_SIGN_CONDITION) && waking & BD_SIGN_UNLOCK))
    return BD_SLEEP_STAYS;
  if (signs & never_locks || waking & BD_SIGN_PACKET)
    return BD_SLEEP_HAND_OFF;

  /* Programs build locks of their own from conditions, polls and signals. */
  if (signs & BD_SIGN_LOCK_WORD)
    return BD_SLEEP_OPEN;

  return signs & seldom_locks || waking & (BD_SIGN_NOTIFY | BD_SIGN_KILL) ? BD_SLEEP_HAND_OFF
                                                                          : BD_SLEEP_OPEN;
}

/* A packet on the loopback device is delivered in a softirq within the sender's own system call.
 * Any other softirq only borrows the thread that happens to run.
 */
static gboolean
is_own_packet (BdSchedSigns waking)
{
  return waking & BD_SIGN_BACKLOG && waking & BD_SIGN_SEND &&
         !(waking & (BD_SIGN_INTERRUPT | BD_SIGN_DEFERRED));
}

static void
add_connection (BdSleeps *self, BdProcessIndex client, BdProcessIndex server)
{
  bd_id_map_set (&self->connections, self->allocator, client, server, TRUE);
  bd_id_map_set (&self->servers, self->allocator, 0, server, TRUE);
}

/* @runnable is the state that the wake-up of @sleep began. */
static void
read_wake_up (Finder *self, BdSleep *sleep, const BdMarker *runnable)
{
  BdSlice payload = bd_profile_get_payload (self->profile, runnable->payload);
  BdTrackIndex waker = read_track (self, payload, "waker");
  BdTrackIndex softirq = read_track (self, payload, "softirq");
  BdTrackIndex running = waker != BD_NONE     ? waker
                         : softirq != BD_NONE ? softirq
                                              : read_track (self, payload, "interrupt");
  BdSchedSigns waking = running != BD_NONE ? get_waking_signs (self, running, sleep->end_ns) : 0;

  sleep->arrival_ns = runnable->end_ns;
  if (softirq != BD_NONE && is_own_packet (waking))
    waker = softirq;

  /* In state D a thread mostly waits for a device, whichever thread passes the news on. */
  if (sleep->kind == BD_SEGMENT_IO && !(sleep->signs & (BD_SIGN_LOCK | BD_SIGN_VFORK)))
    return;

  if (waker != BD_NONE && waker != sleep->track &&
      !bd_slice_is (bd_interner_get (&self->profile->strings, self->profile->tracks[waker].tid),
                    "0"))
    {
      if (waking & BD_SIGN_CONNECT)
        add_connection (self->sleeps, bd_sleeps_get_process (self->sleeps, waker),
                        bd_sleeps_get_process (self->sleeps, sleep->track));

      sleep->waker = waker;
      sleep->kind = BD_SEGMENT_LOCK;
      sleep->verdict = sleep->start_ns > -BD_TIME_LIMIT ? judge_by_signs (sleep->signs, waking)
                                                        : BD_SLEEP_HAND_OFF;
      sleep->evidence = bd_json_path_get_boolean (payload, "doubtful")
                            ? BD_EVIDENCE_UNFLAGGED_WAKE_UP
                            : BD_EVIDENCE_RECORDED;
    }
  else if (sleep->kind != BD_SEGMENT_IO && waking & (BD_SIGN_TIMER | BD_SIGN_PACKET))
    {
      sleep->kind = waking & BD_SIGN_TIMER ? BD_SEGMENT_TIMER : BD_SEGMENT_NETWORK;
      sleep->evidence = BD_EVIDENCE_RECORDED;
    }
  else if (softirq != BD_NONE && !(waking & BD_SIGN_KERNEL_NAME) && sleep->kind != BD_SEGMENT_IO)
    self->sleeps->lacks_kernel_names = TRUE;
}

static void
add_sleeps (Finder *self, BdTrackIndex track)
{
  BdSleeps *sleeps = self->sleeps;
  gboolean is_first = TRUE;

  BD_FOR_EACH_STATE (state, sleeps, track)
  {
    gboolean is_creation = is_first && state->name == sleeps->runnable;
    const BdMarker *next = is_creation ? state : bd_sleeps_next_state (sleeps, track, state);

    is_first = FALSE;
    if (!is_creation && (state->name == sleeps->running || state->name == sleeps->runnable))
      continue;

    gint64 end_ns = is_creation ? state->start_ns : state->end_ns;
    BdSleep sleep = { end_ns,       is_creation ? -BD_TIME_LIMIT : state->start_ns,
                      end_ns,       end_ns,
                      track,        BD_NONE,
                      state->stack, get_signs (self, state->stack),
                      BD_SEGMENT_IO };

    if (is_creation || state->name == sleeps->sleeping)
      {
        sleep.kind = BD_SEGMENT_TIMER;
        sleep.evidence = sleep.signs & BD_SIGN_TIME ? BD_EVIDENCE_RECORDED : BD_EVIDENCE_NO_WAKER;
      }

    /* A thread that is woken before it has left the processor has waited for nothing. */
    if (sleep.start_ns == sleep.end_ns)
      continue;

    if (next != NULL && next->name == sleeps->runnable && next->start_ns == end_ns)
      read_wake_up (self, &sleep, next);
    if (is_creation)
      sleeps->parents[track] = sleep.waker;

    bd_column_append (sleeps->allocator, &sleeps->rows, sleep);
  }
}

/* A read that nothing recorded has ended was still a wait for its socket or its pipe. Only where
 * the same call is seen to time out is it left as a timer.
 */
static void
classify_unwoken (Finder *self)
{
  BdSleeps *sleeps = self->sleeps;
  BdSleep *rows = sleeps->rows.items;
  g_auto (BdIdMap) timeouts = { 0 };

  for (guint32 i = 0; i < sleeps->rows.len; i++)
    if (rows[i].kind == BD_SEGMENT_TIMER && rows[i].evidence == BD_EVIDENCE_RECORDED)
      bd_id_map_set (&timeouts, sleeps->allocator, rows[i].track, rows[i].stack, i);

  for (guint32 i = 0; i < sleeps->rows.len; i++)
    if (rows[i].evidence == BD_EVIDENCE_NO_WAKER &&
        rows[i].signs & (BD_SIGN_SOCKET | BD_SIGN_PIPE) &&
        bd_id_map_get (&timeouts, rows[i].track, rows[i].stack) == BD_NONE)
      rows[i].kind = rows[i].signs & BD_SIGN_SOCKET ? BD_SEGMENT_NETWORK : BD_SEGMENT_IO;
}

static void
find_sleeps (Finder *self)
{
  const BdProfile *profile = self->profile;
  BdSleeps *sleeps = self->sleeps;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      guint64 tid;

      sleeps->parents[track] = BD_NONE;
      if (bd_number_scan_decimal (bd_interner_get (&profile->strings, profile->tracks[track].tid),
                                  &tid) > 0)
        bd_id_map_set (&self->tracks, sleeps->allocator, 0, tid, track);
    }

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      add_sleeps (self, track);
      sleeps->track_starts[track + 1] = sleeps->rows.len;
    }

  bd_sleeps_infer_exits (sleeps);
  classify_unwoken (self);
}

void
bd_sleeps_init (BdSleeps *self, const BdProfile *profile, BdAllocator *allocator)
{
  Finder finder = { self, profile, bd_profile_find_string (profile, "sched:sched_waking"),
                    bd_profile_find_string (profile, "sched:sched_wakeup") };

  *self = (BdSleeps){
    profile,
    allocator,
    .type = bd_profile_find_string (profile, BD_MARKER_TYPE_THREAD_STATE),
    .running = bd_profile_find_string (profile, BD_SCHED_RUNNING),
    .runnable = bd_profile_find_string (profile, BD_SCHED_RUNNABLE),
    .sleeping = bd_profile_find_string (profile, BD_SCHED_SLEEPING),
    .track_starts = bd_allocator_new0 (allocator, guint32, profile->n_tracks + 1),
    .parents = bd_allocator_new0 (allocator, BdTrackIndex, profile->n_tracks),
  };
  if (!bd_allocator_failed (allocator))
    find_sleeps (&finder);

  bd_id_map_clear (&finder.tracks);
  bd_id_map_clear (&finder.function_signs);
  bd_id_map_clear (&finder.stack_signs);
}

void
bd_sleeps_clear (BdSleeps *self)
{
  bd_column_clear (&self->rows);
  g_free (self->track_starts);
  g_free (self->parents);
  bd_id_map_clear (&self->connections);
  bd_id_map_clear (&self->servers);
}
