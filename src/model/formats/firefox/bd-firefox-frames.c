#include "formats/firefox/bd-firefox-frames.h"

#include "base/bd-tokens.h"
#include "formats/firefox/bd-firefox-location.h"
#include "symbols/names/bd-symbol-name.h"

#define RESOURCE_TYPE_LIBRARY 1
#define ROOT_SCOPE_PREFIX "(root scope) "

static const struct
{
  const char *name;
  BdRole role;
  guint32 legacy_bits; /* before files listed their categories, a frame's was a flag */
} known_categories[] = {
  { "Idle", BD_ROLE_IDLE },
  { "Other", BD_ROLE_OTHER, 1 << 4 | 1 << 11 },
  { "Layout", BD_ROLE_LAYOUT, 1 << 5 },
  { "JavaScript", BD_ROLE_SCRIPT, 1 << 6 },
  { "GC / CC", BD_ROLE_GC, 1 << 7 | 1 << 8 },
  { "Network", BD_ROLE_NETWORK, 1 << 9 },
  { "Graphics", BD_ROLE_GRAPHICS, 1 << 10 },
  { "DOM", BD_ROLE_DOM, 1 << 12 },
  { "IPC", BD_ROLE_IPC },
  { "Kernel", BD_ROLE_KERNEL },
  { "GC", BD_ROLE_GC },
  { "JIT", BD_ROLE_SCRIPT },
  { "Interpreter", BD_ROLE_SCRIPT },
  { "Baseline", BD_ROLE_SCRIPT },
  { "Ion", BD_ROLE_SCRIPT },
};

BdCategoryIndex
bd_firefox_add_category (BdBuilder *builder, BdStringId name)
{
  BdSlice text = bd_builder_get_string (builder, name);
  BdRole role = BD_ROLE_OTHER;

  for (gsize i = 0; i < G_N_ELEMENTS (known_categories); i++)
    if (bd_slice_is (text, known_categories[i].name))
      role = known_categories[i].role;

  return name != 0 ? bd_builder_add_category (builder, name, role) : 0;
}

static BdCategoryIndex
add_named_category (BdBuilder *builder, const char *name)
{
  return bd_firefox_add_category (builder, bd_builder_add_string (builder, name));
}

static BdCategoryIndex
find_category (const BdFirefoxFrames *self, guint32 row, gboolean is_js)
{
  guint32 category = bd_cell_get_index (&self->tables->frames.category, row);

  if (category == BD_NONE)
    return is_js ? add_named_category (self->builder, "JavaScript") : BD_NONE;
  if (self->categories->len > 0)
    return bd_cell_get_or_zero (self->categories, category);

  for (gsize i = 0; i < G_N_ELEMENTS (known_categories); i++)
    if ((known_categories[i].legacy_bits & category) != 0)
      return add_named_category (self->builder, known_categories[i].name);

  return 0;
}

/* Gives the empty string for a null or wrong index. */
static BdStringId
get_string (const BdFirefoxFrames *self, const BdIndexColumn *cells, guint32 row)
{
  return bd_cell_get_or_zero (self->strings, bd_cell_get_index (cells, row));
}

/* Newer processed files give a script's tier only as its subcategory. */
static BdStringId
find_tier (const BdFirefoxFrames *self, guint32 row, BdStringId subcategory)
{
  const BdFirefoxFrameTable *frames = &self->tables->frames;
  BdStringId implementation = get_string (self, &frames->implementation, row);

  return implementation == 0 && bd_cell_get_or_zero (&frames->subcategory, row) != 0
             ? subcategory
             : implementation;
}

/* Adds a part of a string that the builder has, and may move while it adds. */
static BdStringId
add_part (BdBuilder *builder, BdStringId whole, BdSlice part)
{
  if (part.len == bd_builder_get_string (builder, whole).len)
    return whole;

  g_autofree char *copy = bd_slice_dup (part);

  return bd_builder_add_string (builder, copy);
}

static BdLibraryIndex
add_library_by_path (BdBuilder *builder, BdSlice path)
{
  BdSlice name = bd_tokens_get_base_name (path);
  BdLibrary library = { .name = bd_builder_add_slice (builder, path) };

  if (name.len < path.len && path.data[0] != '[')
    {
      library.path = library.name;
      library.name = bd_builder_add_slice (builder, name);
    }

  return bd_builder_add_library (builder, &library);
}

