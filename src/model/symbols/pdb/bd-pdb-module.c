#include "symbols/pdb/bd-pdb-module.h"

#include "base/bd-bisect.h"

#define SIGNATURE_BYTES 4
#define LINES_HEADER_BYTES 12
#define LINE_BLOCK_HEADER_BYTES 12
#define LINE_BYTES 8
#define LINE_MASK 0xffffff

typedef enum
{
  SUBSECTION_LINES = 0xf2,
  SUBSECTION_CHECKSUMS = 0xf4,
  SUBSECTION_INLINEE_LINES = 0xf6,
  SUBSECTION_IMPORTS = 0xf7,
  SUBSECTION_EXPORTS = 0xf8,
} SubsectionKind;

static int
compare_stretches (gconstpointer a, gconstpointer b)
{
  const BdPdbStretch *first = a;
  const BdPdbStretch *second = b;

  if (first->start != second->start)
    return first->start > second->start ? 1 : -1;

  return (first->bytes.data > second->bytes.data) - (first->bytes.data < second->bytes.data);
}

static BdPdbPlace
get_place (BdSlice record, guint section_field, guint offset_field)
{
  return bd_pdb_place (bd_field_u16 (record, section_field), bd_field_u32 (record, offset_field));
}

/* Returns a chunk without a name for a record that describes no procedure. */
static BdPdbChunk
read_procedure (BdSlice record)
{
  switch (bd_field_u16 (record, 0))
    {
    case BD_S_LPROC32:
    case BD_S_GPROC32:
    case BD_S_LPROC32_ID:
    case BD_S_GPROC32_ID:
      return (BdPdbChunk){ { get_place (record, 34, 30), bd_field_u32 (record, 14) },
                           bd_field_string (record, 37) };
    case BD_S_THUNK32:
      return (BdPdbChunk){ { get_place (record, 18, 14), bd_field_u16 (record, 20) },
                           bd_field_string (record, 23) };
    default:
      return (BdPdbChunk){ 0 };
    }
}

/* A procedure's separated chunks follow its records, and are numbered in their order. */
static void
add_separated_chunk (BdPdbModule *self, BdSlice record, BdIdMap *latest, BdAllocator *allocator)
{
  BdPdbPlace entry = get_place (record, 28, 22);
  guint32 previous = bd_id_map_get (latest, 0, entry);

  if (previous >= self->chunks.len)
    return;

  BdPdbChunk chunk = self->chunks.items[previous];

  chunk.stretch.start = get_place (record, 26, 18);
  chunk.stretch.size_bytes = bd_field_u32 (record, 10);
  chunk.number++;
  bd_id_map_set (latest, allocator, 0, entry, self->chunks.len);
  bd_column_append (allocator, &self->chunks, chunk);
}

static gboolean
list_chunks (BdPdbModule *self, BdSlice symbols, BdAllocator *allocator)
{
  BdUnpacker records = bd_unpacker (bd_field_rest (symbols, SIGNATURE_BYTES));
  g_auto (BdIdMap) latest = { 0 }; /* from a procedure's entry to the row of its last chunk */
  guint32 open = BD_NONE;          /* the row of the procedure whose records these are */

  while (records.pos < records.end && !bd_allocator_failed (allocator))
    {
      BdSlice record = bd_pdb_take_record (&records);
      BdPdbChunk chunk = read_procedure (record);

      if (record.len < 2)
        return FALSE;

      if (chunk.name.data != NULL)
        {
          open = self->chunks.len;
          chunk.entry = chunk.stretch.start;
          chunk.stretch.bytes = (BdSlice){ records.pos, 0 };
          bd_id_map_set (&latest, allocator, 0, chunk.entry, open);
          bd_column_append (allocator, &self->chunks, chunk);
        }
      else if (bd_field_u16 (record, 0) == BD_S_SEPCODE)
        {
          open = BD_NONE;
          add_separated_chunk (self, record, &latest, allocator);
        }
      else if (open != BD_NONE)
        self->chunks.items[open].stretch.bytes.len += 2 + record.len;
    }

  /* An empty procedure would hide the one that has the code at its place. */
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->chunks.len; i++)
    if (self->chunks.items[i].stretch.size_bytes > 0)
      self->chunks.items[n_kept++] = self->chunks.items[i];
  self->chunks.len = n_kept;

  return TRUE;
}

static void
add_definitions (BdPdbModule *self, BdSlice subsection, BdAllocator *allocator)
{
  BdUnpacker entries = bd_unpacker (subsection);
  gboolean has_extra_files = bd_unpack_u32 (&entries) == 1;

  while (entries.pos < entries.end)
    {
      BdSlice entry = bd_unpack_bytes (&entries, 12);

      if (has_extra_files)
        bd_unpack_array (&entries, bd_unpack_u32 (&entries), 4);

      bd_id_map_set (&self->definition_rows, allocator, 0, bd_field_u32 (entry, 0),
                     self->definitions.len);
      bd_column_append (allocator, &self->definitions,
                        (BdPdbPosition){ bd_field_u32 (entry, 4), bd_field_u32 (entry, 8) });
    }
}

