/* Turns a track event into the event that a JSON trace has for it.
 *
 * The slices of a thread's own track become spans. Those of any other track become asynchronous
 * operations of the thread that wrote them, or spans of a lane if no thread is known to have.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include <math.h>

enum
{
  EVENT_TIME_DELTA_US = 1,
  EVENT_CPU_TIME_DELTA_US = 2,
  EVENT_CATEGORY_ID = 3,
  EVENT_LEGACY = 6,
  EVENT_TYPE = 9,
  EVENT_NAME_ID = 10,
  EVENT_TRACK = 11,
  EVENT_EXTRA_VALUES = 12,
  EVENT_TIME_US = 16,
  EVENT_CPU_TIME_US = 17,
  EVENT_CATEGORY = 22,
  EVENT_NAME = 23,
  EVENT_VALUE = 30,
  EVENT_EXTRA_TRACKS = 31,
  EVENT_OLD_FLOWS = 36,
  EVENT_OLD_LAST_FLOWS = 42,
  EVENT_DOUBLE_VALUE = 44,
  EVENT_EXTRA_DOUBLE_TRACKS = 45,
  EVENT_EXTRA_DOUBLE_VALUES = 46,
  EVENT_FLOWS = 47,
  EVENT_LAST_FLOWS = 48,

  TYPE_BEGIN = 1,
  TYPE_END = 2,
  TYPE_INSTANT = 3,
  TYPE_COUNTER = 4,

  LEGACY_NAME_ID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_CPU_DURATION_US = 4,
  LEGACY_ID = 6,
  LEGACY_SCOPE = 7,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_TO_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13,
  LEGACY_PID = 18,
  LEGACY_TID = 19,

  DIRECTION_IN = 1,
  DIRECTION_OUT = 2,

  COUNTER_THREAD_TIME = 1,
  COUNTER_INSTRUCTIONS = 2,
};

#define NS_PER_US 1000

/* Further categories of an event are left out. */
#define MAX_CATEGORIES_BYTES 4096

/* Room for a short text and its padding. */
typedef char ShortText[32 + BD_INPUT_PADDING];

typedef struct
{
  BdPerfettoReader *reader;
  BdPerfettoSequence *sequence;
  gint64 time_ns;
  guint64 type;
  guint32 track;
  BdPerfettoText name;
  BdPerfettoText categories;
  guint n_categories; /* with more than one, they are in BdPerfettoReader.joined */
  double value;
  BdProtobuf legacy;
  BdProtobuf arguments; /* from the first of them on; without any, it has no input */
  BdProtobuf flows;     /* likewise */

  BdPerfettoExtraCounters own_counters[2];
  guint n_values[2];
  double values[2][BD_PERFETTO_MAX_EXTRA_COUNTERS];

  BdTraceEvent out;
  ShortText phase, id, bind_id;
} Event;

static double
to_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static gint64
to_ns (guint64 time_us)
{
  return time_us < BD_TIME_LIMIT / NS_PER_US ? (gint64) time_us * NS_PER_US : BD_TIME_NEVER;
}

static void
read_counter_tracks (BdPerfettoReader *self, BdProtobufField field, BdPerfettoExtraCounters *both)
{
  BdPerfettoExtraCounters *counters = &both[field.number == EVENT_EXTRA_DOUBLE_TRACKS];
  guint64 uuid;

  for (BdProtobuf list = bd_protobuf_enter_numbers (&field);
       bd_protobuf_next_number (&list, &uuid);)
    if (counters->n_tracks < BD_PERFETTO_MAX_EXTRA_COUNTERS)
      counters->tracks[counters->n_tracks++] = bd_perfetto_ensure_track (self, uuid);
}

void
bd_perfetto_read_event_defaults (BdPerfettoReader *self,
                                 BdPerfettoSequence *sequence,
                                 BdProtobuf defaults)
{
  for (BdProtobufField field; bd_protobuf_next (&defaults, &field);)
    if (field.number == EVENT_TRACK)
      sequence->track = bd_perfetto_ensure_track (self, bd_protobuf_get_number (&field));
    else if (field.number == EVENT_EXTRA_TRACKS || field.number == EVENT_EXTRA_DOUBLE_TRACKS)
      read_counter_tracks (self, field, sequence->extra_counters);

  if (sequence->track != BD_NONE && self->tracks.items[sequence->track].is_thread)
    sequence->thread = self->tracks.items[sequence->track].thread;
}

/* The numbers of a repeated field, which may be packed, and of a fixed size or not. */
typedef struct
{
  const char *pos;
  const char *end;
  gboolean is_fixed;
} Numbers;

