#pragma once

#include "io/json/bd-json-path.h"
#include "profile/bd-causal-builder.h"

/* The frame in which a format turns the events of a finished profile into its causal graph.
 *
 * The format numbers the kinds of event that it knows, from 1. It collects its events by kind, and
 * adds and seals the tasks. Each of its stages then goes through the events of a
 * few kinds and adds edges and objectives. What a stage learns about a task, it leaves in the
 * task's traits for the stages after it.
 */

#define BD_LINK_MS G_GINT64_CONSTANT (1000000)

/* Where several edges explain a point, the more specific kind of evidence wins. */
typedef enum
{
  BD_RANK_UNFOLLOWED = -1, /* another edge has the same scope */
  BD_RANK_GUESS,
  BD_RANK_SEQUENCE, /* one step is known to come after another, as a message does its sending */
  BD_RANK_FLOW,
  BD_RANK_LOADING,
  BD_RANK_FIRST_PAINT,
  BD_RANK_CALLBACK,
  BD_RANK_SHARED_CALLBACK, /* it also weighs the work that the callback may have done for others */
  BD_RANK_INTERACTION,
} BdLinkRank;

typedef enum
{
  BD_TASK_IS_EXPLAINED = 1 << 0, /* to its end, by an edge, a question or an input */
  BD_TASK_HAS_DISPATCH = 1 << 1, /* it delivers an event of a known kind */
  BD_TASK_HAS_INPUT = 1 << 2,    /* other than a move */
  BD_TASK_HAS_SCRIPT = 1 << 3,
  BD_TASK_HAS_MICROTASKS = 1 << 4,
  BD_TASK_HAS_RESPONSE = 1 << 5,
  BD_TASK_IS_FRAME = 1 << 6,
  BD_TASK_PAINTS = 1 << 7,
} BdTaskTraits;

/* A span or a marker. */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdTrackIndex track;
  BdStringId name;
  BdPayloadId payload;
  gboolean is_in_script; /* a handler or a script was running when it began */
  BdStackIndex stack;    /* of a marker of Firefox's */
  BdTaskIndex task;      /* that holds its start, or BD_NONE */
} BdLinkEvent;

typedef BD_COLUMN (BdLinkEvent) BdLinkEvents;

/* Work that a milestone had to wait for, such as a style sheet that blocks the first paint. */
typedef struct
{
  gint64 time_ns; /* the end of its task */
  gint64 done_ns; /* the end of its own work */
  BdTaskIndex task;
  BdCausalName name; /* as a sub-objective; 0 if it is none */
} BdGate;

typedef BD_COLUMN (BdGate) BdGates;

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  BdAllocator *allocator;

  guint8 *kinds;        /* of the events that are named by each of the profile's strings, or 0 */
  BdLinkEvents *events; /* for each kind */
  const BdTaskTraits *kind_traits; /* what an event of each kind tells about its task */
  guint n_kinds;

  /* These are set once the tasks are sealed. */
  const BdCausalGraph *graph;
  guint8 *traits; /* the BdTaskTraits of each task */
} BdLinker;

#define BD_FOR_EACH_EVENT(event, linker, kind)                                                     \
  for (const BdLinkEvent *event = (linker)->events[kind].items;                                    \
       event != NULL && event < (linker)->events[kind].items + (linker)->events[kind].len;         \
       event++)

/* Returns FALSE when memory runs out. Clear @self in either case. @n_kinds is at most 256. */
gboolean bd_linker_init (BdLinker *self,
                         const BdProfile *profile,
                         BdCausalBuilder *builder,
                         const BdTaskTraits *kind_traits,
                         guint n_kinds);
void bd_linker_clear (BdLinker *self);

/* Notes in BdLinker.kinds that events called @name are of @kind. */
void bd_linker_define (BdLinker *self, const char *name, guint kind);

/* Also sorts the events of each kind by start, and gives them their tasks. Returns FALSE when
 * memory runs out.
 */
gboolean bd_linker_seal_tasks (BdLinker *self);

/* Returns the index of the first event of @kind that starts at or after @time_ns. */
guint32 bd_linker_seek (const BdLinker *self, guint kind, gint64 time_ns);

/* A field's text as bd_json_path_get_text() gives it, or the string that the field is an index of.
 */
BdSlice bd_linker_get_text (const BdLinker *self, const BdLinkEvent *event, const char *path);

/* A payload's string as a name of the graph; 0 if it is absent. */
BdCausalName bd_linker_add_field (BdLinker *self, BdSlice json, const char *path);

/* Whether @text is one of the NULL-terminated @words. */
gboolean bd_linker_is_one_of (BdSlice text, const char *const *words);

/* Whether an event of @type tells only that the pointer has moved. */
gboolean bd_linker_is_move (BdSlice type);

/* Notes in the traits of its target what @edge explains. */
void bd_linker_note_edge (BdLinker *self, const BdEdge *edge);

/* Does nothing if the target of @edge is BD_NONE. */
void bd_linker_add_edge (BdLinker *self, const BdEdge *edge, BdLinkRank rank);

/* An input of @type that @task began to handle at @dispatch_ns. */
void bd_linker_add_origin (BdLinker *self,
                           BdTaskIndex task,
                           gint64 time_ns,
                           gint64 dispatch_ns,
                           BdSlice type);

/* A move of the pointer, which explains only the handlers that @event ran. */
void bd_linker_add_move (BdLinker *self, const BdLinkEvent *event, gint64 time_ns, BdSlice type);

/* The response to an input of @type ends at @shown. If that is in a later task than @handler, it is
 * in a frame that could have begun at @ready_ns. The name and the kind of @shown are filled in.
 */
void bd_linker_add_interaction (BdLinker *self,
                                BdSlice type,
                                BdTaskIndex handler,
                                gint64 ready_ns,
                                BdObjective shown);

/* An objective in the task that runs at @time_ns. @length_ns is that of the stretch which it ends,
 * or -1. One without a name is left out.
 */
void bd_linker_add_mark (BdLinker *self,
                         BdTrackIndex track,
                         gint64 time_ns,
                         gint64 length_ns,
                         BdCausalName name,
                         BdObjectiveKind kind);

/* Its sub-objectives are the named @gates that had opened by @time_ns. @gates may be NULL. */
void bd_linker_add_milestone (BdLinker *self,
                              BdTaskIndex task,
                              gint64 time_ns,
                              const char *name,
                              const BdGates *gates);

static inline BdSlice
bd_linker_get_payload (const BdLinker *self, const BdLinkEvent *event)
{
  return bd_profile_get_payload (self->profile, event->payload);
}

/* A hash of a field's text, for matching ids. */
static inline guint64
bd_linker_get_key (const BdLinker *self, const BdLinkEvent *event, const char *path)
{
  return bd_hash_bytes (bd_linker_get_text (self, event, path));
}

/* Whether @task has any of @traits. It may be BD_NONE, here and below. */
static inline gboolean
bd_linker_task_has (const BdLinker *self, BdTaskIndex task, BdTaskTraits traits)
{
  return task != BD_NONE && (self->traits[task] & traits) != 0;
}

static inline void
bd_linker_mark_task (BdLinker *self, BdTaskIndex task, BdTaskTraits traits)
{
  if (task != BD_NONE)
    self->traits[task] |= (guint8) traits;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdLinker, bd_linker_clear)
