#include "formats/common/sched/bd-sched-clients.h"

#include "base/bd-time-sort.h"

/* Decides how far a critical path follows the thread that ended a sleep.
 *
 * Mostly it stays with the waker. A `make` that waits for two jobs is woken by the slower, whose
 * run explains even the time before that wait began. But say that a worker runs until 1000 ms and
 * is then stopped for 2 ms by a housekeeper, which has been asleep on a timer since 0. Staying with
 * the housekeeper would put the whole second down to that timer, so the path makes a detour: it
 * follows the housekeeper for the 2 ms, and comes back. A client comes back in the same way from a
 * server that was busy with other clients.
 */

/* The search for a way back from a waker to its waiter gives up past these. */
#define MAX_SEARCH_STEPS 256
#define MAX_SEARCH_DEPTH 8

/* A waker's past is traced for this many sleeps. Once it is older than the waiter's last few
 * sleeps, each costs more.
 */
#define MAX_TRACE_COST 1024
#define DISTANT_STEP_COST 128
#define N_RECENT_SLEEPS 4

/* Tells whether, going back from @effect to no earlier than @limit_ns, its waker had itself been
 * woken by @waiter, directly or not. The sleeps on that way become hand-offs.
 */
static gboolean
leads_back (BdSleeps *self,
            const BdSleep *effect,
            BdTrackIndex waiter,
            gint64 limit_ns,
            guint depth,
            guint *steps_left)
{
  if (depth > MAX_SEARCH_DEPTH)
    return FALSE;

  for (BdSleep *cause = bd_sleeps_find (self, effect->waker, effect->cause_ns - 1);
       cause != NULL && cause->end_ns >= limit_ns && *steps_left > 0;
       cause = bd_sleeps_get_previous (self, cause))
    {
      --*steps_left;
      if (cause->verdict != BD_SLEEP_STAYS &&
          (cause->waker == waiter ||
           leads_back (self, cause, waiter, MAX (limit_ns, cause->start_ns), depth + 1,
                       steps_left)))
        {
          cause->verdict = BD_SLEEP_HAND_OFF;
          return TRUE;
        }

      /* The waker's own path leaves it here. */
      if (cause->verdict == BD_SLEEP_HAND_OFF)
        break;
    }

  return FALSE;
}

static void
close_verdict (BdSleeps *self, BdSleep *sleep)
{
  const BdMarker *state = bd_sleeps_find_state (self, sleep->waker, sleep->start_ns);

  /* A lock's holder is seldom asleep as others begin to wait for it. A bystander mostly is. */
  if (sleep->evidence == BD_EVIDENCE_UNFLAGGED_WAKE_UP && state != NULL &&
      state->name == self->sleeping)
    {
      sleep->waker = BD_NONE;
      sleep->kind = BD_SEGMENT_TIMER;
    }

  if (sleep->evidence == BD_EVIDENCE_RECORDED && !(sleep->signs & BD_SIGN_LOCK_WORD))
    sleep->evidence = BD_EVIDENCE_PRESUMED_LOCK;
  sleep->verdict = BD_SLEEP_STAYS;
}

/* Whether the thread's own timer woke it last, from a sleep that was longer than the time since. */
static gboolean
is_idler (const BdSleeps *self, BdSleep *sleep)
{
  const BdSleep *last = bd_sleeps_get_previous (self, sleep);

  return last != NULL && bd_sleep_is_timer (last) && last->start_ns > -BD_TIME_LIMIT &&
         sleep->start_ns - last->end_ns < last->end_ns - last->start_ns;
}

/* Whether @timer, in the past of the waker of @sleep, is the idleness of a thread that then only
 * interrupted the sleeper's work.
 */
static gboolean
is_idleness (const BdSleeps *self, const BdSleep *timer, BdSleep *sleep)
{
  gint64 end_ns = MIN (timer->end_ns, sleep->start_ns);

  if (timer->end_ns > sleep->start_ns && !(timer->signs & (BD_SIGN_POLL | BD_SIGN_EVENT_LOOP)))
    return FALSE;
  if (end_ns - timer->start_ns <= MAX (sleep->end_ns - sleep->start_ns, sleep->start_ns - end_ns))
    return FALSE;

  const BdMarker *state = bd_sleeps_find_state (self, sleep->track, end_ns);

  return state != NULL && (state->name == self->running || state->name == self->runnable) &&
         !is_idler (self, sleep);
}

