#include "config.h"

#include "symbols/pdb/bd-pdb.h"

#include <glib/gi18n.h>

#include "base/bd-bisect.h"
#include "base/bd-error.h"
#include "base/bd-tokens.h"
#include "symbols/names/bd-name-syntax.h"

#define INFO_STREAM 1
#define DBI_STREAM 3

#define INFO_HEADER_BYTES 28
#define DBI_HEADER_BYTES 64
#define MODULE_HEADER_BYTES 64
#define SECTION_HEADER_BYTES 40
#define PUBLICS_HEADER_BYTES 28
#define STRINGS_HEADER_BYTES 12
#define OMAP_ENTRY_BYTES 8

#define CONTRIBUTIONS_V2 (0xeffe0000 + 20140516)
#define FLAGS_OF_CODE 0x20000020
#define MACHINE_X86 0x14c
#define S_PUB32 0x110e

#define MAX_SECTIONS 1024
#define MAX_EMPTY_CONTRIBUTIONS 4096
#define MAX_STRING_BYTES 4096

/* Positions in the list of streams that ends the DBI stream. */
typedef enum
{
  DEBUG_OMAP_TO_SOURCE = 3,
  DEBUG_SECTIONS = 5,
  DEBUG_ORIGINAL_SECTIONS = 10,
} DebugStream;

/* The age is the DBI stream's. Tools that add to a PDB later raise only the other one. */
static char *
format_id (BdSlice info, guint32 age)
{
  return g_strdup_printf ("%08X%04X%04X%016" G_GINT64_MODIFIER "X%X", bd_field_u32 (info, 12),
                          bd_field_u16 (info, 16), bd_field_u16 (info, 18),
                          GUINT64_SWAP_LE_BE (bd_field_uint (info, 20, 8)), age);
}

/* After its header, the info stream has a hash table from names to streams. */
static BdMsfStream
find_named_stream (const BdPdb *self, BdSlice info, const char *name)
{
  BdUnpacker table = bd_unpacker (bd_field_rest (info, INFO_HEADER_BYTES));
  BdSlice names = bd_unpack_bytes (&table, bd_unpack_u32 (&table));
  guint32 n_entries = bd_unpack_u32 (&table);

  /* These are its capacity, and the bits of the buckets that are in use and that were deleted. */
  bd_unpack_u32 (&table);
  bd_unpack_array (&table, bd_unpack_u32 (&table), 4);
  bd_unpack_array (&table, bd_unpack_u32 (&table), 4);

  for (guint32 i = 0; i < n_entries && !table.is_overrun; i++)
    {
      BdSlice key = bd_field_bytes (names, bd_unpack_u32 (&table), strlen (name) + 1);
      guint32 stream = bd_unpack_u32 (&table);

      if (bd_slice_is (bd_slice_until_nul (key), name))
        return bd_msf_get_stream (&self->msf, stream);
    }

  return (BdMsfStream){ 0 };
}

/* Stripping a PDB may remove a module's stream and leave its sizes. */
static gboolean
fits_its_stream (const BdPdb *self, const BdPdbModuleEntry *module)
{
  guint32 size_bytes = bd_msf_get_stream (&self->msf, module->stream).size_bytes;

  return size_bytes == 0 ||
         (guint64) module->symbol_bytes + module->old_line_bytes + module->subsection_bytes <=
             size_bytes;
}

static gboolean
list_modules (BdPdb *self, guint32 size_bytes, BdAllocator *allocator)
{
  BdSlice bytes =
      bd_msf_stream_read (&self->dbi, DBI_HEADER_BYTES, size_bytes, &self->modules_copy, allocator);
  BdUnpacker entries = bd_unpacker (bytes);

  while (entries.pos < entries.end)
    {
      BdSlice header = bd_unpack_bytes (&entries, MODULE_HEADER_BYTES);
      BdPdbModuleEntry module = {
        .name = bd_unpack_string (&entries),
        .symbol_bytes = bd_field_u32 (header, 36),
        .old_line_bytes = bd_field_u32 (header, 40),
        .subsection_bytes = bd_field_u32 (header, 44),
        .stream = bd_field_u16 (header, 34),
      };

      bd_unpack_string (&entries);
      bd_unpack_bytes (&entries, (guint64) (bytes.data - entries.pos) % 4);

      /* Once an entry has been misread, all later modules would have the wrong numbers. */
      if (!fits_its_stream (self, &module))
        return FALSE;

      self->has_lines |= module.subsection_bytes > 0 && module.stream != G_MAXUINT16;
      bd_column_append (allocator, &self->modules, module);
    }

  return bytes.len == size_bytes && !entries.is_overrun;
}

