#include "symbols/bd-sidecar.h"

#include "base/bd-id-map.h"
#include "io/json/bd-json.h"

/* Strings are indexes into the file's string table. */
typedef struct
{
  guint32 function;
  guint32 file;
  guint32 line;
} Frame;

typedef struct
{
  guint32 name;
  guint32 first_frame; /* the innermost */
  guint32 n_frames;
} Symbol;

typedef struct
{
  char *breakpad_id;
  guint32 first_symbol;
  guint32 n_symbols;
} Library;

typedef struct
{
  BdSymbolFile *file;
  BdDiagnostic *refusal;
  BdAllocator allocator;
  BdInterner strings;
  BdIndexColumn string_table;
  BD_COLUMN (Library) libraries;
  BD_COLUMN (Symbol) symbols;
  BD_COLUMN (Frame) frames;
  BdIdMap known; /* from a library and an address to one of that library's symbols */
} Sidecar;

static guint32
read_index (BdJson *json)
{
  gint64 index = bd_json_read_int (json, BD_NONE);

  return index >= 0 && index < BD_NONE ? (guint32) index : BD_NONE;
}

static void
read_frame (Sidecar *self, BdJson *json)
{
  Frame frame = { BD_NONE, BD_NONE };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (bd_slice_is (key, "function"))
          frame.function = read_index (json);
        else if (bd_slice_is (key, "file"))
          frame.file = read_index (json);
        else if (bd_slice_is (key, "line"))
          frame.line = (guint32) bd_json_read_int (json, 0);
        else
          bd_json_skip (json);
      }

  bd_column_append (&self->allocator, &self->frames, frame);
}

static void
read_each (Sidecar *self, BdJson *json, void (*read) (Sidecar *self, BdJson *json))
{
  if (bd_json_enter_array (json))
    while (bd_json_next_element (json))
      read (self, json);
}

static void
read_symbol (Sidecar *self, BdJson *json)
{
  Symbol symbol = { BD_NONE, self->frames.len };
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (bd_slice_is (key, "symbol"))
          symbol.name = read_index (json);
        else if (bd_slice_is (key, "frames"))
          read_each (self, json, read_frame);
        else
          bd_json_skip (json);
      }

  symbol.n_frames = self->frames.len - symbol.first_frame;
  bd_column_append (&self->allocator, &self->symbols, symbol);
}

static void
read_known_address (Sidecar *self, BdJson *json)
{
  if (!bd_json_enter_array (json) || !bd_json_next_element (json))
    return;

  guint64 address = (guint64) bd_json_read_int (json, -1);

  if (!bd_json_next_element (json))
    return;

  bd_id_map_set (&self->known, &self->allocator, self->libraries.len, address, read_index (json));
  bd_json_leave (json);
}

/* A debug id is a Breakpad id with hyphens, and without its age where that is 0. */
static char *
convert_debug_id (BdSlice debug_id)
{
  GString *id = g_string_new_len (debug_id.data, (gssize) MIN (debug_id.len, 64));

  g_string_replace (id, "-", "", 0);
  if (id->len == 32)
    g_string_append_c (id, '0');

  return g_string_free (id, FALSE);
}

