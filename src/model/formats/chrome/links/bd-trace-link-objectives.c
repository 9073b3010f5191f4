#include "base/bd-id-map.h"
#include "formats/chrome/links/bd-trace-linker.h"
#include "profile/bd-marker-ref.h"

/* A page's clock is coarsened by less than this. */
#define MAX_CLOCK_JITTER_NS (1000 * 1000)

/* An EventTiming starts at the input's time stamp, and has its other times on the page's clock.
 * Gives BD_TIME_NEVER for one that is absent.
 */
static gint64
get_stage (const BdLinker *self, const BdLinkEvent *timing, const char *path)
{
  BdSlice payload = bd_linker_get_payload (self, timing);
  gint64 input_ns = bd_trace_get_time (payload, "data.timeStamp", BD_DECIMALS_MS);
  gint64 stage_ns = bd_trace_get_time (payload, path, BD_DECIMALS_MS);

  return input_ns >= 0 && stage_ns >= input_ns ? timing->start_ns + (stage_ns - input_ns)
                                               : BD_TIME_NEVER;
}

static BdTaskIndex
find_stage_task (const BdLinker *self, const BdLinkEvent *timing, const char *path)
{
  return bd_causal_graph_find_task (self->graph, timing->track, get_stage (self, timing, path));
}

static void
add_input (BdLinker *self,
           const BdLinkEvent *event,
           BdTaskIndex task,
           gint64 time_ns,
           gint64 dispatch_ns)
{
  bd_linker_mark_task (self, task, BD_TASK_HAS_INPUT | BD_TASK_IS_EXPLAINED);
  bd_linker_add_origin (self, task, time_ns, dispatch_ns,
                        bd_linker_get_text (self, event, "data.type"));
}

static void
add_timed_input (BdLinker *self, const BdLinkEvent *timing)
{
  BdTaskIndex task = find_stage_task (self, timing, "data.processingStart");

  /* Hovering is dispatched at the start of a frame, which it did not cause. */
  if (bd_linker_task_has (self, task, BD_TASK_IS_FRAME) &&
      bd_linker_is_move (bd_linker_get_text (self, timing, "data.type")))
    return;

  add_input (self, timing, task, timing->start_ns,
             get_stage (self, timing, "data.processingStart"));
}

/* An interaction ends when the first frame after its handlers is on screen. */
static void
add_interaction (BdLinker *self, const BdLinkEvent *timing)
{
  BdTaskIndex handler = find_stage_task (self, timing, "data.processingStart");
  BdTaskIndex frame = find_stage_task (self, timing, "data.commitFinishTime");
  BdObjective shown = { timing->end_ns, timing->end_ns, handler };

  if (handler == BD_NONE || timing->end_ns == timing->start_ns)
    return;

  if (frame != BD_NONE && frame > handler)
    {
      shown.task = frame;
      shown.task_time_ns = MIN (get_stage (self, timing, "data.commitFinishTime"), timing->end_ns);
    }

  bd_linker_add_interaction (self, bd_linker_get_text (self, timing, "data.type"), handler,
                             self->graph->tasks[shown.task].start_ns, shown);
}

/* One release of a button is `pointerup`, `mouseup` and `click`. The last stands for them all. */
static void
add_interactions (BdLinker *self)
{
  const BdLinkEvents *timings = &self->events[BD_LINK_EVENT_TIMING];
  g_auto (BdIdMap) lasts = { 0 };

  for (guint32 i = 0; i < timings->len; i++)
    {
      const BdLinkEvent *timing = &timings->items[i];
      guint32 last = bd_id_map_get (&lasts, timing->track, (guint64) timing->start_ns);

      if (bd_json_path_get_int (bd_linker_get_payload (self, timing), "data.interactionId", 0) >
              0 &&
          (last == BD_NONE || get_stage (self, timing, "data.processingStart") >=
                                  get_stage (self, &timings->items[last], "data.processingStart")))
        bd_id_map_set (&lasts, self->allocator, timing->track, (guint64) timing->start_ns, i);
    }

  for (guint32 i = 0; i < lasts.entries.len; i++)
    add_interaction (self, &timings->items[lasts.entries.items[i].value]);
}

