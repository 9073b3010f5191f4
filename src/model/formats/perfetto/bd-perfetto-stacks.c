/* Reads the interned stacks of perf's samples and of heapprofd's dumps, and the symbols that
 * `traceconv symbolize` appends to a trace.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "formats/common/bd-native-frame.h"
#include "formats/simpleperf/bd-simpleperf-symbols.h"
#include "symbols/jit/bd-runtime-code.h"

enum
{
  ENTRY_ID = 1,

  MAPPING_BUILD_ID = 2,
  MAPPING_PATH_PART = 7,

  FRAME_NAME = 2,
  FRAME_MAPPING = 3,
  FRAME_ADDRESS = 4,
  FRAME_FILE = 5,
  FRAME_LINE = 6,

  CALLSTACK_FRAME = 2,

  MODULE_PATH = 1,
  MODULE_BUILD_ID = 2,
  MODULE_ADDRESS = 3,

  ADDRESS_VALUE = 1,
  ADDRESS_LINE = 2,

  LINE_FUNCTION = 1,
  LINE_FILE = 2,
  LINE_NUMBER = 3,
};

/* PATH_MAX. A part costs the file two bytes however long it is, so paths need a limit. */
#define MAX_PATH_BYTES 4096

/* Likewise for the functions that are inlined at one address. */
#define MAX_INLINED 64

/* No real build id is longer, in bytes or in hex digits. */
#define MAX_BUILD_ID_BYTES 64

typedef struct BdPerfettoMapping
{
  BdPerfettoText path;
  BdPerfettoText build_id; /* as the file has it */
} Mapping;

typedef struct BdPerfettoFrame
{
  Mapping mapping;
  guint64 address;
  BdPerfettoLocation location;

  /* Its frames among those that the commit has made */
  guint32 first_made;
  guint32 n_made;
} Frame;

static void
add_path_part (BdPerfettoReader *self, BdSlice part)
{
  BdByteColumn *path = &self->joined;

  if (path->len + part.len >= MAX_PATH_BYTES)
    return;

  /* The name of a mapping that is no file, such as [vdso], has no root. */
  if (path->len > 0 || !(bd_slice_has_prefix (part, "[") || bd_slice_has_prefix (part, "/")))
    bd_column_append (&self->allocator, path, '/');
  bd_column_extend (&self->allocator, path, part.data, part.len);
}

static guint32
read_mapping (BdPerfettoReader *self, const BdPerfettoSequence *sequence, BdProtobuf entry)
{
  Mapping mapping = { 0 };
  guint64 id;

  self->joined.len = 0;
  for (BdProtobufField field; bd_protobuf_next (&entry, &field);)
    if (field.number == MAPPING_BUILD_ID)
      mapping.build_id =
          bd_perfetto_find_text (sequence, BD_INTERNED_BUILD_ID, bd_protobuf_get_number (&field));
    else if (field.number == MAPPING_PATH_PART)
      for (BdProtobuf ids = bd_protobuf_enter_numbers (&field);
           bd_protobuf_next_number (&ids, &id);)
        add_path_part (self, bd_perfetto_get_text (self, bd_perfetto_find_text (
                                                             sequence, BD_INTERNED_PATH_PART, id)));

  if (self->joined.len > 0)
    mapping.path = bd_perfetto_add_text (
        self, (BdSlice){ (const char *) self->joined.items, self->joined.len });

  bd_column_append (&self->allocator, &self->mappings, mapping);
  return self->mappings.len - 1;
}

static guint32
read_frame (BdPerfettoReader *self, const BdPerfettoSequence *sequence, BdProtobuf entry)
{
  guint32 mapping = BD_NONE;
  Frame frame = { 0 };

  for (BdProtobufField field; bd_protobuf_next (&entry, &field);)
    if (field.number == FRAME_NAME)
      frame.location.function = bd_perfetto_find_text (sequence, BD_INTERNED_FUNCTION_NAME,
                                                       bd_protobuf_get_number (&field));
    else if (field.number == FRAME_MAPPING)
      mapping = bd_perfetto_find_interned (sequence, BD_INTERNED_MAPPING,
                                           bd_protobuf_get_number (&field));
    else if (field.number == FRAME_ADDRESS)
      frame.address = bd_protobuf_get_number (&field);
    else if (field.number == FRAME_FILE)
      frame.location.file = bd_perfetto_find_text (sequence, BD_INTERNED_SOURCE_PATH,
                                                   bd_protobuf_get_number (&field));
    else if (field.number == FRAME_LINE)
      frame.location.line = (guint32) bd_protobuf_get_number (&field);

  if (mapping < self->mappings.len)
    frame.mapping = self->mappings.items[mapping];

  self->used_text_bytes += bd_perfetto_get_text (self, frame.location.function).len +
                           bd_perfetto_get_text (self, frame.location.file).len;
  bd_column_append (&self->allocator, &self->frames, frame);
  return self->frames.len - 1;
}

