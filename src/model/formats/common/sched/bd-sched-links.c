#include "formats/common/sched/bd-sched-sleeps.h"

/* How many of a holder's sleeps are searched for the one in which it got the lock. */
#define MAX_SLEEPS_PASSED 64

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  const BdCausalGraph *graph; /* once the tasks are sealed */
  BdSleeps *sleeps;
  BdIdMap names; /* by stack */
} Linking;

/* Returns the sleep that @state stands for, or NULL. */
static const BdSleep *
find_sleep (const Linking *self, BdTrackIndex track, const BdMarker *state)
{
  if (state->name == self->sleeps->running || state->name == self->sleeps->runnable)
    return NULL;

  const BdSleep *sleep = bd_sleeps_find (self->sleeps, track, state->end_ns);

  return sleep != NULL && sleep->start_ns == state->start_ns ? sleep : NULL;
}

/* A task runs from one sleep that the path follows to the next, and holds all other waits. It also
 * ends where the thread's state is unknown.
 */
static void
add_tasks (const Linking *self, BdTrackIndex track)
{
  const char *name = bd_profile_get_string (self->profile, self->profile->tracks[track].name);
  BdTask task = { .track = track, .name = bd_causal_builder_add_name (self->builder, name) };
  gboolean is_open = FALSE;

  BD_FOR_EACH_STATE (state, self->sleeps, track)
  {
    const BdSleep *sleep = find_sleep (self, track, state);

    if (is_open &&
        (state->start_ns > task.end_ns || (sleep != NULL && sleep->verdict != BD_SLEEP_STAYS)))
      {
        bd_causal_builder_add_task (self->builder, &task);
        is_open = FALSE;
      }

    if (!is_open && state->name == self->sleeps->running)
      {
        task.start_ns = state->start_ns;
        is_open = TRUE;
      }
    task.end_ns = state->end_ns;
  }

  if (is_open)
    bd_causal_builder_add_task (self->builder, &task);
}

static BdCausalName
name_wait (Linking *self, BdStackIndex stack)
{
  BdCausalName name = bd_id_map_get (&self->names, 0, stack);

  if (name == BD_NONE)
    {
      BdFunctionIndex function = bd_sleeps_name_stack (self->sleeps, stack);

      name = function != BD_NONE
                 ? bd_causal_builder_add_name (
                       self->builder, bd_profile_get_function_name (self->profile, function))
                 : 0;
      bd_id_map_set (&self->names, self->sleeps->allocator, 0, stack, name);
    }

  return name;
}

/* Returns the sleep within @wait in which its holder got a lock of the same name, or NULL. */
static const BdSleep *
find_earlier_holder (Linking *self, const BdWait *wait)
{
  BdSleep *sleep = bd_sleeps_find (self->sleeps, wait->holder, wait->end_ns - 1);

  for (guint i = 0; i < MAX_SLEEPS_PASSED && sleep != NULL && sleep->end_ns > wait->start_ns; i++)
    {
      if (sleep->verdict == BD_SLEEP_STAYS && sleep->waker != BD_NONE &&
          name_wait (self, sleep->stack) == wait->name)
        return sleep;
      sleep = bd_sleeps_get_previous (self->sleeps, sleep);
    }

  return NULL;
}

/* A lock that changed hands is one wait for each holder. */
static void
add_sleep (Linking *self, BdWait wait)
{
  const BdSleep *earlier;

  for (guint i = 0; i < MAX_SLEEPS_PASSED && wait.holder != BD_NONE &&
                    (earlier = find_earlier_holder (self, &wait)) != NULL;
       i++)
    {
      BdWait last = wait;

      last.start_ns = wait.end_ns = earlier->end_ns;
      wait.holder = earlier->waker;
      bd_causal_builder_add_wait (self->builder, &last);
    }

  bd_causal_builder_add_wait (self->builder, &wait);
}

static void
add_waits (Linking *self, BdTrackIndex track)
{
  BdCausalName processor = bd_causal_builder_add_name (self->builder, "processor");

  BD_FOR_EACH_STATE (state, self->sleeps, track)
  {
    const BdSleep *sleep = find_sleep (self, track, state);
    BdTaskIndex task = bd_causal_graph_find_task (self->graph, track, state->start_ns);
    BdWait wait = { state->start_ns, state->end_ns, task,   BD_SEGMENT_QUEUE,
                    processor,       state->stack,  BD_NONE };

    if (task == BD_NONE || self->graph->tasks[task].end_ns < state->end_ns)
      continue;

    if (sleep != NULL)
      {
        wait.kind = sleep->kind;
        wait.name = name_wait (self, state->stack);
        wait.holder = sleep->waker;
        wait.evidence = sleep->evidence;
        add_sleep (self, wait);
      }
    else if (state->name == self->sleeps->runnable)
      bd_causal_builder_add_wait (self->builder, &wait);
  }
}

/* The edge explains only the moment at which the waker of @sleep woke it. */
static void
add_waker_timer (Linking *self, const BdSleep *sleep, BdTaskIndex waker)
{
  BdRange timer = sleep->waker_timer;
  BdEdge edge = bd_edge (bd_causal_graph_find_task (self->graph, sleep->waker, timer.start_ns),
                         timer.start_ns, waker);

  edge.kind = BD_SEGMENT_TIMER;
  edge.ready_ns = timer.end_ns;
  edge.scope_start_ns = edge.scope_end_ns = sleep->cause_ns;
  edge.rank = 1;
  edge.name = name_wait (self, bd_sleeps_find (self->sleeps, sleep->waker, timer.end_ns)->stack);
  edge.evidence = BD_EVIDENCE_PENDING_REQUEST;
  bd_causal_builder_add_edge (self->builder, &edge);
}

