#include "symbols/pdb/bd-pdb-inlinees.h"

#include "base/bd-bisect.h"
#include "symbols/names/bd-msvc-scope.h"

#define TYPE_STREAM 2
#define ID_STREAM 4

/* Linkers note where a record starts about this often. */
#define HINT_STEP_BYTES (8 << 10)
#define MAX_WALKED_BYTES (128 << 10)

#define IMPORTED_BIT 0x80000000
#define MAX_SUBSTRINGS 16
#define MAX_SCOPE_BYTES (64 << 10)

typedef enum
{
  LF_CLASS = 0x1504,
  LF_STRUCTURE = 0x1505,
  LF_UNION = 0x1506,
  LF_ENUM = 0x1507,
  LF_INTERFACE = 0x1519,
  LF_FUNC_ID = 0x1601,
  LF_MFUNC_ID = 0x1602,
  LF_STRING_ID = 0x1605,
  LF_CLASS2 = 0x1608,
  LF_STRUCTURE2 = 0x1609,
  LF_UNION2 = 0x160a,
  LF_INTERFACE2 = 0x160b,
} LeafKind;

typedef struct
{
  guint32 id;
  guint32 offset;
} Hint;

/* The stream of types or that of ids: records that are numbered by their order. */
typedef struct
{
  BdMsfStream stream;
  guint32 header_bytes;
  guint32 first_id;
  BD_COLUMN (Hint) hints;
  gboolean has_own_hints;
} Table;

struct BdPdbInlinees
{
  const BdPdb *pdb;
  BdLookup *lookup;
  Table types;
  Table ids;
  BdIdMap names; /* from an id to its string */
  BdByteColumn scratch;

  BdInterner module_names; /* in lower case; filled when the first import is met */
  BdIndexColumn named_modules;
  BdIdMap exports; /* from a module and its own id to the id in the stream. Id 0 marks it as read */
};

static void
table_init (Table *self, const BdPdb *pdb, guint32 number, BdAllocator *allocator)
{
  self->stream = bd_msf_get_stream (&pdb->msf, number);
  self->header_bytes = bd_msf_stream_get_u32 (&self->stream, 4);
  self->first_id = bd_msf_stream_get_u32 (&self->stream, 8);

  BdMsfStream hashes =
      bd_msf_get_stream (&pdb->msf, (guint16) bd_msf_stream_get_u32 (&self->stream, 20));
  guint64 start = bd_msf_stream_get_u32 (&self->stream, 40);
  guint64 end = MIN (start + bd_msf_stream_get_u32 (&self->stream, 44), hashes.size_bytes);

  bd_column_append (allocator, &self->hints, (Hint){ self->first_id, 0 });
  for (guint64 at = start; at + sizeof (Hint) <= end; at += sizeof (Hint))
    bd_column_append (
        allocator, &self->hints,
        (Hint){ bd_msf_stream_get_u32 (&hashes, at), bd_msf_stream_get_u32 (&hashes, at + 4) });
}

/* Returns 0 at the end of the table. */
static guint32
measure_record (const Table *self, guint64 offset)
{
  guint16 length = (guint16) bd_msf_stream_get_u32 (&self->stream, self->header_bytes + offset);

  return length > 0 ? length + 2U : 0;
}

/* For a table whose hints are missing, or too far apart. */
static void
make_own_hints (Table *self, BdAllocator *allocator)
{
  Hint next = { self->first_id, 0 };

  self->has_own_hints = TRUE;
  self->hints.len = 0;
  for (guint64 due = 0, size; (size = measure_record (self, next.offset)) > 0 &&
                              next.offset + size <= self->stream.size_bytes;
       next = (Hint){ next.id + 1, (guint32) (next.offset + size) })
    if (next.offset >= due)
      {
        bd_column_append (allocator, &self->hints, next);
        due = (guint64) next.offset + HINT_STEP_BYTES;
      }
}

/* Returns FALSE if the record is too far from its hint. Sets @offset to G_MAXUINT32 if it is
 * missing.
 */