/* Names a function "libxul.so+0x554c749", which unlike its address is the same in every process. */
static void
name_by_offset (BdBuilder *builder, const BdLibrary *library, guint64 offset, BdFunction *function)
{
  BdSlice library_name = bd_builder_get_string (builder, library->name);
  char buffer[256];
  char *pos = buffer + sizeof buffer;

  do
    *--pos = "0123456789abcdef"[offset % 16];
  while ((offset /= 16) != 0);
  pos = memcpy (pos - strlen ("+0x"), "+0x", strlen ("+0x"));

  gsize len = MIN (library_name.len, (gsize) (pos - buffer));

  pos = len > 0 ? memcpy (pos - len, library_name.data, len) : pos + 1;
  function->name = bd_builder_add_slice (builder, bd_slice_between (pos, buffer + sizeof buffer));
  function->library = bd_builder_add_library (builder, library);
}

static void
describe_address (const BdFirefoxFrames *self,
                  guint64 address,
                  gboolean is_caller,
                  BdFunction *function,
                  BdFrame *frame)
{
  guint32 row = bd_range_index_find (&self->libraries->by_address, address, BD_NONE);
  const BdFirefoxLibrary *library = row != BD_NONE ? &self->libraries->rows.items[row] : NULL;

  function->flags |= BD_FUNCTION_UNRESOLVED;
  frame->address_kind = library != NULL ? BD_ADDRESS_RELATIVE : BD_ADDRESS_ABSOLUTE;
  frame->address = library != NULL ? address - library->start + library->offset : address;
  frame->address -= is_caller && frame->address > 0;

  if (library != NULL)
    name_by_offset (self->builder, &library->row, frame->address, function);
}

static void
describe_location (const BdFirefoxFrames *self,
                   gboolean is_caller,
                   BdFunction *function,
                   BdFrame *frame)
{
  BdBuilder *builder = self->builder;
  guint64 address;

  /* This is most frames, and needs no copy of the text. */
  if (bd_firefox_location_parse_address (bd_builder_get_string (builder, function->name), &address))
    {
      describe_address (self, address, is_caller, function, frame);
      return;
    }

  g_autofree char *text = bd_slice_dup (bd_builder_get_string (builder, function->name));
  BdFirefoxLocation location = bd_firefox_location_parse (bd_slice_from_string (text));
  gboolean is_native = location.kind == BD_LOCATION_NATIVE;

  function->name = bd_builder_add_slice (
      builder, is_native ? bd_symbol_name_make_native_bare (location.name) : location.name);
  function->file = bd_builder_add_slice (builder, location.file);
  if (is_native)
    {
      function->library = add_library_by_path (builder, location.library);
      frame->line = location.line != 0 ? location.line : frame->line;
    }
  else if (location.kind == BD_LOCATION_SCRIPT)
    {
      function->line = location.line;
      function->column = location.column;
      function->flags = BD_FUNCTION_JS;
    }
}

/* Prefers the position before minifying, where a source map has given one. */
static void
describe_source (const BdFirefoxFrames *self,
                 guint32 row,
                 guint32 func,
                 BdFunction *function,
                 BdFrame *frame)
{
  const BdFirefoxFuncTable *funcs = &self->tables->funcs;
  const BdFirefoxTables *shared = self->shared;
  guint32 original = bd_cell_get_index (&funcs->original_location, func);

  if (original < shared->original_source.len)
    {
      function->file =
          get_string (self, &shared->source_file, shared->original_source.items[original]);
      function->line = bd_cell_get_or_zero (&shared->original_line, original);
      function->flags |= BD_FUNCTION_MAPPED;
      function->column = bd_cell_get_or_zero (&shared->original_column, original);
      frame->line = bd_cell_get_or_zero (
          &shared->original_line, bd_cell_get_index (&self->tables->frames.original_location, row));
      return;
    }

  function->file = get_string (self, &funcs->file_name, func);
  if (function->file == 0)
    function->file =
        get_string (self, &shared->source_file, bd_cell_get_index (&funcs->source, func));
  function->line = bd_cell_get_or_zero (&funcs->line, func);
  function->column = bd_cell_get_or_zero (&funcs->column, func);
}

