#include "config.h"

#include "formats/perf-data/bd-perf-header.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "symbols/elf/bd-elf-file.h"

#define PIPE_HEADER_BYTES 16
#define FILE_HEADER_BYTES 104
#define SECTION_BYTES 16
#define N_FEATURES 256

#define MAX_COMMAND_BYTES 4096
#define BUILD_ID_BYTES 20
#define MISC_BUILD_ID_SIZE (1 << 15)
#define EVENT_UPDATE_NAME 2

typedef enum
{
  FEATURE_TRACING_DATA = 1,
  FEATURE_BUILD_IDS = 2,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_COMMAND_LINE = 11,
  FEATURE_EVENT_NAMES = 12,
  FEATURE_STAT = 19,
  FEATURE_DIRECTORY = 24,
  FEATURE_CLOCK = 29,
  FEATURE_SIMPLEPERF_FILES = 128,
  FEATURE_SIMPLEPERF_META = 129,
  FEATURE_SIMPLEPERF_FILES2 = 132,
} Feature;

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

BdStringId
bd_perf_add_build_id (BdBuilder *builder, BdSlice bytes)
{
  g_autofree char *id = bd_elf_format_id ((const guint8 *) bytes.data, bytes.len);

  return id[strspn (id, "0")] != '\0' ? bd_builder_add_string (builder, id) : 0;
}

BdStringId
bd_perf_header_get_build_id (const BdPerfHeader *self, const BdMapping *mapping)
{
  BdStringId id = mapping->build_id != 0 ? mapping->build_id
                                         : bd_id_map_get (&self->build_ids, 0, mapping->name);

  return id != BD_NONE ? id : 0;
}

static BdAllocator *
get_allocator (const BdPerfHeader *self)
{
  return bd_builder_get_allocator (self->builder);
}

static BdSlice
unpack_text (BdUnpacker *bytes)
{
  return bd_slice_until_nul (bd_unpack_bytes (bytes, bd_unpack_u32 (bytes)));
}

static void
add_ids (BdPerfHeader *self, guint64 index, BdSlice ids)
{
  for (BdUnpacker rest = bd_unpacker (ids); index < self->attrs.list.len && rest.pos < rest.end;)
    bd_id_map_set (&self->attrs.by_id, get_allocator (self), 0, bd_unpack_u64 (&rest),
                   (guint32) index);
}

static void
name_event (BdPerfHeader *self, guint32 index, BdSlice name)
{
  if (index < self->attrs.list.len)
    self->attrs.list.items[index].name = bd_builder_add_slice (self->builder, name);
}

static void
read_build_id (BdPerfHeader *self, guint16 misc, BdUnpacker *body)
{
  bd_unpack_u32 (body); /* which machine */

  BdSlice id = bd_unpack_bytes (body, BUILD_ID_BYTES);
  guint8 size = (guint8) bd_unpack_u32 (body);
  BdSlice path = bd_slice_until_nul (bd_unpacker_get_rest (body));
  guint mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

  if (body->is_overrun || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
      mode == PERF_RECORD_MISC_GUEST_USER)
    return;

  /* Older writers pad a shorter id with zeros, and do not say so. */
  if (misc & MISC_BUILD_ID_SIZE)
    id.len = MIN (id.len, size);
  else
    while (id.len > 8 && memcmp (bd_slice_end (id) - 4, "\0\0\0", 4) == 0)
      id.len -= 4;

  bd_id_map_set (&self->build_ids, get_allocator (self), 0,
                 bd_builder_add_slice (self->builder, path),
                 bd_perf_add_build_id (self->builder, id));
}

static void
read_build_ids (BdPerfHeader *self, BdUnpacker *bytes)
{
  while (bytes->pos < bytes->end)
    {
      bd_unpack_u32 (bytes);

      guint16 misc = bd_unpack_u16 (bytes);
      guint64 size = bd_unpack_u16 (bytes);
      BdUnpacker body = bd_unpacker (bd_unpack_bytes (bytes, size - BD_PERF_RECORD_HEADER_BYTES));

      read_build_id (self, misc, &body);
    }
}

static void
read_command_line (BdPerfHeader *self, BdUnpacker *bytes)
{

  g_autoptr (GString) line = g_string_new (NULL);

  for (guint32 n = bd_unpack_u32 (bytes);
       n > 0 && !bytes->is_overrun && line->len < MAX_COMMAND_BYTES; n--)
    {
      BdSlice word = unpack_text (bytes);

      g_string_append (line, line->len > 0 ? " " : "");
      g_string_append_len (line, word.data, (gssize) MIN (word.len, MAX_COMMAND_BYTES));
    }

  bd_builder_set_product (self->builder, bd_builder_add_string (self->builder, line->str));
}

