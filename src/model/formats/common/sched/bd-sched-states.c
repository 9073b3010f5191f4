#include "formats/common/sched/bd-sched.h"

#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "formats/common/sched/bd-sched-times.h"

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
  BdSchedRecord departure;
  gboolean has_departure_record;
  const BdSchedRecord *wake_up; /* or its start */
  BdTrackIndex parent;
  gint64 child_exit_ns; /* when a thread that it started last ended */

  BdSchedTimes times;
  gint64 counted_ns; /* up to which @times has its running time */
} Thread;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdArguments *arguments; /* scratch */
  BdIdMap tracks;         /* by tid */
  Thread *threads;
  gint64 now_ns;
  gboolean is_trial; /* only count */
  guint64 n_departures;
  unsigned long long n_unpaired;
} Scheduler;

static gboolean
is_start (const BdSchedRecord *record)
{
  return record->kind == BD_SCHED_RECORD_FORK || record->kind == BD_SCHED_RECORD_WAKEUP_NEW;
}

/* Thread 0 is the idle task of every processor at once, so it has no states. */
static gboolean
is_idle (const Scheduler *self, BdTrackIndex track)
{
  BdStringId tid = bd_builder_get_track (self->builder, track)->tid;

  return bd_slice_is (bd_builder_get_string (self->builder, tid), "0");
}

/* Returns the thread that was running when @wake_up came, or BD_NONE. */
static BdTrackIndex
get_waker (const Scheduler *self, const BdSchedRecord *wake_up)
{
  return is_idle (self, wake_up->track) ? BD_NONE : wake_up->track;
}

static BdWakeContext
get_context (const BdSchedRecord *wake_up)
{
  return is_start (wake_up) ? BD_WAKE_CONTEXT_THREAD : wake_up->context;
}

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
count_running (Scheduler *self, Thread *thread, gint64 end_ns, BdStackIndex sample)
{
  if (!self->is_trial)
    bd_sched_times_add_running (&thread->times, (BdRange){ thread->counted_ns, end_ns }, sample);
  thread->counted_ns = MAX (thread->counted_ns, end_ns);
}

static void
add_running (Scheduler *self, BdTrackIndex track, gint64 end_ns, BdMarkerFlags flags)
{
  Thread *thread = &self->threads[track];

  count_running (self, thread, end_ns, BD_NONE);
  add_state (
      self, track, BD_SCHED_RUNNING,
      (BdMarker){ thread->state == STATE_ON_CPU ? thread->since_ns : end_ns, end_ns,
                  .stack = BD_NONE,
                  .flags = flags | (thread->state == STATE_ON_CPU ? 0 : BD_MARKER_NO_START) });
}

static BdPayloadId
describe_wake_up (Scheduler *self, const BdSchedRecord *wake_up)
{
  static const char *const keys[] = {
    [BD_WAKE_CONTEXT_UNKNOWN] = "waker",
    [BD_WAKE_CONTEXT_THREAD] = "waker",
    [BD_WAKE_CONTEXT_SOFTIRQ] = "softirq",
    [BD_WAKE_CONTEXT_INTERRUPT] = "interrupt",
  };
  BdStringId tid = bd_builder_get_track (self->builder, wake_up->track)->tid;
  BdArguments *arguments = bd_arguments_reset (self->arguments);

  bd_arguments_add_text (arguments, bd_slice_from_string (keys[get_context (wake_up)]),
                         bd_builder_get_string (self->builder, tid));
  if (get_context (wake_up) == BD_WAKE_CONTEXT_UNKNOWN)
    bd_arguments_add_boolean (arguments, bd_slice_from_string ("doubtful"), TRUE);

  return bd_arguments_store (arguments);
}

static void
add_runnable (Scheduler *self, BdTrackIndex track, gint64 start_ns, gint64 end_ns)
{
  const Thread *thread = &self->threads[track];
  BdMarker marker = { start_ns, end_ns, .stack = BD_NONE };

  if (thread->state == STATE_OFF_CPU)
    marker.stack = thread->departure.stack;
  if (thread->wake_up != NULL && !self->is_trial)
    marker.payload = describe_wake_up (self, thread->wake_up);

  add_state (self, track, BD_SCHED_RUNNABLE, marker);
}

