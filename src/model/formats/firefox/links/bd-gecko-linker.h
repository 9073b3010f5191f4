#pragma once

#include "formats/common/bd-linker.h"

/* The stages that turn Firefox's markers into the causal graph. docs/backtrack-firefox.md lists the
 * links.
 */

#define BD_GECKO_MS G_GINT64_CONSTANT (1000000)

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

/* Returns the nearest task before @task on its thread that has one of @traits, or BD_NONE. It gives
 * up once the thread was idle for @max_idle_ns in all, or after a few tasks.
 */
BdTaskIndex bd_gecko_find_recent_task (const BdLinker *self,
                                       BdTaskIndex task,
                                       BdTaskTraits traits,
                                       gint64 max_idle_ns);

/* Since when the thread had been busy without a break as @task began. What arrived while it was
 * idle would have run at once, so the wait for @task is queueing from then on at the earliest.
 */
gint64 bd_gecko_get_busy_since (const BdLinker *self, BdTaskIndex task);

/* Adds @edge, unless it leads nowhere or stays within one task. */
void bd_gecko_add_edge (BdLinker *self, const BdEdge *edge, BdLinkRank rank);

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
void bd_gecko_link_fetches (BdLinker *self, BdGeckoFetches *fetches);

/* An edge to @target, which needed the bytes of @fetch that had come by @arrived_ns. */
BdEdge bd_gecko_fetch_make_edge (const BdGeckoFetch *fetch,
                                 const BdLinker *linker,
                                 gint64 arrived_ns,
                                 BdTaskIndex target);

/* The steps of the translation, in order. */
void bd_gecko_add_inputs_and_marks (BdLinker *self);
void bd_gecko_link_callbacks (BdLinker *self);
void bd_gecko_link_jobs (BdLinker *self);
void bd_gecko_link_ipc (BdLinker *self);
void bd_gecko_link_loading (BdLinker *self);
void bd_gecko_guess_links (BdLinker *self);
