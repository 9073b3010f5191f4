/* Reads the dumps of heapprofd. Each heap of each process becomes a lane.
 *
 * A dump gives the running totals of each stack. With 100 bytes allocated and 40 freed in the first
 * dump, and 150 and 120 in the second, a stack has rows of 100 and 50 allocated bytes, and retains
 * 30.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "formats/common/bd-native-frame.h"

enum
{
  PROFILE_TEXT = 1,
  PROFILE_FRAME = 2,
  PROFILE_CALLSTACK = 3,
  PROFILE_MAPPING = 4,
  PROFILE_DUMP = 5,
  PROFILE_IS_CONTINUED = 6,

  DUMP_PID = 1,
  DUMP_SAMPLE = 2,
  DUMP_WAS_REJECTED = 4,
  DUMP_BUFFER_OVERRAN = 7,
  DUMP_BUFFER_CORRUPTED = 8,
  DUMP_TIME = 9,
  DUMP_HIT_GUARDRAIL = 10,
  DUMP_HEAP_NAME = 11,
  DUMP_CLIENT_ERROR = 14,

  SAMPLE_CALLSTACK = 1,
  SAMPLE_ALLOCATED_BYTES = 2,
  SAMPLE_FREED_BYTES = 3,
  SAMPLE_N_ALLOCATED = 5,
  SAMPLE_N_FREED = 6,
  SAMPLE_PEAK_BYTES = 8,
  SAMPLE_N_AT_PEAK = 9,
};

/* The runtime reports each allocation on the Java heap, but no free. */
#define JAVA_HEAP "com.android.art"

typedef struct BdPerfettoHeap
{
  guint32 pid;
  BdPerfettoText name;
} Heap;

typedef struct
{
  double bytes;
  double count;
} Amount;

typedef struct BdPerfettoHeapRow
{
  gint64 time_ns;
  guint64 callstack; /* the file's id, which stays the same from dump to dump */
  guint32 heap;
  guint32 stack;
  guint32 next_waiting;
  gboolean is_peak; /* then @allocated is what the stack held at the peak */
  Amount allocated;
  Amount freed;
} Row;

static guint32
ensure_heap (BdPerfettoReader *self, const BdPerfettoSequence *sequence, BdProtobuf dump)
{
  Heap heap = { (guint32) bd_protobuf_find_number (dump, DUMP_PID),
                bd_perfetto_add_text (self, bd_protobuf_find_bytes (dump, DUMP_HEAP_NAME)) };
  guint64 id = (guint64) heap.pid << 32 | heap.name;
  guint32 index = bd_id_map_get (&self->heap_indexes, sequence->index, id);

  if (index == BD_NONE)
    {
      index = self->heaps.len;
      bd_id_map_set (&self->heap_indexes, &self->allocator, sequence->index, id, index);
      bd_column_append (&self->allocator, &self->heaps, heap);
    }

  return index;
}

static void
read_sample (BdPerfettoReader *self, BdPerfettoSequence *sequence, Row row, BdProtobuf sample)
{
  guint64 values[SAMPLE_N_AT_PEAK + 1] = { 0 };

  for (BdProtobufField field; bd_protobuf_next (&sample, &field);)
    if (field.number < G_N_ELEMENTS (values))
      {
        values[field.number] = bd_protobuf_get_number (&field);
        row.is_peak |= field.number == SAMPLE_PEAK_BYTES;
      }

  row.callstack = values[SAMPLE_CALLSTACK];
  row.allocated.bytes = (double) values[row.is_peak ? SAMPLE_PEAK_BYTES : SAMPLE_ALLOCATED_BYTES];
  row.allocated.count = (double) values[row.is_peak ? SAMPLE_N_AT_PEAK : SAMPLE_N_ALLOCATED];
  row.freed = (Amount){ (double) values[SAMPLE_FREED_BYTES], (double) values[SAMPLE_N_FREED] };
  row.stack = bd_perfetto_find_interned (sequence, BD_INTERNED_CALLSTACK, row.callstack);
  row.next_waiting = sequence->waiting_heap_row;

  if (!bd_column_reserve (&self->allocator, &self->heap_rows, 1))
    return;

  if (row.stack == BD_NONE)
    sequence->waiting_heap_row = self->heap_rows.len;
  self->heap_rows.items[self->heap_rows.len++] = row;
}

