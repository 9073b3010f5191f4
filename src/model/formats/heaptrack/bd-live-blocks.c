#include "formats/heaptrack/bd-live-blocks.h"

#include "formats/bd-importer.h"

/* How long the last tick is taken to last. */
#define LAST_TICK_NS 1000000

typedef struct
{
  double size_bytes;
  BdStackIndex stack;
  guint32 newest;      /* batch, or BD_NONE */
  guint32 newest_held; /* of the batches that still hold blocks */
} Kind;

/* The blocks of one kind that were allocated in one tick. */
typedef struct
{
  gint64 time_ns;
  guint64 n_held;
  guint64 n_held_at_peak; /* as of peak number @peak */
  guint64 peak;
  guint64 n_temporary;
  guint32 kind;
  guint32 older_held; /* the next batch of its kind that holds blocks */
  guint32 last_row;
} Batch;

/* Some of the blocks, which get metrics of their own. */
typedef struct
{
  gsize count_offset; /* of their number in a Batch */
  const char *bytes_id;
  const char *count_id;
  const char *note;
} Subset;

static const Subset subsets[] = {
  { offsetof (Batch, n_held), BD_METRIC_RETAINED_BYTES, BD_METRIC_RETAINED_COUNT,
    BD_NOTE_HELD_AT_END },
  { offsetof (Batch, n_held_at_peak), BD_METRIC_PEAK_BYTES, BD_METRIC_PEAK_COUNT,
    BD_NOTE_HELD_AT_PEAK },
  { offsetof (Batch, n_temporary), BD_METRIC_TEMPORARY_BYTES, BD_METRIC_TEMPORARY_COUNT,
    BD_NOTE_TEMPORARY },
};

struct BdLiveBlocks
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdTrackBuilder *track;
  BD_COLUMN (Kind) kinds;
  BD_COLUMN (Batch) batches;

  BdRows *rows;
  BdWeightColumn *sizes;
  BdWeightColumn *counts;
  BdCounterBuilder *heap_size;

  gint64 now_ns;
  double held_bytes;
  double most_bytes_in_tick;
  double peak_bytes;
  guint64 n_peaks;
  guint32 just_allocated; /* the kind, if the last event was an allocation; else BD_NONE */
  guint64 n_stray_frees;
};

static BdWeightColumn *
measure (BdLiveBlocks *self, BdRows *rows, const char *id, BdUnit unit, const char *note)
{
  BdMetricIndex metric = bd_builder_add_metric (self->builder, id, unit);

  bd_builder_set_metric_note (self->builder, metric, note);
  return bd_rows_measure (rows, metric);
}

BdLiveBlocks *
bd_live_blocks_new (BdBuilder *builder, BdTrackBuilder *track)
{
  BdLiveBlocks *self = g_new0 (BdLiveBlocks, 1);
  const char *note = BD_NOTE_EVERY_ALLOCATION;

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  self->track = track;
  self->just_allocated = BD_NONE;
  self->rows = bd_track_builder_add_rows (track);
  self->sizes = measure (self, self->rows, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES, note);
  self->counts = measure (self, self->rows, BD_METRIC_ALLOC_COUNT, BD_UNIT_COUNT, note);

  self->heap_size = bd_builder_add_counter (builder);
  self->heap_size->name = bd_builder_add_string (builder, "Heap");
  self->heap_size->kind = BD_COUNTER_MEMORY;
  self->heap_size->unit = BD_UNIT_BYTES;
  self->heap_size->track = track->index;

  return self;
}

void
bd_live_blocks_free (BdLiveBlocks *self)
{
  bd_column_clear (&self->kinds);
  bd_column_clear (&self->batches);
  g_free (self);
}

void
bd_live_blocks_add_kind (BdLiveBlocks *self, BdStackIndex stack, guint64 size_bytes)
{
  bd_column_append (self->allocator, &self->kinds,
                    (Kind){ (double) size_bytes, stack, BD_NONE, BD_NONE });
}

/* A growing heap reaches a new peak with each allocation, so the batches are not copied then. One
 * that has not changed since the last peak held then what it holds now.
 */
static inline void
catch_up_with_peak (const BdLiveBlocks *self, Batch *batch)
{
  if (batch->peak != self->n_peaks)
    {
      batch->n_held_at_peak = batch->n_held;
      batch->peak = self->n_peaks;
    }
}

gboolean
bd_live_blocks_allocate (BdLiveBlocks *self, guint64 kind_index)
{
  if (kind_index >= self->kinds.len)
    return FALSE;

  Kind *kind = &self->kinds.items[kind_index];

  if (kind->newest == BD_NONE || self->batches.items[kind->newest].time_ns != self->now_ns)
    {
      if (!bd_column_reserve (self->allocator, &self->batches, 1))
        return TRUE;

      kind->newest = self->batches.len++;
      self->batches.items[kind->newest] =
          (Batch){ .time_ns = self->now_ns, .kind = (guint32) kind_index, .last_row = BD_NONE };
    }

  Batch *batch = &self->batches.items[kind->newest];

  catch_up_with_peak (self, batch);
  if (batch->n_held++ == 0)
    {
      batch->older_held = kind->newest_held;
      kind->newest_held = kind->newest;
    }

  self->just_allocated = batch->kind;
  self->held_bytes += kind->size_bytes;
  self->most_bytes_in_tick = MAX (self->most_bytes_in_tick, self->held_bytes);
  if (self->held_bytes > self->peak_bytes)
    {
      self->peak_bytes = self->held_bytes;
      self->n_peaks++;
    }

  return TRUE;
}

