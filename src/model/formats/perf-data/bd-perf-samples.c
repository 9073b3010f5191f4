#include "formats/perf-data/bd-perf-samples.h"

#include "base/bd-swar-word.h"
#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-stack-cache.h"
#include "formats/perf-data/bd-perf-stacks.h"
#include "formats/perf-data/bd-perf-unwinder.h"

/* The kernel's limit is 16 bytes, but simpleperf gives whole package names. */
#define MAX_THREAD_NAME_BYTES 256

/* A sample that is held back while its place in the cache is fetched from memory. */
typedef struct
{
  const BdPerfAttr *attr; /* NULL if there is none */
  BdEpoch epoch;
  BdFingerprint key;
  BdPerfFields fields;
  char chain[G_MAXUINT16];
} Waiting;

typedef struct
{
  BdBuilder *builder;
  BdPerfHeader *header;
  const BdPerfSurvey *survey;
  BdPerfRecording *recording;
  BdPerfStacks *stacks;
  BdPerfUnwinder *unwinder;
  BdArguments *arguments;    /* of the tracepoint in hand */
  BdStackCache known_chains; /* by their bytes in the record */

  BdIndexColumn events; /* for each attr, the recording's event */
  gboolean is_timed;
  BdIdMap deferred_stacks; /* by tid and cookie */
  BdIdMap counter_indexes; /* by event id, and by tid where each thread has its own total */
  BD_COLUMN (guint64) counter_totals;

  unsigned long long n_unknown_events;
  unsigned long long n_impossible_times;

  BdPerfThread thread; /* of the last record */
  char thread_name[MAX_THREAD_NAME_BYTES];
  BdPerfChain chain;
  Waiting waiting;
} Reader;

static char *
dup_event_name (const Reader *self, const BdPerfAttr *attr)
{
  BdStringId name = attr->name;

  if (name == 0 && attr->type == PERF_TYPE_TRACEPOINT)
    name = bd_tracepoint_formats_get_name (&self->header->tracepoints, attr->config);

  return name != 0 ? bd_slice_dup (bd_builder_get_string (self->builder, name))
                   : bd_perf_attr_dup_standard_name (attr);
}

static Reader *
reader_new (const BdPerfSurvey *survey, BdSymbolSearch *search)
{
  Reader *self = g_new0 (Reader, 1);
  BdPerfHeader *header = survey->header;

  self->builder = header->builder;
  self->header = header;
  self->survey = survey;
  self->recording = bd_perf_recording_new (self->builder);
  self->stacks = bd_perf_stacks_new (survey);
  self->unwinder = bd_perf_unwinder_new (survey, search);
  self->thread = (BdPerfThread){ BD_PERF_NO_ID, BD_PERF_NO_ID, BD_SLICE_EMPTY };
  self->arguments = bd_arguments_new (self->builder);
  self->is_timed = TRUE;

  for (guint32 i = 0; i < header->attrs.list.len; i++)
    {
      const BdPerfAttr *attr = &header->attrs.list.items[i];
      g_autofree char *name = dup_event_name (self, attr);
      BdPerfEventIndex event = bd_perf_recording_add_event (
          self->recording, bd_slice_from_string (name), attr->frequency_hz);

      self->is_timed &= (attr->sample_type & PERF_SAMPLE_TIME) != 0;
      bd_column_append (bd_builder_get_allocator (self->builder), &self->events, event);
    }

  bd_perf_recording_add_lost (self->recording,
                              MAX (survey->n_lost_records, survey->n_lost_samples));
  return self;
}

static void
reader_free (Reader *self)
{
  bd_perf_unwinder_free (self->unwinder);
  bd_arguments_free (self->arguments);
  bd_perf_stacks_free (self->stacks);
  bd_perf_recording_free (self->recording);
  bd_stack_cache_clear (&self->known_chains);
  bd_column_clear (&self->events);
  bd_id_map_clear (&self->deferred_stacks);
  bd_id_map_clear (&self->counter_indexes);
  bd_column_clear (&self->counter_totals);
  g_free (self);
}

