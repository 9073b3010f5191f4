#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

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

BdSlice
bd_gecko_get_payload (const BdGeckoLinker *self, const BdGeckoEvent *event)
{
  return bd_profile_get_payload (self->profile, event->marker->payload);
}

BdSlice
bd_gecko_get_text (const BdGeckoLinker *self, const BdGeckoEvent *event, const char *key)
{
  const BdTrack *track = &self->profile->tracks[event->track];
  BdSlice value = bd_json_path_find (bd_gecko_get_payload (self, event), key);
  gint64 index;

  if (bd_number_scan_scaled (value, 0, &index) > 0 && index >= 0 &&
      index < track->n_payload_strings)
    return bd_interner_get (&self->profile->strings, track->payload_strings[index]);

  return bd_json_path_get_text (value, "");
}

gint64
bd_gecko_get_cause_time (const BdGeckoLinker *self, const BdGeckoEvent *event)
{
  gint64 time_ns =
      bd_json_path_get_scaled (bd_gecko_get_payload (self, event), "cause.time", 6, BD_TIME_NEVER);

  return time_ns >= self->profile->range.start_ns && time_ns <= event->start_ns ? time_ns
                                                                                : BD_TIME_NEVER;
}

BdTaskIndex
bd_gecko_get_task (const BdGeckoLinker *self, const BdGeckoEvent *event)
{
  return bd_causal_graph_find_task (self->graph, event->track, event->start_ns);
}

BdTaskIndex
bd_gecko_find_recent_task (const BdGeckoLinker *self,
                           BdTaskIndex task,
                           BdGeckoTaskFlags flags,
                           gint64 max_idle_ns)
{
  const BdTask *tasks = self->graph->tasks;
  BdTaskIndex first = self->graph->track_starts[tasks[task].track];
  gint64 idle_ns = 0;

  for (BdTaskIndex later = task; later > first && task - later < MAX_LOOK_BACK; later--)
    {
      idle_ns += tasks[later].start_ns - tasks[later - 1].end_ns;
      if (idle_ns > max_idle_ns)
        break;
      if (bd_gecko_task_has (self, later - 1, flags))
        return later - 1;
    }

  return BD_NONE;
}

gint64
bd_gecko_get_busy_since (const BdGeckoLinker *self, BdTaskIndex task)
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
bd_gecko_add_edge (BdGeckoLinker *self, const BdEdge *edge, BdGeckoRank rank)
{
  BdEdge ranked = *edge;

  if (edge->target == BD_NONE || edge->source == edge->target ||
      (edge->source == BD_NONE && edge->kind == BD_SEGMENT_QUEUE))
    return;

  ranked.rank = (gint16) rank;
  if (edge->scope_start_ns <= self->graph->tasks[edge->target].start_ns)
    self->task_flags[edge->target] |= BD_GECKO_TASK_IS_LINKED;
  bd_causal_builder_add_edge (self->builder, &ranked);
}

static gboolean
runs_script (BdGeckoKind kind)
{
  return kind == BD_GECKO_DOM_EVENT || kind == BD_GECKO_TIMER || kind == BD_GECKO_MICROTASKS ||
         kind == BD_GECKO_FRAME_CALLBACKS || kind == BD_GECKO_SCRIPT_STEP;
}

static void
collect_track (BdGeckoLinker *self, BdTrackIndex index, const BdIdMap *kinds)
{
  const BdTrack *track = &self->profile->tracks[index];
  BdStringId network = bd_profile_find_string (self->profile, "Network");
  BdStringId ipc = bd_profile_find_string (self->profile, "IPC");
  gint64 script_end_ns = -BD_TIME_LIMIT;

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      guint32 kind = marker->type == network ? BD_GECKO_NETWORK
                     : marker->type == ipc   ? BD_GECKO_IPC
                                             : bd_id_map_get (kinds, 0, marker->name);

      /* Half an interval would cover everything up to the edge of the recording. */
      if (kind == BD_NONE || marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END))
        continue;

      bd_column_append (
          self->allocator, &self->events[kind],
          (BdGeckoEvent){ marker->start_ns, marker, index, marker->start_ns < script_end_ns });
      if (runs_script (kind))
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
name_task (BdGeckoLinker *self, BdGeckoKind kind, const BdGeckoEvent *event)
{
  BdSlice name = bd_interner_get (&self->profile->strings, event->marker->name);
  BdSlice detail = BD_SLICE_EMPTY;

  if (kind == BD_GECKO_DOM_EVENT)
    detail = bd_gecko_get_text (self, event, "eventType");
  else if (kind == BD_GECKO_TIMER)
    detail = cut_between (bd_gecko_get_text (self, event, "name"), "ms: ", " (");
  else if (kind == BD_GECKO_SCRIPT_STEP)
    detail = cut_between (bd_gecko_get_text (self, event, "name"), "src=\\\"", "\\\"");
  else if (kind == BD_GECKO_JOB)
    detail = bd_gecko_get_text (self, event, "name");
  else if (bd_slice_has_prefix (name, "Long"))
    return 0; /* it only wraps the task, whose own marker says more */

  return bd_causal_builder_add_slice (self->builder, detail.len > 0 ? detail : name);
}

