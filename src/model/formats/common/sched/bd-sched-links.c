#include "formats/common/sched/bd-sched.h"

#include "base/bd-bisect.h"
#include "base/bd-id-map.h"
#include "base/bd-key-sort.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "io/json/bd-json-path.h"

/* The search for a way back from a waker to its waiter gives up past these. */
#define MAX_SEARCH_STEPS 256
#define MAX_SEARCH_DEPTH 8

/* How far from the leaf a blocking stack is searched for what kind of wait it is. */
#define MAX_TELLING_FRAMES 32

/* How soon after a thread's end a bare futex wait must return, to be taken for a join. */
#define MAX_JOIN_DELAY_NS (10 * 1000 * 1000)

typedef enum
{
  VERDICT_OPEN,      /* a lock, unless the waker proves to have worked for the waiter */
  VERDICT_LOCK,      /* the path stays with the waiter, and the waker is the holder */
  VERDICT_HAND_OFF,  /* the path goes on in the waker */
  VERDICT_BYSTANDER, /* an interrupt ended the wait, and the waker only happened to be running */
} Verdict;

/* A wait that a traced thread ended, or a thread's start. */
typedef struct
{
  gint64 time_ns;
  gint64 blocked_ns;
  gint64 arrival_ns;
  BdTrackIndex track;
  BdTrackIndex waker;
  BdStackIndex stack;
  Verdict verdict;
  gboolean is_doubtful;
  gboolean is_join; /* inferred from the waker's end, at @exit_ns */
  gint64 exit_ns;
} WakeUp;

typedef struct
{
  const BdProfile *profile;
  BdCausalBuilder *builder;
  BdAllocator *allocator;
  BdStringId type, running, runnable, sleeping;

  BD_COLUMN (WakeUp) wake_ups; /* by track, then by time */
  guint32 *track_starts;       /* the first wake-up of each track, and then their number */
  BD_COLUMN (BdKeyed) exits;   /* the times and their tracks, in order */
  guint steps_left;
} Linking;

#define FOR_EACH_STATE(state, self, track)                                                         \
  for (const BdMarker *state = next_state (self, track, NULL); state != NULL;                      \
       state = next_state (self, track, state))

static const BdMarker *
next_state (const Linking *self, BdTrackIndex index, const BdMarker *after)
{
  const BdTrack *track = &self->profile->tracks[index];

  for (gsize i = after != NULL ? (gsize) (after - track->markers) + 1 : 0; i < track->n_markers;
       i++)
    if (track->markers[i].type == self->type)
      return &track->markers[i];

  return NULL;
}

static const char *
get_name (const BdProfile *profile, BdStackIndex stack)
{
  return bd_profile_get_function_name (profile, bd_profile_get_stack_function (profile, stack));
}

/* Tells whether a function near the leaf of @stack has any of the NULL-terminated @parts in its
 * name. */
static gboolean
stack_has (const BdProfile *profile, BdStackIndex stack, const char *const *parts)
{
  for (guint depth = 0; stack != BD_NONE && depth < MAX_TELLING_FRAMES;
       depth++, stack = profile->stack_parents[stack])
    for (const char *const *part = parts; *part != NULL; part++)
      if (strstr (get_name (profile, stack), *part) != NULL)
        return TRUE;

  return FALSE;
}

static Verdict
judge_by_stack (const BdProfile *profile, BdStackIndex stack)
{
  static const char *const locks[] = { "lll_lock_wait", "pthread_mutex_", "pthread_rwlock_",
                                       "lock_contended", NULL };
  static const char *const hand_offs[] = { "pthread_cond_",     "sem_wait",     "pthread_join",
                                           "pthread_clockjoin", "epoll_wait",   "do_sys_poll",
                                           "do_select",         "pipe_read",    "eventfd_read",
                                           "recvmsg",           "kernel_wait4", NULL };

  if (stack_has (profile, stack, locks))
    return VERDICT_LOCK;

  return stack_has (profile, stack, hand_offs) ? VERDICT_HAND_OFF : VERDICT_OPEN;
}

static void
collect_exits (Linking *self)
{
  for (BdTrackIndex track = 0; track < self->profile->n_tracks; track++)
    {
      const BdMarker *last = NULL;

      FOR_EACH_STATE (state, self, track)
        last = state;

      if (last != NULL && last->name == self->running && !(last->flags & BD_MARKER_NO_END))
        bd_column_append (self->allocator, &self->exits, (BdKeyed){ last->end_ns, track });
    }

  bd_key_sort (self->allocator, self->exits.items, self->exits.len);
}

