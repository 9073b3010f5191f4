
#include "formats/common/sched/bd-sched-events.h"

/* A thread can be woken just as it leaves, and the wake-up is then stamped first. */
#define SAME_SWITCH_NS (100 * 1000)

/* Beyond this share of departures with no arrival, the recording cannot tell states at all. */
#define MAX_UNPAIRED_SHARE 0.25

typedef enum
{
  STATE_UNSEEN,
  STATE_ON_CPU,
  STATE_OFF_CPU,
  STATE_GONE,
} State;

typedef struct
{
  State state;
  gint64 since_ns;
  gint64 last_seen_ns; /* doing anything, such as waking another */
  BdSchedEvent departure;
  gboolean has_departure_record;
  const BdSchedEvent *wake_up; /* or its start */
  BdRows *rows;
} Thread;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdArguments *arguments; /* scratch */
  Thread *threads;
  gboolean is_trial; /* only count */
  guint64 n_departures;
  guint64 n_unpaired;
} Scheduler;

static void
add_state (Scheduler *self, BdTrackIndex track, const char *name, BdMarker marker)
{
  BdRole role = g_str_equal (name, BD_SCHED_RUNNING)    ? BD_ROLE_GRAPHICS
                : g_str_equal (name, BD_SCHED_RUNNABLE) ? BD_ROLE_SCRIPT
                : g_str_equal (name, BD_SCHED_IO)       ? BD_ROLE_NETWORK
                                                        : BD_ROLE_IDLE;

  if (self->is_trial)
    return;

  marker.name = bd_builder_add_string (self->builder, name);
  marker.type = bd_builder_add_string (self->builder, BD_MARKER_TYPE_THREAD_STATE);
  marker.category = bd_builder_add_category (self->builder, marker.name, role);
  bd_column_append (self->allocator, &bd_builder_get_track (self->builder, track)->markers, marker);
}

static void
add_running (Scheduler *self, BdTrackIndex track, gint64 end_ns, BdMarkerFlags flags)
{
  const Thread *thread = &self->threads[track];

  add_state (
      self, track, BD_SCHED_RUNNING,
      (BdMarker){ thread->state == STATE_ON_CPU ? thread->since_ns : end_ns, end_ns,
                  .stack = BD_NONE,
                  .flags = flags | (thread->state == STATE_ON_CPU ? 0 : BD_MARKER_NO_START) });
}

static void
add_runnable (Scheduler *self, BdTrackIndex track, gint64 start_ns, gint64 end_ns)
{
  const Thread *thread = &self->threads[track];
  BdMarker marker = { start_ns, end_ns, .stack = BD_NONE };

  if (thread->state == STATE_OFF_CPU)
    marker.stack = thread->departure.stack;

  if (thread->wake_up != NULL && thread->wake_up->waker != BD_NONE && !self->is_trial)
    {
      BdStringId tid = bd_builder_get_track (self->builder, thread->wake_up->waker)->tid;
      BdArguments *arguments = bd_arguments_reset (self->arguments);

      bd_arguments_add_text (arguments, bd_slice_from_string ("waker"),
                             bd_builder_get_string (self->builder, tid));
      if (thread->wake_up->is_doubtful)
        bd_arguments_add_boolean (arguments, bd_slice_from_string ("doubtful"), TRUE);
      marker.payload = bd_arguments_store (arguments);
    }

  add_state (self, track, BD_SCHED_RUNNABLE, marker);
}

static void
add_off_cpu_row (Scheduler *self, BdTrackIndex track, gint64 end_ns)
{
  Thread *thread = &self->threads[track];
  BdStackIndex stack = thread->departure.stack;

  if (self->is_trial)
    return;

  if (stack == BD_NONE)
    {
      BdFunction unknown = { .name = bd_builder_add_string (self->builder, "(no stack recorded)") };

      stack = bd_builder_add_stack (self->builder, BD_NONE,
                                    bd_builder_add_plain_frame (self->builder, &unknown, 0));
    }

  if (thread->rows == NULL)
    {
      BdMetricIndex metric = bd_builder_add_metric (self->builder, BD_METRIC_OFF_CPU, BD_UNIT_NS);

      bd_builder_set_metric_note (self->builder, metric, BD_NOTE_TIME_OFF_CPU);
      thread->rows = bd_track_builder_add_rows (bd_builder_get_track (self->builder, track));
      bd_rows_measure_durations (thread->rows, metric);
    }

  bd_column_append (self->allocator, &thread->rows->stacks, stack);
  bd_column_append (self->allocator, &thread->rows->times_ns, thread->since_ns);
  bd_column_append (self->allocator, &thread->rows->durations_ns, end_ns - thread->since_ns);
}

/* Where the wake-up was not recorded, the thread is blocked until it runs. */
static void
end_absence (Scheduler *self, BdTrackIndex track, gint64 end_ns)
{
  Thread *thread = &self->threads[track];
  BdSchedEventKind kind = thread->departure.kind;
  gint64 ready_ns =
      thread->wake_up != NULL ? MAX (thread->wake_up->time_ns, thread->since_ns) : end_ns;

  if (kind == BD_SCHED_EVENT_PREEMPTED)
    {
      thread->wake_up = NULL;
      add_runnable (self, track, thread->since_ns, end_ns);
    }
  else
    {
      add_state (self, track, kind == BD_SCHED_EVENT_IO ? BD_SCHED_IO : BD_SCHED_SLEEPING,
                 (BdMarker){ thread->since_ns, ready_ns, .stack = thread->departure.stack });
      if (thread->wake_up != NULL)
        add_runnable (self, track, ready_ns, end_ns);
    }

  add_off_cpu_row (self, track, end_ns);
}

