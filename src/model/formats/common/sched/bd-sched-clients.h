#pragma once

#include "formats/common/sched/bd-sched-sleeps.h"

/* Tells clients from servers, by their sleeps and by who connected to whom.
 *
 * A server that is awake when something arrives for it leaves no wake-up. Say that it passes a
 * request to a database at 0 ms, is woken by another client at 70, and finds the database's answer
 * at 80 without having slept again. Its past then leads to that other client, which is no evidence
 * of what the request was waiting for. So the path leaves 0 to 70 unexplained.
 */

gboolean bd_sleeps_share_process (const BdSleeps *self, BdTrackIndex one, BdTrackIndex other);

/* Whether the thread that ended @sleep came to its sleeper as a client, and not with the answer to
 * a call that the sleeper had made.
 */
gboolean bd_sleeps_is_woken_by_client (const BdSleeps *self, const BdSleep *sleep);

/* Whether the sleeper waits for the answer to a request. Where no connection tells, one that waits
 * in an event loop may as well be a server, unless it had just woken its waker of its own accord.
 */
gboolean bd_sleeps_waits_as_client (const BdSleeps *self, BdSleep *sleep);

/* A client that polls with a timeout may sleep several times for one answer. Returns the first. */
BdSleep *bd_sleeps_find_first_try (const BdSleeps *self, BdSleep *sleep);

/* An event loop that answers @sleep after a timeout was waiting for a timer of its own. That other
 * clients woke it meanwhile is no evidence that they set the timer.
 */
void bd_sleeps_find_waker_timer (const BdSleeps *self, BdSleep *sleep);

/* Whether a stranger ended @earlier, after which the client went back to waiting for the answer
 * that ended @sleep.
 */
gboolean
bd_sleeps_is_false_alarm (const BdSleeps *self, const BdSleep *earlier, const BdSleep *sleep);

/* Returns from when on the sleeper can have sent the request that @sleep waits for. A server that
 * calls another has many requests under way, from any time.
 */
gint64 bd_sleeps_find_request_time (const BdSleeps *self, const BdSleep *sleep, BdSleep *first_try);