/* Without frame pointers in the C library, the stack of a join shows only its futex. */
static gboolean
may_be_join (const BdProfile *profile, BdStackIndex stack, gint64 delay_ns)
{
  static const char *const joins[] = { "pthread_join", "pthread_clockjoin", "kernel_wait", NULL };
  static const char *const futex[] = { "futex", NULL };

  return stack_has (profile, stack, joins) ||
         (delay_ns <= MAX_JOIN_DELAY_NS && stack_has (profile, stack, futex) &&
          judge_by_stack (profile, stack) == VERDICT_OPEN);
}

/* The kernel stops recording a thread before it wakes those that wait for its end. So a @sleep
 * without a wake-up may be due to the last thread that ended during it.
 */
static void
infer_join (Linking *self, BdTrackIndex track, const BdMarker *sleep)
{
  guint32 n_earlier;

  BD_BISECT (n_earlier, 0, self->exits.len, self->exits.items[probe].key < sleep->end_ns);
  if (n_earlier == 0)
    return;

  const BdKeyed *last = &self->exits.items[n_earlier - 1];
  WakeUp wake_up = { sleep->end_ns,
                     sleep->start_ns,
                     sleep->end_ns,
                     track,
                     (BdTrackIndex) last->value,
                     sleep->stack,
                     VERDICT_HAND_OFF,
                     .is_join = TRUE,
                     .exit_ns = last->key };

  if (last->key > sleep->start_ns &&
      may_be_join (self->profile, sleep->stack, sleep->end_ns - last->key))
    bd_column_append (self->allocator, &self->wake_ups, wake_up);
}

static void
collect_wake_ups (Linking *self, BdTrackIndex track, const BdIdMap *tracks, BdIdMap *verdicts)
{
  const BdProfile *profile = self->profile;
  const BdMarker *before = NULL;

  FOR_EACH_STATE (state, self, track)
    {
      BdSlice payload = bd_profile_get_payload (profile, state->payload);
      gint64 tid = bd_json_path_get_int (payload, "waker", 0);
      WakeUp wake_up = { state->start_ns,
                         -BD_TIME_LIMIT,
                         state->end_ns,
                         track,
                         bd_id_map_get (tracks, 0, (guint64) tid),
                         state->stack,
                         VERDICT_HAND_OFF };
      gboolean ends_sleep = before != NULL && before->name == self->sleeping;

      if (ends_sleep && wake_up.waker != BD_NONE)
        {
          if (bd_id_map_get (verdicts, 0, state->stack) == BD_NONE)
            bd_id_map_set (verdicts, self->allocator, 0, state->stack,
                           judge_by_stack (profile, state->stack));
          wake_up.blocked_ns = before->start_ns;
          wake_up.is_doubtful = bd_json_path_get_boolean (payload, "doubtful");
          wake_up.verdict = bd_id_map_get (verdicts, 0, state->stack);
        }

      if (wake_up.waker != BD_NONE && wake_up.waker != track && (ends_sleep || before == NULL))
        bd_column_append (self->allocator, &self->wake_ups, wake_up);
      else if (ends_sleep && state->name == self->running && state->start_ns == before->end_ns)
        infer_join (self, track, before);
      before = state;
    }
}

static void
collect (Linking *self)
{
  const BdProfile *profile = self->profile;
  g_auto (BdIdMap) tracks = { 0 };
  g_auto (BdIdMap) verdicts = { 0 };

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      guint64 tid = 0;

      bd_number_scan_decimal (bd_interner_get (&profile->strings, profile->tracks[track].tid),
                              &tid);
      if (tid != 0)
        bd_id_map_set (&tracks, self->allocator, 0, tid, track);
    }

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      collect_wake_ups (self, track, &tracks, &verdicts);
      self->track_starts[track + 1] = self->wake_ups.len;
    }
}

/* Returns the first wake-up of @track at or after @time_ns, or the first of the next track. */
static guint32
seek_wake_up (const Linking *self, BdTrackIndex track, gint64 time_ns)
{
  guint32 i;

  BD_BISECT (i, self->track_starts[track], self->track_starts[track + 1],
             self->wake_ups.items[probe].time_ns < time_ns);
  return i;
}

/* Tells whether, going back from the wake-up @effect to no earlier than @limit_ns, its waker had
 * itself been woken by @waiter, directly or not. The wake-ups on that way become hand-offs.
 */
