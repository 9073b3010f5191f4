#pragma once

#include "formats/common/bd-inference.h"

/* The stages that turn Firefox's markers into the causal graph. docs/backtrack-firefox.md lists the
 * links.
 */

/* What a marker means for causes. */
typedef enum
{
  BD_GECKO_NOTHING,

  /* These run on their thread, and so make up its tasks. */
  BD_GECKO_WORK,
  BD_GECKO_DOM_EVENT,
  BD_GECKO_TIMER,
  BD_GECKO_MICROTASKS,
  BD_GECKO_JOB, /* ends a flow: one microtask, or any runnable in Nightly */
  BD_GECKO_CHANNEL_EVENT,
  BD_GECKO_TICK,
  BD_GECKO_FRAME_CALLBACKS,
  BD_GECKO_RESTYLE, /* its cause is the change that made it necessary */
  BD_GECKO_PAINT,
  BD_GECKO_SCRIPT_STEP,
  BD_GECKO_PARSE,
  BD_GECKO_LOAD_STAGE,

  /* These only say that something happened. */
  BD_GECKO_FLOW_START,
  BD_GECKO_POST, /* a runnable was put in a queue; in Nightly, that starts a flow too */
  BD_GECKO_AWAKE,
  BD_GECKO_POST_TO_WORKER,
  BD_GECKO_BACKGROUND_COMPILE,
  BD_GECKO_NETWORK,
  BD_GECKO_IPC,
  BD_GECKO_MARK,
  BD_GECKO_NAVIGATION,
  BD_GECKO_FIRST_PAINT,
} BdGeckoKind;

#define BD_GECKO_LAST_TASK_KIND BD_GECKO_LOAD_STAGE
#define BD_GECKO_N_KINDS (BD_GECKO_FIRST_PAINT + 1)

/* When the marker's stack was taken, which is when its work was asked for; or BD_TIME_NEVER. */
gint64 bd_gecko_get_cause_time (const BdLinker *self, const BdLinkEvent *event);

/* Returns the name of the innermost label or script in the marker's stack, such as
 * "MessagePort.postMessage". It is empty for a stack that has none, and NULL without a stack.
 */
const char *bd_gecko_get_label (const BdLinker *self, const BdLinkEvent *event);

/* Whether @event is a DOM event of @type that no script dispatched. */
gboolean bd_gecko_is_event (const BdLinker *self, const BdLinkEvent *event, const char *type);

static inline gboolean
bd_gecko_is_worker (const BdLinker *self, BdTrackIndex track)
{
  return g_str_has_prefix (bd_profile_get_string (self->profile, self->profile->tracks[track].name),
                           "DOM Worker");
}

/* Since when the thread had been busy without a break as @task began. What arrived while it was
 * idle would have run at once, so the wait for @task is queueing from then on at the earliest.
 */
gint64 bd_gecko_get_busy_since (const BdLinker *self, BdTaskIndex task);

/* Adds @edge, unless it leads nowhere or stays within one task. */
void bd_gecko_add_edge (BdLinker *self, const BdEdge *edge, BdLinkRank rank);

/* Returns the script that made @post, as a candidate. Its task is BD_NONE if no script did. */
BdCandidate bd_gecko_find_poster (const BdInference *inference, const BdLinkEvent *post);

/* Adds to @group, unless the last post that was added is of the same run of a script. */
void
bd_gecko_add_post (const BdInference *inference, BdPosts *posts, BdCandidate poster, guint32 group);

/* A request, as the thread that made it saw it. */
typedef struct
{
  gint64 start_ns;
  gint64 first_byte_ns;
  gint64 last_byte_ns;
  gint64 delivered_ns;
  BdTrackIndex track;
  BdTaskIndex sender;
  BdTaskIndex receiver;
  guint32 request; /* in the graph */
  BdCausalName name;
  const char *url;
  const char *mime_type;
} BdGeckoFetch;

typedef BD_COLUMN (BdGeckoFetch) BdGeckoFetches;

/* Fills @fetches, by start, and links each response to its request. */
void bd_gecko_link_fetches (BdInference *inference, BdGeckoFetches *fetches);

/* An edge to @target, which needed the bytes of @fetch that had come by @arrived_ns. */
BdEdge bd_gecko_fetch_make_edge (const BdGeckoFetch *fetch,
                                 const BdLinker *linker,
                                 gint64 arrived_ns,
                                 BdTaskIndex target);

/* The steps of the translation, in order. */
void bd_gecko_add_inputs_and_marks (BdLinker *self);
void bd_gecko_link_jobs (BdLinker *self);
void bd_gecko_link_ipc (BdLinker *self);
void bd_gecko_link_loading (BdLinker *self, const BdGeckoFetches *fetches);
void bd_gecko_link_callbacks (BdInference *inference);
void bd_gecko_ask_for_default_actions (BdInference *inference);
void bd_gecko_ask_for_messages (BdInference *inference);
void bd_gecko_ask_for_database_events (BdInference *inference);
void bd_gecko_ask_for_jobs (BdInference *inference, const BdGeckoFetches *fetches);
