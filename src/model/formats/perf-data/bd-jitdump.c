#include "config.h"

#include "formats/perf-data/bd-jitdump.h"

#include <glib/gi18n.h>

#include "base/bd-id-map.h"
#include "base/bd-tokens.h"
#include "io/bd-unpacker.h"
#include "symbols/bd-trust.h"

#define HEADER_BYTES 40
#define RECORD_HEADER_BYTES 16
#define FLAG_HARDWARE_CLOCK 1

/* A compiler maps its file just after it writes the header, and one of an earlier run is older. */
#define MAX_START_GAP_NS (60 * G_GINT64_CONSTANT (1000000000))

typedef enum
{
  RECORD_LOAD,
  RECORD_MOVE,
} RecordType;

typedef struct
{
  BdInput *input;
  const BdMapping *announcement;
  BdBuilder *builder;
  BdMappings *mappings;
  gboolean is_timed;
  gboolean has_records;
  BdIdMap names; /* by the index of the code */
} Reader;

gboolean
bd_jitdump_is_path (BdSlice path)
{
  return bd_slice_has_suffix (path, ".dump") &&
         bd_slice_has_prefix (bd_tokens_get_base_name (path), "jit-");
}

static void
read_header (Reader *self, BdClock clock)
{
  BdUnpacker header = bd_unpacker_take (self->input, HEADER_BYTES);
  BdSlice magic = bd_unpack_bytes (&header, 4);

  bd_unpack_u32 (&header); /* the version */

  guint32 size = bd_unpack_u32 (&header);

  bd_unpack_bytes (&header, 20); /* the machine, the pid, and a time that V8 takes from the wall */
  self->is_timed = clock == BD_CLOCK_MONOTONIC && !(bd_unpack_u64 (&header) & FLAG_HARDWARE_CLOCK);

  if (!bd_slice_is (magic, "DTiJ") || size < HEADER_BYTES)
    bd_input_fail (self->input, BD_ERROR_MALFORMED, N_ ("it is not a little-endian jitdump file"));
  else
    bd_input_skip (self->input, size - HEADER_BYTES);
}

static void
add_code (Reader *self, RecordType type, gint64 time_ns, BdUnpacker *body)
{
  /* The pid in the record is the one inside the process's container. */
  BdMapping load = {
    .time_ns = MAX (self->is_timed ? time_ns : 0, self->announcement->time_ns),
    .pid = self->announcement->pid,
    .flags = BD_MAPPING_JIT | (self->is_timed ? 0 : BD_MAPPING_UNTIMED),
  };

  /* The pid and tid, the mapped address, and in a move the old address. */
  bd_unpack_array (body, type == RECORD_MOVE ? 3 : 2, 8);
  load.start = bd_unpack_u64 (body);
  load.size = bd_unpack_u64 (body);

  guint64 index = bd_unpack_u64 (body);

  if (type == RECORD_LOAD)
    bd_id_map_set (&self->names, bd_builder_get_allocator (self->builder), 0, index,
                   bd_builder_add_slice (self->builder, bd_unpack_string (body)));

  load.name = bd_id_map_get (&self->names, 0, index);
  if (body->is_overrun)
    bd_input_fail (self->input, BD_ERROR_MALFORMED, N_ ("a record is too short"));
  else if (load.name != BD_NONE)
    bd_mappings_add (self->mappings, &load);
}

static gboolean
is_from_this_run (const Reader *self, gint64 first_time_ns)
{
  gint64 mapped_ns = self->announcement->time_ns;

  /* perf gives time 0 to the mappings of a process that was running already. */
  return !self->is_timed || mapped_ns <= 0 || first_time_ns >= mapped_ns - MAX_START_GAP_NS;
}

static void
read_record (Reader *self)
{
  BdUnpacker header = bd_unpacker_take (self->input, RECORD_HEADER_BYTES);
  guint32 type = bd_unpack_u32 (&header);
  guint32 size = bd_unpack_u32 (&header);
  gint64 time_ns = (gint64) bd_unpack_u64 (&header);

  if (size < RECORD_HEADER_BYTES)
    bd_input_fail (self->input, BD_ERROR_MALFORMED, N_ ("a record is too short"));
  else if (type != RECORD_LOAD && type != RECORD_MOVE)
    bd_input_skip (self->input, size - RECORD_HEADER_BYTES);
  else if (!self->has_records && !is_from_this_run (self, time_ns))
    bd_input_fail (self->input, BD_ERROR_MALFORMED, N_ ("it is from an earlier run"));
  else
    {
      BdUnpacker body = bd_unpacker_take (self->input, size - RECORD_HEADER_BYTES);

      self->has_records = TRUE;
      add_code (self, type, time_ns, &body);
    }
}

void
bd_jitdump_load (const BdMapping *announcement,
                 const BdEvidence *evidence,
                 BdClock clock,
                 BdSymbolSearch *search,
                 BdBuilder *builder,
                 BdMappings *mappings)
{
  g_autofree char *path = bd_slice_dup (bd_builder_get_string (builder, announcement->name));
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (BdDiagnostic) refusal = NULL;
  g_autoptr (GPtrArray) files =
      bd_trust_list_jit_files (search, evidence, (guint32) announcement->pid, path, &refusal);
  g_autoptr (BdInput) input = NULL;

  for (guint i = 0; i < files->len && input == NULL; i++)
    input = bd_symbol_file_read (files->pdata[i], NULL, NULL);

  if (input == NULL)
    {
      if (refusal != NULL)
        bd_builder_warn (builder, BD_WARN_JITDUMP_REFUSED, refusal);
      else
        bd_builder_warn (builder, BD_WARN_JITDUMP_NOT_FOUND, name);
      return;
    }

  Reader self = { input, announcement, builder, mappings };

  read_header (&self, clock);
  while (bd_input_prefetch (input, 1))
    read_record (&self);

  if (bd_input_failed (input))
    bd_builder_warn (builder, BD_WARN_JITDUMP_UNREADABLE, name,
                     bd_error_get_english (input->error));
  if (!self.is_timed && self.has_records)
    bd_builder_warn (builder, BD_WARN_JITDUMP_CLOCK_DIFFERS, name);

  bd_id_map_clear (&self.names);
}
