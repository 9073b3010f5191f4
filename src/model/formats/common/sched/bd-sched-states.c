#include "formats/common/sched/bd-sched.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "formats/common/bd-native-frame.h"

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
  BdRows *rows;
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

/* Returns the thread whose doing @wake_up was, or BD_NONE. */
static BdTrackIndex
get_waker (const Scheduler *self, const BdSchedRecord *wake_up)
{
  gboolean is_interrupt = !is_start (wake_up) && wake_up->context == BD_WAKE_CONTEXT_INTERRUPT;

  return is_interrupt || is_idle (self, wake_up->track) ? BD_NONE : wake_up->track;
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

  if (thread->wake_up != NULL && get_waker (self, thread->wake_up) != BD_NONE && !self->is_trial)
    {
      BdStringId tid = bd_builder_get_track (self->builder, thread->wake_up->track)->tid;
      BdArguments *arguments = bd_arguments_reset (self->arguments);

      bd_arguments_add_text (arguments, bd_slice_from_string ("waker"),
                             bd_builder_get_string (self->builder, tid));
      if (!is_start (thread->wake_up) && thread->wake_up->context == BD_WAKE_CONTEXT_UNKNOWN)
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
    stack = bd_native_frame_add_placeholder (self->builder, "(no stack recorded)");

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

  add_off_cpu_row (self, track, end_ns);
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
  thread->since_ns = thread->last_seen_ns = self->now_ns = time_ns;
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
    *thread = (Thread){ .rows = thread->rows };

  if (thread->wake_up == NULL || thread->state == STATE_ON_CPU ||
      (thread->state == STATE_OFF_CPU && thread->wake_up->time_ns < thread->since_ns))
    thread->wake_up = record;
}

static void
apply (Scheduler *self, const BdSchedLog *log, const BdSchedRecord *record)
{
  BdSchedRecordKind kind = record->kind;
  BdTrackIndex other = bd_id_map_get (&self->tracks, 0, record->other_tid);
  gboolean is_wake_up = is_start (record) || kind >= BD_SCHED_RECORD_WAKING;

  if (kind == BD_SCHED_RECORD_SWITCH_IN && !is_idle (self, record->track))
    arrive (self, record->track, record->time_ns);
  else if (!is_wake_up && !is_idle (self, record->track))
    depart (self, record);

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

  if (threads == NULL)
    return;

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
}

void
bd_sched_add_states (BdSchedLog *log)
{
  BdBuilder *builder = log->builder;

  if (!log->is_seen[BD_SCHED_RECORD_SWITCH_IN] && !log->is_seen[BD_SCHED_RECORD_SWITCH])
    return;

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
