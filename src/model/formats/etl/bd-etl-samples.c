#include "formats/etl/bd-etl-samples.h"

#include "base/bd-bisect.h"
#include "base/bd-time-sort.h"

enum
{
  OPCODE_SAMPLE = 46,
  OPCODE_SET_INTERVAL = 72,
  OPCODE_FIRST_INTERVAL = 73,
  OPCODE_LAST_INTERVAL = 74,

  OPCODE_WALK = 32,
  OPCODE_KEY_EVICTED = 35,
  OPCODE_KEY_RUNDOWN = 36,
  OPCODE_KERNEL_KEY = 37,
  OPCODE_USER_KEY = 38,
};

#define SOURCE_TIMER 0
#define IN_DPC_OR_INTERRUPT 3
#define IDLE_TID 0

typedef struct
{
  gint64 time_ns;
  BdEtlHalves halves;  /* its own address, until a walk replaces that */
  guint8 is_interrupt; /* the processor was working for a device, and not for the thread */
  guint8 is_walked;
} Sample;

/* A walk that did not come right after its sample, or that is another kind of event's. */
typedef struct
{
  gint64 logged_ns;
  gint64 event_ns;
  union
  {
    BdEtlHalves halves;
    guint64 key;
  };
} Walk;

typedef struct
{
  guint64 key;
  gint64 time_ns;
  BdEtlHalves halves;
} Definition;

typedef struct
{
  gint64 time_ns;
  gint64 interval_ns;
} Interval;

/* All threads that had one id. */
typedef struct
{
  guint32 tid;
  guint32 noted_pid;
  BD_COLUMN (Sample) samples;
  BD_COLUMN (Walk) walks;
  BD_COLUMN (Walk) keyed_walks;
} Stream;

struct BdEtlSamples
{
  BdEtlTasks *tasks;
  BdEtlStacks *stacks;
  BdBuilder *builder;
  BdAllocator *allocator;
  BD_COLUMN (Stream) streams;
  BdIdMap stream_indexes;
  BD_COLUMN (Definition) definitions;
  BD_COLUMN (Interval) intervals;

  BdMetricIndex count_metric;
  BdMetricIndex time_metric; /* BD_NONE if the interval is unknown */
  gboolean is_interval_steady;
  guint64 n_busy;
  guint64 n_unwalked; /* of those */
};

BdEtlSamples *
bd_etl_samples_new (BdEtlTasks *tasks, BdEtlStacks *stacks)
{
  BdEtlSamples *self = g_new0 (BdEtlSamples, 1);

  self->tasks = tasks;
  self->stacks = stacks;
  self->builder = tasks->builder;
  self->allocator = bd_builder_get_allocator (tasks->builder);
  return self;
}

static void
stream_clear (Stream *self)
{
  bd_column_clear (&self->samples);
  bd_column_clear (&self->walks);
  bd_column_clear (&self->keyed_walks);
}

void
bd_etl_samples_free (BdEtlSamples *self)
{
  for (guint32 i = 0; i < self->streams.len; i++)
    stream_clear (&self->streams.items[i]);

  bd_column_clear (&self->streams);
  bd_id_map_clear (&self->stream_indexes);
  bd_column_clear (&self->definitions);
  bd_column_clear (&self->intervals);
  g_free (self);
}

/* Returns NULL on failure. */
static Stream *
ensure_stream (BdEtlSamples *self, guint32 tid)
{
  guint32 index = bd_id_map_get (&self->stream_indexes, 0, tid);

  if (index == BD_NONE)
    {
      index = self->streams.len;
      bd_id_map_set (&self->stream_indexes, self->allocator, 0, tid, index);
      bd_column_append (self->allocator, &self->streams, (Stream){ tid, BD_ETL_NO_ID });
      bd_etl_tasks_note_thread (self->tasks, tid, tid == IDLE_TID ? 0 : BD_ETL_NO_ID);
    }

  return bd_allocator_failed (self->allocator) ? NULL : &self->streams.items[index];
}

