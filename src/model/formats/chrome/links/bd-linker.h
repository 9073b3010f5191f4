#pragma once

#include "io/json/bd-json-path.h"
#include "profile/bd-causal-builder.h"

/* The state that the stages of a trace's translation share. */

/* The events that links are made of, with Chromium's names for them. */
/* clang-format off */
#define BD_FOR_EACH_LINK_EVENT(DO) \
  DO (EVENT_TIMING, "EventTiming") \
  DO (EVENT_DISPATCH, "EventDispatch") \
  DO (TIMER_INSTALL, "TimerInstall") \
  DO (TIMER_FIRE, "TimerFire") \
  DO (POST_MESSAGE, "SchedulePostMessage") \
  DO (HANDLE_MESSAGE, "HandlePostMessage") \
  DO (REQUEST_FRAME, "RequestAnimationFrame") \
  DO (FIRE_FRAME, "FireAnimationFrame") \
  DO (REQUEST_IDLE, "RequestIdleCallback") \
  DO (FIRE_IDLE, "FireIdleCallback") \
  DO (POST_TASK, "SchedulePostTaskCallback") \
  DO (RUN_POSTED_TASK, "RunPostTaskCallback") \
  DO (SEND_REQUEST, "ResourceSendRequest") \
  DO (RESPONSE, "ResourceReceiveResponse") \
  DO (DATA, "ResourceReceivedData") \
  DO (FINISH, "ResourceFinish") \
  DO (BACKGROUND_PARSE, "v8.parseOnBackground") \
  DO (BACKGROUND_WAIT, "v8.parseOnBackgroundWaiting") \
  DO (EVALUATE_SCRIPT, "EvaluateScript") \
  DO (FUNCTION_CALL, "FunctionCall") \
  DO (MICROTASKS, "RunMicrotasks") \
  DO (NAVIGATION, "navigationStart") \
  DO (COMMIT, "CommitLoad") \
  DO (PARSE, "ParseHTML") \
  DO (PARSED, "MarkDOMContent") \
  DO (INVALIDATE_STYLE, "ScheduleStyleRecalculation") \
  DO (INVALIDATE_LAYOUT, "InvalidateLayout") \
  DO (BEGIN_FRAME, "BeginMainThreadFrame") \
  DO (ANIMATION_FRAME, "AnimationFrame") \
  DO (PAINT, "Paint") \
  DO (PAINT_CONTENT, "PaintTimingVisualizer::LayoutObjectPainted") \
  DO (FIRST_PAINT, "firstPaint") \
  DO (FIRST_CONTENT, "firstContentfulPaint") \
  DO (LARGEST_CONTENT, "largestContentfulPaint::Candidate") \
  DO (CONTENT_LOADED, "domContentLoadedEventEnd") \
  DO (LOADED, "loadEventEnd") \
  DO (TIME_STAMP, "TimeStamp") \
  DO (BLOCKING_CALL, "ScopedBlockingCall") \
  DO (BLOCKING_SYNC, "ScopedBlockingCallWithBaseSyncPrimitives")
/* clang-format on */

#define BD_LINK_ENUMERATOR(id, name) BD_LINK_##id,

typedef enum
{
  BD_LINK_NOTHING,
  BD_FOR_EACH_LINK_EVENT (BD_LINK_ENUMERATOR) BD_N_LINK_TYPES,
} BdLinkType;

/* Where several edges explain a point, the more specific kind of evidence wins. */
typedef enum
{
  BD_RANK_GUESS,
  BD_RANK_SCRIPT,
  BD_RANK_FLOW,
  BD_RANK_LOADING,
  BD_RANK_FIRST_PAINT,
  BD_RANK_CALLBACK,
  BD_RANK_INTERACTION,
} BdLinkRank;

typedef enum
{
  BD_TASK_IS_LINKED = 1 << 0,
  BD_TASK_HAS_INPUT = 1 << 1,
  BD_TASK_HAS_SCRIPT = 1 << 2,
  BD_TASK_HAS_MICROTASKS = 1 << 3,
  BD_TASK_IS_FRAME = 1 << 4,
} BdTaskTraits;

/* A span or a marker. */
typedef struct
{
  gint64 time_ns;
  gint64 end_ns;
  BdTrackIndex track;
  BdTaskIndex task; /* that holds its start, or BD_NONE */
  BdPayloadId payload;
  gboolean is_in_script; /* known only for spans */
} BdLinkEvent;

