#include "formats/common/sched/bd-sched-events.h"

#include "base/bd-id-map.h"
#include "base/bd-number.h"
#include "base/bd-time-sort.h"
#include "formats/common/perf/bd-perf-recording.h"
#include "io/json/bd-json-path.h"

/* Bits of a tracepoint's common_flags: hard interrupt, soft interrupt, NMI. */
#define IN_INTERRUPT (0x08 | 0x10 | 0x40)

typedef enum
{
  NAME_SWITCH_IN,
  NAME_SWITCH_OUT,
  NAME_PREEMPTED,
  NAME_EXIT,
  NAME_FORK,
  NAME_SCHED_SWITCH,
  NAME_SCHED_WAKING,
  NAME_SCHED_WAKEUP,
  NAME_SCHED_WAKEUP_NEW,
  N_NAMES,
} Name;

typedef struct
{
  BdSchedEvents *events;
  BdBuilder *builder;
  BdIdMap tracks; /* by thread id */
  BdStringId names[N_NAMES];
  gboolean is_seen[N_NAMES];
} Collecting;

static Name
classify (const Collecting *self, const BdMarker *marker)
{
  Name name = 0;

  while (name < N_NAMES && self->names[name] != marker->name)
    name++;

  return name;
}

static void
survey (Collecting *self)
{
  static const char *const names[N_NAMES] = {
    BD_PERF_SWITCH_IN,    BD_PERF_SWITCH_OUT,   BD_PERF_PREEMPTED,
    BD_PERF_EXIT,         BD_PERF_FORK,         "sched:sched_switch",
    "sched:sched_waking", "sched:sched_wakeup", "sched:sched_wakeup_new",
  };

  for (Name name = 0; name < N_NAMES; name++)
    self->names[name] = bd_builder_add_string (self->builder, names[name]);

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (self->builder); t++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (self->builder, t);
      guint64 tid = 0;

      /* Thread 0 is the idle task of every processor at once. */
      bd_number_scan_decimal (bd_builder_get_string (self->builder, track->tid), &tid);
      if (tid != 0)
        bd_id_map_set (&self->tracks, bd_builder_get_allocator (self->builder), 0, tid, t);

      for (guint32 i = 0; i < track->markers.len; i++)
        {
          Name name = classify (self, &track->markers.items[i]);

          if (name < N_NAMES)
            self->is_seen[name] = TRUE;
        }
    }
}

static BdTrackIndex
find_track (const Collecting *self, BdSlice payload, const char *key)
{
  return bd_id_map_get (&self->tracks, 0, (guint64) bd_json_path_get_int (payload, key, 0));
}

/* The text has no flags, but the stack shows an interrupt too. */
static gboolean
is_in_interrupt (const Collecting *self, const BdMarker *marker, BdSlice payload)
{
  static const char *const signs[] = {
    "hrtimer_wakeup", "_interrupt", "do_softirq", "handle_softirqs", "sysvec_", "handle_irq",
  };
  gint64 flags = bd_json_path_get_int (payload, "common_flags", -1);

  if (flags >= 0)
    return (flags & IN_INTERRUPT) != 0;

  for (BdStackIndex stack = marker->stack; stack != BD_NONE;
       stack = bd_builder_get_stack_parent (self->builder, stack))
    {
      BdFrame frame =
          bd_builder_get_frame (self->builder, bd_builder_get_stack_frame (self->builder, stack));
      BdFunction function = bd_builder_get_function (self->builder, frame.function);

      for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
        if (bd_slice_find (bd_builder_get_string (self->builder, function.name), signs[i]) != NULL)
          return TRUE;
    }

  return FALSE;
}

static BdSchedEventKind
read_state (BdSlice payload)
{
  BdSlice state = bd_json_path_get_text (payload, "prev_state");

  switch (state.len > 0 ? state.data[0] : '?')
    {
    case 'R':
      return BD_SCHED_EVENT_PREEMPTED;
    case 'D':
      return BD_SCHED_EVENT_IO;
    case 'X':
    case 'Z':
    case 'x':
      return BD_SCHED_EVENT_EXIT;
    default:
      return g_ascii_isalpha (state.len > 0 ? state.data[0] : '?') ? BD_SCHED_EVENT_SLEEP
                                                                   : BD_SCHED_EVENT_OUT;
    }
}

static void
add (Collecting *self, BdSchedEvent event)
{
  if (event.track != BD_NONE && event.time_ns > -BD_TIME_LIMIT && event.time_ns < BD_TIME_LIMIT)
    bd_column_append (bd_builder_get_allocator (self->builder), &self->events->rows, event);
}

/* @track is BD_NONE for the idle task. */
static void
add_marker (Collecting *self, BdTrackIndex track, const BdMarker *marker)
{
  static const BdSchedEventKind record_kinds[] = {
    [NAME_SWITCH_IN] = BD_SCHED_EVENT_IN,
    [NAME_SWITCH_OUT] = BD_SCHED_EVENT_OUT,
    [NAME_PREEMPTED] = BD_SCHED_EVENT_PREEMPTED,
    [NAME_EXIT] = BD_SCHED_EVENT_EXIT,
  };
  Name name = classify (self, marker);
  gint64 time_ns = marker->start_ns;

  if (name == N_NAMES)
    return;

  BdSlice payload = bd_builder_get_payload (self->builder, marker->payload);

  if (name <= NAME_EXIT)
    add (self, (BdSchedEvent){ time_ns, record_kinds[name], track, BD_NONE, BD_NONE, TRUE });
  else if (name == NAME_SCHED_SWITCH)
    {
      add (self, (BdSchedEvent){ time_ns, read_state (payload), track, BD_NONE, marker->stack });
      if (!self->events->has_switch_records)
        add (self, (BdSchedEvent){ time_ns, BD_SCHED_EVENT_IN,
                                   find_track (self, payload, "next_pid"), BD_NONE, BD_NONE });
    }
  else if (name == NAME_FORK || name == NAME_SCHED_WAKEUP_NEW)
    add (self, (BdSchedEvent){ time_ns, BD_SCHED_EVENT_START,
                               find_track (self, payload, name == NAME_FORK ? "tid" : "pid"), track,
                               BD_NONE });
  else if (name == NAME_SCHED_WAKING || !self->is_seen[NAME_SCHED_WAKING])
    add (self,
         (BdSchedEvent){ time_ns, BD_SCHED_EVENT_WAKE, find_track (self, payload, "pid"),
                         is_in_interrupt (self, marker, payload) ? BD_NONE : track, BD_NONE,
                         .is_doubtful = marker->stack == BD_NONE &&
                                        bd_json_path_find (payload, "common_flags").len == 0 });
}

void
bd_sched_events_collect (BdSchedEvents *self, BdBuilder *builder)
{
  Collecting collecting = { self, builder };

  survey (&collecting);
  self->has_switch_records = collecting.is_seen[NAME_SWITCH_IN];
  self->has_exits = collecting.is_seen[NAME_EXIT] || collecting.is_seen[NAME_FORK];

  if (self->has_switch_records || collecting.is_seen[NAME_SCHED_SWITCH])
    for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
      {
        const BdTrackBuilder *track = bd_builder_get_track (builder, t);
        gboolean is_idle = bd_slice_is (bd_builder_get_string (builder, track->tid), "0");

        for (guint32 i = 0; i < track->markers.len; i++)
          add_marker (&collecting, is_idle ? BD_NONE : t, &track->markers.items[i]);
      }

  bd_time_sort_rows (bd_builder_get_allocator (builder), self->rows.items, self->rows.len,
                     sizeof (BdSchedEvent));
  bd_id_map_clear (&collecting.tracks);
}
