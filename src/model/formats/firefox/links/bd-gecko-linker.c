#include "formats/firefox/links/bd-gecko-linker.h"

#include "formats/firefox/bd-firefox-finders.h"

/* Searches back through a thread's tasks stop here, which keeps linking linear. */
#define MAX_LOOK_BACK 64

/* A shorter gap between two tasks is the event loop's own work. */
#define MAX_BREAK_NS (BD_GECKO_MS / 2)

/* A response is stamped just before the runnable that handles it opens its marker. */
#define RESPONSE_LEAD_NS (BD_GECKO_MS / 50)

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
  { "EventQueueInternal::PutEvent", BD_GECKO_FLOW_START },
  { "JS::EnqueueJob", BD_GECKO_FLOW_START },
  { "SimpleTaskQueue::AddTask", BD_GECKO_FLOW_START },
  { "TaskController::AddTask", BD_GECKO_FLOW_START },
  { "TaskQueue::DispatchLocked", BD_GECKO_FLOW_START },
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
  [BD_GECKO_PAINT] = BD_TASK_PAINTS,
};

gint64
bd_gecko_get_cause_time (const BdLinker *self, const BdLinkEvent *event)
{
  gint64 time_ns =
      bd_json_path_get_scaled (bd_linker_get_payload (self, event), "cause.time", 6, BD_TIME_NEVER);

  return time_ns >= self->profile->range.start_ns && time_ns <= event->start_ns ? time_ns
                                                                                : BD_TIME_NEVER;
}

BdTaskIndex
bd_gecko_find_recent_task (const BdLinker *self,
                           BdTaskIndex task,
                           BdTaskTraits traits,
                           gint64 max_idle_ns)
{
  const BdTask *tasks = self->graph->tasks;
  BdTaskIndex first = task != BD_NONE ? self->graph->track_starts[tasks[task].track] : task;
  gint64 idle_ns = 0;

  for (BdTaskIndex later = task; later > first && task - later < MAX_LOOK_BACK; later--)
    {
      idle_ns += tasks[later].start_ns - tasks[later - 1].end_ns;
      if (idle_ns > max_idle_ns)
        break;
      if (bd_linker_task_has (self, later - 1, traits))
        return later - 1;
    }

  return BD_NONE;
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
  gint64 script_end_ns = -BD_TIME_LIMIT;

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      BdGeckoKind kind = marker->type == network             ? BD_GECKO_NETWORK
                         : marker->type == ipc               ? BD_GECKO_IPC
                         : marker->flags & BD_MARKER_MEASURE ? BD_GECKO_MARK
                                                             : self->kinds[marker->name];

      /* Half an interval would cover everything up to the edge of the recording. */
      if (kind == BD_GECKO_NOTHING || marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END))
        continue;

      bd_column_append (self->allocator, &self->events[kind],
                        (BdLinkEvent){ marker->start_ns, marker->end_ns, index, marker->name,
                                       marker->payload, marker->start_ns < script_end_ns });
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

void
bd_gecko_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  g_auto (BdLinker) linker;

  bd_causal_builder_take_advice (builder, bd_diagnostic_new (BD_ADVICE_RECORD_FIREFOX_FLOWS));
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

  bd_gecko_add_inputs_and_marks (&linker);
  bd_gecko_link_callbacks (&linker);
  bd_gecko_link_jobs (&linker);
  bd_gecko_link_ipc (&linker);
  bd_gecko_link_loading (&linker);
  bd_gecko_guess_links (&linker);
}