/* Has a name only when the thread differs from the last one, which the recording has named. */
static BdPerfThread
describe_thread (Reader *self, gint64 pid, gint64 tid)
{
  if (pid == self->thread.pid && tid == self->thread.tid)
    return self->thread;

  BdStringId id = bd_perf_survey_get_thread_name (self->survey, pid, tid);
  const char *name = tid == 0 ? "swapper" : bd_builder_get_string (self->builder, id).data;

  g_strlcpy (self->thread_name, name, sizeof self->thread_name);
  self->thread = (BdPerfThread){ pid, tid, BD_SLICE_EMPTY };

  return (BdPerfThread){ pid, tid, bd_slice_from_string (self->thread_name) };
}

static BdEpoch
find_epoch (const Reader *self, const BdPerfRecord *record, const BdPerfOrigin *origin)
{
  return bd_mappings_find_epoch (
      self->survey->mappings, origin->pid,
      bd_perf_get_moment (&self->header->attrs, record, origin->time_ns));
}

/* A deferred chain comes after its samples, so it needs an earlier pass. */
static gboolean
add_deferred_chain (gpointer reader, const BdPerfRecord *record)
{
  Reader *self = reader;

  if (record->type != BD_PERF_RECORD_CALLCHAIN_DEFERRED)
    return TRUE;

  BdPerfOrigin origin = bd_perf_origin_from_trailer (&self->header->attrs, record);
  BdUnpacker body = bd_unpacker (record->body);
  guint64 cookie = bd_unpack_u64 (&body);
  BdSlice addresses = bd_unpack_array (&body, bd_unpack_u64 (&body), 8);

  bd_perf_chain_read (&self->chain, &(BdPerfFields){ .chain = addresses }, FALSE);
  bd_id_map_set (
      &self->deferred_stacks, bd_builder_get_allocator (self->builder), (guint64) origin.tid,
      cookie,
      bd_perf_stacks_add (self->stacks, find_epoch (self, record, &origin), BD_NONE, &self->chain));

  return !body.is_overrun;
}

static BdStackIndex
add_stack (Reader *self, BdEpoch epoch, const BdPerfAttr *attr, const BdPerfFields *fields)
{
  BdPerfChain *chain = &self->chain;
  BdStackIndex base = BD_NONE;

  if (G_UNLIKELY (fields->cpu_mode >= PERF_RECORD_MISC_HYPERVISOR))
    return bd_native_frame_add_placeholder (
        self->builder,
        fields->cpu_mode == PERF_RECORD_MISC_HYPERVISOR ? "[hypervisor]" : "[guest]");

  bd_perf_chain_read (chain, fields, self->header->is_simpleperf);
  if (fields->user_registers.len > 0 && attr->sample_type & PERF_SAMPLE_STACK_USER)
    bd_perf_unwinder_complete (self->unwinder, epoch, attr, fields, chain);

  if (chain->is_deferred)
    base = bd_id_map_get (&self->deferred_stacks, (guint64) fields->origin.tid, chain->cookie);

  /* The deferred chain starts where the thread was, which is a user sample's own address. */
  if (chain->n_addresses > chain->n_kernel)
    base = bd_builder_get_stack_parent (self->builder, base);

  return bd_perf_stacks_add (self->stacks, epoch, base, chain);
}

/* Returns by how much a counter has grown since it was last read. */
static guint64
advance_counter (Reader *self, guint64 id, gint64 tid, guint64 total)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->builder);
  guint32 index = bd_id_map_get (&self->counter_indexes, id, (guint64) tid);

  if (index >= self->counter_totals.len)
    {
      bd_id_map_set (&self->counter_indexes, allocator, id, (guint64) tid,
                     self->counter_totals.len);
      bd_column_append (allocator, &self->counter_totals, total);
      return total;
    }

  guint64 before = self->counter_totals.items[index];

  self->counter_totals.items[index] = total;
  return total >= before ? total - before : total;
}

