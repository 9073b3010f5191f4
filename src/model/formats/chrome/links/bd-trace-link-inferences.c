#include "formats/chrome/links/bd-trace-linker.h"

/* The questions about a Chromium trace: who posted a message to a port, which response settled a
 * promise, who shared a redraw, and why a frame was laid out.
 */

/* Chromium waits no longer than this for the frame after an input. */
#define MAX_DEFERRAL_NS (100 * BD_LINK_MS)

/* A timer that is due within a frame may stand in for an animation callback. */
#define MAX_REDRAW_DELAY_NS (17 * BD_LINK_MS)

/* So many scripts before a redraw are looked at, which keeps the search linear. */
#define MAX_SHARERS 100

typedef struct
{
  BdInference inference;
  BdPosts bodies;     /* by track */
  BdIdMap last_calls; /* from a track and a handler to the task of its last call */
  gboolean has_task_flows;
} Questions;

static guint64
hash_callback (const BdLinker *linker, const BdSpan *span)
{
  BdSlice data =
      bd_json_path_find (bd_profile_get_payload (linker->profile, span->payload), "data");

  return bd_hash_mix (bd_hash_mix (bd_hash_bytes (bd_json_path_get_text (data, "url")),
                                   (guint64) bd_json_path_get_int (data, "lineNumber", 0)),
                      (guint64) bd_json_path_get_int (data, "columnNumber", 0));
}

/* One script is all that a dispatch calls, or else one call, with the promise jobs that follow. */
static void
collect_scripts (BdInference *inference, BdTrackIndex index)
{
  const BdLinker *linker = inference->linker;
  const BdTrack *track = &linker->profile->tracks[index];
  const BdSpan *dispatch = NULL;
  BdScript *last = NULL;

  for (const BdSpan *span = track->spans; span < track->spans + track->n_spans; span++)
    {
      BdLinkKind kind = linker->kinds[bd_trace_get_function (linker, span)->name];

      if (last != NULL && span->start_ns < last->end_ns)
        continue;
      if (dispatch != NULL && span->start_ns >= dispatch->end_ns)
        dispatch = NULL;
      if (dispatch == NULL && (kind == BD_LINK_EVENT_DISPATCH || kind == BD_LINK_FIRE_FRAME))
        dispatch = span;
      if (!(linker->kind_traits[kind] & (BD_TASK_HAS_SCRIPT | BD_TASK_HAS_MICROTASKS)))
        continue;

      BdScript script = { span->start_ns, span->end_ns, index,
                          bd_causal_graph_find_task (linker->graph, index, span->start_ns), kind };

      if (last != NULL && last->task == script.task &&
          (dispatch != NULL ? last->start_ns >= dispatch->start_ns : kind == BD_LINK_MICROTASKS))
        {
          last->end_ns = span->end_ns;
          continue;
        }
      if (script.task == BD_NONE || !bd_column_reserve (linker->allocator, &inference->scripts, 1))
        continue;

      /* A framework has one handler for all events, so their type is a part of the callback. */
      if (kind == BD_LINK_FUNCTION_CALL || kind == BD_LINK_EVALUATE_SCRIPT)
        script.callback = bd_hash_mix (hash_callback (linker, span), index);
      if (dispatch != NULL)
        script.callback = bd_hash_mix (
            script.callback,
            bd_hash_bytes (bd_json_path_get_text (
                bd_profile_get_payload (linker->profile, dispatch->payload), "data.type")));

      last = &inference->scripts.items[inference->scripts.len++];
      *last = script;
    }
}

/* The message was posted since the thread last rested. What ran before the handler's last call was
 * a candidate for that call, which stands in for it.
 */
static void
ask_for_poster (Questions *self, const BdScript *script)
{
  BdInference *inference = &self->inference;
  const BdTask *tasks = inference->linker->graph->tasks;
  BdTaskIndex last = bd_id_map_get (&self->last_calls, script->track, script->callback);
  BdRange range = { inference->rests[script->task].end_ns, tasks[script->task].start_ns };

  if (last != BD_NONE)
    range.start_ns = MAX (range.start_ns, tasks[last].start_ns + 1);

  bd_inference_offer_scripts (inference, script->track, range);
  bd_id_map_set (&self->last_calls, inference->linker->allocator, script->track, script->callback,
                 script->task);
}

