#pragma once

#include "formats/common/bd-inference.h"

/* The stages that turn a trace into its causal graph: Chromium's by the events that it is known to
 * write, and any other by its flow events. Only Chromium's has any events in the linker.
 */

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
  DO (YIELD, "ScheduleYieldContinuation") \
  DO (RESUME, "RunYieldContinuation") \
  DO (ASYNC_TASK, "v8::Debugger::AsyncTaskRun") \
  DO (SOCKET_MESSAGE, "WebSocketReceive") \
  DO (ATTRIBUTION, "SoftNavigationContext::AddedModifiedNodeInAnimationFrame") \
  DO (SEND_REQUEST, "ResourceSendRequest") \
  DO (RESPONSE, "ResourceReceiveResponse") \
  DO (DATA, "ResourceReceivedData") \
  DO (FINISH, "ResourceFinish") \
  DO (BACKGROUND_PARSE, "v8.parseOnBackground") \
  DO (BACKGROUND_WAIT, "v8.parseOnBackgroundWaiting") \
  DO (EVALUATE_SCRIPT, "EvaluateScript") \
  DO (EVALUATE_MODULE, "v8.evaluateModule") \
  DO (FUNCTION_CALL, "FunctionCall") \
  DO (MICROTASKS, "RunMicrotasks") \
  DO (NAVIGATION, "navigationStart") \
  DO (COMMIT, "CommitLoad") \
  DO (PARSE, "ParseHTML") \
  DO (PARSED, "MarkDOMContent") \
  DO (INVALIDATE, "InvalidateLayout") \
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
  BD_FOR_EACH_LINK_EVENT (BD_LINK_ENUMERATOR) BD_N_LINK_KINDS,
} BdLinkKind;

/* A resource that a document cannot be painted without. */
typedef struct
{
  const BdLinkEvent *send;
  const BdLinkEvent *finish;     /* may be NULL */
  const BdLinkEvent *evaluation; /* may be NULL */
} BdBlockingResource;

typedef BD_COLUMN (BdBlockingResource) BdBlockingResources;

/* Whether @marker was set by the traced program. */
gboolean
bd_trace_is_user_mark (const BdProfile *profile, gboolean is_chromium, const BdMarker *marker);

static inline const BdFunction *
bd_trace_get_function (const BdLinker *self, const BdSpan *span)
{
  return &self->profile->functions[bd_profile_get_stack_function (self->profile, span->stack)];
}

#define BD_DECIMALS_US 3
#define BD_DECIMALS_MS 6
#define BD_DECIMALS_S 9

/* Gives nanoseconds, small enough to add a few of them up, or -1 for what is absent or negative. */
static inline gint64
bd_trace_get_time (BdSlice json, const char *path, guint decimals)
{
  gint64 time_ns = bd_json_path_get_scaled (json, path, decimals, -1);

  return time_ns >= 0 && time_ns <= BD_TIME_LIMIT / 2 ? time_ns : -1;
}

/* "@action app.js", after the URL at @path; or the file's name alone if @action is NULL. */
BdCausalName
bd_trace_add_file_name (BdLinker *self, const char *action, BdSlice json, const char *path);

/* Chromium may write the start of a link after another thread has taken it up. If the sender of
 * @edge was running by @effect_ns, this moves the start back to that time.
 */
void bd_trace_mend_late_cause (const BdLinker *self, BdEdge *edge, gint64 effect_ns);

/* The stages, in order. */
void bd_trace_name_tasks (BdLinker *self, BdTrackIndex index);
void bd_trace_link_inputs (BdLinker *self);

/* Returns whether the trace has Chromium's flows for posted tasks. */
gboolean bd_trace_link_flows (BdLinker *self, gboolean is_chromium);
void bd_trace_link_callbacks (BdLinker *self);

/* The first fills @resources for the second. */
void bd_trace_link_requests (BdLinker *self, BdBlockingResources *resources);
void bd_trace_link_documents (BdLinker *self, const BdBlockingResources *resources);

/* With flows for posted tasks, only the frames are left to infer. */
void bd_trace_infer_links (BdLinker *self, gboolean has_task_flows);
void bd_trace_add_marks (BdLinker *self, gboolean is_chromium);