/* perf.data has no names while it loads, so this cannot go by the stack. */
static BdOffCpuPart
classify_absence (const Scheduler *self, const Thread *thread, gint64 end_ns)
{
  gboolean is_blocked;

  if (thread->departure.departure == BD_DEPARTURE_PREEMPTED)
    return BD_OFF_CPU_RUNNABLE;

  if (thread->wake_up != NULL)
    is_blocked = get_context (thread->wake_up) == BD_WAKE_CONTEXT_SOFTIRQ ||
                 (get_context (thread->wake_up) != BD_WAKE_CONTEXT_INTERRUPT &&
                  get_waker (self, thread->wake_up) != BD_NONE);
  else
    is_blocked = thread->child_exit_ns > thread->since_ns &&
                 end_ns - thread->child_exit_ns <= BD_SCHED_MAX_EXIT_DELAY_NS;

  return is_blocked || thread->departure.departure == BD_DEPARTURE_IO ? BD_OFF_CPU_BLOCKED
                                                                      : BD_OFF_CPU_SLEEPING;
}

/* Where the wake-up was not recorded, the thread is blocked until it runs. */
static void
end_absence (Scheduler *self, BdTrackIndex track, gint64 end_ns)
{
  Thread *thread = &self->threads[track];
  BdDeparture kind = thread->departure.departure;
  gint64 ready_ns =
      thread->wake_up != NULL ? MAX (thread->wake_up->time_ns, thread->since_ns) : end_ns;

  if (kind == BD_DEPARTURE_PREEMPTED)
    {
      thread->wake_up = NULL;
      add_runnable (self, track, thread->since_ns, end_ns);
    }
  else
    {
      add_state (self, track, kind == BD_DEPARTURE_IO ? BD_SCHED_IO : BD_SCHED_SLEEPING,
                 (BdMarker){ thread->since_ns, ready_ns, .stack = thread->departure.stack });
      if (thread->wake_up != NULL)
        add_runnable (self, track, ready_ns, end_ns);
    }

  if (!self->is_trial)
    bd_sched_times_add_absence (&thread->times, (BdRange){ thread->since_ns, end_ns },
                                classify_absence (self, thread, end_ns), ready_ns,
                                thread->departure.stack);
}

static void
arrive (Scheduler *self, BdTrackIndex track, gint64 time_ns)
{
  Thread *thread = &self->threads[track];

  if (thread->state == STATE_OFF_CPU)
    end_absence (self, track, time_ns);
  else if (thread->state == STATE_ON_CPU)
    self->n_unpaired++;
  else if (thread->wake_up != NULL)
    add_runnable (self, track, thread->wake_up->time_ns, time_ns);

  thread->state = STATE_ON_CPU;
  thread->since_ns = thread->last_seen_ns = thread->counted_ns = self->now_ns = time_ns;
  thread->wake_up = NULL;
}

static void
depart (Scheduler *self, const BdSchedRecord *record)
{
  Thread *thread = &self->threads[record->track];
  gboolean is_record = record->kind != BD_SCHED_RECORD_SWITCH;

  self->now_ns = record->time_ns;
  if (thread->state == STATE_GONE)
    return;

  /* One departure can be both a tracepoint and, just after it, a record. */
  if (thread->state == STATE_OFF_CPU && is_record && !thread->has_departure_record)
    {
      thread->has_departure_record = TRUE;
      if (thread->departure.departure == BD_DEPARTURE_UNKNOWN)
        thread->departure.departure = record->departure;
      return;
    }

  self->n_departures++;
  if (thread->state == STATE_OFF_CPU || (thread->state == STATE_UNSEEN && thread->wake_up != NULL))
    self->n_unpaired++;
  else
    add_running (self, record->track, record->time_ns, 0);

  if (thread->wake_up != NULL && (thread->state != STATE_ON_CPU ||
                                  record->time_ns - thread->wake_up->time_ns > SAME_SWITCH_NS))
    thread->wake_up = NULL;

  thread->state = record->departure == BD_DEPARTURE_EXIT ? STATE_GONE : STATE_OFF_CPU;
  thread->since_ns = record->time_ns;
  thread->departure = *record;
  thread->has_departure_record = is_record;
  if (thread->state == STATE_GONE && thread->parent != BD_NONE)
    self->threads[thread->parent].child_exit_ns = record->time_ns;
}

/* The first wake-up after the departure is the one that counts. */
static void
wake (Scheduler *self, BdTrackIndex track, const BdSchedRecord *record)
{
  Thread *thread = &self->threads[track];

  self->now_ns = record->time_ns;
  if (get_waker (self, record) != BD_NONE)
    self->threads[record->track].last_seen_ns = record->time_ns;
  if (is_start (record) && thread->state == STATE_GONE)
    *thread = (Thread){ .times = thread->times, .counted_ns = record->time_ns };
  if (is_start (record))
    thread->parent = record->track;

  if (thread->wake_up == NULL || thread->state == STATE_ON_CPU ||
      (thread->state == STATE_OFF_CPU && thread->wake_up->time_ns < thread->since_ns))
    thread->wake_up = record;
}