/* @script is the first of a task that nothing explains. If it is called for an event, it has no
 * candidates, but Chromium may still attribute it to an input.
 */
static void
ask_for_cause (Questions *self, const BdScript *script)
{
  BdInference *inference = &self->inference;
  BdEdge edge = bd_inference_make_edge (inference, script->task, -BD_TIME_LIMIT);
  gboolean is_job =
      script->callback == BD_LINK_MICROTASKS || script->callback == BD_LINK_EVALUATE_MODULE;

  if (is_job)
    {
      edge.name = bd_causal_builder_add_name (inference->linker->builder, "response body");
      edge.evidence = BD_EVIDENCE_ONLY_PENDING;
    }

  bd_inference_ask (inference, &edge, is_job ? BD_LINK_MICROTASKS : script->callback);
  if (is_job)
    bd_inference_offer_posts (inference, &self->bodies, script->track,
                              inference->rests[script->task].end_ns - BD_MAX_BODY_DELAY_NS);
  else if (!bd_linker_task_has (inference->linker, script->task, BD_TASK_HAS_DISPATCH))
    ask_for_poster (self, script);
}

/* Promises settle after fetch() and import(). XMLHttpRequest calls its handlers in the same task.
 */
static void
collect_bodies (Questions *self)
{
  static const char *const unread[] = { "Document", "Font", "Image", "Media", "Stylesheet", NULL };
  BdLinker *linker = self->inference.linker;
  g_auto (BdIdMap) is_unread = { 0 };

  BD_FOR_EACH_EVENT (send, linker, BD_LINK_SEND_REQUEST)
    if (bd_linker_is_one_of (bd_linker_get_text (linker, send, "data.resourceType"), unread))
      bd_id_map_set (&is_unread, linker->allocator, 0,
                     bd_linker_get_key (linker, send, "data.requestId"), TRUE);

  BD_FOR_EACH_EVENT (finish, linker, BD_LINK_FINISH)
    if (finish->task != BD_NONE && !bd_linker_task_has (linker, finish->task, BD_TASK_HAS_SCRIPT) &&
        bd_id_map_get (&is_unread, 0, bd_linker_get_key (linker, finish, "data.requestId")) ==
            BD_NONE)
      bd_column_append (linker->allocator, &self->bodies.rows,
                        (BdPost){ { linker->graph->tasks[finish->task].end_ns, finish->task, TRUE },
                                  finish->track });
}

/* The recorded edge of a callback that may be a redraw, with the scripts at its two ends. */
typedef struct
{
  guint32 edge;
  guint32 caller;
  guint32 callee;
} Request;

typedef struct
{
  BD_COLUMN (Request) rows;
  BdIdMap by_callback; /* has the callbacks of each caller and its callee */
  BdIdMap by_run;      /* has each caller, and the callback of its callee */
} Requests;

/* Returns the first script that runs in @range, or BD_NONE. */
static guint32
find_script (const BdInference *inference, BdTaskIndex task, BdRange range)
{
  guint32 index = bd_inference_seek_script (inference, inference->linker->graph->tasks[task].track,
                                            range.start_ns);

  return index < inference->scripts.len && inference->scripts.items[index].task == task &&
                 inference->scripts.items[index].start_ns <= range.end_ns
             ? index
             : BD_NONE;
}

static gboolean
may_be_redraw (const BdEdge *edge)
{
  return edge->rank == BD_RANK_CALLBACK && edge->source != BD_NONE &&
         (edge->kind == BD_SEGMENT_FRAME ||
          (edge->kind == BD_SEGMENT_TIMER && edge->ready_ns - edge->at_ns <= MAX_REDRAW_DELAY_NS));
}

