#include "formats/perf-data/bd-perf-fields.h"

#define FORMAT_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define FORMAT_LOST (1 << 4)
#define BRANCH_COUNTERS (1 << 19)
#define BRANCH_BYTES 24

/* Skips one word for each bit of @bits. */
static inline void
skip_words (BdUnpacker *body, guint64 bits)
{
  for (; bits != 0; bits &= bits - 1)
    bd_unpack_u64 (body);
}

static inline BdPerfOrigin
unpack_origin (BdUnpacker *body, guint64 sample_type)
{
  BdPerfOrigin origin = { BD_PERF_NO_ID, BD_PERF_NO_ID, 0 };

  if (sample_type & PERF_SAMPLE_TID)
    {
      origin.pid = (gint32) bd_unpack_u32 (body);
      origin.tid = (gint32) bd_unpack_u32 (body);
    }
  if (sample_type & PERF_SAMPLE_TIME)
    origin.time_ns = bd_unpack_u64 (body);

  return origin;
}

static BdSlice
unpack_counters (BdUnpacker *body, guint64 format)
{
  gsize n_words = 1 + (gsize) __builtin_popcountll (format & (PERF_FORMAT_ID | FORMAT_LOST));

  if (!(format & PERF_FORMAT_GROUP))
    return bd_unpack_array (body, n_words + (gsize) __builtin_popcountll (format & FORMAT_TIMES),
                            8);

  guint64 n_counters = bd_unpack_u64 (body);

  skip_words (body, format & FORMAT_TIMES);
  return bd_unpack_array (body, n_counters, 8 * n_words);
}

gboolean
bd_perf_fields_next_counter (BdUnpacker *counters,
                             const BdPerfAttr *attr,
                             guint64 *id,
                             guint64 *total)
{
  guint64 format = attr->read_format;

  *total = bd_unpack_u64 (counters);
  skip_words (counters, format & PERF_FORMAT_GROUP ? 0 : format & FORMAT_TIMES);
  *id = format & PERF_FORMAT_ID ? bd_unpack_u64 (counters) : 0;
  skip_words (counters, format & FORMAT_LOST);

  return !counters->is_overrun;
}

static BdSlice
unpack_branches (BdUnpacker *body, guint64 branch_sample_type)
{
  guint64 n_branches = bd_unpack_u64 (body);

  skip_words (body, branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX);

  BdSlice branches = bd_unpack_array (body, n_branches, BRANCH_BYTES);

  if (branch_sample_type & BRANCH_COUNTERS)
    bd_unpack_array (body, n_branches, 8);

  return branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK ? branches : BD_SLICE_EMPTY;
}

static BdSlice
unpack_stack (BdUnpacker *body)
{
  BdSlice stack = bd_unpack_bytes (body, bd_unpack_u64 (body));
  guint64 n_valid = stack.len > 0 ? bd_unpack_u64 (body) : 0;

  return (BdSlice){ stack.data, MIN (stack.len, n_valid) };
}

gboolean
bd_perf_fields_parse (BdPerfFields *self, const BdPerfAttr *attr, const BdPerfRecord *record)
{
  BdUnpacker body = bd_unpacker (record->body);
  guint64 type = attr->sample_type;

  self->cpu_mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

  /* The order is not that of the bits. Nothing after the stack dump is of use here. */
  skip_words (&body, type & PERF_SAMPLE_IDENTIFIER);
  self->ip = type & PERF_SAMPLE_IP ? bd_unpack_u64 (&body) : 0;
  self->origin = unpack_origin (&body, type);
  skip_words (&body,
              type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
  self->period = type & PERF_SAMPLE_PERIOD ? bd_unpack_u64 (&body) : attr->fixed_period;
  self->counters =
      type & PERF_SAMPLE_READ ? unpack_counters (&body, attr->read_format) : BD_SLICE_EMPTY;
  self->chain =
      bd_unpack_array (&body, type & PERF_SAMPLE_CALLCHAIN ? bd_unpack_u64 (&body) : 0, 8);
  self->raw = bd_unpack_bytes (&body, type & PERF_SAMPLE_RAW ? bd_unpack_u32 (&body) : 0);
  self->branches = type & PERF_SAMPLE_BRANCH_STACK
                       ? unpack_branches (&body, attr->branch_sample_type)
                       : BD_SLICE_EMPTY;
  self->user_abi = type & PERF_SAMPLE_REGS_USER ? bd_unpack_u64 (&body) : 0;
  self->user_registers = bd_unpack_array (
      &body, self->user_abi != 0 ? (guint64) __builtin_popcountll (attr->user_register_mask) : 0,
      8);
  self->user_stack = type & PERF_SAMPLE_STACK_USER ? unpack_stack (&body) : BD_SLICE_EMPTY;

  return !body.is_overrun;
}

BdPerfOrigin
bd_perf_origin_from_trailer (const BdPerfAttrs *attrs, const BdPerfRecord *record)
{
  const guint64 trailer_fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
  guint32 index = bd_perf_attrs_find_for_record (attrs, record);
  const BdPerfAttr *attr =
      attrs->list.len > 0 ? &attrs->list.items[index != BD_NONE ? index : 0] : NULL;
  guint64 type = attr != NULL && attr->has_trailers ? attr->sample_type & trailer_fields : 0;
  BdUnpacker body = bd_unpacker (record->body);

  bd_unpack_bytes (&body, record->body.len - 8 * (gsize) __builtin_popcountll (type));
  return unpack_origin (&body, body.is_overrun ? 0 : type);
}

BdPerfLineage
bd_perf_lineage_unpack (BdUnpacker *body)
{
  guint64 pids = bd_unpack_u64 (body);
  guint64 tids = bd_unpack_u64 (body);

  return (BdPerfLineage){ (gint32) pids, (gint32) (pids >> 32), (gint32) tids,
                          (gint32) (tids >> 32) };
}
