#include "formats/common/sched/bd-sched-clients.h"

/* How many sleeps are searched for what a waker is, and for how long a request has waited. */
#define MAX_WAKER_SLEEPS 8
#define MAX_REQUEST_SLEEPS 1024

gboolean
bd_sleeps_share_process (const BdSleeps *self, BdTrackIndex one, BdTrackIndex other)
{
  return one == other || (bd_sleeps_get_process (self, one) != 0 &&
                          bd_sleeps_get_process (self, one) == bd_sleeps_get_process (self, other));
}

static gboolean
has_connected (const BdSleeps *self, BdTrackIndex client, BdTrackIndex server)
{
  BdProcessIndex from = bd_sleeps_get_process (self, client);
  BdProcessIndex to = bd_sleeps_get_process (self, server);

  return from != to && bd_id_map_get (&self->connections, from, to) != BD_NONE;
}

gboolean
bd_sleeps_is_woken_by_client (const BdSleeps *self, const BdSleep *sleep)
{
  const BdSleep *own = sleep;
  gboolean has_paused = FALSE;

  if (has_connected (self, sleep->waker, sleep->track))
    return TRUE;
  if (has_connected (self, sleep->track, sleep->waker) ||
      bd_sleeps_share_process (self, sleep->track, sleep->waker))
    return FALSE;

  for (guint i = 0; i < MAX_WAKER_SLEEPS; i++)
    {
      gboolean changes_thread = own == sleep || own->start_ns == -BD_TIME_LIMIT;

      own = changes_thread ? bd_sleeps_find (self, own->waker, own->cause_ns)
                           : bd_sleeps_find (self, own->track, own->start_ns);
      if (own == NULL || (own->start_ns == -BD_TIME_LIMIT && own->waker == BD_NONE))
        return TRUE;

      has_paused |= bd_sleep_is_timer (own);
      if (bd_sleep_is_followed (own) && own->waker == sleep->track &&
          own->start_ns == -BD_TIME_LIMIT)
        return FALSE;
      if (bd_sleep_is_followed (own) && own->start_ns > -BD_TIME_LIMIT)
        return !(own->signs & BD_SIGN_EVENT_LOOP) && (has_paused || own->waker != sleep->track);
    }

  return has_paused;
}

gboolean
bd_sleeps_waits_as_client (const BdSleeps *self, BdSleep *sleep)
{
  if (sleep->evidence == BD_EVIDENCE_CHILD_EXIT)
    return FALSE;
  if (!(sleep->signs & (BD_SIGN_SOCKET | BD_SIGN_POLL | BD_SIGN_EVENT_LOOP)) ||
      has_connected (self, sleep->waker, sleep->track))
    return FALSE;
  if (!(sleep->signs & BD_SIGN_EVENT_LOOP) || has_connected (self, sleep->track, sleep->waker))
    return TRUE;

  const BdSleep *previous = bd_sleeps_get_previous (self, sleep);
  const BdSleep *request = bd_sleeps_find (self, sleep->waker, sleep->start_ns);

  return !bd_sleeps_share_process (self, sleep->track, sleep->waker) && request != NULL &&
         request->waker == sleep->track && request->signs & BD_SIGN_EVENT_LOOP &&
         (previous == NULL ||
          (previous->end_ns <= request->end_ns && previous->waker != sleep->waker));
}

BdSleep *
bd_sleeps_find_first_try (const BdSleeps *self, BdSleep *sleep)
{
  BdSleep *earlier;

  while (sleep->signs & BD_SIGN_POLL && (earlier = bd_sleeps_get_previous (self, sleep)) != NULL &&
         bd_sleep_is_timer (earlier) && earlier->stack == sleep->stack &&
         sleep->start_ns - earlier->end_ns < earlier->end_ns - earlier->start_ns)
    sleep = earlier;

  return sleep;
}

void
bd_sleeps_find_waker_timer (const BdSleeps *self, BdSleep *sleep)
{
  BdSleep *timeout = bd_sleeps_find (self, sleep->waker, sleep->cause_ns);
  gboolean has_other_clients = FALSE;
  guint n_steps = 0;

  if (timeout == NULL || !bd_sleep_is_timer (timeout) || !(timeout->signs & BD_SIGN_EVENT_LOOP) ||
      !bd_sleeps_waits_as_client (self, sleep))
    return;

  for (BdSleep *earlier = timeout;
       earlier != NULL && earlier->end_ns > sleep->unexplained.start_ns &&
       n_steps++ < MAX_REQUEST_SLEEPS;
       earlier = bd_sleeps_get_previous (self, earlier))
    {
      if (bd_sleep_is_followed (earlier) &&
          (earlier->waker == sleep->track || !(earlier->signs & BD_SIGN_EVENT_LOOP) ||
           !bd_sleeps_is_woken_by_client (self, earlier)))
        return;

      has_other_clients |= bd_sleep_is_followed (earlier);
      if (has_other_clients && earlier->signs & BD_SIGN_EVENT_LOOP)
        sleep->waker_timer = (BdRange){ earlier->start_ns, timeout->end_ns };
    }
}

gboolean
bd_sleeps_is_false_alarm (const BdSleeps *self, const BdSleep *earlier, const BdSleep *sleep)
{
  return earlier != NULL && bd_sleep_is_followed (earlier) && earlier->stack == sleep->stack &&
         !(sleep->signs & BD_SIGN_EVENT_LOOP) && earlier->waker != sleep->waker &&
         !has_connected (self, sleep->track, earlier->waker);
}

gint64
bd_sleeps_find_request_time (const BdSleeps *self, const BdSleep *sleep, BdSleep *first_try)
{
  BdSleep *earlier = bd_sleeps_get_previous (self, first_try);

  if (bd_id_map_get (&self->servers, 0, bd_sleeps_get_process (self, sleep->track)) != BD_NONE &&
      sleep->signs & BD_SIGN_EVENT_LOOP)
    return -BD_TIME_LIMIT;

  for (guint i = 0; i < MAX_REQUEST_SLEEPS && bd_sleeps_is_false_alarm (self, earlier, sleep); i++)
    earlier = bd_sleeps_get_previous (self, earlier);

  return earlier != NULL ? earlier->end_ns : -BD_TIME_LIMIT;
}