static void
collect_requests (const BdInference *inference, Requests *requests)
{
  const BdCausalGraph *graph = inference->linker->graph;
  const BdScript *scripts = inference->scripts.items;
  BdAllocator *allocator = inference->linker->allocator;

  for (guint32 i = 0; i < graph->n_edges; i++)
    {
      const BdEdge *edge = &graph->edges[i];

      if (!may_be_redraw (edge))
        continue;

      guint32 caller = find_script (inference, edge->source, (BdRange){ edge->at_ns, edge->at_ns });
      guint32 callee = find_script (inference, edge->target,
                                    (BdRange){ edge->scope_start_ns + 1, edge->scope_end_ns });

      /* An animation that asks for its own next frame would have run without anyone else. A timer
       * that only settles a promise has no function to be known by.
       */
      if (caller == BD_NONE || callee == BD_NONE ||
          scripts[callee].callback == BD_LINK_MICROTASKS ||
          scripts[caller].callback == scripts[callee].callback)
        continue;

      bd_column_append (allocator, &requests->rows, (Request){ i, caller, callee });
      bd_id_map_set (&requests->by_callback, allocator, scripts[caller].callback,
                     scripts[callee].callback, TRUE);
      bd_id_map_set (&requests->by_run, allocator, caller, scripts[callee].callback, TRUE);
    }
}

/* Frameworks request one redraw for all changes until the next frame, and only the first change
 * leaves an event. So a script that ran while the request waited may share the callback, if it
 * requests that callback at other times and did not this time.
 */
static void
ask_for_sharers (BdInference *inference, const Requests *requests, Request request)
{
  const BdScript *scripts = inference->scripts.items;
  const BdEdge *recorded = &inference->linker->graph->edges[request.edge];
  guint64 callback = scripts[request.callee].callback;
  gboolean is_asked = FALSE;

  for (guint32 i = MAX (request.caller + 1, request.callee - MIN (request.callee, MAX_SHARERS));
       i < request.callee; i++)
    {
      if (bd_id_map_get (&requests->by_callback, scripts[i].callback, callback) == BD_NONE ||
          bd_id_map_get (&requests->by_run, i, callback) != BD_NONE)
        continue;

      if (!is_asked)
        {
          BdEdge open = *recorded;

          open.source = BD_NONE;
          open.rank = BD_RANK_SHARED_CALLBACK;
          bd_inference_ask (inference, &open, BD_LINK_FIRE_FRAME);
          is_asked = TRUE;
        }
      bd_inference_offer (inference, (BdCandidate){ scripts[i].end_ns, scripts[i].task, TRUE });
    }

  if (is_asked)
    bd_inference_offer_edge (inference, recorded);
}

static void
ask_for_shared_callbacks (BdInference *inference)
{
  Requests requests = { 0 };

  collect_requests (inference, &requests);
  for (guint32 i = 0; i < requests.rows.len; i++)
    ask_for_sharers (inference, &requests, requests.rows.items[i]);

  bd_column_clear (&requests.rows);
  bd_id_map_clear (&requests.by_callback);
  bd_id_map_clear (&requests.by_run);
}

/* Returns when a frame had dispatched its events and called its animation callbacks. */
static gint64
find_layout_start (const BdLinker *linker, const BdLinkEvent *frame)
{
  static const BdLinkKind kinds[] = { BD_LINK_EVENT_DISPATCH, BD_LINK_FIRE_FRAME };
  const BdTask *task = &linker->graph->tasks[frame->task];
  gint64 start_ns = task->start_ns;

  for (guint k = 0; k < G_N_ELEMENTS (kinds); k++)
    {
      const BdLinkEvents *events = &linker->events[kinds[k]];

      for (guint32 i = bd_linker_seek (linker, kinds[k], task->start_ns);
           i < events->len && events->items[i].start_ns < task->end_ns; i++)
        if (events->items[i].task == frame->task && !events->items[i].is_in_script)
          start_ns = MAX (start_ns, MIN (events->items[i].end_ns + 1, task->end_ns));
    }

  return start_ns;
}

