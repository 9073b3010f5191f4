#include "formats/firefox/bd-firefox-document.h"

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

static void
read_stacks (BdFirefoxTables *self, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "frame", BD_CELL_INDEX, &self->stacks.frame, .is_required = TRUE },
    { "prefix", BD_CELL_INDEX, &self->stacks.prefix },
    { "prefixOffset", BD_CELL_INDEX, &self->stacks.prefix_offset },
    { NULL },
  };

  self->stacks.n_rows = bd_firefox_read_table (reader, columns, NULL, NULL);
  self->has_stacks = TRUE;
  bd_firefox_require_one_of (reader, &columns[1], &columns[2], self->stacks.n_rows);
}

static void
read_frames (BdFirefoxFrameTable *frames, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "location", BD_CELL_INDEX, &frames->location },
    { "func", BD_CELL_INDEX, &frames->func },
    { "lib", BD_CELL_INDEX, &frames->lib },
    { "address", BD_CELL_NUMBER, &frames->address },
    { "relevantForJS", BD_CELL_INDEX, &frames->relevant_for_js },
    { "implementation", BD_CELL_INDEX, &frames->implementation },
    { "line", BD_CELL_INDEX, &frames->line },
    { "inlineDepth", BD_CELL_INDEX, &frames->inline_depth },
    { "category", BD_CELL_INDEX, &frames->category },
    { "subcategory", BD_CELL_INDEX, &frames->subcategory },
    { "innerWindowID", BD_CELL_NUMBER, &frames->window },
    { "originalLocation", BD_CELL_INDEX, &frames->original_location },
    { "flags", BD_CELL_INDEX, &frames->flags },
    { NULL },
  };

  frames->n_rows = bd_firefox_read_table (reader, columns, NULL, NULL);
  if (frames->flags.len > 0)
    unpack_frame_flags (frames, reader->allocator);
}

static void
read_funcs (BdFirefoxFuncTable *funcs, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "name", BD_CELL_INDEX, &funcs->name, .is_required = TRUE },
    { "isJS", BD_CELL_INDEX, &funcs->is_js },
    { "relevantForJS", BD_CELL_INDEX, &funcs->relevant_for_js },
    { "resource", BD_CELL_INDEX, &funcs->resource },
    { "fileName", BD_CELL_INDEX, &funcs->file_name },
    { "source", BD_CELL_INDEX, &funcs->source },
    { "lineNumber", BD_CELL_INDEX, &funcs->line },
    { "columnNumber", BD_CELL_INDEX, &funcs->column },
    { "originalLocation", BD_CELL_INDEX, &funcs->original_location },
    { "flags", BD_CELL_INDEX, &funcs->flags },
    { NULL },
  };

  funcs->n_rows = bd_firefox_read_table (reader, columns, NULL, NULL);
  if (funcs->flags.len > 0)
    unpack_func_flags (funcs, reader->allocator);
}

static void
read_resources (BdFirefoxTables *self, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "name", BD_CELL_INDEX, &self->resource_name },
    { "lib", BD_CELL_INDEX, &self->resource_lib },
    { "type", BD_CELL_INDEX, &self->resource_type },
    { NULL },
  };

  bd_firefox_read_table (reader, columns, NULL, NULL);
}

static void
read_sources (BdFirefoxTables *self, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = { { "filename", BD_CELL_INDEX, &self->source_file }, { NULL } };

  bd_firefox_read_table (reader, columns, NULL, NULL);
}

static void
read_original_locations (BdFirefoxTables *self, BdFirefoxReader *reader)
{
  BdFirefoxColumn columns[] = {
    { "source", BD_CELL_INDEX, &self->original_source },
    { "line", BD_CELL_INDEX, &self->original_line },
    { "column", BD_CELL_INDEX, &self->original_column },
    { NULL },
  };

  bd_firefox_read_table (reader, columns, NULL, NULL);
}

static void
read_string (BdFirefoxReader *reader, gpointer data)
{
  BdFirefoxTables *self = data;
  BdStringId id = bd_firefox_read_string (reader);

  bd_column_append (reader->allocator, &self->strings, id);
  self->has_strings = TRUE;
}

static void
read_string_table_member (BdFirefoxReader *reader, BdSlice key, gpointer self)
{
  if (bd_slice_is (key, "_array"))
    bd_firefox_read_array (reader, read_string, self);
  else
    bd_json_skip (reader->json);
}

void
bd_firefox_tables_read_member (BdFirefoxReader *reader, BdSlice key, gpointer tables)
{
  BdFirefoxTables *self = tables;

  if (bd_slice_is (key, "stackTable"))
    read_stacks (self, reader);
  else if (bd_slice_is (key, "frameTable"))
    read_frames (&self->frames, reader);
  else if (bd_slice_is (key, "funcTable"))
    read_funcs (&self->funcs, reader);
  else if (bd_slice_is (key, "resourceTable"))
    read_resources (self, reader);
  else if (bd_slice_is (key, "sources"))
    read_sources (self, reader);
  else if (bd_slice_is (key, "sourceLocationTable"))
    read_original_locations (self, reader);
  else if (bd_slice_is (key, "stringArray"))
    bd_firefox_read_array (reader, read_string, self);
  else if (!bd_slice_is (key, "stringTable"))
    bd_json_skip (reader->json);
  else if (bd_json_peek (reader->json) == BD_JSON_OBJECT) /* the viewer's own object, serialised */
    bd_firefox_read_object (reader, read_string_table_member, self);
  else
    bd_firefox_read_array (reader, read_string, self);
}

void
bd_firefox_tables_clear (BdFirefoxTables *self)
{
  BdIndexColumn *columns[] = {
    &self->stacks.frame,
    &self->stacks.prefix,
    &self->stacks.prefix_offset,
    &self->frames.location,
    &self->frames.func,
    &self->frames.lib,
    &self->frames.relevant_for_js,
    &self->frames.implementation,
    &self->frames.line,
    &self->frames.inline_depth,
    &self->frames.category,
    &self->frames.subcategory,
    &self->frames.original_location,
    &self->frames.flags,
    &self->funcs.name,
    &self->funcs.is_js,
    &self->funcs.relevant_for_js,
    &self->funcs.resource,
    &self->funcs.file_name,
    &self->funcs.source,
    &self->funcs.line,
    &self->funcs.column,
    &self->funcs.original_location,
    &self->funcs.flags,
    &self->resource_name,
    &self->resource_lib,
    &self->resource_type,
    &self->source_file,
    &self->original_source,
    &self->original_line,
    &self->original_column,
    &self->strings,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    bd_column_clear (columns[i]);
  bd_column_clear (&self->frames.address);
  bd_column_clear (&self->frames.window);
}
