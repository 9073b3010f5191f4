#pragma once

#include <glib.h>

/* What a link of the causal graph rests on. A link that is not recorded is inferred, and needs
 * evidence that excludes its other candidates. Running just before is no evidence.
 */
typedef enum
{
  BD_EVIDENCE_RECORDED,
  BD_EVIDENCE_TIMING, /* any other guess, and each one in files of older releases */
  BD_EVIDENCE_ONLY_CANDIDATE,
  BD_EVIDENCE_OTHERS_ACQUITTED,
  BD_EVIDENCE_CANDIDATES_AGREE,
  BD_EVIDENCE_ONLY_PENDING,
  BD_EVIDENCE_QUEUE_ORDER,
  BD_EVIDENCE_DEFAULT_ACTION,
  BD_EVIDENCE_TIMER_DELAY,
  BD_EVIDENCE_ONLY_RECENT,
  BD_EVIDENCE_ATTRIBUTED,
  BD_EVIDENCE_INPUT_ONLY,
  BD_EVIDENCE_PAGE_LOAD,
  BD_EVIDENCE_SCRIPT_URL,
  BD_EVIDENCE_INVALIDATION, /* never followed: it makes the frame related to the change */
  BD_EVIDENCE_AMBIGUOUS,    /* the edge has no source */
  BD_EVIDENCE_CHILD_EXIT,
  BD_EVIDENCE_THREAD_EXIT,
  BD_EVIDENCE_UNFLAGGED_WAKE_UP,
  BD_EVIDENCE_INTERRUPTION,
  BD_EVIDENCE_SHARED_SERVER,
  BD_EVIDENCE_PENDING_REQUEST,
  BD_EVIDENCE_PRESUMED_LOCK,
  BD_EVIDENCE_NO_WAKER,
  BD_EVIDENCE_OTHER_CLIENT,
} BdLinkEvidence;

/* Whether it says that the cause of a wait is unknown. */
static inline gboolean
bd_link_evidence_is_absent (BdLinkEvidence self)
{
  return self == BD_EVIDENCE_NO_WAKER || self == BD_EVIDENCE_OTHER_CLIENT ||
         self == BD_EVIDENCE_INPUT_ONLY;
}

/* The word for each value, for machines and saved files. NULL-terminated. */
extern const char *const bd_link_evidence_words[];

/* Returns a translated sentence, for the details of a segment. */
const char *bd_link_evidence_describe (BdLinkEvidence self);
