#include "config.h"

#include "profile/bd-link-evidence.h"

#include <glib/gi18n.h>

const char *const bd_link_evidence_words[] = {
  [BD_EVIDENCE_RECORDED] = "recorded",
  [BD_EVIDENCE_TIMING] = "timing",
  [BD_EVIDENCE_ONLY_CANDIDATE] = "only-candidate",
  [BD_EVIDENCE_OTHERS_ACQUITTED] = "others-acquitted",
  [BD_EVIDENCE_CANDIDATES_AGREE] = "candidates-agree",
  [BD_EVIDENCE_ONLY_PENDING] = "only-pending",
  [BD_EVIDENCE_QUEUE_ORDER] = "queue-order",
  [BD_EVIDENCE_DEFAULT_ACTION] = "default-action",
  [BD_EVIDENCE_TIMER_DELAY] = "timer-delay",
  [BD_EVIDENCE_ONLY_RECENT] = "only-recent",
  [BD_EVIDENCE_ATTRIBUTED] = "attributed",
  [BD_EVIDENCE_INPUT_ONLY] = "input-only",
  [BD_EVIDENCE_PAGE_LOAD] = "page-load",
  [BD_EVIDENCE_SCRIPT_URL] = "script-url",
  [BD_EVIDENCE_INVALIDATION] = "invalidation",
  [BD_EVIDENCE_AMBIGUOUS] = "ambiguous",
  [BD_EVIDENCE_CHILD_EXIT] = "child-exit",
  [BD_EVIDENCE_THREAD_EXIT] = "thread-exit",
  [BD_EVIDENCE_UNFLAGGED_WAKE_UP] = "unflagged-wake-up",
  [BD_EVIDENCE_INTERRUPTION] = "interruption",
  [BD_EVIDENCE_SHARED_SERVER] = "shared-server",
  [BD_EVIDENCE_PENDING_REQUEST] = "pending-request",
  [BD_EVIDENCE_PRESUMED_LOCK] = "presumed-lock",
  [BD_EVIDENCE_NO_WAKER] = "no-waker",
  [BD_EVIDENCE_OTHER_CLIENT] = "other-client",
  NULL,
};

static const char *const sentences[] = {
  [BD_EVIDENCE_RECORDED] = N_ ("An id or a recorded stack joins the two ends."),
  [BD_EVIDENCE_TIMING] = N_ (
      "This link is inferred from order and timing: the recording has no id that joins its ends."),
  [BD_EVIDENCE_ONLY_CANDIDATE] =
      N_ ("Nothing else that could have started this ran since the thread was last idle."),
  [BD_EVIDENCE_OTHERS_ACQUITTED] =
      N_ ("Other scripts ran as well, but they usually run without being followed by such a task."),
  [BD_EVIDENCE_CANDIDATES_AGREE] = N_ (
      "Several tasks could have started this. All of them lead back to the same origin, and the likeliest is shown."),
  [BD_EVIDENCE_ONLY_PENDING] =
      N_ ("This was the only request or message of its kind that was waiting for an answer."),
  [BD_EVIDENCE_QUEUE_ORDER] = N_ (
      "Messages are handled in the order in which they were posted, and as many were handled here as were posted."),
  [BD_EVIDENCE_DEFAULT_ACTION] = N_ (
      "The browser dispatches this event in answer to an input, and one had just been handled."),
  [BD_EVIDENCE_TIMER_DELAY] =
      N_ ("Only this script ran at the time at which the timer, going by its delay, was set."),
  [BD_EVIDENCE_ONLY_RECENT] =
      N_ ("Only this script ran in the 50 ms before the database answered."),
  [BD_EVIDENCE_ATTRIBUTED] = N_ (
      "The browser puts this work down to the same input, which rules out the other candidates."),
  [BD_EVIDENCE_INPUT_ONLY] = N_ (
      "The browser puts this work down to the input, but the steps between the two are unknown."),
  [BD_EVIDENCE_PAGE_LOAD] = N_ (
      "A loading page waits for its document, its styles and its blocking scripts, and this was the last of them to be ready."),
  [BD_EVIDENCE_SCRIPT_URL] = N_ (
      "A background thread parsed the script of this request, and the page heard of it only afterwards."),
  [BD_EVIDENCE_INVALIDATION] = N_ ("This task changed the page, so the frame had to lay it out."),
  [BD_EVIDENCE_AMBIGUOUS] =
      N_ ("Several tasks could have started this, and they do not lead back to the same origin."),
  [BD_EVIDENCE_CHILD_EXIT] = N_ (
      "No wake-up is recorded for an exit. This child process was the last to end during the wait."),
  [BD_EVIDENCE_THREAD_EXIT] =
      N_ ("No wake-up is recorded for an exit. This thread was the last to end during the join."),
  [BD_EVIDENCE_UNFLAGGED_WAKE_UP] = N_ (
      "The wake-up came while the other thread ran. The file does not say whether an interrupt caused it."),
  [BD_EVIDENCE_INTERRUPTION] = N_ (
      "The wake-up is recorded. The waker had been idle and only interrupted this thread, so the path follows it just for the length of the wait."),
  [BD_EVIDENCE_SHARED_SERVER] = N_ (
      "The wake-up is recorded. The server was already at work for others, so the path follows it just for the length of the wait."),
  [BD_EVIDENCE_PENDING_REQUEST] = N_ (
      "The server answered when a timeout woke it. Other clients woke it meanwhile, but this request had been waiting since before them."),
  [BD_EVIDENCE_PRESUMED_LOCK] = N_ (
      "The stack does not say what kind of wait this is. The waker had not been given work by this thread, so it is taken for the holder of a lock."),
  [BD_EVIDENCE_NO_WAKER] = N_ (
      "No recorded thread ended this wait. It timed out, or what it waited for lies outside the recording."),
  [BD_EVIDENCE_OTHER_CLIENT] = N_ (
      "The thread waited for a server, which was last woken by another client. What this request waited for until then is unknown."),
};

G_STATIC_ASSERT (G_N_ELEMENTS (sentences) + 1 == G_N_ELEMENTS (bd_link_evidence_words));

const char *
bd_link_evidence_describe (BdLinkEvidence self)
{
  return _ (sentences[self]);
}