static void
record_blocks (BdLiveBlocks *self, Batch *batch, guint64 n_blocks, gint64 freed_ns)
{
  const Kind *kind = &self->kinds.items[batch->kind];
  BdRows *rows = self->rows;

  if (bd_allocator_failed (self->allocator))
    return;

  if (batch->last_row != BD_NONE && rows->freed_ns.items[batch->last_row] == freed_ns)
    {
      self->sizes->items[batch->last_row] += (double) n_blocks * kind->size_bytes;
      self->counts->items[batch->last_row] += (double) n_blocks;
      return;
    }

  batch->last_row = rows->stacks.len;
  bd_column_append (self->allocator, &rows->stacks, kind->stack);
  bd_column_append (self->allocator, &rows->times_ns, batch->time_ns);
  bd_column_append (self->allocator, &rows->freed_ns, freed_ns);
  bd_column_append (self->allocator, self->sizes, (double) n_blocks * kind->size_bytes);
  bd_column_append (self->allocator, self->counts, (double) n_blocks);
}

gboolean
bd_live_blocks_release (BdLiveBlocks *self, guint64 kind_index)
{
  if (kind_index >= self->kinds.len)
    return FALSE;

  Kind *kind = &self->kinds.items[kind_index];
  gboolean is_temporary = self->just_allocated == kind_index;

  self->just_allocated = BD_NONE;
  if (kind->newest_held == BD_NONE)
    {
      self->n_stray_frees++;
      return TRUE;
    }

  Batch *batch = &self->batches.items[kind->newest_held];

  catch_up_with_peak (self, batch);
  batch->n_temporary += is_temporary ? 1 : 0;
  if (--batch->n_held == 0)
    kind->newest_held = batch->older_held;

  self->held_bytes = MAX (self->held_bytes - kind->size_bytes, 0);
  record_blocks (self, batch, 1, self->now_ns);
  return TRUE;
}

static void
add_heap_size (BdLiveBlocks *self, double size_bytes)
{
  bd_column_append (self->allocator, &self->heap_size->times_ns, self->now_ns);
  bd_column_append (self->allocator, &self->heap_size->values, size_bytes);
}

/* A tick shows its highest level, so that the curve reaches the peak. */
void
bd_live_blocks_set_time (BdLiveBlocks *self, gint64 time_ns)
{
  if (time_ns <= self->now_ns)
    return;

  add_heap_size (self, self->most_bytes_in_tick);
  self->most_bytes_in_tick = self->held_bytes;
  self->now_ns = time_ns;
}

gint64
bd_live_blocks_get_time (const BdLiveBlocks *self)
{
  return self->now_ns;
}

/* The first batch always gets a row, so that a program that frees everything has a total of 0
 * instead of no metric.
 */
static void
add_subset (BdLiveBlocks *self, const Subset *subset)
{
  BdRows *rows = bd_track_builder_add_rows (self->track);
  BdWeightColumn *sizes = measure (self, rows, subset->bytes_id, BD_UNIT_BYTES, subset->note);
  BdWeightColumn *counts = measure (self, rows, subset->count_id, BD_UNIT_COUNT, subset->note);

  for (guint32 i = 0; i < self->batches.len; i++)
    {
      const Batch *batch = &self->batches.items[i];
      const Kind *kind = &self->kinds.items[batch->kind];
      guint64 n_blocks = G_STRUCT_MEMBER (guint64, batch, subset->count_offset);

      if (n_blocks == 0 && i > 0)
        continue;

      bd_column_append (self->allocator, &rows->stacks, n_blocks > 0 ? kind->stack : BD_NONE);
      bd_column_append (self->allocator, &rows->times_ns, batch->time_ns);
      bd_column_append (self->allocator, sizes, (double) n_blocks * kind->size_bytes);
      bd_column_append (self->allocator, counts, (double) n_blocks);
    }
}

void
bd_live_blocks_finish (BdLiveBlocks *self)
{
  for (guint32 i = 0; i < self->batches.len; i++)
    {
      Batch *batch = &self->batches.items[i];

      catch_up_with_peak (self, batch);
      if (batch->n_held > 0)
        record_blocks (self, batch, batch->n_held, BD_TIME_NEVER);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (subsets); i++)
    add_subset (self, &subsets[i]);

  bd_live_blocks_set_time (self, self->now_ns + LAST_TICK_NS);
  add_heap_size (self, self->held_bytes);

  if (self->n_stray_frees > 0)
    bd_builder_warn (self->builder, BD_WARN_FREES_WITHOUT_ALLOCATION,
                     (unsigned long long) self->n_stray_frees);
}