static void
read_library (Sidecar *self, BdJson *json)
{
  g_autofree char *id = NULL;
  guint32 first = self->symbols.len;
  BdSlice key;

  if (bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      {
        if (bd_slice_is (key, "debug_id") && id == NULL)
          id = convert_debug_id (bd_json_read_string (json));
        else if (bd_slice_is (key, "symbol_table"))
          read_each (self, json, read_symbol);
        else if (bd_slice_is (key, "known_addresses"))
          read_each (self, json, read_known_address);
        else
          bd_json_skip (json);
      }

  bd_column_append (&self->allocator, &self->libraries,
                    (Library){ g_steal_pointer (&id), first, self->symbols.len - first });
}

static void
read_string (Sidecar *self, BdJson *json)
{
  guint32 string = bd_interner_add (&self->strings, &self->allocator, bd_json_read_string (json));

  bd_column_append (&self->allocator, &self->string_table, string);
}

static void
read_document (Sidecar *self, BdInput *input)
{
  g_auto (BdJson) json = { 0 };
  BdSlice key;

  bd_json_init (&json, input);
  if (bd_json_enter_object (&json))
    while (bd_json_next_member (&json, &key))
      {
        if (bd_slice_is (key, "string_table"))
          read_each (self, &json, read_string);
        else if (bd_slice_is (key, "data"))
          read_each (self, &json, read_library);
        else
          bd_json_skip (&json);
      }

  bd_json_expect_end (&json);
  if (bd_input_failed (input) || bd_allocator_failed (&self->allocator))
    bd_refusal_add_error (&self->refusal, self->file,
                          bd_input_failed (input) ? input->error : self->allocator.error);
}

/* samply replaces the last extension, so `x.json.gz` has `x.json.syms.json`. The profile may have
 * been packed or unpacked since.
 */
static GPtrArray *
list_candidates (BdSymbolSearch *search)
{
  GPtrArray *candidates = bd_symbol_files_new ();
  g_autofree char *stem = g_path_get_basename (search->profile_path);

  for (char *end = stem + strlen (stem); end != NULL; end = strrchr (stem, '.'))
    {
      *end = '\0';

      g_autofree char *name = g_strconcat (stem, ".syms.json", NULL);

      bd_symbol_search_add_beside (search, name, candidates);
      bd_symbol_search_add_given (search, name, candidates);
    }

  return candidates;
}

static gpointer
sidecar_new (BdSymbolSearch *search, gconstpointer unused)
{
  g_autoptr (GPtrArray) candidates = list_candidates (search);

  for (guint i = 0; i < candidates->len; i++)
    {
      g_autoptr (BdInput) input = bd_symbol_file_read (candidates->pdata[i], NULL, NULL);

      if (input == NULL)
        continue;

      Sidecar *self = g_new0 (Sidecar, 1);

      self->file = bd_symbol_file_ref (candidates->pdata[i]);
      read_document (self, input);
      return self;
    }

  return NULL;
}

static void
sidecar_free (gpointer data)
{
  Sidecar *self = data;

  for (guint32 i = 0; i < self->libraries.len; i++)
    g_free (self->libraries.items[i].breakpad_id);

  bd_symbol_file_unref (self->file);
  bd_diagnostic_free (self->refusal);
  bd_allocator_clear (&self->allocator);
  bd_interner_clear (&self->strings);
  bd_column_clear (&self->string_table);
  bd_column_clear (&self->libraries);
  bd_column_clear (&self->symbols);
  bd_column_clear (&self->frames);
  bd_id_map_clear (&self->known);
  g_free (self);
}

static guint32
add_string (const Sidecar *self, BdLookup *lookup, guint32 index)
{
  if (index >= self->string_table.len)
    return BD_NONE;

  return bd_lookup_add_string (lookup,
                               bd_interner_get (&self->strings, self->string_table.items[index]));
}

static void
describe_address (const Sidecar *self, const Symbol *symbol, BdLookup *lookup, guint32 index)
{
  guint32 name = add_string (self, lookup, symbol->name);

  if (symbol->n_frames == 0)
    bd_lookup_add_frame (lookup, index, (BdFoundFrame){ name, BD_NONE });

  for (guint32 i = symbol->n_frames; i-- > 0; name = BD_NONE)
    {
      const Frame *frame = &self->frames.items[symbol->first_frame + i];
      BdFoundFrame found = {
        .name = name != BD_NONE ? name : add_string (self, lookup, frame->function),
        .file = add_string (self, lookup, frame->file),
        .line = frame->line,
      };

      bd_lookup_add_frame (lookup, index, found);
    }
}

static guint32
find_library (const Sidecar *self, const BdLibraryId *id)
{
  for (guint32 i = 0; i < self->libraries.len; i++)
    if (self->libraries.items[i].breakpad_id != NULL &&
        bd_library_id_matches_breakpad_id (id, self->libraries.items[i].breakpad_id))
      return i;

  return BD_NONE;
}

BdSymbolFile *
bd_sidecar_look_up (BdSymbolSearch *search, const BdLibraryId *id, BdLookup *lookup)
{
  g_autofree char *key = g_strconcat ("sidecar\n", search->profile_path, NULL);
  const Sidecar *self = search->profile_path != NULL
                            ? bd_symbol_search_ensure (search, key, sidecar_new, NULL, sidecar_free)
                            : NULL;

  if (self == NULL)
    return NULL;

  guint32 row = self->refusal == NULL ? find_library (self, id) : BD_NONE;

  for (guint32 i = 0; row != BD_NONE && i < lookup->n_addresses; i++)
    {
      const Library *library = &self->libraries.items[row];
      guint32 symbol = bd_id_map_get (&self->known, row, lookup->addresses[i]);

      if (symbol < library->n_symbols)
        describe_address (self, &self->symbols.items[library->first_symbol + symbol], lookup, i);
    }

  bd_refusal_add (&lookup->refusal, bd_diagnostic_copy (self->refusal));
  return lookup->frames.len > 0 ? bd_symbol_file_ref (self->file) : NULL;
}
