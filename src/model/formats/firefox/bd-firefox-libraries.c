#include "base/bd-number.h"
#include "base/bd-tokens.h"
#include "formats/firefox/bd-firefox-document.h"

/* Writers that hold all numbers as doubles give 4096.0 or 1.4e14. */
static guint64
read_address (BdJson *json)
{
  BdSlice text = bd_json_read_text (json);
  guint64 address;
  double rounded;

  if (bd_tokens_parse_decimal (text, &address))
    return address;
  if (bd_number_scan_double (text, &rounded) == 0 || rounded < 0)
    return 0;

  return rounded < 0x1p64 ? (guint64) rounded : G_MAXUINT64;
}

/* The oldest Windows profiles give the two halves of a Breakpad id. */
static BdStringId
make_breakpad_id (BdBuilder *builder, BdStringId pdb_signature, gint64 pdb_age)
{
  g_autoptr (GString) id = g_string_new (NULL);

  for (const char *c = bd_builder_get_string (builder, pdb_signature).data; *c != '\0'; c++)
    if (g_ascii_isxdigit (*c))
      g_string_append_c (id, g_ascii_toupper (*c));
  g_string_append_printf (id, "%X", (guint) pdb_age);

  return bd_builder_add_string (builder, id->str);
}

static void
read_library (BdFirefoxLibraries *self, BdFirefoxReader *reader)
{
  BdFirefoxLibrary library = { 0 };
  BdLibrary *row = &library.row;
  BdStringId pdb_signature = 0;
  gint64 pdb_age = 0;

  BD_FOR_EACH_MEMBER (key, reader)
    if (bd_slice_is (key, "start"))
      library.start = read_address (reader->json);
    else if (bd_slice_is (key, "end"))
      library.end = read_address (reader->json);
    else if (bd_slice_is (key, "offset"))
      library.offset = read_address (reader->json);
    else if (bd_slice_is (key, "name"))
      row->name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "path"))
      row->path = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "debugName") || bd_slice_is (key, "pdbName"))
      row->debug_name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "debugPath"))
      row->debug_path = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "codeId"))
      row->build_id = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "breakpadId"))
      row->breakpad_id = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "pdbSignature"))
      pdb_signature = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "pdbAge"))
      pdb_age = bd_json_read_int (reader->json, 0);
    else
      bd_json_skip (reader->json);

  if (bd_json_failed (reader->json))
    return;

  if (row->breakpad_id == 0 && pdb_signature != 0)
    row->breakpad_id = make_breakpad_id (reader->builder, pdb_signature, pdb_age);

  /* Before version 4 the name is the path. */
  if (row->path == 0)
    {
      g_autofree char *path = g_strdelimit (
          bd_slice_dup (bd_builder_get_string (reader->builder, row->name)), "\\", '/');
      BdStringId name = bd_builder_add_slice (
          reader->builder, bd_tokens_get_base_name (bd_slice_from_string (path)));

      row->path = name != row->name ? row->name : 0;
      row->name = name;
    }

  bd_column_append (reader->allocator, &self->rows, library);
  if (library.start < library.end && !bd_allocator_failed (reader->allocator))
    bd_range_index_add (&self->by_address, reader->allocator, library.start,
                        library.end - library.start, self->rows.len - 1);
}

void
bd_firefox_libraries_read (BdFirefoxLibraries *self, BdFirefoxReader *reader)
{
  if (bd_json_peek (reader->json) == BD_JSON_STRING)
    bd_firefox_take_text (
        reader, bd_firefox_copy_text (reader->allocator, bd_json_read_string (reader->json)));

  BD_FOR_EACH_ELEMENT (reader)
    read_library (self, reader);
  bd_range_index_seal (&self->by_address);
}

void
bd_firefox_libraries_clear (BdFirefoxLibraries *self)
{
  bd_column_clear (&self->rows);
  bd_column_clear (&self->by_address);
}
