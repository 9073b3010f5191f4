#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"

/* A timer may fire this much later than it is due, even on a thread that rests. */
#define MAX_TIMER_LATENESS_NS (2 * BD_LINK_MS)

/* A tick restyles and reflows each of its documents a few times at most. */
#define MAX_CHANGES 32

static BdEdge
edge_from_time (const BdLinker *self, BdTrackIndex track, gint64 at_ns, BdTaskIndex target)
{
  return bd_edge (bd_causal_graph_find_task (self->graph, track, at_ns), at_ns, target);
}

/* The text is "setTimeout handler with interval 50ms: name (url:line)". */
static gint64
read_delay (BdSlice text)
{
  const char *word = bd_slice_find (text, "interval ");
  gint64 delay_ns = 0;

  if (word != NULL)
    bd_number_scan_scaled (bd_slice_between (word + strlen ("interval "), bd_slice_end (text)), 6,
                           &delay_ns);

  return CLAMP (delay_ns, 0, BD_TIME_LIMIT / 2);
}

/* An interval is set anew by its last firing. Its stack is from just after that, or in older
 * versions from the call of setInterval(), by which @firings then knows the last firing.
 */
static gint64
find_interval_start (BdLinker *self, const BdLinkEvent *event, gint64 cause_ns, BdIdMap *firings)
{
  const BdLinkEvent *timers = self->events[BD_GECKO_TIMER].items;
  const BdTask *tasks = self->graph->tasks;
  guint64 key = bd_hash_mix (bd_linker_get_key (self, event, "name"), (guint64) cause_ns);
  guint32 last = bd_id_map_get (firings, event->track, key);
  BdTaskIndex next = bd_causal_graph_seek_task (self->graph, event->track, cause_ns);

  bd_id_map_set (firings, self->allocator, event->track, key, (guint32) (event - timers));
  if (last != BD_NONE)
    return timers[last].start_ns;

  gboolean follows_firing = next > self->graph->track_starts[event->track] && next <= event->task &&
                            tasks[next].start_ns > cause_ns &&
                            tasks[next - 1].name == tasks[event->task].name;

  return follows_firing ? tasks[next - 1].end_ns : cause_ns;
}

static void
link_timer (BdInference *inference, const BdLinkEvent *event, BdIdMap *firings)
{
  BdLinker *self = inference->linker;
  BdSlice text = bd_linker_get_text (self, event, "name");
  gint64 set_ns = bd_gecko_get_cause_time (self, event);
  gint64 delay_ns = read_delay (text);
  BdTaskIndex task = event->task;

  if (task == BD_NONE)
    return;

  if (bd_slice_has_prefix (text, "setInterval"))
    set_ns = find_interval_start (self, event, set_ns, firings);

  BdEdge edge = set_ns != BD_TIME_NEVER ? edge_from_time (self, event->track, set_ns, task)
                                        : bd_inference_make_edge (inference, task, -BD_TIME_LIMIT);

  edge.kind = BD_SEGMENT_TIMER;
  edge.name = self->graph->tasks[task].name;
  if (set_ns != BD_TIME_NEVER)
    {
      edge.ready_ns = MIN (set_ns + delay_ns, event->start_ns);
      bd_gecko_add_edge (self, &edge, BD_RANK_CALLBACK);
    }
  else if (delay_ns > 0)
    {
      /* Without a stack, all that is known is that it fell due since the thread last rested. */
      edge.ready_ns = bd_gecko_get_busy_since (self, task);
      edge.evidence = BD_EVIDENCE_TIMER_DELAY;
      bd_inference_ask (inference, &edge, BD_GECKO_TIMER);
      bd_inference_offer_scripts (
          inference, event->track,
          (BdRange){ MAX (inference->rests[task].end_ns - delay_ns - MAX_TIMER_LATENESS_NS,
                          -BD_TIME_LIMIT),
                     event->start_ns - delay_ns });
    }
}

/* requestAnimationFrame() has no marker. A script called it since the last tick began, and not
 * before the frame timer was started, of which @tick has the stack.
 */