static inline Numbers
enter_numbers (const BdProtobufField *field, gboolean is_fixed)
{
  return (Numbers){ field->bytes.data, bd_slice_end (field->bytes),
                    field->type == BD_WIRE_BYTES ? is_fixed : field->type != BD_WIRE_VARINT };
}

static inline gboolean
next_number (Numbers *self, guint64 *value)
{
  if (!self->is_fixed)
    return (self->pos = bd_protobuf_scan_varint (self->pos, self->end, value)) != NULL;
  if ((gsize) (self->end - self->pos) < sizeof *value)
    return FALSE;

  memcpy (value, self->pos, sizeof *value);
  *value = GUINT64_FROM_LE (*value);
  self->pos += sizeof *value;
  return TRUE;
}

static inline void
read_extra_values (Event *self, const BdProtobufField *field, gboolean is_double)
{
  guint64 bits;

  for (Numbers list = enter_numbers (field, is_double); next_number (&list, &bits);)
    if (self->n_values[is_double] < BD_PERFETTO_MAX_EXTRA_COUNTERS)
      self->values[is_double][self->n_values[is_double]++] =
          is_double ? to_double (bits) : (double) (gint64) bits;
}

static void
join_category (BdPerfettoReader *reader, BdPerfettoText category)
{
  BdSlice text = bd_perfetto_get_text (reader, category);

  if (reader->joined.len + text.len > MAX_CATEGORIES_BYTES)
    return;

  if (reader->joined.len > 0)
    bd_column_append (&reader->allocator, &reader->joined, ',');
  bd_column_extend (&reader->allocator, &reader->joined, text.data, text.len);
}

static inline void
add_category (Event *self, BdPerfettoText category)
{
  if (++self->n_categories == 1)
    {
      self->categories = category;
      return;
    }

  if (self->n_categories == 2)
    {
      self->reader->joined.len = 0;
      join_category (self->reader, self->categories);
    }
  join_category (self->reader, category);
}

static inline void
read_category_ids (Event *self, const BdProtobufField *field)
{
  guint64 id;

  for (Numbers list = enter_numbers (field, FALSE); next_number (&list, &id);)
    add_category (self, bd_perfetto_find_text (self->sequence, BD_INTERNED_CATEGORY, id));
}

/* Old versions of Chromium put the times into the event. */
static void
read_own_time (Event *self, guint32 number, guint64 time_us)
{
  BdPerfettoSequence *sequence = self->sequence;

  if (number == EVENT_TIME_DELTA_US)
    time_us = sequence->time_us += time_us;
  else if (number == EVENT_CPU_TIME_DELTA_US)
    time_us = sequence->cpu_time_us += time_us;

  if (number == EVENT_CPU_TIME_US || number == EVENT_CPU_TIME_DELTA_US)
    bd_trace_event_set_time (&self->out, BD_FIELD_CPU_TIME, bd_time_limit (to_ns (time_us)));
  else
    self->time_ns = bd_perfetto_clocks_convert (
        &self->reader->clocks, NULL, BD_PERFETTO_CLOCK_MONOTONIC, (guint64) to_ns (time_us));
}