static void
add_moment (BdGeckoLinker *self, BdTrackIndex track, gint64 time_ns, gint64 duration_ns)
{
  bd_causal_builder_add_task (self->builder, &(BdTask){ time_ns, time_ns + duration_ns, track, 0 });
}

/* Release builds mark no runnables, so what is known to have happened gets a task of its own. */
static void
add_tasks (BdGeckoLinker *self)
{
  for (BdGeckoKind kind = BD_GECKO_WORK; kind <= BD_GECKO_LAST_TASK_KIND; kind++)
    BD_GECKO_FOR_EACH (event, self, kind)
      bd_causal_builder_add_task (
          self->builder, &(BdTask){ event->start_ns, event->marker->end_ns, event->track,
                                    kind != BD_GECKO_WORK ? name_task (self, kind, event) : 0 });

  BD_GECKO_FOR_EACH (event, self, BD_GECKO_NETWORK)
    if (bd_slice_is (bd_gecko_get_text (self, event, "status"), "STATUS_START"))
      add_moment (self, event->track, event->start_ns, 0);
    else
      add_moment (self, event->track, event->marker->end_ns, RESPONSE_LEAD_NS);

  BD_GECKO_FOR_EACH (event, self, BD_GECKO_MARK)
    add_moment (self, event->track, event->marker->end_ns, 0);
  BD_GECKO_FOR_EACH (event, self, BD_GECKO_FIRST_PAINT)
    add_moment (self, event->track, event->marker->end_ns, 0);
}

/* The browser's own work names only the tasks that nothing else has named. */
static void
name_other_tasks (BdGeckoLinker *self)
{
  BD_GECKO_FOR_EACH (event, self, BD_GECKO_WORK)
    {
      BdTaskIndex task = bd_gecko_get_task (self, event);

      if (task != BD_NONE && self->graph->tasks[task].name == 0)
        bd_causal_builder_name_task (self->builder, task, name_task (self, BD_GECKO_WORK, event));
    }
}

static void
flag_tasks (BdGeckoLinker *self, BdGeckoKind kind, BdGeckoTaskFlags flags)
{
  BD_GECKO_FOR_EACH (event, self, kind)
    {
      BdTaskIndex task = bd_gecko_get_task (self, event);

      if (task != BD_NONE)
        self->task_flags[task] |= (guint8) flags;
    }
}

gboolean
bd_gecko_linker_init (BdGeckoLinker *self, const BdProfile *profile, BdCausalBuilder *builder)
{
  g_auto (BdIdMap) kinds = { 0 };

  *self = (BdGeckoLinker){ profile, builder, bd_causal_builder_get_allocator (builder) };
  for (gsize i = 0; i < G_N_ELEMENTS (known_markers); i++)
    bd_id_map_set (&kinds, self->allocator, 0,
                   bd_profile_find_string (profile, known_markers[i].name), known_markers[i].kind);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    collect_track (self, track, &kinds);
  for (BdGeckoKind kind = 0; kind < BD_GECKO_N_KINDS; kind++)
    bd_time_sort_rows (self->allocator, self->events[kind].items, self->events[kind].len,
                       sizeof (BdGeckoEvent));

  add_tasks (self);
  self->graph = bd_causal_builder_seal_tasks (builder);
  self->task_flags = bd_allocator_new0 (self->allocator, guint8, self->graph->n_tasks);
  if (bd_allocator_failed (self->allocator))
    return FALSE;

  for (BdGeckoKind kind = 0; kind < BD_GECKO_N_KINDS; kind++)
    if (runs_script (kind))
      flag_tasks (self, kind, BD_GECKO_TASK_RUNS_SCRIPT);
  name_other_tasks (self);
  flag_tasks (self, BD_GECKO_TICK, BD_GECKO_TASK_IS_TICK);
  flag_tasks (self, BD_GECKO_PAINT, BD_GECKO_TASK_PAINTS);
  return TRUE;
}

void
bd_gecko_linker_clear (BdGeckoLinker *self)
{
  for (BdGeckoKind kind = 0; kind < BD_GECKO_N_KINDS; kind++)
    bd_column_clear (&self->events[kind]);
  g_free (self->task_flags);
}
