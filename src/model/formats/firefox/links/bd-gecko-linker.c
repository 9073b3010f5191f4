#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-tokens.h"
#include "formats/firefox/bd-firefox-finders.h"

/* Searches back through a thread's tasks, or up a stack, stop here, which keeps linking linear. */
#define MAX_LOOK_BACK 64

/* A shorter gap between two tasks is the event loop's own work. */
#define MAX_BREAK_NS (BD_LINK_MS / 2)

/* A response is stamped just before the runnable that handles it opens its marker. */
#define RESPONSE_LEAD_NS (BD_LINK_MS / 50)

static const struct
{
  const char *name;
  BdGeckoKind kind;
} known_markers[] = {
  { "CCSlice", BD_GECKO_WORK },
  { "DoFlushPendingNotifications", BD_GECKO_WORK },
  { "ForgetSkippable", BD_GECKO_WORK },
  { "GCMinor", BD_GECKO_WORK },
  { "GCSlice", BD_GECKO_WORK },
  { "GetService", BD_GECKO_WORK },
  { "IPCDispatch", BD_GECKO_WORK },
  { "LongIdleTask", BD_GECKO_WORK },
  { "LongTask", BD_GECKO_WORK },
  { "ModuleEvaluation", BD_GECKO_WORK },
  { "requestIdleCallback callback", BD_GECKO_TIMER },
  { "DOMEvent", BD_GECKO_DOM_EVENT },
  { "setTimeout callback", BD_GECKO_TIMER },
  { "Perform microtasks", BD_GECKO_MICROTASKS },
  { "RunMicroTask", BD_GECKO_JOB },
  { "RunMicroTaskRunnable", BD_GECKO_JOB },
  { "Runnable", BD_GECKO_JOB },
  { "ChannelEvent", BD_GECKO_CHANNEL_EVENT },
  { "RefreshDriverTick", BD_GECKO_TICK },
  { "requestAnimationFrame callbacks", BD_GECKO_FRAME_CALLBACKS },
  { "Styles", BD_GECKO_RESTYLE },
  { "Reflow (sync)", BD_GECKO_RESTYLE },
  { "Reflow (interruptible)", BD_GECKO_RESTYLE },
  { "ViewManagerFlush", BD_GECKO_PAINT },
  { "ScriptCompileMainThread", BD_GECKO_SCRIPT_STEP },
  { "ScriptInstantiation", BD_GECKO_SCRIPT_STEP },
  { "ScriptExecution", BD_GECKO_SCRIPT_STEP },
  { "HTMLParserTreeOps", BD_GECKO_PARSE },
  { "DOMContentLoaded", BD_GECKO_LOAD_STAGE },
  { "Load", BD_GECKO_LOAD_STAGE },
  { "CycleCollectedJSContext::DispatchToMicroTask", BD_GECKO_FLOW_START },
  { "EventQueueInternal::PutEvent", BD_GECKO_POST },
  { "JS::EnqueueJob", BD_GECKO_FLOW_START },
  { "SimpleTaskQueue::AddTask", BD_GECKO_FLOW_START },
  { "TaskController::AddTask", BD_GECKO_POST },
  { "TaskQueue::DispatchLocked", BD_GECKO_FLOW_START },
  { "Awake", BD_GECKO_AWAKE },
  { "Worker.postMessage", BD_GECKO_POST_TO_WORKER },
  { "ScriptCompileOffThread", BD_GECKO_BACKGROUND_COMPILE },
  { "UserTiming", BD_GECKO_MARK },
  { "Navigation::Start", BD_GECKO_NAVIGATION },
  { "FirstContentfulPaint", BD_GECKO_FIRST_PAINT },
};

static const BdTaskTraits kind_traits[BD_GECKO_N_KINDS] = {
  [BD_GECKO_DOM_EVENT] = BD_TASK_HAS_SCRIPT,   [BD_GECKO_TIMER] = BD_TASK_HAS_SCRIPT,
  [BD_GECKO_MICROTASKS] = BD_TASK_HAS_SCRIPT,  [BD_GECKO_FRAME_CALLBACKS] = BD_TASK_HAS_SCRIPT,
  [BD_GECKO_SCRIPT_STEP] = BD_TASK_HAS_SCRIPT, [BD_GECKO_TICK] = BD_TASK_IS_FRAME,
  [BD_GECKO_PAINT] = BD_TASK_PAINTS,           [BD_GECKO_CHANNEL_EVENT] = BD_TASK_HAS_DISPATCH,
};