/* With `:S` one event samples, and the others of its group are read at each of its samples. */
static void
add_counters (Reader *self, const BdPerfAttr *attr, const BdPerfFields *fields, BdPerfSample sample)
{
  BdUnpacker counters = bd_unpacker (fields->counters);
  guint64 id, total;

  while (bd_perf_fields_next_counter (&counters, attr, &id, &total))
    {
      guint32 index = bd_id_map_get (&self->header->attrs.by_id, 0, id);

      sample.period =
          advance_counter (self, id, attr->is_inherited ? fields->origin.tid : 0, total);
      if (index == BD_NONE || sample.period == 0)
        continue;

      sample.event = self->events.items[index];
      sample.thread = describe_thread (self, fields->origin.pid, fields->origin.tid);
      bd_perf_recording_add_sample (self->recording, &sample);
    }
}

static void
deliver (Reader *self, const BdPerfAttr *attr, const BdPerfFields *fields, BdStackIndex stack)
{
  BdPerfSample sample = {
    .event = self->events.items[attr - self->header->attrs.list.items],
    .time_ns = self->is_timed && fields->origin.time_ns <= BD_TIME_LIMIT
                   ? (gint64) fields->origin.time_ns
                   : BD_PERF_NO_TIME,
    .period = fields->period,
    .stack = stack,
  };

  if (attr->type == PERF_TYPE_TRACEPOINT)
    {
      sample.arguments = bd_arguments_reset (self->arguments);
      bd_tracepoint_formats_decode (&self->header->tracepoints, self->builder, attr->config,
                                    fields->raw, sample.arguments);
    }

  if (fields->counters.len > 0 && attr->read_format & PERF_FORMAT_ID)
    add_counters (self, attr, fields, sample);
  else
    {
      sample.thread = describe_thread (self, fields->origin.pid, fields->origin.tid);
      bd_perf_recording_add_sample (self->recording, &sample);
    }
}

static void
deliver_waiting (Reader *self)
{
  Waiting *waiting = &self->waiting;

  if (waiting->attr == NULL)
    return;

  BdStackIndex stack = bd_stack_cache_find (&self->known_chains, waiting->key);

  if (stack == BD_NONE)
    {
      stack = add_stack (self, waiting->epoch, waiting->attr, &waiting->fields);
      bd_stack_cache_add (&self->known_chains, bd_builder_get_allocator (self->builder),
                          waiting->key, stack);
    }

  deliver (self, g_steal_pointer (&waiting->attr), &waiting->fields, stack);
}

/* Most samples repeat an earlier one's chain, and are answered without being taken apart. */
static void
add_plain_sample (Reader *self, BdEpoch epoch, const BdPerfAttr *attr, const BdPerfFields *fields)
{
  Waiting *waiting = &self->waiting;
  BdFingerprint key =
      bd_fingerprint_start ((guint64) epoch << 32 | fields->chain.len << 8 | fields->cpu_mode);

  key = bd_fingerprint_extend (key, fields->ip);
  for (gsize i = 0; i < fields->chain.len; i += BD_SWAR_WORD_BYTES)
    key = bd_fingerprint_extend (key, bd_swar_word_load (fields->chain.data + i));
  bd_stack_cache_prefetch (&self->known_chains, key);
  deliver_waiting (self);

  waiting->attr = attr;
  waiting->epoch = epoch;
  waiting->key = key;
  waiting->fields = *fields;
  waiting->fields.chain.data = memcpy (waiting->chain, fields->chain.data, fields->chain.len);
}

/* Tells whether the chain is all that a sample refers to. */
static gboolean
is_plain (const Reader *self, const BdPerfFields *fields)
{
  return fields->user_registers.len == 0 && fields->branches.len == 0 &&
         fields->counters.len == 0 && fields->raw.len == 0 &&
         fields->chain.len <= sizeof self->waiting.chain && self->deferred_stacks.entries.len == 0;
}