static BdMsfStream
get_debug_stream (const BdPdb *self, BdSlice header, DebugStream which)
{
  /* The sizes of the parts that precede the list are at these offsets of the header. */
  static const guint size_fields[] = { 24, 28, 32, 36, 40, 52 };
  guint64 position = (guint64) 2 * which;
  guint64 offset = DBI_HEADER_BYTES + position;
  char buffer[2];

  for (gsize i = 0; i < G_N_ELEMENTS (size_fields); i++)
    offset += bd_field_u32 (header, size_fields[i]);

  BdSlice number = bd_msf_stream_copy (&self->dbi, offset, sizeof buffer, buffer);

  return position < bd_field_u32 (header, 48) && number.len > 0
             ? bd_msf_get_stream (&self->msf, bd_field_u16 (number, 0))
             : (BdMsfStream){ 0 };
}

static gboolean
read_headers (BdPdb *self, BdSlice info, BdAllocator *allocator)
{
  char buffer[DBI_HEADER_BYTES];

  self->dbi = bd_msf_get_stream (&self->msf, DBI_STREAM);

  BdSlice header = bd_msf_stream_copy (&self->dbi, 0, sizeof buffer, buffer);
  guint32 module_bytes = bd_field_u32 (header, 24);
  guint32 table_bytes = bd_field_u32 (header, 28);
  guint64 table_offset = (guint64) DBI_HEADER_BYTES + module_bytes;

  self->id = format_id (info, bd_field_u32 (header, 8));
  self->is_x86 = bd_field_u16 (header, 58) == MACHINE_X86;
  self->publics = bd_msf_get_stream (&self->msf, bd_field_u16 (header, 16));
  self->symbol_records = bd_msf_get_stream (&self->msf, bd_field_u16 (header, 20));
  self->strings = find_named_stream (self, info, "/names");

  self->contributions_offset = table_offset + 4;
  self->contribution_bytes =
      bd_msf_stream_get_u32 (&self->dbi, table_offset) == CONTRIBUTIONS_V2 ? 32 : 28;
  self->n_contributions = (MAX (table_bytes, 4) - 4) / self->contribution_bytes;

  /* An image whose code was rearranged after linking has symbols for the layout that it had. */
  self->omap = get_debug_stream (self, header, DEBUG_OMAP_TO_SOURCE);
  self->sections = get_debug_stream (
      self, header, self->omap.size_bytes > 0 ? DEBUG_ORIGINAL_SECTIONS : DEBUG_SECTIONS);

  return info.len >= INFO_HEADER_BYTES && header.len > 0 &&
         table_offset + table_bytes <= self->dbi.size_bytes &&
         list_modules (self, module_bytes, allocator);
}

BdPdb *
bd_pdb_open (BdSlice file, GError **error)
{
  g_autoptr (BdPdb) self = g_new0 (BdPdb, 1);
  g_auto (BdAllocator) allocator = { 0 };

  if (!bd_msf_open (&self->msf, file, error))
    return NULL;

  BdMsfStream info = bd_msf_get_stream (&self->msf, INFO_STREAM);
  BdByteColumn scratch = { 0 };
  gboolean is_whole = read_headers (
      self, bd_msf_stream_read (&info, 0, info.size_bytes, &scratch, &allocator), &allocator);

  bd_column_clear (&scratch);
  if (!bd_allocator_check (&allocator, error))
    return NULL;
  if (is_whole)
    return g_steal_pointer (&self);

  g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                       _ ("its list of modules is missing or damaged"));
  return NULL;
}

void
bd_pdb_free (BdPdb *self)
{
  if (self == NULL)
    return;

  bd_msf_clear (&self->msf);
  bd_column_clear (&self->modules);
  bd_column_clear (&self->modules_copy);
  g_free (self->id);
  g_free (self);
}

/* Each entry of the map has an address of the image and the one that it came from, or 0 for code
 * that is new. Returns 0 for such code.
 */
static guint64
undo_rearranging (const BdMsfStream *omap, guint64 address)
{
  guint32 after;

  BD_BISECT (after, 0, omap->size_bytes / OMAP_ENTRY_BYTES,
             bd_msf_stream_get_u32 (omap, (guint64) probe * OMAP_ENTRY_BYTES) <= address);
  if (after == 0)
    return 0;

  guint64 entry = (guint64) (after - 1) * OMAP_ENTRY_BYTES;
  guint32 origin = bd_msf_stream_get_u32 (omap, entry + 4);

  return origin != 0 ? origin + (address - bd_msf_stream_get_u32 (omap, entry)) : 0;
}

