#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "symbols/breakpad/bd-breakpad.h"

static gboolean
index_name (BdBreakpad *self, BdAllocator *allocator, BdBreakpadTable table, BdSlice line)
{
  guint64 number;

  if (!bd_tokens_take_decimal (&line, &number))
    return FALSE;

  bd_id_map_set (&self->name_rows, allocator, table, number, self->names.len);
  bd_column_append (allocator, &self->names, line);
  return TRUE;
}

static gboolean
index_symbol (BdBreakpad *self, BdAllocator *allocator, gboolean has_size, BdSlice line)
{
  BdBreakpadSymbol symbol = { 0 };
  guint64 parameter_bytes;

  bd_tokens_skip (&line, "m ");
  if (!bd_tokens_take_hex (&line, &symbol.start) ||
      (has_size && !bd_tokens_take_hex (&line, &symbol.size)) ||
      !bd_tokens_take_hex (&line, &parameter_bytes))
    return FALSE;

  symbol.name = line.data;
  if (!has_size || symbol.size > 0)
    bd_column_append (allocator, &self->symbols, symbol);
  return TRUE;
}

/* Line records are nearly all of a file. They are parsed only where an address falls. */
static gboolean
index_line (BdBreakpad *self, BdAllocator *allocator, BdSlice line)
{
  if (line.len == 0 || (g_ascii_isxdigit (line.data[0]) && !g_ascii_isupper (line.data[0])))
    return TRUE;
  if (bd_tokens_skip (&line, "FUNC "))
    return index_symbol (self, allocator, TRUE, line);
  if (bd_tokens_skip (&line, "PUBLIC "))
    return index_symbol (self, allocator, FALSE, line);
  if (bd_tokens_skip (&line, "FILE "))
    return index_name (self, allocator, BD_BREAKPAD_FILE, line);
  if (bd_tokens_skip (&line, "INLINE_ORIGIN "))
    return index_name (self, allocator, BD_BREAKPAD_INLINE_ORIGIN, line);

  return g_ascii_isupper (line.data[0]);
}

static gboolean
build_index (BdBreakpad *self, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  BdSlice rest = self->text;

  /* With records missing, a PUBLIC would lend its name to the functions after it. */
  if (!bd_slice_has_suffix (rest, "\n"))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_CUT_SHORT, _ ("it is cut short"));
      return FALSE;
    }

  for (guint number = 1; rest.len > 0; number++)
    if (!index_line (self, &allocator, bd_tokens_take_line (&rest)))
      {
        g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED, _ ("line %u is no Breakpad record"),
                     number);
        return FALSE;
      }

  return bd_allocator_check (&allocator, error);
}

static void
drop_file (BdBreakpad *self)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
  bd_column_clear (&self->symbols);
  bd_column_clear (&self->names);
  bd_id_map_clear (&self->name_rows);
}

/* Reads `MODULE os architecture id name`, and returns the id. */
static char *
dup_module_id (BdSlice text, GError **error)
{
  BdSlice line = bd_tokens_take_line (&(BdSlice){ text.data, MIN (text.len, 256) });

  if (!bd_tokens_skip (&line, "MODULE "))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                           _ ("it is not a Breakpad file"));
      return NULL;
    }

  bd_tokens_take (&line);
  bd_tokens_take (&line);
  return bd_slice_dup (bd_tokens_take (&line));
}

/* A file that @is_namesake of the library is worth a refusal even if it is another's. */
static void
try_file (BdBreakpad *self, const BdLibraryId *id, const BdSymbolFile *file, gboolean is_namesake)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *wanted = bd_library_id_dup_breakpad_id (id);
  g_autofree char *found = NULL;

  self->bytes = bd_symbol_file_map (file, &self->text, &error);
  if (self->bytes != NULL)
    found = dup_module_id (self->text, &error);

  gboolean matches = found != NULL && bd_library_id_matches_breakpad_id (id, found);

  if (matches && build_index (self, &error))
    {
      self->file = bd_symbol_file_ref (file);
      return;
    }

  if (error != NULL && (is_namesake || matches))
    bd_refusal_add_error (&self->refusal, file, error);
  else if (is_namesake)
    bd_refusal_add_other_build (&self->refusal, file, found, wanted);
  drop_file (self);
}

/* A symbol store has `libx.so/ID/libx.so.sym`, and `x.pdb/ID/x.sym` for Windows. */
static void
add_namesakes (BdSymbolSearch *search, const BdLibraryId *id, GPtrArray *candidates)
{
  const char *name = *id->debug_name != '\0' ? id->debug_name : id->name;
  gsize len = strlen (name);
  gboolean is_pdb = len > 4 && g_ascii_strcasecmp (name + len - 4, ".pdb") == 0;
  g_autofree char *stem = g_strndup (name, is_pdb ? len - 4 : len);
  g_autofree char *leaf = g_strconcat (stem, ".sym", NULL);
  g_autofree char *breakpad_id = bd_library_id_dup_breakpad_id (id);
  g_autofree char *stored = g_build_filename (name, breakpad_id, leaf, NULL);

  bd_symbol_search_add_given (search, stored, candidates);
  bd_symbol_search_add_beside (search, stored, candidates);
  bd_symbol_search_add_beside (search, leaf, candidates);
}

static gpointer
breakpad_new (BdSymbolSearch *search, gconstpointer id)
{
  BdBreakpad *self = g_new0 (BdBreakpad, 1);
  g_autoptr (GPtrArray) candidates = bd_symbol_files_new ();

  if (!bd_library_id_is_checkable (id))
    return self;

  add_namesakes (search, id, candidates);

  guint n_namesakes = candidates->len;

  bd_symbol_search_add_single_files (search, candidates);
  for (guint i = 0; i < candidates->len && self->file == NULL; i++)
    try_file (self, id, candidates->pdata[i], i < n_namesakes);

  return self;
}

static void
breakpad_free (gpointer data)
{
  BdBreakpad *self = data;

  drop_file (self);
  bd_symbol_file_unref (self->file);
  bd_diagnostic_free (self->refusal);
  g_free (self);
}

const BdBreakpad *
bd_breakpad_get (BdSymbolSearch *search, const BdLibraryId *id)
{
  g_autofree char *key = bd_symbol_search_dup_key (search, "breakpad", id);

  return bd_symbol_search_ensure (search, key, breakpad_new, id, breakpad_free);
}
