#include "formats/simpleperf/bd-simpleperf-symbols.h"

#include "formats/common/bd-native-frame.h"
#include "formats/common/bd-range-index.h"
#include "io/bd-unpacker.h"
#include "io/protobuf/bd-protobuf.h"
#include "symbols/jit/bd-runtime-code.h"

typedef enum
{
  FILE_KERNEL,
  FILE_KERNEL_MODULE,
  FILE_ELF,
  FILE_DEX,
  FILE_SYMBOL_MAP,
} FileType;

#define NO_OFFSET G_MAXUINT64

typedef struct BdSimpleperfFile
{
  guint64 type;
  guint64 lowest_address;
  guint64 lowest_offset; /* where that address lies in the file, or in a module's memory */
  BdRangeIndex symbols;  /* the rank is a place in @names */
  BdIndexColumn names;
} File;

static void
add_symbol (BdSimpleperfSymbols *self,
            BdAllocator *allocator,
            File *file,
            guint64 address,
            guint64 size,
            BdSlice name)
{
  bd_range_index_add (&file->symbols, allocator, address, size, file->names.len);
  bd_column_append (allocator, &file->names, bd_interner_add (&self->names, allocator, name));
}

static void
clear_file (File *file)
{
  bd_column_clear (&file->symbols);
  bd_column_clear (&file->names);
}

/* Takes the columns of @file. */
static void
add_file (BdSimpleperfSymbols *self, BdBuilder *builder, BdSlice path, File *file)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  bd_range_index_seal (&file->symbols);
  bd_id_map_set (&self->by_path, allocator, 0, bd_builder_add_slice (builder, path),
                 self->files.len);
  if (bd_column_reserve (allocator, &self->files, 1))
    self->files.items[self->files.len++] = *file;
  else
    clear_file (file);
}

static gboolean
read_packed_file (BdSimpleperfSymbols *self, BdBuilder *builder, BdSlice bytes)
{
  BdUnpacker rest = bd_unpacker (bytes);
  BdSlice path = bd_unpack_string (&rest);
  File file = { .type = bd_unpack_u32 (&rest), .lowest_offset = NO_OFFSET };

  file.lowest_address = bd_unpack_u64 (&rest);
  for (guint32 n = bd_unpack_u32 (&rest); n > 0 && !rest.is_overrun; n--)
    {
      guint64 address = bd_unpack_u64 (&rest);
      guint32 size = bd_unpack_u32 (&rest);

      add_symbol (self, bd_builder_get_allocator (builder), &file, address, size,
                  bd_unpack_string (&rest));
    }

  if ((file.type == FILE_ELF || file.type == FILE_KERNEL_MODULE) && rest.pos < rest.end)
    file.lowest_offset = bd_unpack_u64 (&rest);

  add_file (self, builder, path, &file);
  return !rest.is_overrun;
}

static void
read_protobuf_symbol (BdSimpleperfSymbols *self,
                      BdAllocator *allocator,
                      File *file,
                      BdProtobuf message)
{
  enum
  {
    ADDRESS = 1,
    SIZE = 2,
    NAME = 3,
  };
  guint64 address = 0, size = 0;
  BdSlice name = BD_SLICE_EMPTY;

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == ADDRESS)
      address = bd_protobuf_get_number (&field);
    else if (field.number == SIZE)
      size = bd_protobuf_get_number (&field);
    else if (field.number == NAME)
      name = bd_protobuf_get_bytes (&field);

  add_symbol (self, allocator, file, address, size, name);
}

static gboolean
read_protobuf_file (BdSimpleperfSymbols *self, BdBuilder *builder, BdSlice bytes)
{
  enum
  {
    PATH = 1,
    TYPE = 2,
    LOWEST_ADDRESS = 3,
    SYMBOL = 4,
    ELF_FILE = 6,
    KERNEL_MODULE = 7,
    LOWEST_OFFSET = 1, /* within either of those two */
  };
  g_auto (BdInput) input;
  File file = { .lowest_offset = NO_OFFSET };
  BdSlice path = BD_SLICE_EMPTY;

  bd_input_init_for_slice (&input, bytes);

  BdProtobuf message = bd_protobuf_start (&input, bytes);

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == PATH)
      path = bd_protobuf_get_bytes (&field);
    else if (field.number == TYPE)
      file.type = bd_protobuf_get_number (&field);
    else if (field.number == LOWEST_ADDRESS)
      file.lowest_address = bd_protobuf_get_number (&field);
    else if (field.number == SYMBOL)
      read_protobuf_symbol (self, bd_builder_get_allocator (builder), &file,
                            bd_protobuf_enter (&field));
    else if (field.number == ELF_FILE || field.number == KERNEL_MODULE)
      file.lowest_offset = bd_protobuf_find_number (bd_protobuf_enter (&field), LOWEST_OFFSET);

  add_file (self, builder, path, &file);
  return !bd_input_failed (&input);
}