/* A walk through the past of a waker, from sleep to sleep, as a critical path would go. */
typedef struct
{
  BdTrackIndex track;
  gint64 time_ns;
  const BdSleep *detours[MAX_SEARCH_DEPTH]; /* that it has yet to come back from */
  guint n_detours;

  /* The threads in event loops that it has passed. They work for the sleeper, so one that calls
   * another, as a proxy does, is no other client.
   */
  BdTrackIndex servers[MAX_SEARCH_DEPTH];
  guint n_servers;
} Trace;

static void
cross_sleep (Trace *self, const BdSleep *sleep)
{
  gboolean is_detour = sleep->verdict == BD_SLEEP_DETOUR;

  if (!bd_sleep_is_followed (sleep) ||
      (is_detour && self->n_detours == G_N_ELEMENTS (self->detours)))
    {
      self->time_ns = sleep->start_ns;
      return;
    }

  if (is_detour)
    self->detours[self->n_detours++] = sleep;
  self->track = sleep->waker;
  self->time_ns = sleep->waker_timer.start_ns < sleep->waker_timer.end_ns
                      ? sleep->waker_timer.start_ns
                      : sleep->cause_ns;
}

/* Returns the sleep that the trace comes to next, or NULL. */
static const BdSleep *
find_next_sleep (const BdSleeps *sleeps, Trace *self)
{
  const BdSleep *next = bd_sleeps_find (sleeps, self->track, self->time_ns);

  while (self->n_detours > 0 &&
         (next == NULL || next->end_ns <= self->detours[self->n_detours - 1]->unexplained.end_ns))
    {
      const BdSleep *detour = self->detours[--self->n_detours];

      self->track = detour->track;
      self->time_ns = detour->unexplained.start_ns;
      next = bd_sleeps_find (sleeps, self->track, self->time_ns);
    }

  return next;
}

/* Adds the thread of @step to the servers, and tells whether another client ended @step. */
static gboolean
pass_server (const BdSleeps *self, Trace *trace, const BdSleep *step)
{
  gboolean is_known = FALSE;
  gboolean is_other = bd_sleep_is_followed (step) && bd_sleeps_is_woken_by_client (self, step);

  for (guint i = 0; i < trace->n_servers; i++)
    {
      is_known |= trace->servers[i] == step->track;
      is_other = is_other && !bd_sleeps_share_process (self, trace->servers[i], step->waker);
    }

  if (!is_known && trace->n_servers < G_N_ELEMENTS (trace->servers))
    trace->servers[trace->n_servers++] = step->track;

  return is_other;
}

/* Returns when the sleeper woke from the oldest of its recent sleeps before @sleep. */
static gint64
find_recent_time (const BdSleeps *self, BdSleep *sleep)
{
  for (guint i = 0; i < N_RECENT_SLEEPS && sleep != NULL; i++)
    sleep = bd_sleeps_get_previous (self, sleep);

  return sleep != NULL ? sleep->end_ns : -BD_TIME_LIMIT;
}

/* Traces the past of the waker of @sleep as a critical path would. Returns the reason to come back
 * to the sleeper, or BD_EVIDENCE_RECORDED if there is none.
 */