static inline void
read_fields (Event *self, BdProtobuf rest)
{
  BdPerfettoReader *reader = self->reader;
  BdProtobufField field;
  guint64 id;

  /* Most events start with these fields, in this order. */
  if (bd_protobuf_take_number (&rest, EVENT_EXTRA_VALUES, &id))
    self->values[0][self->n_values[0]++] = (double) (gint64) id;
  if (bd_protobuf_take_number (&rest, EVENT_CATEGORY_ID, &id))
    add_category (self, bd_perfetto_find_text (self->sequence, BD_INTERNED_CATEGORY, id));
  bd_protobuf_take_number (&rest, EVENT_TYPE, &self->type);
  if (bd_protobuf_take_number (&rest, EVENT_EXTRA_VALUES, &id))
    self->values[0][self->n_values[0]++] = (double) (gint64) id;
  if (bd_protobuf_take_number (&rest, EVENT_NAME_ID, &id))
    self->name = bd_perfetto_find_text (self->sequence, BD_INTERNED_EVENT_NAME, id);

  for (BdProtobuf here = rest; bd_protobuf_next (&rest, &field); here = rest)
    switch (field.number)
      {
      case EVENT_TYPE:
        self->type = bd_protobuf_get_number (&field);
        break;
      case EVENT_NAME_ID:
        self->name = bd_perfetto_find_text (self->sequence, BD_INTERNED_EVENT_NAME,
                                            bd_protobuf_get_number (&field));
        break;
      case EVENT_NAME:
        self->name = bd_perfetto_read_text (reader, &field);
        break;
      case EVENT_CATEGORY_ID:
        read_category_ids (self, &field);
        break;
      case EVENT_CATEGORY:
        add_category (self, bd_perfetto_read_text (reader, &field));
        break;
      case EVENT_TRACK:
        self->track = bd_perfetto_ensure_track (reader, bd_protobuf_get_number (&field));
        break;
      case EVENT_VALUE:
        self->value = (double) (gint64) bd_protobuf_get_number (&field);
        break;
      case EVENT_DOUBLE_VALUE:
        self->value = to_double (bd_protobuf_get_number (&field));
        break;
      case EVENT_EXTRA_VALUES:
      case EVENT_EXTRA_DOUBLE_VALUES:
        read_extra_values (self, &field, field.number == EVENT_EXTRA_DOUBLE_VALUES);
        break;
      case EVENT_EXTRA_TRACKS:
      case EVENT_EXTRA_DOUBLE_TRACKS:
        read_counter_tracks (reader, field, self->own_counters);
        break;
      case EVENT_LEGACY:
        self->legacy = bd_protobuf_enter (&field);
        break;
      case EVENT_TIME_DELTA_US:
      case EVENT_CPU_TIME_DELTA_US:
      case EVENT_TIME_US:
      case EVENT_CPU_TIME_US:
        read_own_time (self, field.number, bd_protobuf_get_number (&field));
        break;
      case EVENT_FLOWS:
      case EVENT_LAST_FLOWS:
      case EVENT_OLD_FLOWS:
      case EVENT_OLD_LAST_FLOWS:
        if (self->flows.input == NULL)
          self->flows = here;
        break;
      default:
        if (self->arguments.input == NULL)
          self->arguments = here;
        break;
      }
}

static inline void
add_value (Event *self, BdPerfettoTrack *track, double value)
{
  value *= track->multiplier;
  if (track->is_incremental)
    {
      if (track->generation != self->sequence->generation)
        track->total = 0;
      track->generation = self->sequence->generation;
      value = track->total += value;
    }

  if (track->counter_type == COUNTER_THREAD_TIME)
    {
      if (value >= 0 && value < (double) BD_TIME_LIMIT)
        bd_trace_event_set_time (&self->out, BD_FIELD_CPU_TIME, (gint64) value);
    }
  else if (track->counter_type != COUNTER_INSTRUCTIONS && isfinite (value))
    bd_perfetto_add_point (self->reader,
                           &(BdPerfettoCounterKey){ track->name != 0 ? track->name : self->name,
                                                    track->pid, track->thread, track->unit,
                                                    .id = track->uuid },
                           self->time_ns, value);
}

static inline void
add_extra_values (Event *self)
{
  for (guint kind = 0; kind < G_N_ELEMENTS (self->values); kind++)
    {
      const BdPerfettoExtraCounters *counters = self->own_counters[kind].n_tracks > 0
                                                    ? &self->own_counters[kind]
                                                    : &self->sequence->extra_counters[kind];

      for (guint i = 0; i < MIN (self->n_values[kind], counters->n_tracks); i++)
        add_value (self, &self->reader->tracks.items[counters->tracks[i]], self->values[kind][i]);
    }
}

static void
set_id (Event *self, BdTraceField field, char *text, const char *scope, guint64 id)
{
  unsigned long long number = id;
  int len = scope != NULL
                ? g_snprintf (text, sizeof (ShortText), "{\"%s\":\"0x%llx\"}", scope, number)
                : g_snprintf (text, sizeof (ShortText), "0x%llx", number);

  bd_trace_event_set_text (&self->out, field, (BdSlice){ text, (gsize) len });
}

static void
set_letter (Event *self, BdTraceField field, gboolean is_set)
{
  static const ShortText letter = "e";

  if (is_set)
    bd_trace_event_set_text (&self->out, field, (BdSlice){ letter, 1 });
}