static gboolean
read_sample (BdEtlSamples *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  BdSlice address = bd_unpack_bytes (&fields, event->pointer_bytes);
  guint32 tid = bd_unpack_u32 (&fields);
  guint32 flags = bd_unpack_u32 (&fields) >> 16;
  Stream *stream = fields.is_overrun ? NULL : ensure_stream (self, tid);

  if (stream == NULL)
    return FALSE;

  BdEtlHalves halves = bd_etl_stacks_add (self->stacks, address, event->pointer_bytes, header);

  bd_column_append (self->allocator, &stream->samples,
                    (Sample){ event->time_ns, halves, (flags & IN_DPC_OR_INTERRUPT) != 0 });
  return TRUE;
}

static gboolean
read_interval (BdEtlSamples *self, const BdEtlEvent *event)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  guint32 source = bd_unpack_u32 (&fields);
  gint64 interval_ns = (gint64) bd_unpack_u32 (&fields) * 100;

  if (source == SOURCE_TIMER && interval_ns > 0)
    bd_column_append (self->allocator, &self->intervals, (Interval){ event->time_ns, interval_ns });

  return !fields.is_overrun;
}

/* Gives @sample the halves of one of its walks. Returns FALSE if they are the user's half of a
 * sample in the kernel, since other samples may wait for that too.
 */
static gboolean
give_walk (Sample *sample, BdEtlHalves halves)
{
  /* The sample's own address is the leaf of the kernel's half, if there is one. */
  if (!sample->is_walked && halves.kernel != BD_NONE)
    sample->halves.user = BD_NONE;

  sample->is_walked |= halves.kernel != BD_NONE || halves.user != BD_NONE;
  if (halves.kernel == BD_NONE && sample->halves.kernel != BD_NONE)
    return FALSE;

  if (halves.kernel != BD_NONE)
    sample->halves.kernel = halves.kernel;
  if (halves.user != BD_NONE)
    sample->halves.user = halves.user;
  return TRUE;
}

static gboolean
read_walk (BdEtlSamples *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  Walk walk = { event->time_ns, bd_etl_header_convert_time (header, bd_unpack_u64 (&fields)) };
  guint32 pid = bd_unpack_u32 (&fields);
  guint32 tid = bd_unpack_u32 (&fields);
  Stream *stream = fields.is_overrun ? NULL : ensure_stream (self, tid);

  if (stream == NULL)
    return FALSE;

  if (pid != stream->noted_pid && tid != IDLE_TID)
    bd_etl_tasks_note_thread (self->tasks, tid, stream->noted_pid = pid);

  if (event->opcode != OPCODE_WALK)
    {
      walk.key = bd_etl_unpack_pointer (&fields, event->pointer_bytes);
      bd_column_append (self->allocator, &stream->keyed_walks, walk);
      return TRUE;
    }

  Sample *last = stream->samples.len > 0 ? &stream->samples.items[stream->samples.len - 1] : NULL;

  walk.halves = bd_etl_stacks_add (self->stacks, bd_unpacker_get_rest (&fields),
                                   event->pointer_bytes, header);
  if (last == NULL || last->time_ns != walk.event_ns || !give_walk (last, walk.halves))
    bd_column_append (self->allocator, &stream->walks, walk);
  return TRUE;
}

static gboolean
read_definition (BdEtlSamples *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  Definition definition = { bd_etl_unpack_pointer (&fields, event->pointer_bytes), event->time_ns };

  definition.halves = bd_etl_stacks_add (self->stacks, bd_unpacker_get_rest (&fields),
                                         event->pointer_bytes, header);
  bd_column_append (self->allocator, &self->definitions, definition);
  return !fields.is_overrun;
}

