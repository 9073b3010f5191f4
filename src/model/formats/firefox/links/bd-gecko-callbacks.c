#include "formats/firefox/links/bd-gecko-linker.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"

/* How long a thread may be idle between a cause that is guessed and its effect. */
#define MAX_FRAME_IDLE_NS (35 * BD_GECKO_MS)
#define MAX_MESSAGE_IDLE_NS (10 * BD_GECKO_MS)
#define MAX_CHECKPOINT_GAP_NS (BD_GECKO_MS / 10)

static BdEdge
edge_from_time (const BdLinker *self, BdTrackIndex track, gint64 at_ns, BdTaskIndex target)
{
  return bd_edge (bd_causal_graph_find_task (self->graph, track, at_ns), at_ns, target);
}

static BdEdge
guess_edge (const BdLinker *self, BdTaskIndex source, BdTaskIndex target)
{
  const BdTask *tasks = self->graph->tasks;
  BdEdge edge = bd_edge (source, MIN (tasks[source].end_ns, tasks[target].start_ns), target);

  edge.is_inferred = TRUE;
  return edge;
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

/* @firings maps an interval timer to its last firing, from which the next one is set. */
static void
link_timer (BdLinker *self, const BdLinkEvent *event, BdIdMap *firings)
{
  BdSlice text = bd_linker_get_text (self, event, "name");
  gint64 set_ns = bd_gecko_get_cause_time (self, event);
  gint64 delay_ns = read_delay (text);
  BdTaskIndex task = event->task;
  gboolean is_inferred = set_ns == BD_TIME_NEVER;

  if (bd_slice_has_prefix (text, "setInterval"))
    {
      const BdLinkEvent *timers = self->events[BD_GECKO_TIMER].items;
      guint64 key = bd_hash_mix (bd_hash_bytes (text), (guint64) set_ns);
      guint32 last = bd_id_map_get (firings, event->track, key);

      bd_id_map_set (firings, self->allocator, event->track, key, (guint32) (event - timers));
      if (last != BD_NONE)
        set_ns = timers[last].start_ns;
    }

  /* Without a stack, all that is known is that a timer that fires on time was set its delay ago. */
  if (set_ns == BD_TIME_NEVER && delay_ns > 0)
    set_ns = MAX (event->start_ns - delay_ns - BD_GECKO_MS / 10, -BD_TIME_LIMIT);
  if (set_ns == BD_TIME_NEVER || task == BD_NONE)
    return;

  BdEdge edge = edge_from_time (self, event->track, set_ns, task);

  edge.ready_ns = MIN (set_ns + delay_ns, event->start_ns);
  edge.kind = BD_SEGMENT_TIMER;
  edge.name = self->graph->tasks[task].name;
  edge.is_inferred = (guint8) is_inferred;
  bd_gecko_add_edge (self, &edge, BD_RANK_CALLBACK);
}

static void
add_frame_edge (BdLinker *self, BdEdge edge, BdLinkRank rank)
{
  edge.kind = BD_SEGMENT_FRAME;
  edge.ready_ns = MAX (edge.at_ns, bd_gecko_get_busy_since (self, edge.target));
  bd_gecko_add_edge (self, &edge, rank);
}

/* What follows a restyle or a reflow in a frame is due to the change that called for it. */
static void
link_restyle (BdLinker *self, const BdLinkEvent *event)
{
  BdTaskIndex task = event->task;
  gint64 cause_ns = bd_gecko_get_cause_time (self, event);

  if (cause_ns == BD_TIME_NEVER || !bd_linker_task_has (self, task, BD_TASK_IS_FRAME))
    return;

  BdEdge edge = edge_from_time (self, event->track, cause_ns, task);

  edge.scope_start_ns = event->start_ns;
  if (edge.source != BD_NONE)
    add_frame_edge (self, edge, BD_RANK_CALLBACK);
}

/* A tick's cause is what started the frame timer, so it explains only the first tick after it. */
static void
link_tick (BdLinker *self, const BdLinkEvent *event)
{
  BdTaskIndex task = event->task;
  gint64 cause_ns = bd_gecko_get_cause_time (self, event);

  if (task == BD_NONE || cause_ns == BD_TIME_NEVER)
    return;

  BdTaskIndex last_tick = bd_gecko_find_recent_task (self, task, BD_TASK_IS_FRAME, BD_TIME_LIMIT);
  BdEdge edge = edge_from_time (self, event->track, cause_ns, task);

  if (edge.source != BD_NONE && (last_tick == BD_NONE || edge.source >= last_tick))
    add_frame_edge (self, edge, BD_RANK_FLOW);
}

static gboolean
is_worker (const BdLinker *self, BdTrackIndex track)
{
  return g_str_has_prefix (bd_profile_get_string (self->profile, self->profile->tracks[track].name),
                           "DOM Worker");
}

/* Returns the task of a worker in the same process that ran a script last, or BD_NONE. */
static BdTaskIndex
find_worker_task (const BdLinker *self, const BdIndexColumn *workers, const BdLinkEvent *event)
{
  const BdCausalGraph *graph = self->graph;
  const BdTrack *tracks = self->profile->tracks;
  BdTaskIndex latest = BD_NONE;

  for (guint32 i = 0; i < workers->len; i++)
    {
      BdTrackIndex worker = workers->items[i];
      BdTaskIndex task = bd_causal_graph_seek_task (graph, worker, event->start_ns);

      if (task == graph->track_starts[worker + 1] || graph->tasks[task].start_ns > event->start_ns)
        task--;
      if (tracks[worker].process != tracks[event->track].process ||
          task + 1 <= graph->track_starts[worker])
        continue;

      if (!bd_linker_task_has (self, task, BD_TASK_HAS_SCRIPT))
        task = bd_gecko_find_recent_task (self, task, BD_TASK_HAS_SCRIPT, BD_TIME_LIMIT);
      if (task != BD_NONE &&
          (latest == BD_NONE || graph->tasks[task].end_ns > graph->tasks[latest].end_ns))
        latest = task;
    }

  return latest;
}

/* A worker's postMessage() has no marker, so it is taken to be the last thing that it did. */
static void
link_reply (BdLinker *self, const BdIndexColumn *workers, const BdLinkEvent *event)
{
  BdTaskIndex source = find_worker_task (self, workers, event);
  BdTaskIndex task = event->task;

  if (source == BD_NONE || task == BD_NONE ||
      self->graph->tasks[source].end_ns + MAX_MESSAGE_IDLE_NS <
          bd_gecko_get_busy_since (self, task))
    return;

  BdEdge edge = guess_edge (self, source, task);

  edge.name = self->graph->tasks[task].name;
  bd_gecko_add_edge (self, &edge, BD_RANK_GUESS);
}

static void
link_messages (BdLinker *self)
{
  const BdLinkEvents *posts = &self->events[BD_GECKO_POST_TO_WORKER];
  const BdTrack *tracks = self->profile->tracks;
  g_auto (BdIndexColumn) workers = { 0 };
  g_auto (BdIdMap) latest_posts = { 0 };
  guint32 n_posted = 0;

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    if (is_worker (self, track))
      bd_column_append (self->allocator, &workers, track);

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_DOM_EVENT)
    {
      if (event->is_in_script ||
          !bd_slice_is (bd_linker_get_text (self, event, "eventType"), "message"))
        continue;

      for (; n_posted < posts->len && posts->items[n_posted].start_ns <= event->start_ns;
           n_posted++)
        bd_id_map_set (&latest_posts, self->allocator, 0,
                       tracks[posts->items[n_posted].track].process, n_posted);

      guint32 post = bd_id_map_get (&latest_posts, 0, tracks[event->track].process);

      if (!is_worker (self, event->track))
        link_reply (self, &workers, event);
      else if (post != BD_NONE)
        {
          BdEdge edge = bd_edge (posts->items[post].task, posts->items[post].start_ns, event->task);

          edge.name = bd_causal_builder_add_slice (
              self->builder, bd_linker_get_text (self, &posts->items[post], "name"));
          edge.is_inferred = TRUE;
          bd_gecko_add_edge (self, &edge, BD_RANK_GUESS);
        }
    }
}

