#include "formats/perf-data/bd-perf-attrs.h"

#include <time.h>

/* Bits of the struct's word of flags. */
#define FLAG_INHERIT (1 << 1)
#define FLAG_FREQ (1 << 10)
#define FLAG_SAMPLE_ID_ALL (1 << 18)
#define FLAG_USE_CLOCKID (1 << 25)

static BdClock
convert_clock (guint32 id)
{
  switch (id)
    {
    case CLOCK_MONOTONIC:
      return BD_CLOCK_MONOTONIC;
    case CLOCK_MONOTONIC_RAW:
      return BD_CLOCK_MONOTONIC_RAW;
    case CLOCK_BOOTTIME:
      return BD_CLOCK_BOOTTIME;
    case CLOCK_REALTIME:
      return BD_CLOCK_REALTIME;
    default:
      return BD_CLOCK_UNKNOWN;
    }
}

BdSlice
bd_perf_attrs_add (BdPerfAttrs *self, BdAllocator *allocator, BdSlice bytes)
{
  BdUnpacker all = bd_unpacker (bytes);
  BdPerfAttr attr = { .type = bd_unpack_u32 (&all) };
  guint32 size = bd_unpack_u32 (&all);

  /* The struct has grown over the years; fields that an older one lacks read as 0. */
  BdUnpacker fields = bd_unpacker (bd_unpack_bytes (&all, MAX (size, PERF_ATTR_SIZE_VER0) - 8));

  attr.config = bd_unpack_u64 (&fields);
  attr.fixed_period = bd_unpack_u64 (&fields);
  attr.sample_type = bd_unpack_u64 (&fields);
  attr.read_format = bd_unpack_u64 (&fields);

  guint64 flags = bd_unpack_u64 (&fields);

  bd_unpack_array (&fields, 3, 8); /* wake-up and breakpoint settings */
  attr.branch_sample_type = bd_unpack_u64 (&fields);
  attr.user_register_mask = bd_unpack_u64 (&fields);
  bd_unpack_u32 (&fields); /* the size of stack dumps */

  attr.has_trailers = (flags & FLAG_SAMPLE_ID_ALL) != 0;
  attr.is_inherited = (flags & FLAG_INHERIT) != 0;
  if (flags & FLAG_USE_CLOCKID)
    attr.clock = convert_clock (bd_unpack_u32 (&fields));
  if (flags & FLAG_FREQ)
    {
      attr.frequency_hz = attr.fixed_period;
      attr.fixed_period = 0;
    }

  bd_column_append (allocator, &self->list, attr);
  return bd_unpacker_get_rest (&all);
}

static gsize
count_fields (guint64 sample_type, guint64 mask)
{
  return (gsize) __builtin_popcountll (sample_type & mask);
}

/* Events may differ in layout, but all keep their id in one place. Returns 0 if it is absent. */
static guint64
read_id (const BdPerfAttr *first, const BdPerfRecord *record)
{
  guint64 type = first->sample_type;
  gboolean has_identifier = (type & PERF_SAMPLE_IDENTIFIER) != 0;
  BdUnpacker body = bd_unpacker (record->body);

  if (!has_identifier && !(type & PERF_SAMPLE_ID))
    return 0;

  if (record->type == PERF_RECORD_SAMPLE)
    {
      guint64 before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;

      bd_unpack_array (&body, has_identifier ? 0 : count_fields (type, before), 8);
      return bd_unpack_u64 (&body);
    }

  gsize n_after = has_identifier ? 0 : count_fields (type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);

  bd_unpack_bytes (&body, record->body.len - 8 * (n_after + 1));
  return first->has_trailers ? bd_unpack_u64 (&body) : 0;
}

guint32
bd_perf_attrs_find_for_record (const BdPerfAttrs *self, const BdPerfRecord *record)
{
  if (self->list.len <= 1)
    return self->list.len == 1 ? 0 : BD_NONE;

  guint64 id = read_id (&self->list.items[0], record);

  /* The records that perf makes up have the first event's layout, and no id. */
  return id == 0 ? 0 : bd_id_map_get (&self->by_id, 0, id);
}

char *
bd_perf_attr_dup_standard_name (const BdPerfAttr *self)
{
  static const char *const hardware[] = {
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
  };
  static const char *const software[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches",
  };

  /* On hybrid processors the upper half says which kind of core. */
  guint32 hardware_config = (guint32) self->config;

  if (self->type == PERF_TYPE_HARDWARE && hardware_config < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[hardware_config]);
  if (self->type == PERF_TYPE_SOFTWARE && self->config < G_N_ELEMENTS (software))
    return g_strdup (software[self->config]);
  if (self->type == PERF_TYPE_TRACEPOINT)
    return g_strdup_printf ("tracepoint:%" G_GUINT64_FORMAT, self->config);

  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x", self->type, self->config);
}