gint64
bd_gecko_get_cause_time (const BdLinker *self, const BdLinkEvent *event)
{
  gint64 time_ns =
      bd_json_path_get_scaled (bd_linker_get_payload (self, event), "cause.time", 6, BD_TIME_NEVER);

  return time_ns >= self->profile->range.start_ns && time_ns <= event->start_ns ? time_ns
                                                                                : BD_TIME_NEVER;
}

const char *
bd_gecko_get_label (const BdLinker *self, const BdLinkEvent *event)
{
  const BdProfile *profile = self->profile;
  BdStackIndex stack = event->stack;

  if (stack == BD_NONE)
    return NULL;

  for (guint n = 0; stack != BD_NONE && n < MAX_LOOK_BACK;
       stack = profile->stack_parents[stack], n++)
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];
      const char *name = bd_profile_get_function_name (profile, frame->function);

      /* These two are at the bottom of every stack. */
      if (frame->address_kind == BD_ADDRESS_NONE)
        return g_str_equal (name, "(root)") || g_str_has_prefix (name, "XRE") ? "" : name;
    }

  return "";
}

gboolean
bd_gecko_is_event (const BdLinker *self, const BdLinkEvent *event, const char *type)
{
  return !event->is_in_script && event->task != BD_NONE &&
         bd_slice_is (bd_linker_get_text (self, event, "eventType"), type);
}

BdCandidate
bd_gecko_find_poster (const BdInference *inference, const BdLinkEvent *post)
{
  guint32 index = bd_inference_seek_script (inference, post->track, post->start_ns);
  const BdScript *script = index < inference->scripts.len ? &inference->scripts.items[index] : NULL;

  if (script == NULL || script->track != post->track || script->start_ns > post->start_ns)
    return (BdCandidate){ post->start_ns, BD_NONE };

  /* Without a stack, the runnable may as well be the browser's own, such as a GC. */
  return (BdCandidate){ post->start_ns, script->task, post->stack != BD_NONE, script->callback };
}

void
bd_gecko_add_post (const BdInference *inference, BdPosts *posts, BdCandidate poster, guint32 group)
{
  BdPost *last = posts->rows.len > 0 ? &posts->rows.items[posts->rows.len - 1] : NULL;

  if (last != NULL && !poster.is_certain && last->group == group &&
      last->candidate.task == poster.task && last->candidate.callback == poster.callback)
    last->candidate.at_ns = poster.at_ns;
  else if (poster.task != BD_NONE)
    bd_column_append (inference->linker->allocator, &posts->rows, (BdPost){ poster, group });
}

gint64
bd_gecko_get_busy_since (const BdLinker *self, BdTaskIndex task)
{
  const BdTask *tasks = self->graph->tasks;
  BdTaskIndex first = self->graph->track_starts[tasks[task].track];
  BdTaskIndex earliest = task;

  while (earliest > first && task - earliest < MAX_LOOK_BACK &&
         tasks[earliest].start_ns - tasks[earliest - 1].end_ns <= MAX_BREAK_NS)
    earliest--;

  return tasks[earliest].start_ns;
}

void
bd_gecko_add_edge (BdLinker *self, const BdEdge *edge, BdLinkRank rank)
{
  if (edge->source != edge->target && (edge->source != BD_NONE || edge->kind != BD_SEGMENT_QUEUE))
    bd_linker_add_edge (self, edge, rank);
}

static void
collect_track (BdLinker *self, BdTrackIndex index)
{
  const BdTrack *track = &self->profile->tracks[index];
  BdStringId network = bd_profile_find_string (self->profile, "Network");
  BdStringId ipc = bd_profile_find_string (self->profile, "IPC");
  gboolean has_runnables = bd_profile_find_string (self->profile, "Runnable") != BD_NONE;
  gint64 script_end_ns = -BD_TIME_LIMIT;

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      BdGeckoKind kind = marker->type == network             ? BD_GECKO_NETWORK
                         : marker->type == ipc               ? BD_GECKO_IPC
                         : marker->flags & BD_MARKER_MEASURE ? BD_GECKO_MARK
                                                             : self->kinds[marker->name];

      /* Half an interval would cover everything up to the edge of the recording. */
      if (kind == BD_GECKO_NOTHING ||
          (kind != BD_GECKO_AWAKE && marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END)))
        continue;

      bd_column_append (self->allocator, &self->events[kind],
                        (BdLinkEvent){ marker->start_ns, marker->end_ns, index, marker->name,
                                       marker->payload, marker->start_ns < script_end_ns,
                                       marker->stack });
      if (kind == BD_GECKO_POST && has_runnables && !bd_allocator_failed (self->allocator))
        bd_column_append (self->allocator, &self->events[BD_GECKO_FLOW_START],
                          self->events[kind].items[self->events[kind].len - 1]);
      if (kind_traits[kind] & BD_TASK_HAS_SCRIPT)
        script_end_ns = MAX (script_end_ns, marker->end_ns);
    }
}

