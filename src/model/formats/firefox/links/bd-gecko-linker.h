#pragma once

#include "profile/bd-causal-builder.h"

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

/* Of two edges into a task, the walk takes that of the higher rank. */
typedef enum
{
  BD_GECKO_RANK_GUESS,
  BD_GECKO_RANK_IPC,
  BD_GECKO_RANK_FLOW,
  BD_GECKO_RANK_LOADING,
  BD_GECKO_RANK_CALLBACK,
  BD_GECKO_RANK_INTERACTION,
} BdGeckoRank;

typedef struct
{
  gint64 start_ns;
  const BdMarker *marker;
  BdTrackIndex track;
  gboolean is_in_script; /* a handler or a script was running when it began */
} BdGeckoEvent;

typedef BD_COLUMN (BdGeckoEvent) BdGeckoEvents;

typedef enum
{
  BD_GECKO_TASK_RUNS_SCRIPT = 1 << 0,
  BD_GECKO_TASK_HAS_INPUT = 1 << 1,
  BD_GECKO_TASK_IS_TICK = 1 << 2,
  BD_GECKO_TASK_PAINTS = 1 << 3,
  BD_GECKO_TASK_IS_LINKED = 1 << 4,
  BD_GECKO_TASK_GETS_RESPONSE = 1 << 5,
} BdGeckoTaskFlags;

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  BdAllocator *allocator;
  BdGeckoEvents events[BD_GECKO_N_KINDS]; /* each by start */

  /* These are set once the tasks are sealed. */
  const BdCausalGraph *graph;
  guint8 *task_flags;
} BdGeckoLinker;

#define BD_GECKO_FOR_EACH(event, self, kind)                                                       \
  for (const BdGeckoEvent *event = (self)->events[kind].items;                                     \
       event != NULL && event < (self)->events[kind].items + (self)->events[kind].len; event++)

/* Sorts the markers into kinds, and makes and seals the tasks. Returns FALSE on failure. */
gboolean
bd_gecko_linker_init (BdGeckoLinker *self, const BdProfile *profile, BdCausalBuilder *builder);
void bd_gecko_linker_clear (BdGeckoLinker *self);

BdSlice bd_gecko_get_payload (const BdGeckoLinker *self, const BdGeckoEvent *event);

/* A field's text, looked up if the file gives it as the index of a string. */
BdSlice bd_gecko_get_text (const BdGeckoLinker *self, const BdGeckoEvent *event, const char *key);

/* When the marker's stack was taken, which is when its work was asked for; or BD_TIME_NEVER. */
gint64 bd_gecko_get_cause_time (const BdGeckoLinker *self, const BdGeckoEvent *event);

/* The task in which @event starts, or BD_NONE. */
BdTaskIndex bd_gecko_get_task (const BdGeckoLinker *self, const BdGeckoEvent *event);

/* Returns the nearest task before @task on its thread that has one of @flags, or BD_NONE. It gives
 * up once the thread was idle for @max_idle_ns in all, or after a few tasks.
 */
BdTaskIndex bd_gecko_find_recent_task (const BdGeckoLinker *self,
                                       BdTaskIndex task,
                                       BdGeckoTaskFlags flags,
                                       gint64 max_idle_ns);

/* Since when the thread had been busy without a break as @task began. What arrived while it was
 * idle would have run at once, so the wait for @task is queueing from then on at the earliest.
 */
gint64 bd_gecko_get_busy_since (const BdGeckoLinker *self, BdTaskIndex task);

/* Adds @edge, unless it leads nowhere or stays within one task. */
void bd_gecko_add_edge (BdGeckoLinker *self, const BdEdge *edge, BdGeckoRank rank);

static inline gboolean
bd_gecko_task_has (const BdGeckoLinker *self, BdTaskIndex task, BdGeckoTaskFlags flags)
{
  return task != BD_NONE && (self->task_flags[task] & flags) != 0;
}

/* The steps of the translation, in order. */
void bd_gecko_add_inputs_and_marks (BdGeckoLinker *self);
void bd_gecko_link_callbacks (BdGeckoLinker *self);
void bd_gecko_link_flows (BdGeckoLinker *self);
void bd_gecko_link_loading (BdGeckoLinker *self);
void bd_gecko_guess_links (BdGeckoLinker *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdGeckoLinker, bd_gecko_linker_clear)
