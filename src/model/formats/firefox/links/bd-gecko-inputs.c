#include "formats/firefox/links/bd-gecko-linker.h"

/* A paint that comes later than this after an input's handlers is not its result. */
#define MAX_PAINT_DELAY_NS (100 * BD_GECKO_MS)
#define MAX_TASKS_BEFORE_PAINT 256

static const char *const input_types[] = {
  "auxclick",  "click",     "contextmenu", "dblclick",   "keydown",     "keypress",
  "keyup",     "mousedown", "mousemove",   "mouseup",    "pointerdown", "pointermove",
  "pointerup", "touchend",  "touchmove",   "touchstart", "wheel",       NULL,
};

static BdTaskIndex
find_next_paint (const BdLinker *self, BdTaskIndex handler)
{
  const BdTask *tasks = self->graph->tasks;
  BdTaskIndex end = self->graph->track_starts[tasks[handler].track + 1];
  gint64 idle_ns = 0;

  for (BdTaskIndex task = handler + 1; task < end && task - handler < MAX_TASKS_BEFORE_PAINT;
       task++)
    {
      idle_ns += tasks[task].start_ns - tasks[task - 1].end_ns;
      if (idle_ns > MAX_PAINT_DELAY_NS)
        break;
      if (bd_linker_task_has (self, task, BD_TASK_PAINTS))
        return task;
    }

  return BD_NONE;
}

/* An interaction ends with the first paint after its handlers, or with them if none follows. */
static void
add_interaction (BdLinker *self, BdTaskIndex handler, BdSlice type)
{
  const BdTask *tasks = self->graph->tasks;
  BdTaskIndex paint = find_next_paint (self, handler);
  BdTaskIndex last = paint != BD_NONE ? paint : handler;
  g_autofree char *name = g_strdup_printf ("interaction:%.*s", (int) type.len, type.data);
  BdEdge edge = bd_edge (handler, tasks[handler].end_ns, last);

  edge.scope_start_ns = edge.scope_end_ns = tasks[last].end_ns;
  edge.ready_ns = MAX (edge.at_ns, bd_gecko_get_busy_since (self, last));
  edge.kind = BD_SEGMENT_FRAME;
  edge.name = bd_causal_builder_add_name (self->builder, "next paint");
  bd_gecko_add_edge (self, &edge, BD_RANK_INTERACTION);

  bd_linker_add_objective (self, last, tasks[last].end_ns,
                           bd_causal_builder_add_name (self->builder, name),
                           BD_OBJECTIVE_INTERACTION);
}

/* An event that a script dispatches, as with element.click(), is no input. */
static void
add_input (BdLinker *self, const BdLinkEvent *event)
{
  BdSlice type = bd_linker_get_text (self, event, "eventType");
  BdTaskIndex task = event->task;

  if (event->is_in_script || task == BD_NONE || !bd_linker_is_one_of (type, input_types))
    return;

  gint64 latency_ns =
      bd_json_path_get_scaled (bd_linker_get_payload (self, event), "latency", 6, 0);

  bd_causal_builder_name_task (self->builder, task,
                               bd_causal_builder_add_slice (self->builder, type));
  bd_linker_mark_task (self, task, BD_TASK_HAS_INPUT | BD_TASK_IS_EXPLAINED);
  bd_causal_builder_add_origin (self->builder,
                                &(BdOrigin){ event->start_ns - CLAMP (latency_ns, 0, BD_TIME_LIMIT),
                                             event->start_ns, task,
                                             bd_causal_builder_add_slice (self->builder, type) });

  if (bd_slice_is (type, "click") || bd_slice_is (type, "keydown"))
    add_interaction (self, task, type);
}

/* A measure is reached when it ends. */
static void
add_mark (BdLinker *self, const BdLinkEvent *event)
{
  g_autofree char *name = bd_json_path_dup_string (bd_linker_get_payload (self, event), "name");
  gint64 time_ns = event->end_ns;

  if (name != NULL)
    bd_linker_add_objective (self, bd_causal_graph_find_task (self->graph, event->track, time_ns),
                             time_ns, bd_causal_builder_add_name (self->builder, name),
                             BD_OBJECTIVE_MARK);
}

void
bd_gecko_add_inputs_and_marks (BdLinker *self)
{
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_DOM_EVENT)
    add_input (self, event);
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_MARK)
    add_mark (self, event);

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    if (self->profile->tracks[track].is_main)
      bd_causal_builder_add_long_tasks (self->builder, track);
}