static BdLinkEvidence
find_reason_to_return (const BdSleeps *self, BdSleep *sleep, BdSleep *first_try)
{
  Trace trace = { .n_servers = 0 };
  gint64 recent_ns = find_recent_time (self, first_try);
  gboolean is_client = bd_sleeps_waits_as_client (self, sleep);
  BdLinkEvidence reason = BD_EVIDENCE_RECORDED;
  const BdSleep *step = sleep;

  for (guint cost = 0; cost < MAX_TRACE_COST;
       cost += trace.time_ns >= recent_ns ? 1 : DISTANT_STEP_COST)
    {
      cross_sleep (&trace, step);

      /* Within an inner detour, the path would not stay with the sleeper once it had found it. */
      if (trace.track == sleep->track && trace.n_detours > 0 && is_client)
        return reason != BD_EVIDENCE_RECORDED ? reason : BD_EVIDENCE_INTERRUPTION;
      if (trace.track == sleep->track && trace.n_detours == 0)
        return is_client && trace.time_ns < bd_sleeps_find_request_time (self, sleep, first_try)
                   ? reason
                   : BD_EVIDENCE_RECORDED;
      if ((step = find_next_sleep (self, &trace)) == NULL)
        break;

      /* Nothing is known of this thread from before it was woken. */
      if (step->start_ns == -BD_TIME_LIMIT && step->waker == BD_NONE && trace.n_detours == 0)
        return step->end_ns > sleep->start_ns ? BD_EVIDENCE_INTERRUPTION : reason;

      if (is_client && step->signs & BD_SIGN_EVENT_LOOP)
        {
          reason = BD_EVIDENCE_SHARED_SERVER;
          if (pass_server (self, &trace, step) && step->waker != sleep->track)
            {
              sleep->unexplained.end_ns = MAX (step->end_ns, first_try->start_ns);
              break;
            }
        }
      if (bd_sleep_is_timer (step) && is_idleness (self, step, sleep))
        return reason != BD_EVIDENCE_RECORDED ? reason : BD_EVIDENCE_INTERRUPTION;
    }

  return reason;
}

static void
make_detour (BdSleep *sleep, BdLinkEvidence reason)
{
  sleep->verdict = BD_SLEEP_DETOUR;
  if (sleep->evidence == BD_EVIDENCE_RECORDED)
    sleep->evidence = reason;
}

static void
limit_hand_off (const BdSleeps *self, BdSleep *sleep)
{
  BdSleep *first_try =
      bd_sleeps_waits_as_client (self, sleep) ? bd_sleeps_find_first_try (self, sleep) : sleep;

  sleep->unexplained = (BdRange){ first_try->start_ns, first_try->start_ns };
  bd_sleeps_find_waker_timer (self, sleep);

  BdLinkEvidence reason = find_reason_to_return (self, sleep, first_try);

  if (reason == BD_EVIDENCE_RECORDED)
    return;

  make_detour (sleep, reason);
  for (BdSleep *earlier = bd_sleeps_get_previous (self, first_try);
       reason == BD_EVIDENCE_SHARED_SERVER && bd_sleeps_is_false_alarm (self, earlier, sleep) &&
       earlier->verdict != BD_SLEEP_DETOUR;
       earlier = bd_sleeps_get_previous (self, earlier))
    {
      make_detour (earlier, reason);
      earlier->unexplained.end_ns = earlier->end_ns;
    }
}

void
bd_sleeps_judge (BdSleeps *self)
{
  BdSleep *rows = self->rows.items;
  guint32 n_rows = self->rows.len;
  g_autofree guint32 *order =
      n_rows > 0 ? bd_time_sort_order (self->allocator, &rows->end_ns, sizeof *rows, n_rows) : NULL;

  for (guint32 i = 0; i < n_rows; i++)
    {
      BdSleep *sleep = &rows[order != NULL ? order[i] : i];
      guint steps_left = MAX_SEARCH_STEPS;

      if (sleep->verdict != BD_SLEEP_STAYS &&
          leads_back (self, sleep, sleep->track, -BD_TIME_LIMIT, 0, &steps_left))
        sleep->verdict = BD_SLEEP_HAND_OFF;
    }

  for (guint32 i = 0; i < n_rows; i++)
    if (rows[i].verdict == BD_SLEEP_OPEN)
      close_verdict (self, &rows[i]);

  /* In order of time, since a waker's past holds the detours of earlier sleeps. */
  for (guint32 i = 0; i < n_rows; i++)
    {
      BdSleep *sleep = &rows[order != NULL ? order[i] : i];

      if (sleep->verdict == BD_SLEEP_HAND_OFF && sleep->start_ns > -BD_TIME_LIMIT)
        limit_hand_off (self, sleep);
    }
}
