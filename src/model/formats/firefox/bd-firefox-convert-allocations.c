#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "formats/firefox/bd-firefox-convert.h"

/* What the capture frame is called once it has symbols. */
static const char *const capture_functions[] = { "profiler_capture_backtrace", "SyncPopulate",
                                                 "DoSyncSample" };

/* Returns the stack whose leaf is the machine frame that @stack ends in, or BD_NONE if it ends in
 * a label or a script.
 */
static BdStackIndex
find_native_leaf (const BdBuilder *builder, BdStackIndex stack)
{
  for (; stack != BD_NONE; stack = bd_builder_get_stack_parent (builder, stack))
    {
      BdFrame frame = bd_builder_get_frame (builder, bd_builder_get_stack_frame (builder, stack));

      if (frame.address_kind == BD_ADDRESS_NONE)
        return BD_NONE;
      if (frame.inline_depth == 0)
        break;
    }

  return stack;
}

static gboolean
may_be_capture (const BdBuilder *builder, BdFrameIndex frame)
{
  BdFunction function =
      bd_builder_get_function (builder, bd_builder_get_frame (builder, frame).function);

  for (gsize i = 0; i < G_N_ELEMENTS (capture_functions); i++)
    if (bd_slice_find (bd_builder_get_string (builder, function.name), capture_functions[i]) !=
        NULL)
      return TRUE;

  return (function.flags & BD_FUNCTION_UNRESOLVED) != 0;
}

void
bd_firefox_drop_capture_frame (BdBuilder *builder,
                               BdStackIndex *stacks,
                               gsize stride,
                               guint32 n_stacks)
{
  BdFrameIndex capture = BD_NONE;

  for (guint32 i = 0; i < n_stacks; i++)
    {
      BdStackIndex leaf =
          find_native_leaf (builder, G_STRUCT_MEMBER (BdStackIndex, stacks, i * stride));

      if (leaf == BD_NONE)
        continue;
      if (capture != BD_NONE && capture != bd_builder_get_stack_frame (builder, leaf))
        return;
      capture = bd_builder_get_stack_frame (builder, leaf);
    }

  if (capture == BD_NONE || !may_be_capture (builder, capture))
    return;

  for (guint32 i = 0; i < n_stacks; i++)
    {
      BdStackIndex *stack = &G_STRUCT_MEMBER (BdStackIndex, stacks, i * stride);
      BdStackIndex caller =
          bd_builder_get_stack_parent (builder, find_native_leaf (builder, *stack));

      /* A row without a stack would count for nothing. */
      if (caller != BD_NONE)
        *stack = caller;
    }
}

/* The rows under construction, and the blocks among them that have not been freed. */
typedef struct
{
  BdFirefoxConversion *conversion;
  const BdFirefoxAllocations *table;
  BdRows *rows;
  BdWeightColumn *sizes;
  BdIdMap live;

  /* Where frees are recorded. Time stamps can be equal, so a moment is a number of rows so far. */
  BdCounterBuilder *counter;
  BdIndexColumn freed_moments; /* BD_NONE for a block that is still held */
  double held_bytes;
  double peak_bytes;
  guint32 peak_moment;
} Heap;

static void
change_size (Heap *heap, gint64 time_ns, double change_bytes)
{
  heap->held_bytes = MAX (heap->held_bytes + change_bytes, 0);
  if (heap->held_bytes > heap->peak_bytes)
    {
      heap->peak_bytes = heap->held_bytes;
      heap->peak_moment = heap->sizes->len;
    }

  bd_column_append (heap->conversion->allocator, &heap->counter->times_ns, time_ns);
  bd_column_append (heap->conversion->allocator, &heap->counter->values, heap->held_bytes);
}

static guint64
get_address_key (const BdFirefoxAllocations *table, guint32 row)
{
  double address = bd_cell_get_number (&table->address, row);
  guint64 key;

  memcpy (&key, &address, sizeof key);
  return key;
}

/* Returns FALSE if no block is held at the row's address. */
static gboolean
release (Heap *heap, guint32 row, gint64 time_ns)
{
  guint64 key = get_address_key (heap->table, row);
  guint32 block = bd_id_map_get (&heap->live, 0, key);

  if (block >= heap->freed_moments.len)
    return FALSE;

  heap->rows->freed_ns.items[block] = time_ns;
  heap->freed_moments.items[block] = heap->sizes->len;
  change_size (heap, time_ns, -heap->sizes->items[block]);
  bd_id_map_set (&heap->live, heap->conversion->allocator, 0, key, BD_NONE);
  return TRUE;
}

static void
allocate (Heap *heap, guint32 row, gint64 time_ns, double size)
{
  BdFirefoxConversion *self = heap->conversion;
  const BdFirefoxAllocations *table = heap->table;
  BdRows *rows = heap->rows;
  BdStackIndex stack = bd_firefox_stacks_get (self->stacks, bd_cell_get_index (&table->stack, row),
                                              &self->n_dangling_stacks);

  if (!isnan (bd_cell_get_number (&table->address, row)))
    {
      /* An address that is handed out again was freed, if unrecorded. */
      release (heap, row, time_ns);
      bd_id_map_set (&heap->live, self->allocator, 0, get_address_key (table, row),
                     rows->stacks.len);
    }

  bd_column_append (self->allocator, &rows->stacks, stack);
  bd_column_append (self->allocator, &rows->times_ns, time_ns);
  bd_column_append (self->allocator, heap->sizes, isnan (size) ? 0 : size);
  if (table->class_name.len > 0)
    bd_column_append (self->allocator, &rows->classes,
                      bd_cell_get_or_zero (&table->class_name, row));
  if (table->address.len > 0)
    {
      bd_column_append (self->allocator, &rows->freed_ns, BD_TIME_NEVER);
      bd_column_append (self->allocator, &heap->freed_moments, BD_NONE);
      change_size (heap, time_ns, isnan (size) ? 0 : size);
    }
}