/* Gives what lies between @opener and @closer, or all of @text. */
static BdSlice
cut_between (BdSlice text, const char *opener, const char *closer)
{
  const char *start = bd_slice_find (text, opener);

  if (start == NULL)
    return text;

  BdSlice rest = bd_slice_between (start + strlen (opener), bd_slice_end (text));
  const char *end = bd_slice_find (rest, closer);

  return end != NULL ? bd_slice_between (rest.data, end) : rest;
}

static BdCausalName
name_task (BdLinker *self, BdGeckoKind kind, const BdLinkEvent *event)
{
  BdSlice name = bd_interner_get (&self->profile->strings, event->name);
  BdSlice detail = BD_SLICE_EMPTY;

  if (kind == BD_GECKO_DOM_EVENT)
    detail = bd_linker_get_text (self, event, "eventType");
  else if (kind == BD_GECKO_TIMER)
    detail = cut_between (bd_linker_get_text (self, event, "name"), "ms: ", " (");
  else if (kind == BD_GECKO_SCRIPT_STEP)
    detail = cut_between (bd_linker_get_text (self, event, "name"), "src=\\\"", "\\\"");
  else if (kind == BD_GECKO_JOB)
    detail = bd_linker_get_text (self, event, "name");
  else if (bd_slice_has_prefix (name, "Long"))
    return 0; /* it only wraps the task, whose own marker says more */

  return bd_causal_builder_add_slice (self->builder, detail.len > 0 ? detail : name);
}

static void
add_moment (BdLinker *self, BdTrackIndex track, gint64 time_ns, gint64 duration_ns)
{
  bd_causal_builder_add_task (self->builder, &(BdTask){ time_ns, time_ns + duration_ns, track, 0 });
}

/* Release builds mark no runnables, so what is known to have happened gets a task of its own. */
static void
add_tasks (BdLinker *self)
{
  for (BdGeckoKind kind = BD_GECKO_WORK; kind <= BD_GECKO_LAST_TASK_KIND; kind++)
    BD_FOR_EACH_EVENT (event, self, kind)
      bd_causal_builder_add_task (
          self->builder, &(BdTask){ event->start_ns, event->end_ns, event->track,
                                    kind != BD_GECKO_WORK ? name_task (self, kind, event) : 0 });

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_NETWORK)
    if (bd_slice_is (bd_linker_get_text (self, event, "status"), "STATUS_START"))
      add_moment (self, event->track, event->start_ns, 0);
    else
      add_moment (self, event->track, event->end_ns, RESPONSE_LEAD_NS);

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_MARK)
    add_moment (self, event->track, event->end_ns, 0);
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_FIRST_PAINT)
    add_moment (self, event->track, event->end_ns, 0);
}

/* Markers do not say which handler ran, but only for which event, or for a timer by its name. */
static void
collect_scripts (BdInference *inference)
{
  BdLinker *self = inference->linker;

  for (BdGeckoKind kind = 0; kind < BD_GECKO_N_KINDS; kind++)
    BD_FOR_EACH_EVENT (event, self, kind)
      {
        if (!(kind_traits[kind] & BD_TASK_HAS_SCRIPT))
          break;

        BdSlice detail = kind == BD_GECKO_TIMER ? bd_linker_get_text (self, event, "name")
                                                : bd_linker_get_text (self, event, "eventType");

        /* A page cannot listen for Firefox's own events. */
        if (event->is_in_script || event->task == BD_NONE || bd_slice_has_prefix (detail, "Moz"))
          continue;

        /* The delay of an interval varies from run to run. */
        if (kind == BD_GECKO_TIMER)
          bd_tokens_skip_past (&detail, "ms: ");
        bd_column_append (
            self->allocator, &inference->scripts,
            (BdScript){ event->start_ns, event->end_ns, event->track, event->task,
                        bd_hash_mix (bd_hash_mix (bd_hash_bytes (detail), kind), event->track),
                        .is_silent = self->events[BD_GECKO_POST].len > 0 });
      }

  bd_inference_sort_scripts (inference);
  BD_FOR_EACH_EVENT (post, self, BD_GECKO_POST)
    if (bd_gecko_find_poster (inference, post).task != BD_NONE)
      inference->scripts.items[bd_inference_seek_script (inference, post->track, post->start_ns)]
          .is_silent = FALSE;
}