static gboolean
walk_to_record (const Table *self, guint32 id, guint64 *offset)
{
  guint32 after;

  *offset = G_MAXUINT32;
  BD_BISECT (after, 0, self->hints.len, self->hints.items[probe].id <= id);
  if (after == 0)
    return TRUE;

  Hint hint = self->hints.items[after - 1];
  guint64 walked = 0;

  for (guint32 size; hint.id < id; hint.id++, walked += size)
    {
      size = measure_record (self, hint.offset + walked);
      if (size == 0 || walked > MAX_WALKED_BYTES)
        return size == 0;
    }

  *offset = hint.offset + walked;
  return TRUE;
}

/* The result lasts until the next call. */
static BdSlice
read_record (BdPdbInlinees *self, Table *table, guint32 id)
{
  BdAllocator *allocator = self->lookup->allocator;
  guint64 offset;

  if (table->hints.len == 0 && !table->has_own_hints)
    table_init (table, self->pdb, table == &self->types ? TYPE_STREAM : ID_STREAM, allocator);
  if (!walk_to_record (table, id, &offset) && !table->has_own_hints)
    {
      make_own_hints (table, allocator);
      walk_to_record (table, id, &offset);
    }

  return bd_msf_stream_read_record (&table->stream, table->header_bytes + offset, &self->scratch,
                                    allocator);
}

/* A size below 0x8000 stands for itself. Any other value says what type of number follows. */
static BdSlice
get_name_after_size (BdSlice record, guint offset)
{
  guint16 leaf = bd_field_u16 (record, offset);
  guint extra = leaf < 0x8000    ? 0
                : leaf == 0x8000 ? 1
                : leaf <= 0x8002 ? 2
                : leaf <= 0x8004 ? 4
                                 : 8;

  return bd_field_string (record, offset + 2 + extra);
}

static BdSlice
get_class_name (BdSlice record)
{
  switch (bd_field_u16 (record, 0))
    {
    case LF_CLASS:
    case LF_STRUCTURE:
    case LF_INTERFACE:
      return get_name_after_size (record, 18);
    case LF_CLASS2:
    case LF_STRUCTURE2:
    case LF_INTERFACE2:
      return get_name_after_size (record, 20);
    case LF_UNION:
      return get_name_after_size (record, 10);
    case LF_UNION2:
      return get_name_after_size (record, 12);
    case LF_ENUM:
      return bd_field_string (record, 14);
    default:
      return BD_SLICE_EMPTY;
    }
}

static void
append_slice (GString *text, BdSlice slice)
{
  g_string_append_len (text, slice.data, (gssize) slice.len);
}

/* A long string refers to a list of other strings, which go before its own text. */
static void
append_string (BdPdbInlinees *self, guint32 id, GString *text)
{
  BdSlice record = read_record (self, &self->ids, id);
  guint32 parts[MAX_SUBSTRINGS + 1];
  guint32 n_parts = 0;

  if (bd_field_u16 (record, 0) != LF_STRING_ID)
    return;

  BdSlice list = read_record (self, &self->ids, bd_field_u32 (record, 2));

  for (; n_parts < MIN (bd_field_u32 (list, 2), MAX_SUBSTRINGS); n_parts++)
    parts[n_parts] = bd_field_u32 (list, 6 + 4 * n_parts);
  parts[n_parts++] = id;

  for (guint32 i = 0; i < n_parts && text->len < MAX_SCOPE_BYTES; i++)
    append_slice (text, bd_field_string (read_record (self, &self->ids, parts[i]), 6));
}

static guint32
make_name (BdPdbInlinees *self, guint32 id)
{
  BdSlice record = read_record (self, &self->ids, id);
  guint16 kind = bd_field_u16 (record, 0);
  guint32 scope = bd_field_u32 (record, 2);
  g_autofree char *name = bd_slice_dup (bd_field_string (record, 10));
  g_autoptr (GString) text = g_string_new (NULL);

  if (kind == LF_MFUNC_ID)
    append_slice (text, get_class_name (read_record (self, &self->types, scope)));
  else if (kind == LF_FUNC_ID)
    append_string (self, scope, text);
  else
    return BD_NONE;

  g_autofree char *whole = bd_msvc_scope_qualify (text->str, name);

  return bd_lookup_add_string (self->lookup, bd_slice_from_string (whole));
}