static void
ask_for_frame_callbacks (BdInference *inference,
                         const BdLinkEvent *callbacks,
                         const BdLinkEvent *tick,
                         gint64 since_ns)
{
  BdLinker *self = inference->linker;
  BdEdge edge = bd_inference_make_edge (inference, callbacks->task, callbacks->start_ns);
  gint64 cause_ns = bd_gecko_get_cause_time (self, tick);
  gboolean has_started_timer = cause_ns != BD_TIME_NEVER && cause_ns >= since_ns;

  edge.scope_end_ns = callbacks->end_ns;
  edge.ready_ns = bd_gecko_get_busy_since (self, callbacks->task);
  edge.kind = BD_SEGMENT_FRAME;
  edge.name = bd_causal_builder_add_name (self->builder, "requestAnimationFrame");
  edge.rank = BD_RANK_CALLBACK;
  bd_inference_ask (inference, &edge, BD_GECKO_FRAME_CALLBACKS);

  if (has_started_timer &&
      g_strcmp0 (bd_gecko_get_label (self, tick), "Window.requestAnimationFrame") == 0)
    {
      BdCandidate caller =
          bd_gecko_find_poster (inference, &(BdLinkEvent){ cause_ns, .track = tick->track });
      guint32 script = bd_inference_seek_script (inference, tick->track, cause_ns);

      caller.is_certain = TRUE;
      if (caller.task != BD_NONE)
        cause_ns = inference->scripts.items[script].end_ns + 1;
      bd_inference_offer_scripts (inference, tick->track,
                                  (BdRange){ cause_ns, callbacks->start_ns });
      bd_inference_offer (inference, caller);
    }
  else
    bd_inference_offer_scripts (
        inference, tick->track,
        (BdRange){ has_started_timer ? cause_ns : since_ns, callbacks->start_ns });
}

/* A restyle or a reflow has the stack of the first change that called for it. One that a script
 * forces is a part of that script.
 */
static void
ask_for_layout (BdInference *inference, const BdLinkEvent *tick, gint64 since_ns)
{
  BdLinker *self = inference->linker;
  const BdLinkEvents *restyles = &self->events[BD_GECKO_RESTYLE];
  BdCandidate changes[MAX_CHANGES];
  guint32 n_changes = 0;
  gint64 start_ns = tick->end_ns;

  for (guint32 i = bd_linker_seek (self, BD_GECKO_RESTYLE, tick->start_ns);
       i < restyles->len && restyles->items[i].start_ns < tick->end_ns && n_changes < MAX_CHANGES;
       i++)
    {
      const BdLinkEvent *restyle = &restyles->items[i];

      if (restyle->task != tick->task || restyle->is_in_script)
        continue;

      gint64 cause_ns = bd_gecko_get_cause_time (self, restyle);
      BdTaskIndex source = bd_causal_graph_find_task (self->graph, tick->track, cause_ns);

      if (source == BD_NONE || source == tick->task)
        continue;

      start_ns = MIN (start_ns, restyle->start_ns);
      changes[n_changes++] = (BdCandidate){ cause_ns, source, TRUE };
    }

  /* A tick's own stack is of what started the frame timer, so it explains only the first one. */
  gint64 cause_ns = bd_gecko_get_cause_time (self, tick);
  BdTaskIndex starter = bd_causal_graph_find_task (self->graph, tick->track, cause_ns);

  if (n_changes == 0 && starter != BD_NONE && cause_ns >= since_ns)
    changes[n_changes++] = (BdCandidate){ cause_ns, starter, TRUE };

  bd_inference_ask_for_layout (inference, tick->task, start_ns,
                               bd_gecko_get_busy_since (self, tick->task), changes, n_changes);
}

void
bd_gecko_link_callbacks (BdInference *inference)
{
  BdLinker *self = inference->linker;
  const BdLinkEvents *callbacks = &self->events[BD_GECKO_FRAME_CALLBACKS];
  g_auto (BdIdMap) firings = { 0 };
  g_auto (BdIdMap) last_ticks = { 0 };

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_TIMER)
    link_timer (inference, event, &firings);

  BD_FOR_EACH_EVENT (tick, self, BD_GECKO_TICK)
    {
      BdTaskIndex last = bd_id_map_get (&last_ticks, 0, tick->track);
      gint64 since_ns = last != BD_NONE ? self->graph->tasks[last].start_ns : -BD_TIME_LIMIT;

      if (tick->task == BD_NONE || tick->task == last)
        continue;

      for (guint32 i = bd_linker_seek (self, BD_GECKO_FRAME_CALLBACKS, tick->start_ns);
           i < callbacks->len && callbacks->items[i].start_ns < tick->end_ns; i++)
        if (callbacks->items[i].task == tick->task)
          ask_for_frame_callbacks (inference, &callbacks->items[i], tick, since_ns);

      ask_for_layout (inference, tick, since_ns);
      bd_id_map_set (&last_ticks, self->allocator, 0, tick->track, tick->task);
    }
}