static guint32
read_callstack (BdPerfettoReader *self, const BdPerfettoSequence *sequence, BdProtobuf entry)
{
  guint32 stack = BD_NONE;
  guint64 id;

  for (BdProtobufField field; bd_protobuf_next (&entry, &field);)
    if (field.number == CALLSTACK_FRAME)
      for (BdProtobuf ids = bd_protobuf_enter_numbers (&field);
           bd_protobuf_next_number (&ids, &id);)
        stack =
            bd_pending_stacks_push (&self->stacks, &self->allocator, stack,
                                    bd_perfetto_find_interned (sequence, BD_INTERNED_FRAME, id));

  return stack;
}

void
bd_perfetto_intern_stacks (BdPerfettoReader *self,
                           BdPerfettoSequence *sequence,
                           BdProtobuf message,
                           BdPerfettoStackFields fields)
{
  /* Each table refers to the one before it here, but their entries come in any order. */
  const struct
  {
    guint32 number;
    BdInternedKind kind;
    guint32 (*read) (BdPerfettoReader *self, const BdPerfettoSequence *sequence, BdProtobuf entry);
  } tables[] = {
    { fields.mappings, BD_INTERNED_MAPPING, read_mapping },
    { fields.frames, BD_INTERNED_FRAME, read_frame },
    { fields.callstacks, BD_INTERNED_CALLSTACK, read_callstack },
  };
  BdProtobufField field;

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    for (BdProtobuf rest = message; bd_protobuf_next (&rest, &field);)
      if (field.number == tables[i].number)
        {
          BdProtobuf entry = bd_protobuf_enter (&field);
          guint32 row = tables[i].read (self, sequence, entry);

          bd_id_map_set (&sequence->interned, &self->allocator, tables[i].kind,
                         bd_protobuf_find_number (entry, ENTRY_ID), row);
        }
}

static guint64
get_module_key (Mapping mapping)
{
  return (guint64) mapping.path << 32 | mapping.build_id;
}

static void
read_address (BdPerfettoReader *self, Mapping module, BdProtobuf address)
{
  bd_id_map_set (&self->symbol_indexes, &self->allocator, get_module_key (module),
                 bd_protobuf_find_number (address, ADDRESS_VALUE), self->symbols.len);

  for (BdProtobufField field; bd_protobuf_next (&address, &field);)
    if (field.number == ADDRESS_LINE)
      {
        BdProtobuf line = bd_protobuf_enter (&field);
        BdPerfettoLocation location = { .line =
                                            (guint32) bd_protobuf_find_number (line, LINE_NUMBER) };

        location.file = bd_perfetto_add_text (self, bd_protobuf_find_bytes (line, LINE_FILE));
        location.function =
            bd_perfetto_add_text (self, bd_protobuf_find_bytes (line, LINE_FUNCTION));
        if (location.function != 0)
          bd_column_append (&self->allocator, &self->symbols, location);
      }

  bd_column_append (&self->allocator, &self->symbols, (BdPerfettoLocation){ 0 });
}

void
bd_perfetto_read_symbols (BdPerfettoReader *self, BdProtobuf module)
{
  Mapping mapping = { bd_perfetto_add_text (self, bd_protobuf_find_bytes (module, MODULE_PATH)) };

  mapping.build_id = bd_perfetto_add_text (self, bd_protobuf_find_bytes (module, MODULE_BUILD_ID));
  for (BdProtobufField field; bd_protobuf_next (&module, &field);)
    if (field.number == MODULE_ADDRESS)
      read_address (self, mapping, bd_protobuf_enter (&field));
}