static void
read_event_names (BdPerfHeader *self, BdUnpacker *bytes)
{
  guint32 n_events = bd_unpack_u32 (bytes);
  guint32 attr_bytes = bd_unpack_u32 (bytes);

  for (guint32 i = 0; i < n_events && !bytes->is_overrun; i++)
    {
      bd_unpack_bytes (bytes, attr_bytes);

      guint32 n_ids = bd_unpack_u32 (bytes);
      BdSlice name = unpack_text (bytes);
      BdUnpacker ids = bd_unpacker (bd_unpack_array (bytes, n_ids, 8));

      name_event (self, n_ids > 0 ? bd_id_map_get (&self->attrs.by_id, 0, bd_unpack_u64 (&ids)) : i,
                  name);
    }
}

/* Each line is `name,type,config`, in the order of the events. */
static void
read_simpleperf_event_names (BdPerfHeader *self, BdSlice text)
{
  for (guint32 i = 0; text.len > 0; i++)
    {
      BdSlice line = bd_tokens_take_line (&text);
      BdSlice name = bd_tokens_take_until (&line, ',');

      if (line.len > 0)
        name_event (self, i, name);
    }
}

static void
read_simpleperf_meta (BdPerfHeader *self, BdUnpacker *bytes)
{
  while (bytes->pos < bytes->end)
    {
      BdSlice key = bd_unpack_string (bytes);
      BdSlice value = bd_unpack_string (bytes);

      if (bd_slice_is (key, "event_type_info"))
        read_simpleperf_event_names (self, value);
    }
}

/* Returns FALSE if it is malformed. */
static gboolean
read_feature (BdPerfHeader *self, guint64 feature, BdSlice content)
{
  BdUnpacker bytes = bd_unpacker (content);

  switch (feature)
    {
    case FEATURE_TRACING_DATA:
      return bd_tracepoint_formats_read (&self->tracepoints, self->builder, content);
    case FEATURE_BUILD_IDS:
      read_build_ids (self, &bytes);
      break;
    case FEATURE_ARCHITECTURE:
      self->architecture = bd_builder_add_slice (self->builder, unpack_text (&bytes));
      break;
    case FEATURE_COMMAND_LINE:
      read_command_line (self, &bytes);
      break;
    case FEATURE_EVENT_NAMES:
      read_event_names (self, &bytes);
      break;
    case FEATURE_STAT:
      self->has_counts = TRUE;
      break;
    case FEATURE_DIRECTORY:
      self->is_directory = TRUE;
      break;
    case FEATURE_CLOCK:
      bd_unpack_u64 (&bytes); /* the version, and which clock */
      self->evidence.reference_wall_ns = bd_unpack_u64 (&bytes);
      self->evidence.reference_ns = bd_unpack_u64 (&bytes);
      break;
    case FEATURE_SIMPLEPERF_FILES:
    case FEATURE_SIMPLEPERF_FILES2:
      self->is_simpleperf = TRUE;
      return bd_simpleperf_symbols_read (&self->symbols, self->builder, content,
                                         feature == FEATURE_SIMPLEPERF_FILES2);
    case FEATURE_SIMPLEPERF_META:
      self->is_simpleperf = TRUE;
      read_simpleperf_meta (self, &bytes);
      break;
    default:
      break;
    }

  return !bytes.is_overrun;
}

static void
read_event_update (BdPerfHeader *self, BdUnpacker *body)
{
  guint64 kind = bd_unpack_u64 (body);
  guint32 index = bd_id_map_get (&self->attrs.by_id, 0, bd_unpack_u64 (body));

  if (kind == EVENT_UPDATE_NAME)
    name_event (self, index, bd_slice_until_nul (bd_unpacker_get_rest (body)));
}

static void
read_simpleperf_ids (BdPerfHeader *self, BdUnpacker *body)
{
  for (guint64 n = bd_unpack_u64 (body); n > 0 && !body->is_overrun; n--)
    {
      guint64 index = bd_unpack_u64 (body);

      add_ids (self, index, bd_unpack_bytes (body, 8));
    }
}