/* Reads the members that only a JSON event has, and returns the event's thread. */
static guint32
read_legacy (Event *self, guint32 thread)
{
  BdPerfettoReader *reader = self->reader;
  guint32 pid = thread != BD_NONE ? reader->threads.items[thread].pid : 0;
  guint32 tid = thread != BD_NONE ? reader->threads.items[thread].tid : 0;

  for (BdProtobufField field; bd_protobuf_next (&self->legacy, &field);)
    {
      guint64 number = field.type != BD_WIRE_BYTES ? bd_protobuf_get_number (&field) : 0;

      switch (field.number)
        {
        case LEGACY_NAME_ID:
          self->name = bd_perfetto_find_text (self->sequence, BD_INTERNED_EVENT_NAME, number);
          break;
        case LEGACY_PHASE:
          self->phase[0] = (char) number;
          break;
        case LEGACY_DURATION_US:
          bd_trace_event_set_time (&self->out, BD_FIELD_DURATION, to_ns (number));
          break;
        case LEGACY_CPU_DURATION_US:
          bd_trace_event_set_time (&self->out, BD_FIELD_CPU_DURATION, to_ns (number));
          break;
        case LEGACY_ID:
          set_id (self, BD_FIELD_ID, self->id, NULL, number);
          break;
        case LEGACY_LOCAL_ID:
        case LEGACY_GLOBAL_ID:
          set_id (self, BD_FIELD_ID2, self->id,
                  field.number == LEGACY_LOCAL_ID ? "local" : "global", number);
          break;
        case LEGACY_SCOPE:
          bd_trace_event_set_text (&self->out, BD_FIELD_SCOPE, bd_protobuf_get_bytes (&field));
          break;
        case LEGACY_BIND_ID:
          set_id (self, BD_FIELD_BIND_ID, self->bind_id, NULL, number);
          break;
        case LEGACY_BINDS_TO_ENCLOSING:
          set_letter (self, BD_FIELD_BINDING_POINT, number != 0);
          break;
        case LEGACY_FLOW_DIRECTION:
          set_letter (self, BD_FIELD_FLOW_IN, (number & DIRECTION_IN) != 0);
          set_letter (self, BD_FIELD_FLOW_OUT, (number & DIRECTION_OUT) != 0);
          break;
        case LEGACY_PID:
          pid = tid = (guint32) number;
          break;
        case LEGACY_TID:
          tid = (guint32) number;
          break;
        default:
          break;
        }
    }

  return thread == BD_NONE && pid == 0 && tid == 0 ? BD_NONE
                                                   : bd_perfetto_ensure_thread (reader, pid, tid);
}

/* Returns the thread that shows the events of @track, or BD_NONE if they need a lane. */
static inline guint32
find_owner (const Event *self, const BdPerfettoTrack *track)
{
  BdPerfettoReader *reader = self->reader;
  guint32 writer = self->sequence->thread;

  if (track->is_thread || writer == BD_NONE)
    return track->is_thread ? track->thread : BD_NONE;
  if (track->thread != BD_NONE)
    return track->thread;

  return track->pid == BD_NONE || track->pid == reader->threads.items[writer].pid
             ? writer
             : bd_perfetto_ensure_thread (reader, track->pid, track->pid);
}

static char
choose_phase (guint64 type, const BdPerfettoTrack *track, gboolean has_spans)
{
  if (type == TYPE_BEGIN)
    return has_spans ? 'B' : 'b';
  if (type == TYPE_END)
    return has_spans ? 'E' : 'e';
  if (type == TYPE_INSTANT)
    return has_spans || track->is_process || track->uuid == 0 ? 'I' : 'n';

  return '?';
}

/* Returns the slice that the event belongs to. Only its begin has a name. */
static inline BdPerfettoOpenSlice
follow_slices (const Event *self, guint32 thread)
{
  BdPerfettoThread *row = &self->reader->threads.items[thread];
  BdPerfettoOpenSlice slice = { self->time_ns, self->name };

  if (self->phase[0] == 'B')
    bd_column_append (&self->reader->allocator, &row->open_slices, slice);
  else if (self->phase[0] == 'E' && row->open_slices.len > 0)
    slice = row->open_slices.items[--row->open_slices.len];

  return slice;
}

static void
add_flows (Event *self, guint32 thread, BdPerfettoOpenSlice slice)
{
  guint64 id;

  for (BdProtobufField field; bd_protobuf_next (&self->flows, &field);)
    {
      gboolean is_fixed = field.number == EVENT_FLOWS || field.number == EVENT_LAST_FLOWS;
      gboolean is_last = field.number == EVENT_LAST_FLOWS || field.number == EVENT_OLD_LAST_FLOWS;

      if (is_fixed || is_last || field.number == EVENT_OLD_FLOWS)
        for (Numbers list = enter_numbers (&field, is_fixed); next_number (&list, &id);)
          bd_perfetto_add_flow_use (self->reader, id, is_last, self->time_ns, thread, slice);
    }
}

