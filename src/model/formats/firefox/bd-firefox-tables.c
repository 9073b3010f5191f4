#include "formats/firefox/bd-firefox-document.h"
#include "profile/bd-schema.h"

/* From version 71 for frames and 75 for functions, a flag tells whether a cell holds a value. */
enum
{
  FRAME_IS_INLINED = 1 << 0,
  FRAME_HAS_ADDRESS = 1 << 1,
  FRAME_HAS_CATEGORY = 1 << 2,
  FRAME_HAS_LINE = 1 << 4,
  FRAME_HAS_ORIGINAL = 1 << 6,
};

enum
{
  FUNC_IS_JS = 1 << 0,
  FUNC_IS_RELEVANT_FOR_JS = 1 << 1,
  FUNC_HAS_RESOURCE = 1 << 2,
  FUNC_HAS_SOURCE = 1 << 3,
  FUNC_HAS_LINE = 1 << 4,
  FUNC_HAS_COLUMN = 1 << 5,
  FUNC_HAS_ORIGINAL = 1 << 6,
};

static const struct
{
  const char *table;
  const char *name;
  gsize offset;
  BdCellType type; /* indexes, unless it is given */
  gboolean is_required;
  gboolean or_next;
} known_columns[] = {
  { "stackTable", "frame", offsetof (BdFirefoxTables, stacks.frame), .is_required = TRUE },
  { "stackTable", "prefix", offsetof (BdFirefoxTables, stacks.prefix), .is_required = TRUE,
    .or_next = TRUE },
  { "stackTable", "prefixOffset", offsetof (BdFirefoxTables, stacks.prefix_offset) },
  { "frameTable", "location", offsetof (BdFirefoxTables, frames.location) },
  { "frameTable", "func", offsetof (BdFirefoxTables, frames.func) },
  { "frameTable", "lib", offsetof (BdFirefoxTables, frames.lib) },
  { "frameTable", "address", offsetof (BdFirefoxTables, frames.address), BD_CELL_NUMBER },
  { "frameTable", "relevantForJS", offsetof (BdFirefoxTables, frames.relevant_for_js) },
  { "frameTable", "implementation", offsetof (BdFirefoxTables, frames.implementation) },
  { "frameTable", "line", offsetof (BdFirefoxTables, frames.line) },
  { "frameTable", "inlineDepth", offsetof (BdFirefoxTables, frames.inline_depth) },
  { "frameTable", "category", offsetof (BdFirefoxTables, frames.category) },
  { "frameTable", "subcategory", offsetof (BdFirefoxTables, frames.subcategory) },
  { "frameTable", "innerWindowID", offsetof (BdFirefoxTables, frames.window), BD_CELL_NUMBER },
  { "frameTable", "originalLocation", offsetof (BdFirefoxTables, frames.original_location) },
  { "frameTable", "flags", offsetof (BdFirefoxTables, frames.flags) },
  { "funcTable", "name", offsetof (BdFirefoxTables, funcs.name), .is_required = TRUE },
  { "funcTable", "isJS", offsetof (BdFirefoxTables, funcs.is_js) },
  { "funcTable", "relevantForJS", offsetof (BdFirefoxTables, funcs.relevant_for_js) },
  { "funcTable", "resource", offsetof (BdFirefoxTables, funcs.resource) },
  { "funcTable", "fileName", offsetof (BdFirefoxTables, funcs.file_name) },
  { "funcTable", "source", offsetof (BdFirefoxTables, funcs.source) },
  { "funcTable", "lineNumber", offsetof (BdFirefoxTables, funcs.line) },
  { "funcTable", "columnNumber", offsetof (BdFirefoxTables, funcs.column) },
  { "funcTable", "originalLocation", offsetof (BdFirefoxTables, funcs.original_location) },
  { "funcTable", "flags", offsetof (BdFirefoxTables, funcs.flags) },
  { "resourceTable", "name", offsetof (BdFirefoxTables, resource_name) },
  { "resourceTable", "lib", offsetof (BdFirefoxTables, resource_lib) },
  { "resourceTable", "type", offsetof (BdFirefoxTables, resource_type) },
  { "sources", "filename", offsetof (BdFirefoxTables, source_file) },
  { "sourceLocationTable", "source", offsetof (BdFirefoxTables, original_source) },
  { "sourceLocationTable", "line", offsetof (BdFirefoxTables, original_line) },
  { "sourceLocationTable", "column", offsetof (BdFirefoxTables, original_column) },
};

static void
nullify_unless (BdIndexColumn *cells, const BdIndexColumn *flags, guint32 flag)
{
  for (guint32 row = 0; row < cells->len; row++)
    if ((bd_cell_get_or_zero (flags, row) & flag) == 0)
      cells->items[row] = BD_NONE;
}