/* Firefox says when a thread slept, which it does only with an empty queue. */
static void
find_rests (BdInference *inference)
{
  BdLinker *self = inference->linker;
  const BdCausalGraph *graph = self->graph;
  g_auto (BdIdMap) lasts = { 0 };

  for (guint32 i = 0; i < self->events[BD_GECKO_AWAKE].len; i++)
    {
      const BdLinkEvent *awake = &self->events[BD_GECKO_AWAKE].items[i];
      guint32 last = bd_id_map_get (&lasts, 0, awake->track);
      BdRange rest = { last != BD_NONE ? self->events[BD_GECKO_AWAKE].items[last].end_ns
                                       : -BD_TIME_LIMIT,
                       awake->start_ns };

      if (rest.start_ns > rest.end_ns)
        continue;

      for (BdTaskIndex task = bd_causal_graph_seek_task (graph, awake->track, awake->start_ns);
           task < graph->track_starts[awake->track + 1] &&
           graph->tasks[task].start_ns <= awake->end_ns;
           task++)
        if (graph->tasks[task].start_ns >= awake->start_ns)
          inference->rests[task] = rest;
      bd_id_map_set (&lasts, self->allocator, 0, awake->track, i);
    }
}

static void
add_links (BdLinker *self)
{
  g_auto (BdInference) inference;
  BdGeckoFetches fetches = { 0 };

  if (!bd_inference_init (&inference, self))
    return;

  collect_scripts (&inference);
  find_rests (&inference);
  bd_gecko_add_inputs_and_marks (self);
  bd_gecko_link_jobs (self);
  bd_gecko_link_ipc (self);
  bd_gecko_link_fetches (&inference, &fetches);
  bd_gecko_link_loading (self, &fetches);
  bd_gecko_link_callbacks (&inference);
  bd_gecko_ask_for_default_actions (&inference);
  bd_gecko_ask_for_messages (&inference);
  bd_gecko_ask_for_database_events (&inference);
  bd_gecko_ask_for_jobs (&inference, &fetches);
  bd_inference_solve (&inference);
  bd_column_clear (&fetches);
}

/* Asks only for what was off, which shows in the markers that are missing. */
static BdDiagnostic *
dup_advice (const BdLinker *self)
{
  gboolean has_flows = bd_profile_find_string (self->profile, "JS::EnqueueJob") != BD_NONE;
  gboolean has_ipc = self->events[BD_GECKO_IPC].len > 0;

  BD_FOR_EACH_EVENT (post, self, BD_GECKO_POST)
    has_flows |= post->stack != BD_NONE;

  if (!has_flows || !has_ipc)
    return bd_diagnostic_new (BD_ADVICE_RECORD_FIREFOX_FEATURES, has_flows ? "ipcmessages"
                                                                 : has_ipc ? "flows"
                                                                           : "flows,ipcmessages");

  gboolean has_workers = FALSE;

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    has_workers |= bd_gecko_is_worker (self, track);

  return bd_diagnostic_new_plain (!has_workers && self->events[BD_GECKO_POST_TO_WORKER].len > 0
                                      ? BD_ADVICE_RECORD_FIREFOX_WORKERS
                                      : BD_ADVICE_RECORD_FIREFOX_NIGHTLY);
}

void
bd_gecko_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  g_auto (BdLinker) linker;

  if (!bd_linker_init (&linker, profile, builder, kind_traits, BD_GECKO_N_KINDS))
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (known_markers); i++)
    bd_linker_define (&linker, known_markers[i].name, known_markers[i].kind);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    collect_track (&linker, track);
  add_tasks (&linker);
  if (!bd_linker_seal_tasks (&linker))
    return;

  /* The browser's own work names only the tasks that nothing else has named. */
  BD_FOR_EACH_EVENT (event, &linker, BD_GECKO_WORK)
    if (event->task != BD_NONE && linker.graph->tasks[event->task].name == 0)
      bd_causal_builder_name_task (builder, event->task, name_task (&linker, BD_GECKO_WORK, event));

  add_links (&linker);
  bd_causal_builder_take_advice (builder, dup_advice (&linker));
}