static inline void
hand_over (Event *self, guint32 thread, const BdInput *input)
{
  BdPerfettoReader *reader = self->reader;
  BdTraceEvent *out = &self->out;

  if (self->arguments.input != NULL)
    bd_trace_event_set_text (out, BD_FIELD_ARGS,
                             bd_perfetto_write_arguments (reader, self->sequence, self->arguments));

  if (self->n_categories == 1)
    bd_trace_event_set_text (out, BD_FIELD_CATEGORY,
                             bd_perfetto_get_text (reader, self->categories));
  else if (self->n_categories > 1 &&
           bd_column_reserve (&reader->allocator, &reader->joined, BD_INPUT_PADDING))
    bd_trace_event_set_text (out, BD_FIELD_CATEGORY,
                             (BdSlice){ (const char *) reader->joined.items, reader->joined.len });

  /* An end closes the innermost slice of its track, whatever name it gives. */
  if (self->name != 0 && self->type != TYPE_END)
    bd_trace_event_set_text (out, BD_FIELD_NAME, bd_perfetto_get_text (reader, self->name));

  reader->used_text_bytes += bd_trace_event_get_text (out, BD_FIELD_NAME).len +
                             bd_trace_event_get_text (out, BD_FIELD_CATEGORY).len +
                             bd_trace_event_get_text (out, BD_FIELD_ARGS).len;
  out->offset = bd_input_get_offset (input);
  bd_perfetto_set_thread (reader, out, thread);
  bd_trace_event_set_text (out, BD_FIELD_PHASE, (BdSlice){ self->phase, 1 });
  bd_trace_event_set_time (out, BD_FIELD_TIME, self->time_ns);
  if (!bd_input_failed (input) && !bd_allocator_failed (&reader->allocator))
    bd_trace_queue_push (reader->queue, out);
}

static inline void
add_slice_event (Event *self, BdPerfettoTrack *track, const BdInput *input)
{
  guint32 thread = find_owner (self, track);

  if (G_UNLIKELY (self->legacy.input != NULL))
    thread = read_legacy (self, thread);

  gboolean has_spans = track->is_thread || thread == BD_NONE;

  if (thread == BD_NONE && (thread = bd_perfetto_ensure_lane (self->reader, track)) == BD_NONE)
    return;

  if (self->phase[0] == '\0')
    {
      self->phase[0] = choose_phase (self->type, track, has_spans);
      if (self->phase[0] != 'E')
        {
          memcpy (self->id, &track->uuid, sizeof track->uuid);
          bd_trace_event_set_text (&self->out, BD_FIELD_TRACK,
                                   (BdSlice){ self->id, sizeof track->uuid });
        }
    }

  /* The time on the processor is that of the writer. */
  if (thread != self->sequence->thread && self->sequence->thread != BD_NONE)
    self->out.present &= ~(1U << BD_FIELD_CPU_TIME);

  BdPerfettoOpenSlice slice = follow_slices (self, thread);

  if (self->flows.input != NULL)
    add_flows (self, thread, slice);
  hand_over (self, thread, input);
}

void
bd_perfetto_read_event (BdPerfettoReader *self, const BdPerfettoPacket *packet)
{
  BdPerfettoSequence *sequence = packet->sequence;
  Event event;

  /* Most of the struct is buffers, which would take longer to zero than the event takes to read. */
  event.type = 0;
  event.name = event.categories = event.n_categories = 0;
  event.value = 0;
  event.legacy.input = event.arguments.input = event.flows.input = NULL;
  event.reader = self;
  event.sequence = sequence;
  event.time_ns = packet->time_ns;
  event.track = sequence->track;
  event.own_counters[0].n_tracks = event.own_counters[1].n_tracks = 0;
  event.n_values[0] = event.n_values[1] = 0;
  event.out.present = 0;
  event.phase[0] = '\0';

  read_fields (&event, packet->data);

  gboolean is_on_writer = event.track == BD_NONE && sequence->thread != BD_NONE;

  if (event.track == BD_NONE)
    event.track = bd_perfetto_ensure_track (self, 0);
  if (bd_allocator_failed (&self->allocator) || bd_input_failed (packet->data.input))
    return;

  BdPerfettoTrack *track = &self->tracks.items[event.track];

  add_extra_values (&event);
  if (event.type == TYPE_COUNTER)
    add_value (&event, track, event.value);
  else if (event.time_ns == BD_TIME_NEVER)
    self->n_without_time++;
  else
    add_slice_event (
        &event,
        is_on_writer ? &(BdPerfettoTrack){ .thread = sequence->thread, .is_thread = TRUE } : track,
        packet->data.input);
}