typedef BD_COLUMN (BdLinkEvent) BdLinkEvents;

#define BD_FOR_EACH_EVENT(event, linker, type)                                                     \
  for (const BdLinkEvent *event = (linker)->events[type].items;                                    \
       event != NULL && event < (linker)->events[type].items + (linker)->events[type].len;         \
       event++)

/* A resource that a document cannot be painted without. */
typedef struct
{
  const BdLinkEvent *send;
  const BdLinkEvent *finish;     /* may be NULL */
  const BdLinkEvent *evaluation; /* may be NULL */
} BdBlockingResource;

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  BdAllocator *allocator;
  const BdCausalGraph *graph; /* its tasks */
  gboolean is_chromium;
  gboolean has_task_flows;

  guint8 *types;                        /* the BdLinkType of each of the profile's strings */
  guint8 *traits;                       /* the BdTaskTraits of each task */
  BdLinkEvents events[BD_N_LINK_TYPES]; /* by time; only for Chromium, and not FunctionCall */
  BD_COLUMN (BdBlockingResource) blocking_resources;
} BdLinker;

/* Makes the tasks and collects the events. Returns FALSE when memory runs out. */
gboolean bd_linker_init (BdLinker *self, const BdProfile *profile, BdCausalBuilder *builder);
void bd_linker_clear (BdLinker *self);

void bd_linker_add_edge (BdLinker *self, const BdEdge *edge);

/* Returns the first event of @type at or after @time_ns, as an index. */
guint32 bd_linker_seek (const BdLinker *self, BdLinkType type, gint64 time_ns);

/* Whether @marker was set by the traced program. */
gboolean bd_linker_is_user_mark (const BdLinker *self, const BdMarker *marker);

static inline gboolean
bd_linker_task_has (const BdLinker *self, BdTaskIndex task, BdTaskTraits traits)
{
  return task != BD_NONE && (self->traits[task] & traits) != 0;
}

static inline BdSlice
bd_linker_get_payload (const BdLinker *self, const BdLinkEvent *event)
{
  return bd_profile_get_payload (self->profile, event->payload);
}

static inline BdSlice
bd_linker_get_text (const BdLinker *self, const BdLinkEvent *event, const char *path)
{
  return bd_json_path_get_text (bd_linker_get_payload (self, event), path);
}

static inline guint64
bd_linker_get_key (const BdLinker *self, const BdLinkEvent *event, const char *path)
{
  return bd_hash_bytes (bd_linker_get_text (self, event, path));
}

static inline const BdFunction *
bd_linker_get_function (const BdLinker *self, const BdSpan *span)
{
  return &self->profile->functions[bd_profile_get_stack_function (self->profile, span->stack)];
}

#define BD_DECIMALS_US 3
#define BD_DECIMALS_MS 6
#define BD_DECIMALS_S 9

/* Gives nanoseconds, small enough to add a few of them up, or -1 for what is absent or negative. */
static inline gint64
bd_link_get_time (BdSlice json, const char *path, guint decimals)
{
  gint64 time_ns = bd_json_path_get_scaled (json, path, decimals, -1);

  return time_ns >= 0 && time_ns <= BD_TIME_LIMIT / 2 ? time_ns : -1;
}

/* A payload's string as a name of the graph; 0 if it is absent. */
BdCausalName bd_linker_add_field (BdLinker *self, BdSlice json, const char *path);

/* "@action app.js", after the URL at @path; or the file's name alone if @action is NULL. */
BdCausalName
bd_linker_add_file_name (BdLinker *self, const char *action, BdSlice json, const char *path);

/* The stages, in order. */
void bd_linker_name_tasks (BdLinker *self);
void bd_linker_add_inputs (BdLinker *self);
void bd_linker_add_flows (BdLinker *self);
void bd_linker_add_callbacks (BdLinker *self);
void bd_linker_add_frames (BdLinker *self);
void bd_linker_add_requests (BdLinker *self);
void bd_linker_add_documents (BdLinker *self);
void bd_linker_guess_body_reads (BdLinker *self);
void bd_linker_add_marks (BdLinker *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdLinker, bd_linker_clear)
