#include "formats/perf-data/bd-perf-survey.h"

#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "base/bd-time-sort.h"
#include "formats/perf-data/bd-jitdump.h"
#include "formats/perf-data/bd-perf-fields.h"
#include "symbols/jit/bd-runtime-code.h"

#define MISC_MMAP_BUILD_ID (1 << 14)
#define MISC_FILTERED_BY_BPF (1 << 15)
#define SIMPLEPERF_PROT_JIT 0x4000
#define BUILD_ID_BYTES 20

/* A thread gets a name, or at a fork that of its parent. */
typedef struct BdPerfNaming
{
  gint64 time_ns;
  BdPerfLineage ids;
  BdStringId name; /* BD_NONE at a fork */
} Naming;

gint64
bd_perf_get_moment (const BdPerfAttrs *attrs, const BdPerfRecord *record, guint64 time_ns)
{
  const BdPerfAttr *first = attrs->list.len > 0 ? attrs->list.items : NULL;
  gboolean is_timed =
      first == NULL || (first->has_trailers && first->sample_type & PERF_SAMPLE_TIME);

  return (gint64) MIN (is_timed ? time_ns : record->ordinal, (guint64) G_MAXINT64);
}

static guint64
read_time (const BdPerfSurvey *self, const BdPerfRecord *record)
{
  return bd_perf_origin_from_trailer (&self->header->attrs, record).time_ns;
}

static gint64
read_moment (const BdPerfSurvey *self, const BdPerfRecord *record)
{
  return bd_perf_get_moment (&self->header->attrs, record, read_time (self, record));
}

static gboolean
is_anonymous (BdSlice path)
{
  static const char *const prefixes[] = {
    "//anon", "[anon", "/dev/zero", "/anon_hugepage", "/memfd:", "/SYSV", "[heap]", "[stack",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (bd_slice_has_prefix (path, prefixes[i]))
      return TRUE;

  return path.len == 0;
}

/* The name is followed by a symbol, whose address stands in for the file offset. */
static void
read_kernel_mapping (BdPerfSurvey *self, BdMapping *mapping, BdSlice path)
{
  BdBuilder *builder = self->header->builder;
  g_autofree char *symbol = bd_slice_dup (
      bd_slice_between (path.data + strlen (BD_KERNEL_LIBRARY_NAME), bd_slice_end (path)));

  if (symbol[0] != '\0')
    bd_builder_set_kernel_anchor (builder, symbol, mapping->file_offset);

  self->kernel_build_id = mapping->build_id;
}

static void
note_jitdump (BdPerfSurvey *self, const BdMapping *mapping)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->header->builder);

  if (bd_id_map_get (&self->known_jitdumps, (guint64) mapping->pid, mapping->name) != BD_NONE)
    return;

  bd_id_map_set (&self->known_jitdumps, allocator, (guint64) mapping->pid, mapping->name, 0);
  bd_column_append (allocator, &self->jitdumps, *mapping);
}

static void
read_identity (BdUnpacker body, BdEvidence *seen)
{
  guint32 major_number = bd_unpack_u32 (&body);

  seen->device = makedev (major_number, bd_unpack_u32 (&body));
  seen->inode = bd_unpack_u64 (&body);
  seen->generation = (guint32) bd_unpack_u64 (&body);
}

static void
read_mapping (BdPerfSurvey *self, const BdPerfRecord *record, BdUnpacker *body)
{
  BdBuilder *builder = self->header->builder;
  BdMapping mapping = { read_moment (self, record) };
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  BdEvidence seen = { .mapped_ns = read_time (self, record) };

  mapping.pid = (gint32) bd_unpack_u32 (body);
  bd_unpack_u32 (body); /* the thread */
  mapping.start = bd_unpack_u64 (body);
  mapping.size = bd_unpack_u64 (body);
  mapping.file_offset = bd_unpack_u64 (body);

  if (record->type == PERF_RECORD_MMAP2)
    {
      if (!(record->misc & MISC_MMAP_BUILD_ID))
        read_identity (*body, &seen);

      guint8 id_size = (guint8) bd_unpack_u32 (body);
      BdSlice id = bd_unpack_bytes (body, BUILD_ID_BYTES);

      if (record->misc & MISC_MMAP_BUILD_ID)
        mapping.build_id =
            bd_perf_add_build_id (builder, (BdSlice){ id.data, MIN (id.len, id_size) });

      guint32 protection = bd_unpack_u32 (body);

      if (protection & SIMPLEPERF_PROT_JIT)
        mapping.flags |= BD_MAPPING_ABSOLUTE;
      if (protection & PROT_EXEC)
        {
          seen.code_offset = mapping.file_offset;
          seen.code_bytes = mapping.size;
        }
      bd_unpack_u32 (body); /* the flags of mmap() */
    }

  BdSlice path = bd_unpack_string (body);

  if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;

  mapping.name = bd_builder_add_slice (builder, path);
  if (seen.inode != 0 && bd_perf_header_get_build_id (self->header, &mapping) == 0)
    mapping.build_id = bd_perf_evidence_find_installed_build_id (&self->header->evidence, builder,
                                                                 mapping.name, &seen);
  if (is_anonymous (path))
    mapping.flags |= BD_MAPPING_ANONYMOUS;
  else
    mapping.file = bd_perf_evidence_add_file (
        &self->header->evidence, bd_builder_get_allocator (builder), mapping.name, &seen);
  if (mode == PERF_RECORD_MISC_KERNEL)
    mapping.pid = BD_PERF_KERNEL_PID;

  if (bd_slice_has_prefix (path, BD_KERNEL_LIBRARY_NAME))
    read_kernel_mapping (self, &mapping, path);
  else
    bd_mappings_add (self->mappings, &mapping);

  if (bd_jitdump_is_path (path))
    note_jitdump (self, &mapping);
}