static gboolean
leads_back (Linking *self, const WakeUp *effect, BdTrackIndex waiter, gint64 limit_ns, guint depth)
{
  WakeUp *wake_ups = self->wake_ups.items;

  if (depth > MAX_SEARCH_DEPTH)
    return FALSE;

  for (guint32 i = seek_wake_up (self, effect->waker, effect->time_ns);
       i-- > self->track_starts[effect->waker] && wake_ups[i].time_ns >= limit_ns &&
       self->steps_left > 0;)
    {
      WakeUp *cause = &wake_ups[i];

      self->steps_left--;
      if (cause->verdict != VERDICT_LOCK &&
          (cause->waker == waiter ||
           leads_back (self, cause, waiter, MAX (limit_ns, cause->blocked_ns), depth + 1)))
        {
          cause->verdict = VERDICT_HAND_OFF;
          return TRUE;
        }

      /* The waker's own path leaves it here. */
      if (cause->verdict == VERDICT_HAND_OFF)
        break;
    }

  return FALSE;
}

static gboolean
was_asleep (const Linking *self, BdTrackIndex index, gint64 time_ns)
{
  const BdTrack *track = &self->profile->tracks[index];
  guint32 end;

  BD_BISECT (end, 0, track->n_markers, track->markers[probe].start_ns < time_ns);
  for (guint32 i = end; i-- > 0 && end - i < MAX_SEARCH_STEPS;)
    if (track->markers[i].type == self->type)
      return track->markers[i].name == self->sleeping;

  return FALSE;
}

/* A lock's holder is seldom asleep as others begin to wait for it; a bystander mostly is. */
static void
find_bystanders (Linking *self)
{
  gboolean has_guessed = FALSE;

  for (guint32 i = 0; i < self->wake_ups.len; i++)
    {
      WakeUp *wake_up = &self->wake_ups.items[i];

      has_guessed |= wake_up->is_doubtful;
      if (wake_up->is_doubtful && wake_up->verdict == VERDICT_OPEN &&
          was_asleep (self, wake_up->waker, wake_up->blocked_ns))
        wake_up->verdict = VERDICT_BYSTANDER;
    }

  if (has_guessed)
    bd_causal_builder_take_warning (self->builder, bd_diagnostic_new (BD_WARN_WAKE_UPS_GUESSED));
}

static void
judge (Linking *self)
{
  g_autofree guint32 *order =
      self->wake_ups.len > 0 ? bd_time_sort_order (self->allocator, &self->wake_ups.items->time_ns,
                                                   sizeof (WakeUp), self->wake_ups.len)
                             : NULL;

  for (guint32 i = 0; i < self->wake_ups.len; i++)
    {
      WakeUp *wake_up = &self->wake_ups.items[order != NULL ? order[i] : i];

      self->steps_left = MAX_SEARCH_STEPS;
      if (wake_up->verdict != VERDICT_LOCK &&
          leads_back (self, wake_up, wake_up->track, -BD_TIME_LIMIT, 0))
        wake_up->verdict = VERDICT_HAND_OFF;
    }
}

/* Returns the wake-up that ends the sleep @state, or NULL. */
static const WakeUp *
find_wake_up (const Linking *self, BdTrackIndex track, const BdMarker *state)
{
  guint32 i = seek_wake_up (self, track, state->end_ns);

  if (i == self->track_starts[track + 1] || state->name != self->sleeping)
    return NULL;

  const WakeUp *wake_up = &self->wake_ups.items[i];

  return wake_up->time_ns == state->end_ns && wake_up->verdict != VERDICT_BYSTANDER ? wake_up
                                                                                    : NULL;
}

/* A task runs from one hand-off to the next, and holds all other waits. It also ends where the
 * thread's state is unknown.
 */
static void
add_tasks (const Linking *self, BdTrackIndex track)
{
  const char *name = bd_profile_get_string (self->profile, self->profile->tracks[track].name);
  BdTask task = { .track = track, .name = bd_causal_builder_add_name (self->builder, name) };
  gboolean is_open = FALSE;

  FOR_EACH_STATE (state, self, track)
    {
      const WakeUp *wake_up = find_wake_up (self, track, state);

      if (is_open && (state->start_ns > task.end_ns ||
                      (wake_up != NULL && wake_up->verdict == VERDICT_HAND_OFF)))
        {
          bd_causal_builder_add_task (self->builder, &task);
          is_open = FALSE;
        }

      if (!is_open && state->name == self->running)
        {
          task.start_ns = state->start_ns;
          is_open = TRUE;
        }
      task.end_ns = state->end_ns;
    }

  if (is_open)
    bd_causal_builder_add_task (self->builder, &task);
}