gboolean
bd_etl_samples_read (BdEtlSamples *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  guint opcode = event->opcode;

  if (event->group == BD_ETL_GROUP_PERF_INFO && opcode == OPCODE_SAMPLE)
    return read_sample (self, event, header);
  if (event->group == BD_ETL_GROUP_PERF_INFO)
    return opcode >= OPCODE_SET_INTERVAL && opcode <= OPCODE_LAST_INTERVAL &&
           read_interval (self, event);
  if (event->group != BD_ETL_GROUP_STACK_WALK)
    return FALSE;
  if (opcode == OPCODE_KEY_EVICTED || opcode == OPCODE_KEY_RUNDOWN)
    return read_definition (self, event, header);

  return (opcode == OPCODE_WALK || opcode == OPCODE_KERNEL_KEY || opcode == OPCODE_USER_KEY) &&
         read_walk (self, event, header);
}

static int
compare_definitions (gconstpointer a, gconstpointer b)
{
  const Definition *first = a, *second = b;

  if (first->key != second->key)
    return first->key < second->key ? -1 : 1;

  return (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
}

static void
look_up_keys (const BdEtlSamples *self, Stream *stream)
{
  const Definition *definitions = self->definitions.items;

  for (guint32 i = 0; i < stream->keyed_walks.len; i++)
    {
      Walk walk = stream->keyed_walks.items[i];
      const Definition wanted = { walk.key, walk.logged_ns };
      guint32 next;

      BD_BISECT (next, 0, self->definitions.len,
                 compare_definitions (&definitions[probe], &wanted) < 0);
      if (next < self->definitions.len && definitions[next].key == walk.key)
        {
          walk.halves = definitions[next].halves;
          bd_column_append (self->allocator, &stream->walks, walk);
        }
    }

  bd_column_clear (&stream->keyed_walks);
}

/* Gives the walks to their samples, and keeps only those that were made on leaving the kernel. */
static void
match_walks (Stream *stream)
{
  Sample *samples = stream->samples.items;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < stream->walks.len; i++)
    {
      Walk walk = stream->walks.items[i];
      guint32 row;

      BD_BISECT (row, 0, stream->samples.len, samples[probe].time_ns < walk.event_ns);

      /* Each processor has an idle thread 0, and they may be sampled in the same tick. */
      for (guint n_tries = 0;
           stream->tid == IDLE_TID && n_tries < 64 && row + 1 < stream->samples.len &&
           samples[row].is_walked && samples[row + 1].time_ns == walk.event_ns;
           n_tries++)
        row++;

      gboolean is_taken = row < stream->samples.len && samples[row].time_ns == walk.event_ns &&
                          give_walk (&samples[row], walk.halves);

      if (!is_taken && walk.halves.kernel == BD_NONE && walk.halves.user != BD_NONE)
        stream->walks.items[n_kept++] = walk;
    }

  stream->walks.len = n_kept;
}

/* Completes the kernel's halves among the samples from @first up to @end, all of one thread. */
static void
add_user_halves (Stream *stream, guint32 first, guint32 end, gint64 until_ns)
{
  const Walk *walks = stream->walks.items;
  BdEtlChain user = BD_NONE;
  guint32 n_earlier;

  BD_BISECT (n_earlier, 0, stream->walks.len, walks[probe].logged_ns < until_ns);
  for (guint32 row = end; row-- > first;)
    {
      Sample *sample = &stream->samples.items[row];

      while (n_earlier > 0 && walks[n_earlier - 1].logged_ns >= sample->time_ns)
        user = walks[--n_earlier].halves.user;

      /* A sample outside the kernel is a walk of the user's half too. */
      if (sample->halves.kernel == BD_NONE)
        user = sample->is_walked ? sample->halves.user : BD_NONE;
      else if (sample->halves.user == BD_NONE && sample->is_walked)
        sample->halves.user = user;
    }
}

/* The first interval holds from the start, since it may be logged late. */
static double
find_interval (const BdEtlSamples *self, gint64 time_ns)
{
  guint32 n_earlier;

  BD_BISECT (n_earlier, 1, self->intervals.len, self->intervals.items[probe].time_ns <= time_ns);
  return (double) self->intervals.items[n_earlier - 1].interval_ns;
}