static void
extend_life (BdPerfSurvey *self, gint32 pid, BdPerfLife seen)
{
  bd_perf_evidence_extend_life (&self->header->evidence,
                                bd_builder_get_allocator (self->header->builder), pid, seen);
}

static void
read_name (BdPerfSurvey *self, const BdPerfRecord *record, BdUnpacker *body)
{
  BdBuilder *builder = self->header->builder;
  Naming naming = { read_moment (self, record) };

  naming.ids.pid = (gint32) bd_unpack_u32 (body);
  naming.ids.tid = (gint32) bd_unpack_u32 (body);
  naming.name = bd_builder_add_slice (builder, bd_unpack_string (body));
  bd_column_append (bd_builder_get_allocator (builder), &self->namings, naming);

  if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
    {
      bd_mappings_add_exec (self->mappings, naming.time_ns, naming.ids.pid);
      extend_life (self, naming.ids.pid, (BdPerfLife){ .started_ns = read_time (self, record) });
    }
}

static void
read_fork_or_exit (BdPerfSurvey *self, const BdPerfRecord *record, BdPerfLineage ids)
{
  Naming naming = { read_moment (self, record), ids, BD_NONE };

  if (record->type == PERF_RECORD_EXIT)
    {
      if (ids.tid == ids.pid)
        extend_life (self, ids.pid, (BdPerfLife){ .exited_ns = read_time (self, record) });
      return;
    }

  bd_column_append (bd_builder_get_allocator (self->header->builder), &self->namings, naming);

  /* perf makes up forks for running processes, and lists their mappings itself. */
  if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC) && ids.pid != ids.parent_pid)
    {
      bd_mappings_add_fork (self->mappings, naming.time_ns, ids.pid, ids.parent_pid);
      extend_life (self, ids.pid, (BdPerfLife){ .started_ns = read_time (self, record) });
    }
}

gboolean
bd_perf_survey_add_record (gpointer survey, const BdPerfRecord *record)
{
  BdPerfSurvey *self = survey;
  BdUnpacker body = bd_unpacker (record->body);

  switch (record->type)
    {
    case PERF_RECORD_SAMPLE:
      self->n_samples++;
      break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      read_mapping (self, record, &body);
      break;
    case PERF_RECORD_COMM:
      read_name (self, record, &body);
      break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      read_fork_or_exit (self, record, bd_perf_lineage_unpack (&body));
      break;
    case PERF_RECORD_LOST:
      bd_unpack_u64 (&body); /* the event */
      self->n_lost_records += bd_unpack_u64 (&body);
      break;
    case PERF_RECORD_LOST_SAMPLES:
      self->n_lost_samples += record->misc & MISC_FILTERED_BY_BPF ? 0 : bd_unpack_u64 (&body);
      break;
    case BD_PERF_RECORD_CALLCHAIN_DEFERRED:
      self->has_deferred_chains = TRUE;
      break;
    case BD_PERF_RECORD_AUXTRACE:
      self->has_hardware_trace = TRUE;
      break;
    default:
      return bd_perf_header_add_record (self->header, record);
    }

  return !body.is_overrun;
}

void
bd_perf_survey_seal (BdPerfSurvey *self)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->header->builder);

  bd_mappings_seal (self->mappings);
  bd_time_sort_rows (allocator, self->namings.items, self->namings.len, sizeof (Naming));
  for (guint32 i = 0; i < self->namings.len; i++)
    {
      Naming naming = self->namings.items[i];

      if (naming.name == BD_NONE)
        naming.name =
            bd_perf_survey_get_thread_name (self, naming.ids.parent_pid, naming.ids.parent_tid);
      bd_id_map_set (&self->thread_names, allocator, (guint64) naming.ids.pid,
                     (guint64) naming.ids.tid, naming.name);
    }
}

BdStringId
bd_perf_survey_get_thread_name (const BdPerfSurvey *self, gint64 pid, gint64 tid)
{
  BdStringId name = bd_id_map_get (&self->thread_names, (guint64) pid, (guint64) tid);

  return name != BD_NONE ? name : 0;
}

void
bd_perf_survey_clear (BdPerfSurvey *self)
{
  bd_mappings_free (self->mappings);
  bd_column_clear (&self->jitdumps);
  bd_column_clear (&self->namings);
  bd_id_map_clear (&self->thread_names);
  bd_id_map_clear (&self->known_jitdumps);
}