static gboolean
add_sample (Reader *self, const BdPerfRecord *record)
{
  guint32 index = bd_perf_attrs_find_for_record (&self->header->attrs, record);
  BdPerfFields fields;

  if (index == BD_NONE)
    {
      self->n_unknown_events++;
      return TRUE;
    }

  const BdPerfAttr *attr = &self->header->attrs.list.items[index];

  if (!bd_perf_fields_parse (&fields, attr, record))
    return FALSE;

  BdEpoch epoch = find_epoch (self, record, &fields.origin);

  /* `perf record --off-cpu` writes its totals last, with a time that no clock reaches. */
  if (fields.origin.time_ns > BD_TIME_LIMIT &&
      bd_perf_recording_get_event_kind (self->recording, self->events.items[index]) !=
          BD_PERF_EVENT_OFF_CPU)
    self->n_impossible_times++;
  else if (is_plain (self, &fields))
    add_plain_sample (self, epoch, attr, &fields);
  else
    {
      deliver_waiting (self);
      deliver (self, attr, &fields, add_stack (self, epoch, attr, &fields));
    }

  return TRUE;
}

static void
add_task_record (Reader *self,
                 BdPerfOrigin origin,
                 BdSchedRecordKind kind,
                 const BdPerfThread *child)
{
  /* perf makes up records at time 0 for what was there before it started. */
  if (!self->is_timed || origin.time_ns == 0 || origin.time_ns > BD_TIME_LIMIT)
    return;

  deliver_waiting (self);

  BdPerfThread thread = describe_thread (self, origin.pid, origin.tid);

  bd_perf_recording_add_task_record (self->recording, &thread, (gint64) origin.time_ns, kind,
                                     child);
}

static void
add_switch (Reader *self, const BdPerfRecord *record)
{
  BdSchedRecordKind kind = BD_SCHED_RECORD_SWITCH_IN;

  if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
    kind = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? BD_SCHED_RECORD_PREEMPTED
                                                              : BD_SCHED_RECORD_SWITCH_OUT;

  add_task_record (self, bd_perf_origin_from_trailer (&self->header->attrs, record), kind, NULL);
}

static gboolean
add_fork_or_exit (Reader *self, const BdPerfRecord *record)
{
  guint64 time_ns = bd_perf_origin_from_trailer (&self->header->attrs, record).time_ns;
  BdUnpacker body = bd_unpacker (record->body);
  BdPerfLineage ids = bd_perf_lineage_unpack (&body);

  if (body.is_overrun)
    return FALSE;

  if (record->type == PERF_RECORD_EXIT)
    add_task_record (self, (BdPerfOrigin){ ids.pid, ids.tid, time_ns }, BD_SCHED_RECORD_EXIT, NULL);
  else
    add_task_record (self, (BdPerfOrigin){ ids.parent_pid, ids.parent_tid, time_ns },
                     BD_SCHED_RECORD_FORK, &(BdPerfThread){ ids.pid, ids.tid });

  return TRUE;
}

static gboolean
add_record (gpointer reader, const BdPerfRecord *record)
{
  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
      return add_sample (reader, record);
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      add_switch (reader, record);
      return TRUE;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      return add_fork_or_exit (reader, record);
    default:
      return TRUE;
    }
}

void
bd_perf_samples_read (const BdPerfSurvey *survey, BdInput *input, BdSymbolSearch *search)
{
  Reader *self = reader_new (survey, search);

  if (survey->has_deferred_chains)
    bd_perf_header_walk (self->header, input, add_deferred_chain, self);
  bd_perf_header_walk (self->header, input, add_record, self);
  deliver_waiting (self);
  bd_perf_recording_finish (self->recording);
  bd_perf_unwinder_add_warnings (self->unwinder);

  if (self->n_unknown_events > 0)
    bd_builder_warn (self->builder, BD_WARN_SAMPLES_OF_UNKNOWN_EVENTS, self->n_unknown_events);

  if (self->n_impossible_times > 0)
    bd_builder_warn (self->builder, BD_WARN_SAMPLES_WITH_IMPOSSIBLE_TIME, self->n_impossible_times);

  reader_free (self);
}