static void
read_dump (BdPerfettoReader *self, const BdPerfettoPacket *packet, BdProtobuf dump)
{
  guint64 time = bd_protobuf_find_number (dump, DUMP_TIME);
  Row row = { BD_TIME_NEVER, .heap = ensure_heap (self, packet->sequence, dump) };

  if (time != 0)
    row.time_ns = bd_perfetto_clocks_convert (&self->clocks, NULL, BD_PERFETTO_CLOCK_COARSE, time);
  if (row.time_ns == BD_TIME_NEVER)
    row.time_ns = packet->time_ns;

  for (BdProtobufField field; bd_protobuf_next (&dump, &field);)
    if (field.number == DUMP_SAMPLE && row.time_ns == BD_TIME_NEVER)
      self->n_without_time++;
    else if (field.number == DUMP_SAMPLE)
      read_sample (self, packet->sequence, row, bd_protobuf_enter (&field));
    else if (field.number == DUMP_WAS_REJECTED || field.number == DUMP_BUFFER_OVERRAN ||
             field.number == DUMP_BUFFER_CORRUPTED || field.number == DUMP_HIT_GUARDRAIL ||
             field.number == DUMP_CLIENT_ERROR)
      self->has_incomplete_heap |= bd_protobuf_get_number (&field) != 0;
}

/* Android 10 has the tables in these packets, with one table for all texts. */
static void
intern_own_tables (BdPerfettoReader *self, BdPerfettoSequence *sequence, BdProtobuf profile)
{
  static const BdInternedKind kinds[] = { BD_INTERNED_FUNCTION_NAME, BD_INTERNED_BUILD_ID,
                                          BD_INTERNED_PATH_PART };
  BdProtobuf rest = profile;

  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    for (gsize i = 0; field.number == PROFILE_TEXT && i < G_N_ELEMENTS (kinds); i++)
      bd_perfetto_intern_text (self, sequence, kinds[i], bd_protobuf_enter (&field));

  bd_perfetto_intern_stacks (
      self, sequence, profile,
      (BdPerfettoStackFields){ PROFILE_MAPPING, PROFILE_FRAME, PROFILE_CALLSTACK });
}

void
bd_perfetto_read_heap_dumps (BdPerfettoReader *self, const BdPerfettoPacket *packet)
{
  BdPerfettoSequence *sequence = packet->sequence;
  BdProtobuf rest = packet->data;

  intern_own_tables (self, sequence, packet->data);
  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    if (field.number == PROFILE_DUMP)
      read_dump (self, packet, bd_protobuf_enter (&field));

  /* A dump that takes several packets may define a stack after its use. */
  if (bd_protobuf_find_number (packet->data, PROFILE_IS_CONTINUED) == 0)
    while (sequence->waiting_heap_row != BD_NONE)
      {
        Row *row = &self->heap_rows.items[sequence->waiting_heap_row];

        row->stack = bd_perfetto_find_interned (sequence, BD_INTERNED_CALLSTACK, row->callstack);
        sequence->waiting_heap_row = row->next_waiting;
      }
}

typedef enum
{
  MEASURE_ALLOCATED,
  MEASURE_RETAINED,
  MEASURE_PEAK,
  N_MEASURES,
} Measure;

typedef struct
{
  BdTrackBuilder *track;
  gboolean has_frees;
  BdCounterBuilder *size;
  struct
  {
    BdRows *rows; /* NULL until there is one */
    BdWeightColumn *bytes;
    BdWeightColumn *counts;
  } measures[N_MEASURES];
} Lane;

static void
start_lane (BdPerfettoReader *self, Lane *lane, const Heap *heap)
{
  BdBuilder *builder = self->trace->builder;
  BdSlice name = bd_perfetto_get_text (self, heap->name);
  BdStringId process_name = bd_builder_add_slice (
      builder, bd_perfetto_get_text (self, bd_perfetto_get_process_name (self, heap->pid)));

  lane->has_frees = !bd_slice_is (name, JAVA_HEAP);
  lane->track = bd_builder_add_track (builder);
  lane->track->kind = BD_TRACK_LANE;
  lane->track->name =
      bd_builder_add_slice (builder, name.len > 0 ? name : bd_slice_from_string ("malloc"));
  lane->track->process =
      bd_builder_add_process (builder, bd_builder_add_number (builder, heap->pid), process_name);
}

