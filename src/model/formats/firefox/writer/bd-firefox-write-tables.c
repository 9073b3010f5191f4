#include "formats/firefox/writer/bd-firefox-writer.h"

#define RESOURCE_TYPE_LIBRARY 1

/* For lines and columns, where the model has 0 for what is unknown. */
static void
write_position (BdJsonWriter *json, guint32 position)
{
  bd_write_index (json, position != 0 ? position : BD_NONE);
}

static void
end_table (BdJsonWriter *json, guint32 n_rows)
{
  bd_json_writer_add_uint (json, "length", n_rows);
  bd_json_writer_end_object (json);
}

static void
write_stacks (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdProfile *profile = self->profile;
  const BdStackIndex *kept = self->reach.stacks.kept.items;
  guint32 n = self->reach.stacks.kept.len;

  bd_json_writer_begin_object (json, "stackTable");
  BD_WRITE_COLUMN (json, "frame", n,
                   bd_write_index (json, bd_renumbering_get (&self->reach.frames,
                                                             profile->stack_frames[kept[row]])));
  BD_WRITE_COLUMN (json, "prefix", n,
                   bd_write_stack (self, json, profile->stack_parents[kept[row]]));
  end_table (json, n);
}

static void
write_address (BdJsonWriter *json, const BdFrame *frame)
{
  bd_json_writer_add_int (json, NULL,
                          bd_frame_has_firefox_address (frame) ? (gint64) frame->address : -1);
}

static void
write_subcategory (const BdFirefoxWriter *self, BdJsonWriter *json, const BdFrame *frame)
{
  guint32 index = bd_id_map_get (&self->subcategory_indexes, frame->category, frame->subcategory);

  bd_write_index (json, index != BD_NONE ? index : 0);
}

static void
write_frames (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdFrame *frames = self->profile->frames;
  const BdFrameIndex *kept = self->reach.frames.kept.items;
  guint32 n = self->reach.frames.kept.len;

  bd_json_writer_begin_object (json, "frameTable");
  BD_WRITE_COLUMN (json, "func", n,
                   bd_write_index (json, bd_renumbering_get (&self->reach.functions,
                                                             frames[kept[row]].function)));
  BD_WRITE_COLUMN (json, "address", n, write_address (json, &frames[kept[row]]));
  BD_WRITE_COLUMN (json, "inlineDepth", n, bd_write_index (json, frames[kept[row]].inline_depth));
  BD_WRITE_COLUMN (json, "category", n, bd_write_index (json, frames[kept[row]].category));
  BD_WRITE_COLUMN (json, "subcategory", n, write_subcategory (self, json, &frames[kept[row]]));
  BD_WRITE_COLUMN (json, "nativeSymbol", n, bd_write_index (json, BD_NONE));
  BD_WRITE_COLUMN (json, "innerWindowID", n,
                   bd_write_window_id (self, json, NULL, frames[kept[row]].window));
  BD_WRITE_COLUMN (json, "line", n, write_position (json, frames[kept[row]].line));
  BD_WRITE_COLUMN (json, "column", n, bd_write_index (json, BD_NONE));
  end_table (json, n);
}

static void
write_flag (BdJsonWriter *json, const BdFunction *function, BdFunctionFlags flag)
{
  bd_json_writer_add_boolean (json, NULL, (function->flags & flag) != 0);
}

static void
write_functions (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdFunction *functions = self->profile->functions;
  const BdFunctionIndex *kept = self->reach.functions.kept.items;
  guint32 n = self->reach.functions.kept.len;

  bd_json_writer_begin_object (json, "funcTable");
  BD_WRITE_COLUMN (json, "name", n, bd_write_string_index (self, json, functions[kept[row]].name));
  BD_WRITE_COLUMN (json, "isJS", n, write_flag (json, &functions[kept[row]], BD_FUNCTION_JS));
  BD_WRITE_COLUMN (json, "relevantForJS", n,
                   write_flag (json, &functions[kept[row]], BD_FUNCTION_RELEVANT_FOR_JS));
  /* Each library is the resource of the same number, and no resource is -1. */
  BD_WRITE_COLUMN (
      json, "resource", n,
      bd_json_writer_add_int (
          json, NULL,
          (gint32) bd_renumbering_get (&self->reach.libraries, functions[kept[row]].library)));
  BD_WRITE_COLUMN (
      json, "source", n,
      bd_write_index (json, bd_renumbering_get (&self->files, functions[kept[row]].file)));
  BD_WRITE_COLUMN (json, "lineNumber", n, write_position (json, functions[kept[row]].line));
  BD_WRITE_COLUMN (json, "columnNumber", n, write_position (json, functions[kept[row]].column));
  end_table (json, n);
}

static void
write_origins (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdIndexColumn *libraries = &self->reach.libraries.kept;
  const BdIndexColumn *files = &self->files.kept;

  bd_json_writer_begin_object (json, "resourceTable");
  BD_WRITE_COLUMN (json, "lib", libraries->len, bd_write_index (json, row));
  BD_WRITE_COLUMN (
      json, "name", libraries->len,
      bd_write_string_index (self, json, self->profile->libraries[libraries->items[row]].name));
  BD_WRITE_COLUMN (json, "host", libraries->len, bd_write_index (json, BD_NONE));
  BD_WRITE_COLUMN (json, "type", libraries->len, bd_write_index (json, RESOURCE_TYPE_LIBRARY));
  end_table (json, libraries->len);

  bd_json_writer_begin_object (json, "sources");
  BD_WRITE_COLUMN (json, "id", files->len, bd_write_index (json, BD_NONE));
  BD_WRITE_COLUMN (json, "filename", files->len,
                   bd_write_string_index (self, json, files->items[row]));
  end_table (json, files->len);

  bd_json_writer_add_raw (
      json, "nativeSymbols",
      bd_slice_from_string (
          "{\"libIndex\":[],\"address\":[],\"name\":[],\"functionSize\":[],\"length\":0}"));
}

void
bd_firefox_write_tables (const BdFirefoxWriter *self, BdJsonWriter *json)
{
  const BdIndexColumn *strings = &self->strings.kept;

  bd_json_writer_begin_object (json, "shared");
  bd_json_writer_begin_array (json, "stringArray");
  for (guint32 i = 0; i < strings->len; i++)
    bd_write_text (self, json, NULL, strings->items[i]);
  for (guint32 i = 0; i < bd_interner_get_size (&self->texts); i++)
    bd_json_writer_add_slice (json, NULL, bd_interner_get (&self->texts, i));
  bd_json_writer_end_array (json);

  write_stacks (self, json);
  write_frames (self, json);
  write_functions (self, json);
  write_origins (self, json);
  bd_json_writer_end_object (json);
}