static gboolean
list_subsections (BdPdbModule *self, BdSlice bytes, BdAllocator *allocator)
{
  BdUnpacker subsections = bd_unpacker (bytes);

  while (subsections.pos < subsections.end)
    {
      guint32 kind = bd_unpack_u32 (&subsections);
      BdSlice body = bd_unpack_bytes (&subsections, bd_unpack_u32 (&subsections));

      if (subsections.pos < subsections.end)
        bd_unpack_bytes (&subsections, -body.len % 4);

      if (kind == SUBSECTION_LINES && bd_field_u32 (body, 8) > 0)
        bd_column_append (allocator, &self->line_tables,
                          (BdPdbStretch){ get_place (body, 4, 0), bd_field_u32 (body, 8), body });
      else if (kind == SUBSECTION_INLINEE_LINES)
        add_definitions (self, body, allocator);
      else if (kind == SUBSECTION_CHECKSUMS)
        self->checksums = body;
      else if (kind == SUBSECTION_IMPORTS)
        self->imports = body;
      else if (kind == SUBSECTION_EXPORTS)
        self->exports = body;
    }

  return !subsections.is_overrun;
}

gboolean
bd_pdb_module_read (BdPdbModule *self, const BdPdb *pdb, guint32 number, BdAllocator *allocator)
{
  self->checksums = self->imports = self->exports = BD_SLICE_EMPTY;
  if (number >= pdb->modules.len)
    return FALSE;

  const BdPdbModuleEntry *entry = &pdb->modules.items[number];
  BdMsfStream stream = bd_msf_get_stream (&pdb->msf, entry->stream);

  if (stream.size_bytes == 0)
    return TRUE;

  BdSlice symbols =
      bd_msf_stream_read (&stream, 0, entry->symbol_bytes, &self->symbols_copy, allocator);
  BdSlice subsections =
      bd_msf_stream_read (&stream, (guint64) entry->symbol_bytes + entry->old_line_bytes,
                          entry->subsection_bytes, &self->subsections_copy, allocator);

  if (symbols.len < entry->symbol_bytes || subsections.len < entry->subsection_bytes ||
      !list_chunks (self, symbols, allocator) || !list_subsections (self, subsections, allocator))
    return FALSE;

  if (self->chunks.len > 1)
    qsort (self->chunks.items, self->chunks.len, sizeof (BdPdbChunk), compare_stretches);
  if (self->line_tables.len > 1)
    qsort (self->line_tables.items, self->line_tables.len, sizeof (BdPdbStretch),
           compare_stretches);
  return TRUE;
}

void
bd_pdb_module_clear (BdPdbModule *self)
{
  bd_column_clear (&self->chunks);
  bd_column_clear (&self->line_tables);
  bd_column_clear (&self->definitions);
  bd_id_map_clear (&self->definition_rows);
  bd_column_clear (&self->symbols_copy);
  bd_column_clear (&self->subsections_copy);
}

const BdPdbChunk *
bd_pdb_module_find_chunk (const BdPdbModule *self, BdPdbPlace place)
{
  const BdPdbChunk *chunks = self->chunks.items;
  guint32 after, first;

  BD_BISECT (after, 0, self->chunks.len, chunks[probe].stretch.start <= place);
  if (after == 0)
    return NULL;

  BD_BISECT (first, 0, after, chunks[probe].stretch.start < chunks[after - 1].stretch.start);
  return &chunks[first];
}

/* A table has a block for each run of lines in one file. */
static BdPdbPosition
find_in_table (BdSlice table, guint32 offset)
{
  BdUnpacker blocks = bd_unpacker (bd_field_rest (table, LINES_HEADER_BYTES));
  BdPdbPosition position = { BD_NONE };
  guint32 nearest = 0;

  while (blocks.pos < blocks.end)
    {
      BdSlice header = bd_unpack_bytes (&blocks, LINE_BLOCK_HEADER_BYTES);
      BdSlice lines =
          bd_unpack_bytes (&blocks, (guint64) bd_field_u32 (header, 8) - LINE_BLOCK_HEADER_BYTES);
      guint32 after;

      BD_BISECT (after, 0, MIN (bd_field_u32 (header, 4), (guint32) (lines.len / LINE_BYTES)),
                 bd_field_u32 (lines, (guint64) probe * LINE_BYTES) <= offset);

      BdSlice line = bd_field_bytes (lines, ((guint64) after - 1) * LINE_BYTES, LINE_BYTES);

      if (line.len > 0 && bd_field_u32 (line, 0) >= nearest)
        {
          nearest = bd_field_u32 (line, 0);
          position.file = bd_field_u32 (header, 0);
          position.line = bd_pdb_get_visible_line (bd_field_u32 (line, 4) & LINE_MASK);
        }
    }

  /* Code before the first line, such as a prologue, is in the first file. */
  if (position.file == BD_NONE && table.len > LINES_HEADER_BYTES)
    position.file = bd_field_u32 (table, LINES_HEADER_BYTES);

  return position;
}

BdPdbPosition
bd_pdb_module_find_line (const BdPdbModule *self, BdPdbPlace place)
{
  const BdPdbStretch *tables = self->line_tables.items;
  guint32 after, first;

  BD_BISECT (after, 0, self->line_tables.len, tables[probe].start <= place);
  if (after == 0)
    return (BdPdbPosition){ BD_NONE };

  BD_BISECT (first, 0, after, tables[probe].start < tables[after - 1].start);

  guint64 offset = place - tables[first].start;

  return offset < tables[first].size_bytes ? find_in_table (tables[first].bytes, (guint32) offset)
                                           : (BdPdbPosition){ BD_NONE };
}

BdPdbPosition
bd_pdb_module_find_definition (const BdPdbModule *self, guint32 inlinee)
{
  guint32 row = bd_id_map_get (&self->definition_rows, 0, inlinee);

  return row < self->definitions.len ? self->definitions.items[row] : (BdPdbPosition){ BD_NONE };
}