static void
add_row (BdPerfettoReader *self, Lane *lane, Measure measure, const Row *row, Amount amount)
{
  static const char *const metrics[N_MEASURES][3] = {
    { BD_METRIC_ALLOC_BYTES, BD_METRIC_ALLOC_COUNT, BD_NOTE_ALLOCATED_BY_DUMP },
    { BD_METRIC_RETAINED_BYTES, BD_METRIC_RETAINED_COUNT, BD_NOTE_HEAPPROFD_RETAINED },
    { BD_METRIC_PEAK_BYTES, BD_METRIC_PEAK_COUNT, BD_NOTE_HELD_AT_PEAK },
  };
  BdBuilder *builder = self->trace->builder;
  BdAllocator *allocator = self->trace->allocator;
  BdRows **rows = &lane->measures[measure].rows;

  if (amount.bytes <= 0)
    return;

  if (*rows == NULL)
    {
      BdMetricIndex bytes = bd_builder_add_metric (builder, metrics[measure][0], BD_UNIT_BYTES);
      BdMetricIndex count = bd_builder_add_metric (builder, metrics[measure][1], BD_UNIT_COUNT);

      bd_builder_set_metric_note (builder, bytes, metrics[measure][2]);
      bd_builder_set_metric_note (builder, count, BD_NOTE_HEAPPROFD_COUNTS);
      *rows = bd_track_builder_add_rows (lane->track);
      lane->measures[measure].bytes = bd_rows_measure (*rows, bytes);
      lane->measures[measure].counts = bd_rows_measure (*rows, count);
    }

  bd_column_append (
      allocator, &(*rows)->stacks,
      bd_native_frame_ensure_stack (builder, bd_pending_stacks_get (&self->stacks, row->stack)));
  bd_column_append (allocator, &(*rows)->times_ns, row->time_ns);
  bd_column_append (allocator, lane->measures[measure].bytes, amount.bytes);
  bd_column_append (allocator, lane->measures[measure].counts, MAX (amount.count, 0));
}

static Amount
subtract (Amount a, Amount b)
{
  return (Amount){ a.bytes - b.bytes, a.count - b.count };
}

static void
change_size (BdPerfettoReader *self, Lane *lane, gint64 time_ns, double change_bytes)
{
  BdBuilder *builder = self->trace->builder;

  if (lane->size == NULL)
    {
      lane->size = bd_builder_add_counter (builder);
      lane->size->name = bd_builder_add_string (builder, "Heap size");
      lane->size->kind = BD_COUNTER_MEMORY;
      lane->size->unit = BD_UNIT_BYTES;
      lane->size->track = lane->track->index;
      lane->size->values_are_changes = TRUE;
    }

  BdCounterBuilder *size = lane->size;

  if (size->values.len > 0 && size->times_ns.items[size->values.len - 1] == time_ns)
    size->values.items[size->values.len - 1] += change_bytes;
  else
    {
      bd_column_append (self->trace->allocator, &size->times_ns, time_ns);
      bd_column_append (self->trace->allocator, &size->values, change_bytes);
    }
}

/* @before is the stack's row in the last dump that had one. */
static void
add_change (BdPerfettoReader *self, Lane *lane, const Row *row, const Row *before)
{
  /* The profiler forgets a stack that holds nothing, whose totals then start anew. */
  gboolean is_anew = row->allocated.bytes < before->allocated.bytes;

  add_row (self, lane, MEASURE_ALLOCATED, row,
           is_anew ? row->allocated : subtract (row->allocated, before->allocated));
  if (lane->has_frees)
    change_size (self, lane, row->time_ns,
                 subtract (row->allocated, row->freed).bytes -
                     subtract (before->allocated, before->freed).bytes);
}

void
bd_perfetto_commit_heaps (BdPerfettoReader *self)
{
  static const Row nothing;
  const Row *rows = self->heap_rows.items;
  g_autofree Lane *lanes = bd_allocator_new0 (&self->allocator, Lane, self->heaps.len);
  g_auto (BdIdMap) latest = { 0 }; /* by heap and callstack */

  for (guint32 i = 0; i < self->heap_rows.len; i++)
    {
      if (bd_allocator_failed (&self->allocator) || bd_allocator_failed (self->trace->allocator))
        return;

      Lane *lane = &lanes[rows[i].heap];
      guint32 before = bd_id_map_get (&latest, rows[i].heap, rows[i].callstack);

      if (lane->track == NULL)
        start_lane (self, lane, &self->heaps.items[rows[i].heap]);
      if (!rows[i].is_peak)
        add_change (self, lane, &rows[i], before != BD_NONE ? &rows[before] : &nothing);
      bd_id_map_set (&latest, &self->allocator, rows[i].heap, rows[i].callstack, i);
    }

  for (guint32 i = 0; i < latest.entries.len; i++)
    {
      const Row *row = &rows[latest.entries.items[i].value];

      if (row->is_peak)
        add_row (self, &lanes[row->heap], MEASURE_PEAK, row, row->allocated);
      else if (lanes[row->heap].has_frees)
        add_row (self, &lanes[row->heap], MEASURE_RETAINED, row,
                 subtract (row->allocated, row->freed));
    }
}