/* A frame lays out what was invalidated on its thread since the frame before it did so. */
static void
ask_for_layouts (BdInference *inference)
{
  BdLinker *linker = inference->linker;
  const BdLinkEvents *events = &linker->events[BD_LINK_INVALIDATE];
  g_auto (BdIdMap) last_frames = { 0 };
  BD_COLUMN (BdCandidate) changes = { 0 };

  BD_FOR_EACH_EVENT (frame, linker, BD_LINK_BEGIN_FRAME)
    {
      BdTaskIndex last = bd_id_map_get (&last_frames, 0, frame->track);

      if (frame->task == BD_NONE || frame->task == last)
        continue;

      gint64 start_ns = find_layout_start (linker, frame);

      changes.len = 0;
      for (guint32 i = last != BD_NONE ? bd_linker_seek (linker, BD_LINK_INVALIDATE,
                                                         linker->graph->tasks[last].end_ns)
                                       : 0;
           i < events->len && events->items[i].start_ns < start_ns; i++)
        {
          const BdLinkEvent *change = &events->items[i];

          if (change->track == frame->track && change->task != BD_NONE &&
              (changes.len == 0 || changes.items[changes.len - 1].task != change->task))
            bd_column_append (linker->allocator, &changes,
                              (BdCandidate){ change->start_ns, change->task, TRUE });
        }

      bd_inference_ask_for_layout (inference, frame->task, start_ns,
                                   linker->graph->tasks[frame->task].start_ns, changes.items,
                                   changes.len);
      bd_id_map_set (&last_frames, linker->allocator, 0, frame->track, frame->task);
    }

  bd_column_clear (&changes);
}

/* Returns the first frame after @input, or BD_NONE if another input or too much time comes first.
 */
static BdTaskIndex
find_awaited_frame (const BdLinker *linker, BdTaskIndex input)
{
  const BdTask *tasks = linker->graph->tasks;
  BdTaskIndex end = linker->graph->track_starts[tasks[input].track + 1];

  for (BdTaskIndex task = input + 1;
       task < end && tasks[task].start_ns - tasks[input].end_ns < MAX_DEFERRAL_NS &&
       !bd_linker_task_has (linker, task, BD_TASK_HAS_INPUT);
       task++)
    if (bd_linker_task_has (linker, task, BD_TASK_IS_FRAME))
      return task;

  return BD_NONE;
}

/* After an input, Chromium holds other tasks back until the next frame. That pause is no rest. */
static void
forget_deferrals (BdInference *inference)
{
  const BdLinker *linker = inference->linker;
  BdRange *rests = inference->rests;
  BdTaskIndex frame = BD_NONE;

  for (BdTaskIndex task = 1; task < linker->graph->n_tasks; task++)
    {
      if (bd_linker_task_has (linker, task - 1, BD_TASK_HAS_INPUT))
        frame = find_awaited_frame (linker, task - 1);

      gboolean follows_rest = rests[task].end_ns == linker->graph->tasks[task].start_ns;

      if (!follows_rest || (frame != BD_NONE && task <= frame))
        rests[task] = rests[task - 1];
    }
}

static void
ask (Questions *self)
{
  BdInference *inference = &self->inference;
  BdLinker *linker = inference->linker;

  for (BdTrackIndex track = 0; track < linker->profile->n_tracks; track++)
    collect_scripts (inference, track);
  collect_bodies (self);
  forget_deferrals (inference);

  for (guint32 i = 0; !self->has_task_flows && i < inference->scripts.len; i++)
    if (!bd_linker_task_has (linker, inference->scripts.items[i].task,
                             BD_TASK_IS_EXPLAINED | BD_TASK_IS_FRAME))
      ask_for_cause (self, &inference->scripts.items[i]);
  ask_for_shared_callbacks (inference);
  ask_for_layouts (inference);

  /* Chromium follows an input through the tasks that it starts, to tell when a page changes its
   * view. It writes what it knows whenever one of them changes the document.
   */
  BD_FOR_EACH_EVENT (event, linker, BD_LINK_ATTRIBUTION)
    bd_inference_attribute (inference, event->task, event->start_ns,
                            bd_trace_get_time (bd_linker_get_payload (linker, event),
                                               "context.timeOrigin", BD_DECIMALS_US));
}

void
bd_trace_infer_links (BdLinker *self, gboolean has_task_flows)
{
  Questions questions = { .has_task_flows = has_task_flows };

  if (bd_inference_init (&questions.inference, self))
    {
      ask (&questions);
      bd_inference_solve (&questions.inference);
    }

  bd_inference_clear (&questions.inference);
  bd_posts_clear (&questions.bodies);
  bd_id_map_clear (&questions.last_calls);
}