BdPdbPlace
bd_pdb_find_place (const BdPdb *self, guint64 address)
{
  guint32 n_sections = MIN (self->sections.size_bytes / SECTION_HEADER_BYTES, MAX_SECTIONS);

  if (address <= G_MAXUINT32 && self->omap.size_bytes > 0)
    address = undo_rearranging (&self->omap, address);

  for (guint32 i = 0; i < n_sections && address != 0; i++)
    {
      guint64 header = (guint64) i * SECTION_HEADER_BYTES;
      guint64 start = bd_msf_stream_get_u32 (&self->sections, header + 12);

      if (address >= start && address - start < bd_msf_stream_get_u32 (&self->sections, header + 8))
        return bd_pdb_place ((guint16) (i + 1), (guint32) (address - start));
    }

  return BD_PDB_NO_PLACE;
}

static guint32
get_contribution_field (const BdPdb *self, guint32 index, guint offset)
{
  return bd_msf_stream_get_u32 (
      &self->dbi, self->contributions_offset + (guint64) index * self->contribution_bytes + offset);
}

static BdPdbPlace
get_contribution_start (const BdPdb *self, guint32 index)
{
  return bd_pdb_place ((guint16) get_contribution_field (self, index, 0),
                       get_contribution_field (self, index, 4));
}

BdPdbContribution
bd_pdb_find_contribution (const BdPdb *self, BdPdbPlace place)
{
  guint32 after;

  if (self->n_contributions == 0)
    return (BdPdbContribution){ place >> 32 << 32, BD_NONE };

  BD_BISECT (after, 0, self->n_contributions, get_contribution_start (self, probe) <= place);

  /* Empty contributions may follow the one that has the code, at the same place. */
  for (guint32 i = after; i-- > 0 && after - i <= MAX_EMPTY_CONTRIBUTIONS;)
    {
      BdPdbPlace start = get_contribution_start (self, i);
      guint32 size_bytes = get_contribution_field (self, i, 8);

      if (place - start < size_bytes && (get_contribution_field (self, i, 12) & FLAGS_OF_CODE) != 0)
        return (BdPdbContribution){ start, (guint16) get_contribution_field (self, i, 16) };
      if (size_bytes > 0)
        break;
    }

  return (BdPdbContribution){ BD_PDB_NO_PLACE, BD_NONE };
}

/* The address map lists the offsets of the public symbols' records, in the order of their places.
 */
static guint32
get_public_offset (const BdPdb *self, guint32 index)
{
  guint64 map = (guint64) PUBLICS_HEADER_BYTES + bd_msf_stream_get_u32 (&self->publics, 0);

  return bd_msf_stream_get_u32 (&self->publics, map + (guint64) 4 * index);
}

static BdPdbPlace
get_public_place (const BdPdb *self, guint32 index)
{
  char buffer[14];
  BdSlice head = bd_msf_stream_copy (&self->symbol_records, get_public_offset (self, index),
                                     sizeof buffer, buffer);

  return bd_pdb_place (bd_field_u16 (head, 12), bd_field_u32 (head, 8));
}

/* A C function carries its calling convention: `_f`, `_f@8` and `@f@8` on x86, and `f@@8` anywhere.
 */
static BdSlice
strip_convention (const BdPdb *self, BdSlice name)
{
  if (bd_slice_has_prefix (name, "?") || bd_name_drop_decimal (&name, "@@") || !self->is_x86)
    return name;

  bd_name_drop_decimal (&name, "@");
  if (!bd_tokens_skip (&name, "_"))
    bd_tokens_skip (&name, "@");
  return name;
}

BdSlice
bd_pdb_find_public (const BdPdb *self,
                    BdPdbPlace earliest,
                    BdPdbPlace place,
                    BdByteColumn *scratch,
                    BdAllocator *allocator)
{
  guint32 after, first;

  BD_BISECT (after, 0, bd_msf_stream_get_u32 (&self->publics, 4) / 4,
             get_public_place (self, probe) <= place);

  BdPdbPlace start = after > 0 ? get_public_place (self, after - 1) : BD_PDB_NO_PLACE;

  if (start == BD_PDB_NO_PLACE || start < earliest)
    return BD_SLICE_EMPTY;

  /* Of functions that the linker folded into one, the first always stands for all. */
  BD_BISECT (first, 0, after - 1, get_public_place (self, probe) < start);

  BdSlice record = bd_msf_stream_read_record (&self->symbol_records,
                                              get_public_offset (self, first), scratch, allocator);

  return bd_field_u16 (record, 0) == S_PUB32 ? strip_convention (self, bd_field_string (record, 12))
                                             : BD_SLICE_EMPTY;
}

BdSlice
bd_pdb_read_string (const BdPdb *self,
                    guint32 offset,
                    BdByteColumn *scratch,
                    BdAllocator *allocator)
{
  guint64 start = (guint64) STRINGS_HEADER_BYTES + offset;
  guint64 size = MIN (self->strings.size_bytes - start, MAX_STRING_BYTES);

  return bd_slice_until_nul (bd_msf_stream_read (&self->strings, start, size, scratch, allocator));
}