/* Android gives the bytes of an id, and Chromium its hex digits. */
static BdSlice
format_build_id (BdSlice id, char text[2 * MAX_BUILD_ID_BYTES])
{
  gsize n_digits = 0;

  if (id.len > MAX_BUILD_ID_BYTES)
    return BD_SLICE_EMPTY;

  while (n_digits < id.len && g_ascii_isxdigit (id.data[n_digits]))
    n_digits++;
  if (n_digits == id.len)
    return id;

  for (gsize i = 0; i < 2 * id.len; i++)
    text[i] = "0123456789abcdef"[(guint8) id.data[i / 2] >> (i % 2 == 0 ? 4 : 0) & 0xf];

  return (BdSlice){ text, 2 * id.len };
}

static BdFrame
describe_frame (BdPerfettoReader *self, const Frame *frame, const BdPerfettoLocation *location)
{
  BdBuilder *builder = self->trace->builder;
  char digits[2 * MAX_BUILD_ID_BYTES];
  BdSlice build_id = format_build_id (bd_perfetto_get_text (self, frame->mapping.build_id), digits);
  BdSlice path = bd_perfetto_get_text (self, frame->mapping.path);
  gboolean is_kernel = bd_slice_is (path, "/kernel");
  BdFrame result;

  if (is_kernel)
    path = bd_slice_from_string (BD_KERNEL_LIBRARY_NAME);

  if (location->function == 0)
    {
      /* Only a build id can tell the device's file from this machine's of the same path. */
      result = bd_native_frame_describe_address (
          builder, bd_native_frame_add_library (builder, path, build_id), path,
          build_id.len > 0 ? frame->address : 0,
          build_id.len > 0 ? BD_ADDRESS_RELATIVE : BD_ADDRESS_NONE);
      if (is_kernel)
        result.category = bd_symbol_frame_add_kernel_category (builder);
      return result;
    }

  result = bd_android_frame_describe (builder, bd_perfetto_get_text (self, location->function),
                                      path, build_id);
  if (location->file != 0 && !bd_allocator_failed (self->trace->allocator))
    {
      BdFunction function = bd_builder_get_function (builder, result.function);

      function.file = bd_builder_add_slice (builder, bd_perfetto_get_text (self, location->file));
      result.function = bd_builder_add_function (builder, &function);
      result.line = location->line;
    }

  return result;
}

typedef struct
{
  BdPerfettoReader *reader;
  BdIndexColumn made;
  Frame unknown; /* for an id that the sequence never defined */
} Commit;

/* The symbols of an address come innermost first. */
static void
make_frames (Commit *self, Frame *frame)
{
  BdPerfettoReader *reader = self->reader;
  guint32 first =
      bd_id_map_get (&reader->symbol_indexes, get_module_key (frame->mapping), frame->address);
  const BdPerfettoLocation *locations = &frame->location;
  guint32 n = 0;

  while (first != BD_NONE && n < MAX_INLINED && reader->symbols.items[first + n].function != 0)
    n++;
  if (n > 0)
    locations = &reader->symbols.items[first];
  n = MAX (n, 1);

  frame->first_made = self->made.len;
  for (guint32 depth = 0; depth < n; depth++)
    {
      BdFrame made = describe_frame (reader, frame, &locations[n - 1 - depth]);

      made.inline_depth = depth;
      bd_column_append (&reader->allocator, &self->made,
                        bd_builder_add_frame (reader->trace->builder, &made));
    }
  frame->n_made = self->made.len - frame->first_made;
}

static BdStackIndex
push_frames (gpointer user_data, BdStackIndex stack, guint64 id)
{
  Commit *self = user_data;
  BdPerfettoReader *reader = self->reader;
  Frame *frame = id < reader->frames.len ? &reader->frames.items[id] : &self->unknown;

  if (frame->n_made == 0)
    make_frames (self, frame);
  for (guint32 i = 0; i < frame->n_made; i++)
    stack = bd_builder_add_stack (reader->trace->builder, stack,
                                  self->made.items[frame->first_made + i]);

  return stack;
}

void
bd_perfetto_commit_stacks (BdPerfettoReader *self)
{
  Commit commit = { self };

  if (self->samples.len > 0 || self->heap_rows.len > 0)
    bd_pending_stacks_resolve (&self->stacks, &self->allocator, push_frames, &commit);
  bd_column_clear (&commit.made);
}