/* A wait is named after the innermost function of the program, past the kernel's. */
static BdCausalName
name_wait (const Linking *self, BdStackIndex stack)
{
  const BdProfile *profile = self->profile;

  while (stack != BD_NONE &&
         (profile->categories[profile->stack_categories[stack]].role == BD_ROLE_KERNEL ||
          profile->functions[bd_profile_get_stack_function (profile, stack)].flags &
              BD_FUNCTION_UNRESOLVED))
    stack = profile->stack_parents[stack];

  return stack != BD_NONE ? bd_causal_builder_add_name (self->builder, get_name (profile, stack))
                          : 0;
}

static void
add_waits (const Linking *self, const BdCausalGraph *graph, BdTrackIndex track)
{
  FOR_EACH_STATE (state, self, track)
    {
      const WakeUp *wake_up = find_wake_up (self, track, state);
      BdTaskIndex task = bd_causal_graph_find_task (graph, track, state->start_ns);
      BdWait wait = {
        state->start_ns, state->end_ns, task, BD_SEGMENT_IO, 0, state->stack, BD_NONE
      };

      if (state->name == self->running || task == BD_NONE ||
          graph->tasks[task].end_ns < state->end_ns)
        continue;

      if (state->name == self->runnable)
        wait.kind = BD_SEGMENT_QUEUE;
      else if (state->name == self->sleeping)
        wait.kind = wake_up != NULL ? BD_SEGMENT_LOCK : BD_SEGMENT_TIMER;

      wait.name = wait.kind == BD_SEGMENT_QUEUE
                      ? bd_causal_builder_add_name (self->builder, "processor")
                      : name_wait (self, state->stack);
      wait.holder = wake_up != NULL ? wake_up->waker : BD_NONE;
      bd_causal_builder_add_wait (self->builder, &wait);
    }
}

static void
add_hand_off (const Linking *self, const BdCausalGraph *graph, const WakeUp *wake_up)
{
  gint64 cause_ns = wake_up->is_join ? wake_up->exit_ns : wake_up->time_ns;
  BdEdge edge = bd_edge (bd_causal_graph_find_task (graph, wake_up->waker, cause_ns), cause_ns,
                         bd_causal_graph_find_task (graph, wake_up->track, wake_up->arrival_ns));

  edge.is_inferred = wake_up->is_doubtful || wake_up->is_join;
  edge.name = name_wait (self, wake_up->stack);
  bd_causal_builder_add_edge (self->builder, &edge);
}

/* What runs as the recording starts needs no cause, and a thread's end is worth asking about. */
static void
add_ends (const Linking *self, const BdCausalGraph *graph, BdTrackIndex track)
{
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
  bd_causal_builder_add_objective (self->builder,
                                   &(BdObjective){ end_ns, end_ns, end - 1,
                                                   bd_causal_builder_add_name (self->builder, name),
                                                   BD_OBJECTIVE_MILESTONE });
}

void
bd_sched_find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
  BdAllocator *allocator = bd_causal_builder_get_allocator (builder);
  g_autofree guint32 *track_starts = bd_allocator_new0 (allocator, guint32, profile->n_tracks + 1);
  Linking self = {
    profile,
    builder,
    allocator,
    .type = bd_profile_find_string (profile, BD_MARKER_TYPE_THREAD_STATE),
    .running = bd_profile_find_string (profile, BD_SCHED_RUNNING),
    .runnable = bd_profile_find_string (profile, BD_SCHED_RUNNABLE),
    .sleeping = bd_profile_find_string (profile, BD_SCHED_SLEEPING),
    .track_starts = track_starts,
  };

  if (track_starts == NULL)
    return;

  bd_causal_builder_take_advice (builder, bd_diagnostic_new (BD_ADVICE_RECORD_SCHEDULER));
  collect_exits (&self);
  collect (&self);
  judge (&self);
  find_bystanders (&self);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    add_tasks (&self, track);

  const BdCausalGraph *graph = bd_causal_builder_seal_tasks (builder);

  for (BdTrackIndex track = 0; track < profile->n_tracks && !bd_allocator_failed (allocator);
       track++)
    {
      add_waits (&self, graph, track);
      add_ends (&self, graph, track);
    }
  for (guint32 i = 0; i < self.wake_ups.len && !bd_allocator_failed (allocator); i++)
    if (self.wake_ups.items[i].verdict == VERDICT_HAND_OFF)
      add_hand_off (&self, graph, &self.wake_ups.items[i]);

  bd_column_clear (&self.wake_ups);
  bd_column_clear (&self.exits);
}