static void
arrive (Scheduler *self, const BdSchedEvent *event)
{
  Thread *thread = &self->threads[event->track];

  if (thread->state == STATE_OFF_CPU)
    end_absence (self, event->track, event->time_ns);
  else if (thread->state == STATE_ON_CPU)
    self->n_unpaired++;
  else if (thread->wake_up != NULL)
    add_runnable (self, event->track, thread->wake_up->time_ns, event->time_ns);

  thread->state = STATE_ON_CPU;
  thread->since_ns = thread->last_seen_ns = event->time_ns;
  thread->wake_up = NULL;
}

static void
depart (Scheduler *self, const BdSchedEvent *event)
{
  Thread *thread = &self->threads[event->track];

  if (thread->state == STATE_GONE)
    return;

  /* One departure can be both a tracepoint and, just after it, a record. */
  if (thread->state == STATE_OFF_CPU && event->is_record && !thread->has_departure_record)
    {
      thread->has_departure_record = TRUE;
      if (thread->departure.kind == BD_SCHED_EVENT_OUT)
        thread->departure.kind = event->kind;
      return;
    }

  self->n_departures++;
  if (thread->state == STATE_OFF_CPU || (thread->state == STATE_UNSEEN && thread->wake_up != NULL))
    self->n_unpaired++;
  else
    add_running (self, event->track, event->time_ns, 0);

  if (thread->wake_up != NULL &&
      (thread->state != STATE_ON_CPU || event->time_ns - thread->wake_up->time_ns > SAME_SWITCH_NS))
    thread->wake_up = NULL;

  thread->state = event->kind == BD_SCHED_EVENT_EXIT ? STATE_GONE : STATE_OFF_CPU;
  thread->since_ns = event->time_ns;
  thread->departure = *event;
  thread->has_departure_record = event->is_record;
}

/* The first wake-up after the departure is the one that counts. */
static void
wake (Scheduler *self, const BdSchedEvent *event)
{
  Thread *thread = &self->threads[event->track];

  if (event->waker != BD_NONE)
    self->threads[event->waker].last_seen_ns = event->time_ns;
  if (event->kind == BD_SCHED_EVENT_START && thread->state == STATE_GONE)
    *thread = (Thread){ .rows = thread->rows };

  if (thread->wake_up == NULL || thread->state == STATE_ON_CPU ||
      (thread->state == STATE_OFF_CPU && thread->wake_up->time_ns < thread->since_ns))
    thread->wake_up = event;
}

static void
replay (Scheduler *self, const BdSchedEvents *events)
{
  guint32 n_tracks = bd_builder_get_n_tracks (self->builder);
  g_autofree Thread *threads = bd_allocator_new0 (self->allocator, Thread, n_tracks);
  gint64 end_ns = events->rows.items[events->rows.len - 1].time_ns;

  if (threads == NULL)
    return;

  self->threads = threads;
  for (const BdSchedEvent *event = events->rows.items;
       event < events->rows.items + events->rows.len; event++)
    if (event->kind == BD_SCHED_EVENT_IN)
      arrive (self, event);
    else if (event->kind == BD_SCHED_EVENT_WAKE || event->kind == BD_SCHED_EVENT_START)
      wake (self, event);
    else
      depart (self, event);

  /* Without exits, a thread that is never seen to leave may simply have ended. */
  for (BdTrackIndex track = 0; track < n_tracks; track++)
    if (threads[track].state == STATE_OFF_CPU)
      end_absence (self, track, end_ns);
    else if (threads[track].state == STATE_ON_CPU)
      add_running (self, track, threads[track].last_seen_ns,
                   events->has_exits ? BD_MARKER_NO_END : 0);
}

void
bd_sched_add_states (BdSchedLog *log, BdBuilder *builder)
{
  Scheduler trial = { builder, bd_builder_get_allocator (builder), .is_trial = TRUE };
  BdSchedEvents events = { 0 };

  bd_sched_events_collect (&events, log);
  if (events.rows.len > 0)
    replay (&trial, &events);

  unsigned long long n_unpaired = trial.n_unpaired;

  if ((double) n_unpaired > MAX_UNPAIRED_SHARE * (double) trial.n_departures)
    bd_builder_warn (builder, BD_WARN_SWITCH_INS_MISSING);
  else if (events.rows.len > 0)
    {
      g_autoptr (BdArguments) arguments = bd_arguments_new (builder);

      replay (&(Scheduler){ builder, trial.allocator, arguments }, &events);
      bd_builder_set_cause_finder (builder, bd_sched_find_causes);
      if (n_unpaired > 0)
        bd_builder_warn (builder, BD_WARN_SWITCHES_UNPAIRED, n_unpaired);
    }

  bd_column_clear (&events.rows);
}
