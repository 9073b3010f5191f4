#pragma once

#include "profile/bd-diagnostic.h"
#include "profile/bd-link-evidence.h"
#include "profile/bd-side-tables.h"

/* The side tables that say what caused what, in terms that know no format. Importers translate
 * their events into this graph (profile/bd-causal-builder.h), and Backtrack walks it
 * (analysis/backtrack).
 */

typedef guint32 BdTaskIndex;
typedef guint32 BdCausalName; /* a string of the graph, not of the profile; 0 is the empty one */

/* What a stretch of time was spent on. */
typedef enum
{
  BD_SEGMENT_RUN,
  BD_SEGMENT_QUEUE, /* ready to run, but not running */
  BD_SEGMENT_NETWORK,
  BD_SEGMENT_TIMER,
  BD_SEGMENT_FRAME, /* waiting for the display */
  BD_SEGMENT_LOCK,
  BD_SEGMENT_IO,
} BdSegmentKind;

#define BD_N_SEGMENT_KINDS (BD_SEGMENT_IO + 1)

/* A stretch of one thread that runs without returning to its queue. It includes both its ends.
 * Tasks of a thread may touch, but never overlap.
 */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdTrackIndex track;
  BdCausalName name; /* what ran: a handler, a script */
} BdTask;

/* @source did something at @at_ns that let @target run from @ready_ns on. The time between the two
 * is of the edge's kind, and that from @ready_ns to the start of @target is queueing.
 *
 * Of the edges whose scope holds its cursor, the walk takes that of the highest rank, then that
 * whose scope starts last, then that which was ready last.
 */
typedef struct
{
  gint64 at_ns;
  gint64 ready_ns;
  gint64 scope_start_ns; /* the part of @target that the edge explains, with both ends */
  gint64 scope_end_ns;
  BdTaskIndex source; /* BD_NONE when the wait is known, but not who began it */
  BdTaskIndex target;
  BdCausalName name; /* what was awaited: a URL, a timer, a message */
  guint32 request;   /* that @target delivers a part of, or BD_NONE */
  BdSegmentKind kind;
  gint16 rank;
  guint8 is_inferred; /* it follows from @evidence, once the graph is finished */
  BdLinkEvidence evidence;

  /* Where the thread of @target was blocked from the end of its last task until this woke it */
  guint8 ends_wait;
  guint8
      is_detour; /* @source explains only that wait, and the path then comes back to the thread */
  BdStackIndex wait_stack; /* or BD_NONE */

  /* For a detour: from the start of the wait to the time from which @source explains it. */
  BdRange unexplained;
} BdEdge;

/* A part of a task in which its thread did not run: a lock, I/O, a sleep (timer) or preemption
 * (queue). A lock that changed hands meanwhile is one wait for each holder.
 *
 * A wait that the path must leave the thread for, as for a condition, is no BdWait: the task ends
 * there, and an edge leads to the next.
 */
typedef struct
{
  gint64 start_ns;
  gint64 end_ns;
  BdTaskIndex task;
  BdSegmentKind kind;
  BdCausalName name;       /* of the lock or the file */
  BdStackIndex stack;      /* in which the thread blocked, or BD_NONE */
  BdTrackIndex holder;     /* BD_NONE if unknown; its tasks tell what it was doing */
  BdLinkEvidence evidence; /* for its kind and its holder */
} BdWait;

/* Where a path begins: a click, a key, a request to a server. */
typedef struct
{
  gint64 time_ns;     /* its own time stamp */
  gint64 dispatch_ns; /* when @task began to handle it */
  BdTaskIndex task;
  BdCausalName name;
  gint64 handled_ns; /* for how long from its dispatch it explains @task; 0 for all the rest */
} BdOrigin;

/* An input that is handled in a frame, as a move of the mouse is, does not cause the rest of it. */
static inline gboolean
bd_origin_explains (const BdOrigin *self, gint64 time_ns)
{
  return time_ns >= self->dispatch_ns &&
         (self->handled_ns == 0 || time_ns - self->dispatch_ns <= self->handled_ns);
}

typedef enum
{
  BD_OBJECTIVE_MARK,        /* set by the program */
  BD_OBJECTIVE_MILESTONE,   /* a paint or a stage of loading */
  BD_OBJECTIVE_INTERACTION, /* the end of the response to an input */
  BD_OBJECTIVE_LONG_TASK,   /* the end of a task that made its thread unresponsive */
  BD_OBJECTIVE_LONG_FRAME,
  BD_OBJECTIVE_POINT, /* chosen by the user; never in a graph */
} BdObjectiveKind;

/* Where a path ends. */
typedef struct
{
  gint64 time_ns;
  gint64
      task_time_ns; /* where in @task the walk starts; any time after it is waiting for a frame */
  BdTaskIndex task;
  BdCausalName name;
  BdObjectiveKind kind;
  gboolean has_length; /* it is the end of a stretch, such as a measure or a long task */
  gint64 length_ns;
  guint8 is_main; /* it is what the recording is about, as the end of a recorded command is */
} BdObjective;