gboolean
bd_simpleperf_symbols_read (BdSimpleperfSymbols *self,
                            BdBuilder *builder,
                            BdSlice bytes,
                            gboolean is_protobuf)
{
  BdUnpacker rest = bd_unpacker (bytes);

  while (rest.pos < rest.end)
    {
      BdSlice file = bd_unpack_bytes (&rest, bd_unpack_u32 (&rest));

      if (!(is_protobuf ? read_protobuf_file : read_packed_file) (self, builder, file))
        return FALSE;
    }

  return !rest.is_overrun;
}

static guint64
convert_address (const File *file, const BdMapping *mapping, guint64 address)
{
  guint64 offset = address - mapping->start;

  if (mapping->flags & BD_MAPPING_ABSOLUTE)
    return address;

  switch (file->type)
    {
    case FILE_ELF:
      if (file->lowest_offset != NO_OFFSET)
        offset += mapping->file_offset - file->lowest_offset;
      return offset + file->lowest_address;

    case FILE_KERNEL_MODULE:
      return offset - (file->lowest_offset != NO_OFFSET ? file->lowest_offset : 0) +
             file->lowest_address;

    case FILE_DEX:
      return offset + mapping->file_offset;

    default:
      return address;
    }
}

BdSlice
bd_simpleperf_symbols_find (const BdSimpleperfSymbols *self,
                            const BdMapping *mapping,
                            guint64 address)
{
  guint32 index = bd_id_map_get (&self->by_path, 0, mapping->name);

  if (index >= self->files.len)
    return BD_SLICE_EMPTY;

  const File *file = &self->files.items[index];
  guint32 symbol =
      bd_range_index_find (&file->symbols, convert_address (file, mapping, address), BD_NONE);

  return symbol < file->names.len ? bd_interner_get (&self->names, file->names.items[symbol])
                                  : BD_SLICE_EMPTY;
}

void
bd_simpleperf_symbols_clear (BdSimpleperfSymbols *self)
{
  for (guint32 i = 0; i < self->files.len; i++)
    clear_file (&self->files.items[i]);

  bd_column_clear (&self->files);
  bd_id_map_clear (&self->by_path);
  bd_interner_clear (&self->names);
}

gboolean
bd_android_path_is_kernel (BdSlice path)
{
  return bd_slice_has_prefix (path, BD_KERNEL_LIBRARY_NAME) || bd_slice_has_suffix (path, ".ko");
}

/* Returns NULL for native code. */
static const char *
find_java_tier (BdSlice path)
{
  static const char *const bytecode[] = { ".dex", ".vdex", ".jar", ".apk" };
  static const char *const jit[] = { "[JIT ", "_jit_app_cache", "_jit_zygote_cache",
                                     "/TemporaryFile-" };

  if (bd_slice_has_suffix (path, ".oat") || bd_slice_has_suffix (path, ".odex"))
    return "aot";

  for (gsize i = 0; i < G_N_ELEMENTS (bytecode); i++)
    if (bd_slice_has_suffix (path, bytecode[i]))
      return "interpreter";

  for (gsize i = 0; i < G_N_ELEMENTS (jit); i++)
    if (bd_slice_find (path, jit[i]) != NULL)
      return "jit";

  return NULL;
}

BdFrame
bd_android_frame_describe (BdBuilder *builder, BdSlice symbol, BdSlice path, BdSlice build_id)
{
  const char *tier = find_java_tier (path);

  if (tier == NULL)
    return bd_symbol_frame_describe (builder, symbol,
                                     bd_native_frame_add_library (builder, path, build_id),
                                     bd_android_path_is_kernel (path));

  BdFrame frame = bd_symbol_frame_describe (builder, symbol, 0, FALSE);

  frame.category =
      bd_builder_add_category (builder, bd_builder_add_string (builder, "Java"), BD_ROLE_SCRIPT);
  frame.tier = bd_builder_add_string (builder, tier);

  return frame;
}