gboolean
bd_perf_header_add_record (BdPerfHeader *self, const BdPerfRecord *record)
{
  BdUnpacker body = bd_unpacker (record->body);
  guint32 n_attrs = self->attrs.list.len;
  guint64 word;

  switch (record->type)
    {
    case BD_PERF_RECORD_ATTR:
      add_ids (self, n_attrs, bd_perf_attrs_add (&self->attrs, get_allocator (self), record->body));
      return record->body.len >= PERF_ATTR_SIZE_VER0;
    case BD_PERF_RECORD_TRACING_DATA:
    case BD_SIMPLEPERF_RECORD_TRACING_DATA:
      return bd_tracepoint_formats_read (&self->tracepoints, self->builder, record->body);
    case BD_PERF_RECORD_BUILD_ID:
      read_build_id (self, record->misc, &body);
      break;
    case BD_PERF_RECORD_EVENT_UPDATE:
      read_event_update (self, &body);
      break;
    case BD_PERF_RECORD_STAT:
      self->has_counts = TRUE;
      break;
    case BD_PERF_RECORD_FEATURE:
      word = bd_unpack_u64 (&body);

      /* The list ends with an empty record, numbered one past the writer's last feature. */
      return body.pos == body.end || word >= FEATURE_SIMPLEPERF_FILES ||
             read_feature (self, word, bd_unpacker_get_rest (&body));
    case BD_SIMPLEPERF_RECORD_EVENT_ID:
      read_simpleperf_ids (self, &body);
      break;
    default:
      break;
    }

  return !body.is_overrun;
}

static Section
unpack_section (BdUnpacker *bytes)
{
  guint64 offset = bd_unpack_u64 (bytes);

  return (Section){ offset, bd_unpack_u64 (bytes) };
}

/* Returns the window that holds @content, which is empty after a failure of that window. */
static BdInput *
load_section (BdInput *input, Section section, BdSlice *content)
{
  BdInput *part = bd_input_new_for_range (input, section.offset, section.size);
  const char *data = (const char *) bd_input_take (part, section.size);

  *content = data != NULL ? (BdSlice){ data, section.size } : BD_SLICE_EMPTY;
  return part;
}

static gboolean
pass_on_failure (BdInput *input, const BdInput *part)
{
  if (bd_input_failed (part))
    bd_input_take_error (input, g_error_copy (part->error));

  return bd_input_failed (part);
}

static void
read_attrs (BdPerfHeader *self,
            BdInput *input,
            Section section,
            guint64 entry_bytes,
            guint64 file_bytes)
{
  guint64 n_id_bytes = 0;
  BdSlice table;
  g_autoptr (BdInput) part = load_section (input, section, &table);

  if (entry_bytes < PERF_ATTR_SIZE_VER0 + SECTION_BYTES || section.size % entry_bytes != 0)
    bd_input_fail (part, BD_ERROR_MALFORMED, _ ("the table of events has an impossible size"));
  if (pass_on_failure (input, part))
    return;

  for (BdUnpacker rest = bd_unpacker (table); rest.pos < rest.end && !bd_input_failed (input);)
    {
      guint32 index = self->attrs.list.len;
      BdSlice ids;

      bd_perf_attrs_add (&self->attrs, get_allocator (self),
                         bd_unpack_bytes (&rest, entry_bytes - SECTION_BYTES));

      g_autoptr (BdInput) id_part = load_section (input, unpack_section (&rest), &ids);

      /* Events that all point at one large list would take quadratic time. */
      n_id_bytes += ids.len;
      if (n_id_bytes > file_bytes)
        bd_input_fail (id_part, BD_ERROR_MALFORMED,
                       _ ("the table of events has an impossible size"));

      add_ids (self, index, ids);
      pass_on_failure (input, id_part);
    }
}

/* Where the file is cut short, the records before the cut are still worth showing. */
static gboolean
check_dispensable_part (BdPerfHeader *self, BdInput *input, const BdInput *part)
{
  if (!g_error_matches (part->error, BD_ERROR, BD_ERROR_CUT_SHORT))
    return !pass_on_failure (input, part);

  if (self->cut == NULL)
    self->cut = g_error_copy (part->error);

  return FALSE;
}