void
bd_gecko_link_callbacks (BdLinker *self)
{
  g_auto (BdIdMap) firings = { 0 };

  BD_FOR_EACH_EVENT (event, self, BD_GECKO_TIMER)
    link_timer (self, event, &firings);
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_TICK)
    link_tick (self, event);
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_RESTYLE)
    link_restyle (self, event);

  /* requestAnimationFrame() has no marker. A script ran it since the last frame, or in it. */
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_FRAME_CALLBACKS)
    {
      BdTaskIndex script =
          bd_gecko_find_recent_task (self, event->task, BD_TASK_HAS_SCRIPT, MAX_FRAME_IDLE_NS);

      if (script != BD_NONE)
        add_frame_edge (self, guess_edge (self, script, event->task), BD_RANK_GUESS);
    }

  link_messages (self);
}

/* Microtasks that follow a script at once are its own. Otherwise an unmarked runnable settled a
 * promise, and just after a response that is the reading of its body.
 */
static void
guess_microtasks (BdLinker *self, BdTaskIndex task)
{
  BdTaskIndex source =
      bd_gecko_find_recent_task (self, task, BD_TASK_HAS_SCRIPT, MAX_CHECKPOINT_GAP_NS);

  if (source != task - 1 || source == BD_NONE)
    source = bd_gecko_find_recent_task (self, task, BD_TASK_HAS_RESPONSE, 2 * BD_GECKO_MS);
  if (source == BD_NONE)
    return;

  BdEdge edge = guess_edge (self, source, task);

  bd_gecko_add_edge (self, &edge, BD_RANK_GUESS);
}

void
bd_gecko_guess_links (BdLinker *self)
{
  BD_FOR_EACH_EVENT (event, self, BD_GECKO_MICROTASKS)
    if (event->task != BD_NONE && !bd_linker_task_has (self, event->task, BD_TASK_IS_EXPLAINED) &&
        event->start_ns - self->graph->tasks[event->task].start_ns < BD_GECKO_MS)
      guess_microtasks (self, event->task);
}