static void
measure (BdEtlSamples *self, BdRows *rows)
{
  bd_rows_measure_uniformly (rows, self->count_metric, 1);
  if (self->time_metric == BD_NONE)
    return;

  if (self->is_interval_steady)
    {
      bd_rows_measure_uniformly (rows, self->time_metric, find_interval (self, 0));
      return;
    }

  BdWeightColumn *weights = bd_rows_measure (rows, self->time_metric);

  for (guint32 i = 0; i < rows->times_ns.len; i++)
    bd_column_append (self->allocator, weights, find_interval (self, rows->times_ns.items[i]));
}

static void
add_rows (BdEtlSamples *self, const Stream *stream, guint32 first, guint32 end, BdEtlThread thread)
{
  BdRows *rows = bd_track_builder_add_samples (thread.track);

  for (guint32 i = first; i < end && !bd_allocator_failed (self->allocator); i++)
    {
      const Sample *sample = &stream->samples.items[i];
      gboolean is_idle = stream->tid == IDLE_TID && !sample->is_interrupt;
      BdStackIndex stack =
          bd_etl_stacks_resolve (self->stacks, sample->halves, thread.process, sample->time_ns);

      bd_column_append (self->allocator, &rows->stacks, stack);
      bd_column_append (self->allocator, &rows->times_ns, sample->time_ns);
      if (stream->tid == IDLE_TID)
        bd_column_append (self->allocator, &rows->idle, (guint8) is_idle);

      self->n_busy += !is_idle;
      self->n_unwalked += !is_idle && !sample->is_walked;
    }

  measure (self, rows);
}

static void
commit_stream (BdEtlSamples *self, Stream *stream)
{
  const Sample *samples = stream->samples.items;

  bd_time_sort_rows (self->allocator, stream->samples.items, stream->samples.len, sizeof (Sample));
  look_up_keys (self, stream);
  match_walks (stream);
  bd_time_sort_rows (self->allocator, stream->walks.items, stream->walks.len, sizeof (Walk));

  for (guint32 first = 0, end;
       first < stream->samples.len && !bd_builder_should_stop (self->builder); first = end)
    {
      BdEtlThread thread =
          bd_etl_tasks_ensure_thread (self->tasks, stream->tid, samples[first].time_ns);

      BD_BISECT (end, first + 1, stream->samples.len, samples[probe].time_ns < thread.until_ns);
      add_user_halves (stream, first, end, thread.until_ns);
      add_rows (self, stream, first, end, thread);
    }
}

static void
add_metrics (BdEtlSamples *self)
{
  self->count_metric = bd_builder_add_metric (self->builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT);
  self->time_metric = BD_NONE;
  if (self->intervals.len == 0)
    return;

  const Interval *intervals = self->intervals.items;

  bd_time_sort_rows (self->allocator, self->intervals.items, self->intervals.len,
                     sizeof (Interval));
  self->is_interval_steady = TRUE;
  for (guint32 i = 1; i < self->intervals.len; i++)
    self->is_interval_steady &= intervals[i].interval_ns == intervals[0].interval_ns;

  self->time_metric = bd_builder_add_metric (self->builder, BD_METRIC_TIME, BD_UNIT_NS);
  bd_builder_set_metric_note (self->builder, self->time_metric, BD_NOTE_TIME_BY_INTERVAL);
  if (self->is_interval_steady)
    bd_builder_set_interval (self->builder, intervals[0].interval_ns);
}

guint64
bd_etl_samples_commit (BdEtlSamples *self)
{
  guint64 n_samples = 0;

  if (self->definitions.len > 1)
    qsort (self->definitions.items, self->definitions.len, sizeof (Definition),
           compare_definitions);

  add_metrics (self);
  for (guint32 i = 0; i < self->streams.len; i++)
    {
      n_samples += self->streams.items[i].samples.len;
      commit_stream (self, &self->streams.items[i]);
      stream_clear (&self->streams.items[i]);
    }

  /* Windows fails to walk a few stacks in any trace. */
  if (self->n_unwalked > self->n_busy / 100)
    bd_builder_warn (self->builder, BD_WARN_STACKS_NOT_WALKED,
                     (unsigned long long) self->n_unwalked, (unsigned long long) self->n_busy);

  return n_samples;
}