static void
describe_native (const BdFirefoxFrames *self,
                 guint32 row,
                 guint32 resource,
                 gboolean is_caller,
                 BdFunction *function,
                 BdFrame *frame)
{
  BdBuilder *builder = self->builder;
  BdSlice name = bd_builder_get_string (builder, function->name);
  double address = bd_cell_get_number (&self->tables->frames.address, row);
  guint32 lib = bd_cell_get_index (&self->tables->frames.lib, row);
  guint64 absolute;
  gboolean is_unresolved = bd_firefox_location_parse_address (name, &absolute);

  if (lib == BD_NONE)
    lib = bd_cell_get_index (&self->tables->resource_lib, resource);

  /* Converters from other formats may give only a library's name, as a resource. */
  gboolean is_listed = lib < self->libraries->rows.len;
  gboolean has_library = is_listed || bd_cell_get_index (&self->tables->resource_type, resource) ==
                                          RESOURCE_TYPE_LIBRARY;
  BdLibrary library =
      is_listed ? self->libraries->rows.items[lib].row
                : (BdLibrary){ .name = get_string (self, &self->tables->resource_name, resource) };

  if (has_library && address >= 0 && address < (double) G_MAXINT64)
    {
      frame->address_kind = BD_ADDRESS_RELATIVE;
      frame->address = (guint64) address - (is_caller && address >= 1);
    }
  else if (is_unresolved)
    {
      frame->address_kind = BD_ADDRESS_ABSOLUTE;
      frame->address = absolute;
    }

  if (is_unresolved)
    function->flags |= BD_FUNCTION_UNRESOLVED;

  if (is_unresolved && frame->address_kind == BD_ADDRESS_RELATIVE)
    name_by_offset (builder, &library, frame->address, function);
  else if (has_library)
    {
      function->name = add_part (builder, function->name, bd_symbol_name_make_native_bare (name));
      function->library = bd_builder_add_library (builder, &library);
    }
  else
    function->name = add_part (builder, function->name, bd_firefox_location_trim_label (name));
}

static void
describe_processed (const BdFirefoxFrames *self,
                    guint32 row,
                    gboolean is_caller,
                    BdFunction *function,
                    BdFrame *frame)
{
  const BdFirefoxFuncTable *funcs = &self->tables->funcs;
  guint32 func = bd_cell_get_index (&self->tables->frames.func, row);
  guint32 resource = bd_cell_get_index (&funcs->resource, func);

  describe_source (self, row, func, function, frame);

  if (bd_cell_get_or_zero (&funcs->is_js, func) == 0)
    {
      if (bd_cell_get_or_zero (&funcs->relevant_for_js, func) != 0)
        function->flags = BD_FUNCTION_RELEVANT_FOR_JS;
      describe_native (self, row, resource, is_caller, function, frame);
      return;
    }

  function->flags = BD_FUNCTION_JS;
  if (function->file == 0)
    function->file = get_string (self, &self->tables->resource_name, resource);
  if (bd_slice_has_prefix (bd_builder_get_string (self->builder, function->name),
                           ROOT_SCOPE_PREFIX))
    function->name = 0;
}

BdStringId
bd_firefox_frames_find_name (const BdFirefoxFrames *self, guint32 row)
{
  const BdFirefoxTables *tables = self->tables;
  guint32 string =
      tables->frames.location.len > 0
          ? bd_cell_get_index (&tables->frames.location, row)
          : bd_cell_get_index (&tables->funcs.name, bd_cell_get_index (&tables->frames.func, row));

  return bd_cell_get_index (self->strings, string);
}

BdFrameIndex
bd_firefox_frames_add (const BdFirefoxFrames *self, guint32 row, gboolean is_caller)
{
  const BdFirefoxFrameTable *frames = &self->tables->frames;
  BdFunction function = { .name = bd_firefox_frames_find_name (self, row) };
  BdFrame frame = {
    .line = bd_cell_get_or_zero (&frames->line, row),
    .inline_depth = bd_cell_get_or_zero (&frames->inline_depth, row),
  };

  if (frames->location.len == 0)
    describe_processed (self, row, is_caller, &function, &frame);
  else
    describe_location (self, is_caller, &function, &frame);

  if (function.flags == 0 && bd_cell_get_or_zero (&frames->relevant_for_js, row) != 0)
    function.flags = BD_FUNCTION_RELEVANT_FOR_JS;

  gboolean is_js = (function.flags & BD_FUNCTION_JS) != 0;

  frame.function = bd_builder_add_function (self->builder, &function);
  frame.category = find_category (self, row, is_js);
  frame.subcategory = bd_firefox_meta_get_subcategory (self->meta, frames, row);
  frame.tier = is_js ? find_tier (self, row, frame.subcategory) : 0;
  frame.window =
      bd_firefox_add_window_id (self->builder, bd_cell_get_number (&frames->window, row));
  return bd_builder_add_frame (self->builder, &frame);
}