static guint32
find_module (BdPdbInlinees *self, BdSlice name)
{
  BdAllocator *allocator = self->lookup->allocator;
  gboolean is_first = self->named_modules.len == 0;

  for (guint32 i = 0; is_first && i < self->pdb->modules.len; i++)
    {
      BdSlice recorded = self->pdb->modules.items[i].name;
      g_autofree char *key = g_ascii_strdown (recorded.data, (gssize) recorded.len);

      if (bd_interner_add (&self->module_names, allocator, bd_slice_from_string (key)) ==
          self->named_modules.len)
        bd_column_append (allocator, &self->named_modules, i);
    }

  g_autofree char *key = g_ascii_strdown (name.data, (gssize) name.len);
  guint32 row = bd_interner_find (&self->module_names, bd_slice_from_string (key));

  return row < self->named_modules.len ? self->named_modules.items[row] : BD_NONE;
}

static guint32
find_export (BdPdbInlinees *self, guint32 number, guint32 local_id)
{
  BdAllocator *allocator = self->lookup->allocator;
  g_auto (BdPdbModule) module = { 0 };

  if (bd_id_map_get (&self->exports, number, 0) == BD_NONE)
    {
      bd_pdb_module_read (&module, self->pdb, number, allocator);
      for (gsize at = 0; at < module.exports.len; at += 8)
        bd_id_map_set (&self->exports, allocator, number, bd_field_u32 (module.exports, at),
                       bd_field_u32 (module.exports, at + 4));
      bd_id_map_set (&self->exports, allocator, number, 0, 0);
    }

  return bd_id_map_get (&self->exports, number, local_id);
}

/* With link-time code generation, a function of another module has an id that says which of the
 * modules in the list of imports it is from (11 bits), and which of that module's ids it is (20).
 */
static guint32
resolve_import (BdPdbInlinees *self, const BdPdbModule *module, guint32 inlinee)
{
  BdUnpacker imports = bd_unpacker (module->imports);
  BdSlice ids = BD_SLICE_EMPTY;
  guint32 name = 0;

  for (guint32 i = 0; i <= (inlinee & ~IMPORTED_BIT) >> 20 && !imports.is_overrun; i++)
    {
      name = bd_unpack_u32 (&imports);
      ids = bd_unpack_array (&imports, bd_unpack_u32 (&imports), 4);
    }

  guint32 local_id = bd_field_u32 (ids, (guint64) 4 * (inlinee & 0xfffff));
  guint32 number = find_module (
      self, bd_pdb_read_string (self->pdb, name, &self->scratch, self->lookup->allocator));

  return find_export (self, number, local_id);
}

guint32
bd_pdb_inlinees_add_name (BdPdbInlinees *self, const BdPdbModule *module, guint32 inlinee)
{
  guint32 id = inlinee & IMPORTED_BIT ? resolve_import (self, module, inlinee) : inlinee;
  guint32 name = bd_id_map_get (&self->names, 0, id);

  if (name == BD_NONE)
    {
      name = make_name (self, id);
      bd_id_map_set (&self->names, self->lookup->allocator, 0, id, name);
    }

  return name;
}

BdPdbInlinees *
bd_pdb_inlinees_new (const BdPdb *pdb, BdLookup *lookup)
{
  return g_memdup2 (&(BdPdbInlinees){ pdb, lookup }, sizeof (BdPdbInlinees));
}

void
bd_pdb_inlinees_free (BdPdbInlinees *self)
{
  bd_column_clear (&self->types.hints);
  bd_column_clear (&self->ids.hints);
  bd_id_map_clear (&self->names);
  bd_column_clear (&self->scratch);
  bd_interner_clear (&self->module_names);
  bd_column_clear (&self->named_modules);
  bd_id_map_clear (&self->exports);
  g_free (self);
}