static void
read_features (BdPerfHeader *self, BdInput *input, BdSlice mask)
{
  Section table = { self->data_offset + self->data_bytes, 0 };
  BdSlice entries;

  for (gsize i = 0; i < mask.len; i++)
    table.size += SECTION_BYTES * (guint64) __builtin_popcount ((guint8) mask.data[i]);

  g_autoptr (BdInput) table_part = load_section (input, table, &entries);
  BdUnpacker rest = bd_unpacker (entries);

  if (!check_dispensable_part (self, input, table_part))
    return;

  for (guint feature = 0; feature < 8 * mask.len && !bd_input_failed (input); feature++)
    if ((guint8) mask.data[feature / 8] >> feature % 8 & 1)
      {
        BdSlice content;
        g_autoptr (BdInput) part = load_section (input, unpack_section (&rest), &content);

        if (!bd_input_failed (part) && !read_feature (self, feature, content))
          bd_input_fail (part, BD_ERROR_MALFORMED, _ ("feature section %u is damaged"), feature);

        check_dispensable_part (self, input, part);
      }
}

static void
read_sections (BdPerfHeader *self, BdInput *input, BdUnpacker *header, guint64 file_bytes)
{
  guint64 attr_bytes = bd_unpack_u64 (header);
  Section attrs = unpack_section (header);
  Section data = unpack_section (header);

  unpack_section (header); /* unused */
  read_attrs (self, input, attrs, attr_bytes, file_bytes);
  self->data_offset = MIN (data.offset, file_bytes);
  self->data_bytes = file_bytes - self->data_offset;

  /* perf fills in the size when it stops, so one that was killed leaves 0. */
  if (data.size == 0)
    self->cut = bd_error_new (BD_ERROR_CUT_SHORT,
                              N_ ("the recorder was stopped before it finished the file"));
  else if (data.size > self->data_bytes)
    self->cut = bd_error_new (BD_ERROR_CUT_SHORT,
                              N_ ("%llu bytes of its records are missing, and its build ids"),
                              (unsigned long long) (data.size - self->data_bytes));
  else if (!bd_input_failed (input))
    {
      self->data_bytes = data.size;
      read_features (self, input, bd_unpack_bytes (header, N_FEATURES / 8));
    }
}

void
bd_perf_header_read (BdPerfHeader *self, BdInput *input, guint64 file_bytes)
{
  g_autoptr (BdInput) part = bd_input_new_for_range (input, 0, FILE_HEADER_BYTES);

  bd_input_prefetch (part, FILE_HEADER_BYTES);

  BdUnpacker header = bd_unpacker (bd_input_get_window (part));
  BdSlice magic = bd_unpack_bytes (&header, 8);
  guint64 header_bytes = bd_unpack_u64 (&header);

  if (bd_slice_is (magic, "2ELIFREP"))
    bd_input_fail (part, BD_ERROR_MALFORMED,
                   _ ("it was recorded on a big-endian machine, which is not supported. Convert it "
                      "with “perf script”"));
  else if (!bd_slice_is (magic, "PERFILE2"))
    bd_input_fail (part, BD_ERROR_MALFORMED,
                   _ ("it has the first version of the format, which is not supported. Convert it "
                      "with “perf script”"));
  else if (header_bytes == PIPE_HEADER_BYTES)
    {
      self->data_offset = PIPE_HEADER_BYTES;
      self->data_bytes = file_bytes - PIPE_HEADER_BYTES;
    }
  else if (file_bytes < FILE_HEADER_BYTES)
    bd_input_skip (part, FILE_HEADER_BYTES);
  else if (header_bytes < FILE_HEADER_BYTES)
    bd_input_fail (part, BD_ERROR_MALFORMED, _ ("the header has an impossible size"));
  else
    read_sections (self, input, &header, file_bytes);

  pass_on_failure (input, part);
}

void
bd_perf_header_walk (BdPerfHeader *self, BdInput *input, BdPerfRecordFunc func, gpointer user_data)
{
  if (bd_input_failed (input))
    return;

  g_autoptr (BdInput) records = bd_input_new_for_range (input, self->data_offset, self->data_bytes);

  bd_perf_records_walk (records, get_allocator (self), func, user_data);
  check_dispensable_part (self, input, records);
}

void
bd_perf_header_clear (BdPerfHeader *self)
{
  g_clear_error (&self->cut);
  bd_column_clear (&self->attrs.list);
  bd_id_map_clear (&self->attrs.by_id);
  bd_tracepoint_formats_clear (&self->tracepoints);
  bd_simpleperf_symbols_clear (&self->symbols);
  bd_perf_evidence_clear (&self->evidence);
  bd_id_map_clear (&self->build_ids);
}