static void
replay (Heap *heap)
{
  BdFirefoxConversion *self = heap->conversion;
  const BdTimeColumn *times = &heap->table->time;
  guint32 n_rows = MIN (times->len, heap->table->n_rows);
  g_autofree guint32 *order =
      bd_time_sort_order (self->allocator, times->items, sizeof (gint64), n_rows);

  self->n_untimed_rows += heap->table->n_rows - n_rows;

  for (guint32 i = 0; i < n_rows; i++)
    {
      guint32 row = order != NULL ? order[i] : i;
      double size = bd_cell_get_number (&heap->table->size, row);

      if (times->items[row] == BD_NO_TIME)
        self->n_untimed_rows++;
      else if (size < 0)
        self->n_unmatched_frees += !release (heap, row, times->items[row] + self->shift_ns);
      else
        allocate (heap, row, times->items[row] + self->shift_ns, size);
    }

  bd_id_map_clear (&heap->live);
}

static BdMetricIndex
add_metric (BdBuilder *builder, const char *id, BdUnit unit, const char *note)
{
  BdMetricIndex metric = bd_builder_add_metric (builder, id, unit);

  bd_builder_set_metric_note (builder, metric, note);
  return metric;
}

/* Counts the blocks among the first @n_rows that were freed after @moment, if at all. */
static void
measure_held (const Heap *heap,
              const char *bytes_id,
              const char *count_id,
              const char *note,
              guint32 n_rows,
              guint32 moment)
{
  BdFirefoxConversion *self = heap->conversion;
  BdWeightColumn *bytes =
      bd_rows_measure (heap->rows, add_metric (self->builder, bytes_id, BD_UNIT_BYTES, note));
  BdWeightColumn *counts =
      bd_rows_measure (heap->rows, add_metric (self->builder, count_id, BD_UNIT_COUNT, note));

  for (guint32 row = 0; row < MIN (heap->freed_moments.len, heap->sizes->len); row++)
    {
      gboolean is_held = row < n_rows && heap->freed_moments.items[row] > moment;

      bd_column_append (self->allocator, bytes, is_held ? heap->sizes->items[row] : 0);
      bd_column_append (self->allocator, counts, is_held ? 1 : 0);
    }
}

static void
convert (BdFirefoxConversion *self,
         BdTrackBuilder *track,
         const BdFirefoxAllocations *table,
         const char *bytes_id,
         const char *count_id,
         const char *note)
{
  if (table->n_rows == 0)
    return;

  BdRows *rows = bd_track_builder_add_rows (track);
  BdMetricIndex bytes = add_metric (self->builder, bytes_id, BD_UNIT_BYTES, note);
  BdMetricIndex count = add_metric (self->builder, count_id, BD_UNIT_COUNT, note);
  Heap heap = { self, table, rows, bd_rows_measure (rows, bytes) };

  if (table->address.len > 0)
    {
      heap.counter = bd_builder_add_counter (self->builder);
      heap.counter->name = bd_builder_add_string (self->builder, "Sampled native heap");
      heap.counter->kind = BD_COUNTER_MEMORY;
      heap.counter->unit = BD_UNIT_BYTES;
      heap.counter->track = track->index;
    }

  replay (&heap);
  bd_rows_measure_uniformly (rows, count, 1);
  if (table->address.len > 0)
    {
      measure_held (&heap, BD_METRIC_RETAINED_BYTES, BD_METRIC_RETAINED_COUNT,
                    BD_NOTE_FIREFOX_NATIVE_RETAINED, heap.sizes->len, heap.sizes->len);
      measure_held (&heap, BD_METRIC_PEAK_BYTES, BD_METRIC_PEAK_COUNT, BD_NOTE_FIREFOX_NATIVE_PEAK,
                    heap.peak_moment, heap.peak_moment - 1);
    }
  bd_column_clear (&heap.freed_moments);

  if (!bd_allocator_failed (self->allocator))
    bd_firefox_drop_capture_frame (self->builder, rows->stacks.items, sizeof (BdStackIndex),
                                   rows->stacks.len);
}

void
bd_firefox_convert_allocations (BdFirefoxConversion *self, BdFirefoxThread *thread)
{
  /* The two kinds are sampled in different ways, so their sum would mean nothing. */
  gboolean is_apart = self->has_js_allocations;

  bd_column_clear (&thread->js_allocations.address);
  convert (self, thread->track, &thread->js_allocations, BD_METRIC_ALLOC_BYTES,
           BD_METRIC_ALLOC_COUNT, BD_NOTE_FIREFOX_JS_ALLOCATIONS);
  convert (self, thread->track, &thread->native_allocations,
           is_apart ? "native-" BD_METRIC_ALLOC_BYTES : BD_METRIC_ALLOC_BYTES,
           is_apart ? "native-" BD_METRIC_ALLOC_COUNT : BD_METRIC_ALLOC_COUNT,
           BD_NOTE_FIREFOX_NATIVE_ALLOCATIONS);
}