void
bd_trace_link_inputs (BdLinker *self)
{
  static const char *const inputs[] = { "click",      "mousedown", "mouseup", "keydown", "keyup",
                                        "touchstart", "touchend",  "wheel",   NULL };

  BD_FOR_EACH_EVENT (timing, self, BD_LINK_EVENT_TIMING)
    add_timed_input (self, timing);
  add_interactions (self);

  /* Older versions do not say when an input happened, so its path starts with its task. */
  if (self->events[BD_LINK_EVENT_TIMING].len == 0)
    BD_FOR_EACH_EVENT (event, self, BD_LINK_EVENT_DISPATCH)
      if (event->task != BD_NONE && !event->is_in_script &&
          bd_linker_is_one_of (bd_linker_get_text (self, event, "data.type"), inputs))
        add_input (self, event, event->task, self->graph->tasks[event->task].start_ns,
                   event->start_ns);

  /* Nor does any version say when a move happened. */
  BD_FOR_EACH_EVENT (event, self, BD_LINK_EVENT_DISPATCH)
    if (!event->is_in_script && !bd_linker_task_has (self, event->task, BD_TASK_HAS_INPUT))
      {
        BdSlice type = bd_linker_get_text (self, event, "data.type");

        if (bd_linker_is_move (type))
          bd_linker_add_move (self, event, event->start_ns, type);
      }
}

/* A mark is stamped by the page's coarse clock, which can put it before the task that set it. */
static gint64
get_mark_time (const BdLinker *self, BdTrackIndex track, const BdMarker *marker)
{
  gint64 call_ns = bd_trace_get_time (bd_profile_get_payload (self->profile, marker->payload),
                                      "data.callTime", BD_DECIMALS_US);

  return call_ns >= 0 && ABS (call_ns - marker->end_ns) < MAX_CLOCK_JITTER_NS &&
                 bd_causal_graph_find_task (self->graph, track, call_ns) != BD_NONE
             ? call_ns
             : marker->end_ns;
}

static void
add_marks_of_track (BdLinker *self, BdTrackIndex index, gboolean is_chromium)
{
  const BdProfile *profile = self->profile;
  const BdTrack *track = &profile->tracks[index];
  const char *thread = bd_profile_get_string (profile, track->name);

  for (guint32 i = 0; i < track->n_markers; i++)
    if (bd_trace_is_user_mark (profile, is_chromium, &track->markers[i]))
      bd_linker_add_mark (
          self, index, get_mark_time (self, index, &track->markers[i]),
          bd_marker_has_duration (&track->markers[i])
              ? track->markers[i].end_ns - track->markers[i].start_ns
              : -1,
          bd_causal_builder_add_slice (self->builder,
                                       bd_interner_get (&profile->strings, track->markers[i].name)),
          BD_OBJECTIVE_MARK);

  /* In a browser, only the threads that serve the user can jank. */
  if (!is_chromium || g_str_equal (thread, "CrRendererMain") ||
      g_str_equal (thread, "CrBrowserMain"))
    bd_causal_builder_add_long_tasks (self->builder, index);
}

void
bd_trace_add_marks (BdLinker *self, gboolean is_chromium)
{
  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    add_marks_of_track (self, track, is_chromium);

  BD_FOR_EACH_EVENT (stamp, self, BD_LINK_TIME_STAMP)
    bd_linker_add_mark (
        self, stamp->track, stamp->start_ns, -1,
        bd_linker_add_field (self, bd_linker_get_payload (self, stamp), "data.message"),
        BD_OBJECTIVE_MARK);

  BD_FOR_EACH_EVENT (frame, self, BD_LINK_ANIMATION_FRAME)
    if (frame->end_ns - frame->start_ns >= BD_LONG_TASK_NS)
      bd_linker_add_mark (self, frame->track, frame->end_ns, frame->end_ns - frame->start_ns,
                          bd_causal_builder_add_name (self->builder, "long-frame"),
                          BD_OBJECTIVE_LONG_FRAME);
}