static void
unpack_flag (BdAllocator *allocator, BdIndexColumn *cells, const BdIndexColumn *flags, guint32 flag)
{
  for (guint32 row = 0; row < flags->len; row++)
    if ((bd_cell_get_or_zero (flags, row) & flag) != 0)
      bd_cells_store (allocator, cells, row, BD_NONE, 1);
}

static void
unpack_frame_flags (BdFirefoxFrameTable *frames, BdAllocator *allocator)
{
  unpack_flag (allocator, &frames->inline_depth, &frames->flags, FRAME_IS_INLINED);
  nullify_unless (&frames->lib, &frames->flags, FRAME_HAS_ADDRESS);
  nullify_unless (&frames->category, &frames->flags, FRAME_HAS_CATEGORY);
  nullify_unless (&frames->line, &frames->flags, FRAME_HAS_LINE);
  nullify_unless (&frames->original_location, &frames->flags, FRAME_HAS_ORIGINAL);

  for (guint32 row = 0; row < frames->address.len; row++)
    if ((bd_cell_get_or_zero (&frames->flags, row) & FRAME_HAS_ADDRESS) == 0)
      frames->address.items[row] = NAN;
}

static void
unpack_func_flags (BdFirefoxFuncTable *funcs, BdAllocator *allocator)
{
  unpack_flag (allocator, &funcs->is_js, &funcs->flags, FUNC_IS_JS);
  unpack_flag (allocator, &funcs->relevant_for_js, &funcs->flags, FUNC_IS_RELEVANT_FOR_JS);
  nullify_unless (&funcs->resource, &funcs->flags, FUNC_HAS_RESOURCE);
  nullify_unless (&funcs->source, &funcs->flags, FUNC_HAS_SOURCE);
  nullify_unless (&funcs->line, &funcs->flags, FUNC_HAS_LINE);
  nullify_unless (&funcs->column, &funcs->flags, FUNC_HAS_COLUMN);
  nullify_unless (&funcs->original_location, &funcs->flags, FUNC_HAS_ORIGINAL);
}

/* Returns the number of rows. A table that is not known is skipped. */
static guint32
read_table (BdFirefoxTables *self, BdFirefoxReader *reader, BdSlice key)
{
  BdFirefoxColumn columns[G_N_ELEMENTS (known_columns)] = { 0 };
  guint n_columns = 0;

  for (guint i = 0; i < G_N_ELEMENTS (known_columns); i++)
    if (bd_slice_is (key, known_columns[i].table))
      columns[n_columns++] =
          (BdFirefoxColumn){ known_columns[i].name, known_columns[i].type,
                             G_STRUCT_MEMBER_P (self, known_columns[i].offset),
                             known_columns[i].is_required, known_columns[i].or_next };

  if (n_columns > 0)
    return bd_firefox_read_table (reader, columns, NULL);

  bd_json_skip (reader->json);
  return 0;
}

static void
read_strings (BdFirefoxTables *self, BdFirefoxReader *reader)
{
  BD_FOR_EACH_ELEMENT (reader)
    {
      BdStringId id = bd_firefox_read_string (reader);

      bd_column_append (reader->allocator, &self->strings, id);
      self->has_strings = TRUE;
    }
}

void
bd_firefox_tables_read_member (BdFirefoxTables *self, BdFirefoxReader *reader, BdSlice key)
{
  if (bd_slice_is (key, "stackTable"))
    {
      self->stacks.n_rows = read_table (self, reader, key);
      self->has_stacks = TRUE;
    }
  else if (bd_slice_is (key, "frameTable"))
    {
      self->frames.n_rows = read_table (self, reader, key);
      if (self->frames.flags.len > 0)
        unpack_frame_flags (&self->frames, reader->allocator);
    }
  else if (bd_slice_is (key, "funcTable"))
    {
      self->funcs.n_rows = read_table (self, reader, key);
      if (self->funcs.flags.len > 0)
        unpack_func_flags (&self->funcs, reader->allocator);
    }
  else if (bd_slice_is (key, "stringArray"))
    read_strings (self, reader);
  else if (!bd_slice_is (key, "stringTable"))
    read_table (self, reader, key);
  else if (bd_json_peek (reader->json) != BD_JSON_OBJECT)
    read_strings (self, reader);
  else /* the viewer's own object, serialised */
    BD_FOR_EACH_MEMBER (member, reader)
      if (bd_slice_is (member, "_array"))
        read_strings (self, reader);
      else
        bd_json_skip (reader->json);
}

void
bd_firefox_tables_clear (BdFirefoxTables *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (known_columns); i++)
    bd_column_clear (&G_STRUCT_MEMBER (BdRowColumn, self, known_columns[i].offset));
  bd_column_clear (&self->strings);
}