static void
apply_to_own_thread (Scheduler *self, const BdSchedRecord *record)
{
  Thread *thread = &self->threads[record->track];

  if (record->kind == BD_SCHED_RECORD_SWITCH_IN)
    arrive (self, record->track, record->time_ns);
  else if (record->kind != BD_SCHED_RECORD_SAMPLE)
    depart (self, record);
  else if (thread->state == STATE_ON_CPU ||
           (thread->state == STATE_UNSEEN && thread->wake_up == NULL))
    count_running (self, thread, record->time_ns, record->stack);
}

static void
apply (Scheduler *self, const BdSchedLog *log, const BdSchedRecord *record)
{
  BdSchedRecordKind kind = record->kind;
  BdTrackIndex other = bd_id_map_get (&self->tracks, 0, record->other_tid);
  gboolean is_wake_up = is_start (record) || kind >= BD_SCHED_RECORD_WAKING;

  if (!is_wake_up && !is_idle (self, record->track))
    apply_to_own_thread (self, record);

  /* Without perf's own records, an arrival is known only from another thread's departure. */
  if (other != BD_NONE && !is_wake_up && !log->is_seen[BD_SCHED_RECORD_SWITCH_IN])
    arrive (self, other, record->time_ns);
  if (other != BD_NONE && is_wake_up &&
      (kind != BD_SCHED_RECORD_WAKEUP || !log->is_seen[BD_SCHED_RECORD_WAKING]))
    wake (self, other, record);
}

static void
replay (Scheduler *self, const BdSchedLog *log)
{
  guint32 n_tracks = bd_builder_get_n_tracks (self->builder);
  g_autofree Thread *threads = bd_allocator_new0 (self->allocator, Thread, n_tracks);
  gboolean has_exits = log->is_seen[BD_SCHED_RECORD_EXIT] || log->is_seen[BD_SCHED_RECORD_FORK];

  if (threads == NULL || log->records.len == 0)
    return;

  for (BdTrackIndex track = 0; track < n_tracks; track++)
    threads[track] = (Thread){ .parent = BD_NONE,
                               .child_exit_ns = -BD_TIME_LIMIT,
                               .times = { self->builder, track },
                               .counted_ns = log->records.items[0].time_ns };

  self->threads = threads;
  self->n_departures = self->n_unpaired = 0;
  for (guint32 i = 0; i < log->records.len; i++)
    apply (self, log, &log->records.items[i]);

  /* Without exits, a thread that is never seen to leave may simply have ended. */
  for (BdTrackIndex track = 0; track < n_tracks; track++)
    if (threads[track].state == STATE_OFF_CPU)
      end_absence (self, track, self->now_ns);
    else if (threads[track].state == STATE_ON_CPU)
      add_running (self, track, threads[track].last_seen_ns, has_exits ? BD_MARKER_NO_END : 0);

  for (BdTrackIndex track = 0; track < n_tracks && !self->is_trial; track++)
    bd_sched_times_finish (&threads[track].times);
}

void
bd_sched_add_states (BdSchedLog *log)
{
  BdBuilder *builder = log->builder;
  g_autoptr (BdArguments) arguments = bd_arguments_new (builder);
  Scheduler self = { builder, bd_builder_get_allocator (builder), arguments, .is_trial = TRUE };

  for (BdTrackIndex track = 0; track < bd_builder_get_n_tracks (builder); track++)
    {
      guint64 tid = 0;

      bd_number_scan_decimal (
          bd_builder_get_string (builder, bd_builder_get_track (builder, track)->tid), &tid);
      if (tid != 0)
        bd_id_map_set (&self.tracks, self.allocator, 0, tid, track);
    }

  bd_time_sort_rows (self.allocator, log->records.items, log->records.len, sizeof (BdSchedRecord));
  replay (&self, log);
  if ((double) self.n_unpaired > MAX_UNPAIRED_SHARE * (double) self.n_departures)
    bd_builder_warn (builder, BD_WARN_SWITCH_INS_MISSING);
  else
    {
      self.is_trial = FALSE;
      replay (&self, log);
      bd_builder_set_cause_finder (builder, bd_sched_find_causes);
      if (self.n_unpaired > 0)
        bd_builder_warn (builder, BD_WARN_SWITCHES_UNPAIRED, self.n_unpaired);
    }

  bd_id_map_clear (&self.tracks);
}