static void
add_hand_off (Linking *self, const BdSleep *sleep)
{
  BdEdge edge = bd_edge (bd_causal_graph_find_task (self->graph, sleep->waker, sleep->cause_ns),
                         sleep->cause_ns,
                         bd_causal_graph_find_task (self->graph, sleep->track, sleep->arrival_ns));

  edge.name = name_wait (self, sleep->stack);
  edge.evidence = sleep->evidence;
  edge.wait_stack = sleep->stack;
  edge.ends_wait = TRUE;
  edge.unexplained = sleep->unexplained;
  edge.is_detour = sleep->verdict == BD_SLEEP_DETOUR;
  bd_causal_builder_add_edge (self->builder, &edge);

  if (sleep->waker_timer.start_ns < sleep->waker_timer.end_ns)
    add_waker_timer (self, sleep, edge.source);
}

/* The recorded command is the first thread to run that no recorded thread created. If that did not
 * end, the ended thread that ran longest stands in for it. The threads that end last would not do:
 * they are daemons that the exit of their process wakes.
 */
static BdTrackIndex
find_main_track (const Linking *self)
{
  const BdSleeps *sleeps = self->sleeps;
  BdTrackIndex first = BD_NONE, busiest = BD_NONE;
  gint64 first_start_ns = BD_TIME_LIMIT, longest_ns = -1;

  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    {
      const BdMarker *start = bd_sleeps_next_state (sleeps, track, NULL);
      gint64 running_ns = 0;

      if (start != NULL && sleeps->parents[track] == BD_NONE && start->start_ns < first_start_ns)
        {
          first = track;
          first_start_ns = start->start_ns;
        }

      BD_FOR_EACH_STATE (state, sleeps, track)
      running_ns += state->name == sleeps->running ? state->end_ns - state->start_ns : 0;
      if (running_ns > longest_ns && bd_sleeps_find_exit (sleeps, track) != BD_TIME_NEVER)
        {
          busiest = track;
          longest_ns = running_ns;
        }
    }

  return first != BD_NONE && bd_sleeps_find_exit (sleeps, first) != BD_TIME_NEVER ? first : busiest;
}

/* What runs as the recording starts needs no cause, and a thread's end is worth asking about. */
static void
add_ends (const Linking *self, BdTrackIndex track, gboolean is_main)
{
  const BdCausalGraph *graph = self->graph;
  BdTaskIndex first = graph->track_starts[track];
  BdTaskIndex end = graph->track_starts[track + 1];

  if (first == end)
    return;

  gint64 start_ns = graph->tasks[first].start_ns;
  gint64 end_ns = graph->tasks[end - 1].end_ns;
  g_autofree char *name =
      g_strconcat ("end:", bd_causal_graph_get_name (graph, graph->tasks[first].name), NULL);

  if (start_ns == self->profile->range.start_ns)
    bd_causal_builder_add_origin (
        self->builder,
        &(BdOrigin){ start_ns, start_ns, first,
                     bd_causal_builder_add_name (self->builder, "recording start") });
  bd_causal_builder_add_objective (
      self->builder,
      &(BdObjective){ end_ns, end_ns, end - 1, bd_causal_builder_add_name (self->builder, name),
                      BD_OBJECTIVE_MILESTONE, .is_main = (guint8) is_main });
}

static void
add_warnings (const Linking *self)
{
  gboolean has_guessed = FALSE;

  for (guint32 i = 0; i < self->sleeps->rows.len; i++)
    has_guessed |= self->sleeps->rows.items[i].evidence == BD_EVIDENCE_UNFLAGGED_WAKE_UP;

  if (has_guessed)
    bd_causal_builder_take_warning (self->builder, bd_diagnostic_new (BD_WARN_WAKE_UPS_GUESSED));
  if (self->sleeps->lacks_kernel_names)
    bd_causal_builder_take_warning (self->builder, bd_diagnostic_new (BD_WARN_SENDERS_UNKNOWN));
}

void
bd_sched_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  BdAllocator *allocator = bd_causal_builder_get_allocator (builder);
  g_auto (BdSleeps) sleeps;
  Linking self = { profile, builder, .sleeps = &sleeps };

  bd_sleeps_init (&sleeps, profile, allocator);
  if (bd_allocator_failed (allocator))
    return;

  bd_sleeps_judge (&sleeps);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    add_tasks (&self, track);
  self.graph = bd_causal_builder_seal_tasks (builder);

  BdTrackIndex main_track = find_main_track (&self);

  for (BdTrackIndex track = 0; track < profile->n_tracks && !bd_allocator_failed (allocator);
       track++)
    {
      add_waits (&self, track);
      add_ends (&self, track, track == main_track);
    }
  for (guint32 i = 0; i < sleeps.rows.len && !bd_allocator_failed (allocator); i++)
    if (sleeps.rows.items[i].verdict != BD_SLEEP_STAYS)
      add_hand_off (&self, &sleeps.rows.items[i]);

  add_warnings (&self);
  bd_causal_builder_take_advice (builder, bd_diagnostic_new (BD_ADVICE_RECORD_SCHEDULER));
  bd_id_map_clear (&self.names);
}
