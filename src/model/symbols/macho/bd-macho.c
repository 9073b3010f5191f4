#include "config.h"

#include "symbols/macho/bd-macho.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "io/bd-fields.h"

#define MAGIC_32 0xfeedface
#define MAGIC_64 0xfeedfacf
#define UNIVERSAL_MAGIC_32 0xcafebabe
#define UNIVERSAL_MAGIC_64 0xcafebabf

#define CPU_TYPE_ARM 12
#define NAME_BYTES 16
#define UUID_BYTES 16
#define ATTRIBUTES_OF_CODE 0x80000400

typedef enum
{
  LC_SEGMENT = 0x1,
  LC_SYMTAB = 0x2,
  LC_SEGMENT_64 = 0x19,
  LC_UUID = 0x1b,
  LC_FUNCTION_STARTS = 0x26,
} CommandKind;

static guint64
take_big_endian (BdUnpacker *fields, gsize size)
{
  guint64 reversed = bd_unpack_uint (fields, size);

  return GUINT64_SWAP_LE_BE (reversed) >> (64 - 8 * size);
}

guint
bd_macho_list_images (BdSlice file, BdSlice images[BD_MACHO_MAX_IMAGES], GError **error)
{
  BdUnpacker fields = bd_unpacker (file);
  guint64 magic = take_big_endian (&fields, 4);
  guint64 n_images = take_big_endian (&fields, 4);
  gsize word_bytes = magic == UNIVERSAL_MAGIC_64 ? 8 : 4;

  if (bd_field_u32 (file, 0) == MAGIC_32 || bd_field_u32 (file, 0) == MAGIC_64)
    {
      images[0] = file;
      return 1;
    }

  /* A Java class has the same magic number, and then a version of at least 45. */
  if ((magic != UNIVERSAL_MAGIC_32 && magic != UNIVERSAL_MAGIC_64) || n_images == 0 ||
      n_images > BD_MACHO_MAX_IMAGES)
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT, _ ("it is not a Mach-O file"));
      return 0;
    }

  /* Each entry has the type of processor, the image's offset and size, and its alignment. */
  for (guint i = 0; i < n_images; i++)
    {
      bd_unpack_u64 (&fields);

      guint64 offset = take_big_endian (&fields, word_bytes);

      images[i] = bd_field_bytes (file, offset, take_big_endian (&fields, word_bytes));
      bd_unpack_bytes (&fields, word_bytes);
    }

  return (guint) n_images;
}

typedef struct
{
  BdMacho *macho;
  BdSlice image;
  BdAllocator *allocator;
  gboolean is_damaged;
} Parser;

static BdSlice
get_table (Parser *self, guint64 offset, guint64 size)
{
  BdSlice bytes = bd_field_bytes (self->image, offset, size);

  self->is_damaged |= bytes.len != size;
  return bytes;
}

static BdSlice
take_name (BdUnpacker *fields)
{
  return bd_slice_until_nul (bd_unpack_bytes (fields, NAME_BYTES));
}

static void
read_section (Parser *self, BdUnpacker *fields, gsize word_bytes)
{
  BdMachoSection section = { take_name (fields) };
  BdSlice segment = take_name (fields);

  section.address = bd_unpack_uint (fields, word_bytes);
  section.size_bytes = bd_unpack_uint (fields, word_bytes);

  BdSlice rest = bd_unpack_bytes (fields, 24 + word_bytes);

  section.is_code = (bd_field_u32 (rest, 16) & ATTRIBUTES_OF_CODE) != 0;
  if (bd_slice_is (segment, "__DWARF"))
    section.dwarf = get_table (self, bd_field_u32 (rest, 0), section.size_bytes);

  self->macho->has_dwarf |= section.dwarf.len > 0 && bd_slice_is (section.name, "__debug_info");
  bd_column_append (self->allocator, &self->macho->sections, section);
}

static void
read_segment (Parser *self, BdSlice body, gsize word_bytes)
{
  BdUnpacker fields = bd_unpacker (body);
  BdSlice name = take_name (&fields);
  guint64 address = bd_unpack_uint (&fields, word_bytes);
  guint32 n_sections =
      bd_field_u32 (bd_unpack_bytes (&fields, 3 * word_bytes + 16), 3 * word_bytes + 8);

  if (bd_slice_is (name, "__TEXT"))
    self->macho->base = address;
  for (guint32 i = 0; i < n_sections && !fields.is_overrun; i++)
    read_section (self, &fields, word_bytes);

  self->is_damaged |= fields.is_overrun;
}

static void
read_command (Parser *self, guint32 kind, BdSlice body)
{
  BdMacho *macho = self->macho;

  switch (kind)
    {
    case LC_SEGMENT:
    case LC_SEGMENT_64:
      read_segment (self, body, kind == LC_SEGMENT_64 ? 8 : 4);
      break;
    case LC_SYMTAB:
      macho->symbols = get_table (self, bd_field_u32 (body, 0),
                                  (guint64) bd_field_u32 (body, 4) * (macho->is_64_bit ? 16 : 12));
      macho->strings = get_table (self, bd_field_u32 (body, 8), bd_field_u32 (body, 12));
      break;
    case LC_FUNCTION_STARTS:
      macho->function_starts = get_table (self, bd_field_u32 (body, 0), bd_field_u32 (body, 4));
      break;
    case LC_UUID:
      for (gsize i = 0; i < UUID_BYTES; i++)
        g_snprintf (macho->uuid + 2 * i, 3, "%02X", (guint) bd_field_uint (body, i, 1));
      break;
    default:
      break;
    }
}

BdMacho *
bd_macho_open (BdSlice image, GError **error)
{
  g_autoptr (BdMacho) self = g_new0 (BdMacho, 1);
  g_auto (BdAllocator) allocator = { 0 };
  guint32 magic = bd_field_u32 (image, 0);
  Parser parser = { self, image, &allocator, magic != MAGIC_32 && magic != MAGIC_64 };

  self->symbols = self->strings = self->function_starts = BD_SLICE_EMPTY;
  self->is_64_bit = magic == MAGIC_64;
  self->is_arm = bd_field_u32 (image, 4) == CPU_TYPE_ARM;

  BdUnpacker commands =
      bd_unpacker (get_table (&parser, self->is_64_bit ? 32 : 28, bd_field_u32 (image, 20)));

  for (guint32 i = 0; i < bd_field_u32 (image, 16) && !parser.is_damaged; i++)
    {
      guint32 kind = bd_unpack_u32 (&commands);
      BdSlice body = bd_unpack_bytes (&commands, (guint64) bd_unpack_u32 (&commands) - 8);

      read_command (&parser, kind, body);
      parser.is_damaged |= commands.is_overrun;
    }

  if (!bd_allocator_check (&allocator, error))
    return NULL;
  if (!parser.is_damaged && self->sections.len > 0)
    return g_steal_pointer (&self);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                       _ ("the Mach-O file is damaged or cut short"));
  return NULL;
}

void
bd_macho_free (BdMacho *self)
{
  if (self == NULL)
    return;

  dwarf_end (self->dwarf);
  elf_end (self->elf);
  g_free (self->elf_image);
  bd_column_clear (&self->sections);
  g_free (self);
}
