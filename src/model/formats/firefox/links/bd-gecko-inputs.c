#include "formats/firefox/links/bd-gecko-linker.h"

/* A paint that comes later than this after an input's handlers is not its result. */
#define MAX_PAINT_DELAY_NS (100 * BD_LINK_MS)
#define MAX_TASKS_BEFORE_PAINT 256

/* One runnable dispatches an input and what follows from it, each as a task of its own. */
#define MAX_DEFAULT_ACTIONS 8

static const char *const input_types[] = {
  "auxclick",  "click",    "contextmenu", "dblclick", "keydown",
  "keypress",  "keyup",    "mousedown",   "mouseup",  "pointerdown",
  "pointerup", "touchend", "touchstart",  "wheel",    NULL,
};

/* An interaction ends with the first paint after its handlers, or with them if none follows. */
static BdTaskIndex
find_response_end (const BdLinker *self, BdTaskIndex handler)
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

  return handler;
}

/* An event that a script dispatches, as with element.click(), is no input. */
static void
add_input (BdLinker *self, const BdLinkEvent *event)
{
  BdSlice type = bd_linker_get_text (self, event, "eventType");
  BdTaskIndex task = event->task;

  if (event->is_in_script || task == BD_NONE ||
      !(bd_linker_is_move (type) || bd_linker_is_one_of (type, input_types)))
    return;

  gint64 latency_ns =
      bd_json_path_get_scaled (bd_linker_get_payload (self, event), "latency", 6, 0);
  gint64 time_ns = event->start_ns - CLAMP (latency_ns, 0, BD_TIME_LIMIT);

  /* Moves and turns of the wheel are held back for the next frame, which they do not cause. */
  if (bd_linker_is_move (type) || bd_linker_task_has (self, task, BD_TASK_IS_FRAME))
    {
      bd_linker_add_move (self, event, time_ns, type);
      return;
    }

  bd_causal_builder_name_task (self->builder, task,
                               bd_causal_builder_add_slice (self->builder, type));
  bd_linker_mark_task (self, task, BD_TASK_HAS_INPUT | BD_TASK_IS_EXPLAINED);
  bd_linker_add_origin (self, task, time_ns, event->start_ns, type);
  if (!bd_slice_is (type, "click") && !bd_slice_is (type, "keydown"))
    return;

  /* The parent sees each input of a page too, as one of the <browser> element that shows it. */
  if (bd_slice_has_prefix (bd_linker_get_text (self, event, "target"), "browser@") &&
      !bd_profile_is_page_track (self->profile, event->track))
    return;

  BdTaskIndex last = find_response_end (self, task);
  gint64 end_ns = self->graph->tasks[last].end_ns;

  bd_linker_add_interaction (self, type, task, bd_gecko_get_busy_since (self, last),
                             (BdObjective){ end_ns, end_ns, last });
}

void
bd_gecko_add_inputs_and_marks (BdLinker *self)
{
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_DOM_EVENT)
    add_input (self, event);

  /* A measure is reached when it ends. */
  BD_FOR_EACH_EVENT (mark, self, BD_GECKO_MARK)
    bd_linker_add_mark (self, mark->track, mark->end_ns,
                        bd_slice_is (bd_linker_get_text (self, mark, "entryType"), "measure")
                            ? mark->end_ns - mark->start_ns
                            : -1,
                        bd_linker_add_field (self, bd_linker_get_payload (self, mark), "name"),
                        BD_OBJECTIVE_MARK);

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    if (self->profile->tracks[track].is_main)
      bd_causal_builder_add_long_tasks (self->builder, track);
}

/* A key makes an `input` event and a press moves the focus, after their own handlers are done. */
void
bd_gecko_ask_for_default_actions (BdInference *inference)
{
  static const char *const actions[] = { "beforeinput", "blur",  "change", "focus", "focusin",
                                         "focusout",    "input", "submit", NULL };
  BdLinker *self = inference->linker;
  const BdTask *tasks = self->graph->tasks;

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_DOM_EVENT)
    {
      BdTaskIndex task = event->task;

      if (event->is_in_script || task == BD_NONE ||
          bd_linker_task_has (self, task, BD_TASK_IS_EXPLAINED | BD_TASK_IS_FRAME) ||
          !bd_linker_is_one_of (bd_linker_get_text (self, event, "eventType"), actions))
        continue;

      BdTaskIndex first =
          MAX (task - MIN (task, MAX_DEFAULT_ACTIONS), self->graph->track_starts[event->track]);
      BdTaskIndex input = task;

      while (input > first && !bd_linker_task_has (self, input, BD_TASK_HAS_INPUT))
        input--;
      if (!bd_linker_task_has (self, input, BD_TASK_HAS_INPUT) ||
          tasks[input].start_ns < inference->rests[task].end_ns)
        continue;

      BdEdge edge = bd_inference_make_edge (inference, task, -BD_TIME_LIMIT);

      edge.evidence = BD_EVIDENCE_DEFAULT_ACTION;
      bd_inference_ask (inference, &edge, BD_GECKO_DOM_EVENT);
      bd_inference_offer (inference, (BdCandidate){ tasks[input].end_ns, input, TRUE });
    }
}