/* Work that an objective needed, though perhaps not last. */
typedef struct
{
  gint64 time_ns; /* when it was done, in @task */
  guint32 objective;
  BdTaskIndex task;
  BdCausalName name;
} BdSubObjective;

/* The phases of a network request, in order of time. */
typedef enum
{
  BD_PHASE_QUEUEING, /* until the request is sent, when in none of the next three */
  BD_PHASE_DNS,
  BD_PHASE_CONNECT,
  BD_PHASE_TLS,
  BD_PHASE_SERVER, /* from sending the request until the first byte of the response */
  BD_PHASE_DOWNLOAD,
  BD_PHASE_DELIVERY, /* all has arrived, and waits for the thread that asked */
} BdPhase;

#define BD_N_PHASES (BD_PHASE_DELIVERY + 1)

/* The graph has no delivery, as the wait for the thread is its edge's own queueing. */
#define BD_N_NETWORK_PHASES (BD_PHASE_DOWNLOAD + 1)

typedef struct
{
  BdRange phases[BD_N_NETWORK_PHASES]; /* they do not overlap; an unknown one is empty */
  BdCausalName url;
} BdCausalRequest;

/* The two fields of a schema for one phase of a request. */
#define BD_PHASE_FIELDS(key, Type, phase)                                                          \
  { key "Start", offsetof (Type, phase.start_ns), BD_SCHEMA_TIME, BD_SCHEMA_OPTIONAL },            \
  {                                                                                                \
    key "End", offsetof (Type, phase.end_ns), BD_SCHEMA_TIME, BD_SCHEMA_OPTIONAL                   \
  }

/* Says that @name ends in the last part of a URL. Stripping can then recognise that part even after
 * a cut has dropped every event that had the URL.
 */
typedef struct
{
  BdCausalName name;
  BdCausalName url; /* only its scheme and its last part, as in "https:///app.js" */
} BdNameSource;

/* Readers see the rows of @table and their number, and the builder sees a column. */
#define BD_CAUSAL_TABLE(Type, table)                                                               \
  union                                                                                            \
  {                                                                                                \
    struct                                                                                         \
    {                                                                                              \
      Type const *table;                                                                           \
      guint32 n_##table;                                                                           \
    };                                                                                             \
    BD_COLUMN (Type) table##_column;                                                               \
  }

/* A profile that records no causes has a graph all the same, with no edges. */
typedef struct
{
  BdSideTables side;
  BdCausalName advice_json; /* see bd_causal_graph_get_advice() */

  BD_CAUSAL_TABLE (BdTask, tasks); /* by track, then by time */
  BD_CAUSAL_TABLE (BdEdge, edges); /* by target, then by rank, the scope's start and readiness */
  BD_CAUSAL_TABLE (BdWait, waits); /* by task, then by time; they lie in their task, and apart */
  BD_CAUSAL_TABLE (BdOrigin, origins);              /* by task, then by dispatch */
  BD_CAUSAL_TABLE (BdObjective, objectives);        /* by time */
  BD_CAUSAL_TABLE (BdSubObjective, sub_objectives); /* by objective, then by time */
  BD_CAUSAL_TABLE (BdCausalRequest, requests);
  BD_CAUSAL_TABLE (BdNameSource, name_sources);
  BD_CAUSAL_TABLE (const BdDiagnostic *, warnings); /* followed by NULL */
  BD_COLUMN (BdCausalName) advice_column; /* what each joined file advises, until it is finished */

  guint32 n_tracks;
  BdTaskIndex *track_starts; /* the first task of each track, and then n_tasks */
  guint32 *edge_starts;      /* the first edge into each task, and then n_edges */
} BdCausalGraph;

extern const BdSideTablesType bd_causal_graph_type;

/* Returns the graph, which is made on first use and belongs to @profile, or NULL on failure. */
static inline const BdCausalGraph *
bd_causal_graph_get (const BdProfile *profile, GError **error)
{
  return bd_profile_get_side_tables (profile, &bd_causal_graph_type, error);
}

static inline const char *
bd_causal_graph_get_name (const BdCausalGraph *self, BdCausalName name)
{
  return bd_interner_get (&self->side.names, name).data;
}

/* Says how to record so that fewer origins are unknown. May be NULL. */
static inline const BdDiagnostic *
bd_causal_graph_get_advice (const BdCausalGraph *self)
{
  return bd_diagnostic_from_json (bd_causal_graph_get_name (self, self->advice_json));
}

/* Returns the task that holds @time_ns, or BD_NONE. Of two that touch there, it is the later. */
BdTaskIndex
bd_causal_graph_find_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns);

/* Returns the first task of @track that ends after @time_ns, or track_starts[track + 1]. */
BdTaskIndex
bd_causal_graph_seek_task (const BdCausalGraph *self, BdTrackIndex track, gint64 time_ns);
