#include "formats/perf-data/bd-perf-survey.h"

#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "formats/perf-data/bd-jitdump.h"
#include "formats/perf-data/bd-perf-fields.h"
#include "symbols/jit/bd-runtime-code.h"

#define MISC_MMAP_BUILD_ID (1 << 14)
#define MISC_FILTERED_BY_BPF (1 << 15)
#define SIMPLEPERF_PROT_JIT 0x4000
#define BUILD_ID_BYTES 20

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

static BdPerfChange
start_change (const BdPerfSurvey *self, const BdPerfRecord *record, BdPerfChangeKind kind)
{
  return (BdPerfChange){ kind, bd_perf_get_moment (&self->header->attrs, record,
                                                   read_time (self, record)) };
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
read_kernel_mapping (BdPerfSurvey *self, BdPerfChange *change, BdSlice path)
{
  BdBuilder *builder = self->header->builder;
  g_autofree char *symbol = bd_slice_dup (
      bd_slice_between (path.data + strlen (BD_KERNEL_LIBRARY_NAME), bd_slice_end (path)));

  if (symbol[0] != '\0')
    bd_runtime_code_set_kernel_anchor (builder, symbol, change->file_offset);

  self->kernel_build_id = change->build_id;
}

static void
note_jitdump (BdPerfSurvey *self, const BdPerfChange *change)
{
  BdAllocator *allocator = bd_builder_get_allocator (self->header->builder);

  if (bd_id_map_get (&self->known_jitdumps, (guint64) change->pid, change->name) != BD_NONE)
    return;

  bd_id_map_set (&self->known_jitdumps, allocator, (guint64) change->pid, change->name, 0);
  bd_column_append (allocator, &self->jitdumps, *change);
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
  BdPerfChange change = start_change (self, record, BD_PERF_CHANGE_MAP);
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  BdEvidence seen = { .mapped_ns = read_time (self, record) };

  change.pid = (gint32) bd_unpack_u32 (body);
  change.tid = (gint32) bd_unpack_u32 (body);
  change.start = bd_unpack_u64 (body);
  change.size = bd_unpack_u64 (body);
  change.file_offset = bd_unpack_u64 (body);

  if (record->type == PERF_RECORD_MMAP2)
    {
      if (!(record->misc & MISC_MMAP_BUILD_ID))
        read_identity (*body, &seen);

      guint8 id_size = (guint8) bd_unpack_u32 (body);
      BdSlice id = bd_unpack_bytes (body, BUILD_ID_BYTES);

      if (record->misc & MISC_MMAP_BUILD_ID)
        change.build_id =
            bd_perf_add_build_id (builder, (BdSlice){ id.data, MIN (id.len, id_size) });

      guint32 protection = bd_unpack_u32 (body);

      if (protection & SIMPLEPERF_PROT_JIT)
        change.flags |= BD_PERF_MAP_ABSOLUTE;
      if (protection & PROT_EXEC)
        {
          seen.code_offset = change.file_offset;
          seen.code_bytes = change.size;
        }
      bd_unpack_u32 (body); /* the flags of mmap() */
    }

  BdSlice path = bd_unpack_string (body);

  if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;

  change.name = bd_builder_add_slice (builder, path);
  if (seen.inode != 0 && bd_perf_header_get_build_id (self->header, change.name) == 0)
    change.build_id =
        bd_installed_files_find_build_id (&self->installed, builder, change.name, &seen);
  if (is_anonymous (path))
    change.flags |= BD_PERF_MAP_ANONYMOUS;
  else
    change.file = bd_perf_evidence_add_file (
        &self->header->evidence, bd_builder_get_allocator (builder), change.name, &seen);
  if (mode == PERF_RECORD_MISC_KERNEL)
    change.pid = BD_PERF_KERNEL_PID;

  if (bd_slice_has_prefix (path, BD_KERNEL_LIBRARY_NAME))
    read_kernel_mapping (self, &change, path);
  else
    bd_perf_processes_add (self->processes, &change);

  if (bd_jitdump_is_path (path))
    note_jitdump (self, &change);
}

static void
note_start (BdPerfSurvey *self, const BdPerfRecord *record, gint32 pid)
{
  bd_perf_evidence_add_start (&self->header->evidence,
                              bd_builder_get_allocator (self->header->builder), pid,
                              read_time (self, record));
}

static void
read_name (BdPerfSurvey *self, const BdPerfRecord *record, BdUnpacker *body)
{
  gboolean is_exec = (record->misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
  BdPerfChange change =
      start_change (self, record, is_exec ? BD_PERF_CHANGE_EXEC : BD_PERF_CHANGE_NAME);

  change.pid = (gint32) bd_unpack_u32 (body);
  change.tid = (gint32) bd_unpack_u32 (body);
  change.name = bd_builder_add_slice (self->header->builder, bd_unpack_string (body));
  bd_perf_processes_add (self->processes, &change);
  if (is_exec)
    note_start (self, record, change.pid);
}

static void
read_fork (BdPerfSurvey *self, const BdPerfRecord *record, BdUnpacker *body)
{
  BdPerfChange change = start_change (self, record, BD_PERF_CHANGE_FORK);

  change.pid = (gint32) bd_unpack_u32 (body);
  change.parent_pid = (gint32) bd_unpack_u32 (body);
  change.tid = (gint32) bd_unpack_u32 (body);
  change.parent_tid = (gint32) bd_unpack_u32 (body);

  /* perf makes up forks for running processes, and lists their mappings itself. */
  change.inherits_mappings = !(record->misc & PERF_RECORD_MISC_FORK_EXEC);
  bd_perf_processes_add (self->processes, &change);
  if (change.inherits_mappings && change.pid != change.parent_pid)
    note_start (self, record, change.pid);
}

static void
read_exit (BdPerfSurvey *self, const BdPerfRecord *record, BdUnpacker *body)
{
  guint32 pid = bd_unpack_u32 (body);

  bd_unpack_u32 (body); /* the parent */
  if (bd_unpack_u32 (body) == pid)
    bd_perf_evidence_add_exit (&self->header->evidence,
                               bd_builder_get_allocator (self->header->builder), (gint32) pid,
                               read_time (self, record));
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
      read_fork (self, record, &body);
      break;
    case PERF_RECORD_EXIT:
      read_exit (self, record, &body);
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

guint64
bd_perf_survey_count_lost (const BdPerfSurvey *self)
{
  /* The kernel reports overflows as they end, and newer perf adds their total when it stops. */
  return MAX (self->n_lost_records, self->n_lost_samples);
}

void
bd_perf_survey_clear (BdPerfSurvey *self)
{
  bd_installed_files_clear (&self->installed);
  bd_column_clear (&self->jitdumps);
  bd_id_map_clear (&self->known_jitdumps);
}
