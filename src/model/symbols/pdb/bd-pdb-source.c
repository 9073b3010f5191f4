#include "symbols/pdb/bd-pdb-source.h"

/* A file that @is_namesake of the library is worth a refusal even if it is another's. */
static void
try_file (BdPdbSource *self, const BdLibraryId *id, const BdSymbolFile *file, gboolean is_namesake)
{
  g_autoptr (GError) error = NULL;
  BdSlice content;
  g_autoptr (GBytes) bytes = bd_symbol_file_map (file, &content, &error);
  g_autoptr (BdPdb) pdb = bytes != NULL ? bd_pdb_open (content, &error) : NULL;

  if (pdb != NULL && bd_library_id_matches_breakpad_id (id, pdb->id))
    {
      /* A stripped copy has the same id as the whole one. */
      if (self->pdb != NULL && !pdb->has_lines)
        return;

      bd_pdb_free (self->pdb);
      g_bytes_unref (self->bytes);
      bd_symbol_file_unref (self->file);
      self->pdb = g_steal_pointer (&pdb);
      self->bytes = g_steal_pointer (&bytes);
      self->file = bd_symbol_file_ref (file);
    }
  else if (is_namesake && pdb != NULL)
    bd_refusal_add_other_build (&self->refusal, file, pdb->id, id->breakpad_id);
  else if (is_namesake)
    bd_refusal_add_error (&self->refusal, file, error);
}

/* Without a recorded name, that of `x.dll` is `x.pdb`. */
static char *
dup_file_name (const BdLibraryId *id)
{
  g_autofree char *path = g_strdup (*id->debug_name != '\0' ? id->debug_name : id->name);
  g_autofree char *name = g_path_get_basename (g_strdelimit (path, "\\", '/'));
  char *dot = strrchr (name, '.');

  if (dot == NULL || g_ascii_strcasecmp (dot, ".pdb") == 0)
    return g_steal_pointer (&name);

  *dot = '\0';
  return g_strconcat (name, ".pdb", NULL);
}

/* A symbol store has `x.pdb/ID/x.pdb`. A large one puts that in a folder named by the first two
 * letters, and any may hold the file as a cabinet, `x.pd_`.
 */
static void
add_namesakes (BdSymbolSearch *search, const BdLibraryId *id, GPtrArray *candidates)
{
  g_autofree char *name = dup_file_name (id);
  g_autofree char *packed = g_strdup_printf ("%.*s_", (int) strlen (name) - 1, name);
  g_autofree char *key = g_ascii_strup (id->breakpad_id, -1);
  const char *const leaves[] = { name, packed };

  for (gsize i = 0; i < G_N_ELEMENTS (leaves); i++)
    {
      g_autofree char *stored = g_build_filename (name, key, leaves[i], NULL);
      g_autofree char *tiered = g_strdup_printf ("%.2s/%s", name, stored);

      bd_symbol_search_add_given (search, tiered, candidates);
      bd_symbol_search_add_given_in_any_case (search, stored, candidates);
      bd_symbol_search_add_beside (search, stored, candidates);
    }

  bd_symbol_search_add_beside (search, name, candidates);

  /* A cross-compiler records a path of this machine. */
  if (g_path_is_absolute (id->debug_path))
    bd_symbol_candidates_add (candidates, id->debug_path);
  bd_symbol_candidates_prefer (candidates, key);
}

static gpointer
source_new (BdSymbolSearch *search, gconstpointer data)
{
  const BdLibraryId *id = data;
  BdPdbSource *self = g_new0 (BdPdbSource, 1);
  g_autoptr (GPtrArray) candidates = bd_symbol_files_new ();

  if (*id->breakpad_id == '\0')
    return self;

  add_namesakes (search, id, candidates);

  guint n_namesakes = candidates->len;

  bd_symbol_search_add_single_files (search, candidates);
  for (guint i = 0; i < candidates->len && (self->pdb == NULL || !self->pdb->has_lines); i++)
    try_file (self, id, candidates->pdata[i], i < n_namesakes);

  if (self->pdb != NULL)
    g_clear_pointer (&self->refusal, bd_diagnostic_free);
  return self;
}

static void
source_free (gpointer data)
{
  BdPdbSource *self = data;

  bd_pdb_free (self->pdb);
  g_bytes_unref (self->bytes);
  bd_symbol_file_unref (self->file);
  bd_diagnostic_free (self->refusal);
  g_free (self);
}

const BdPdbSource *
bd_pdb_source_get (BdSymbolSearch *search, const BdLibraryId *id)
{
  g_autofree char *key = bd_symbol_search_dup_key (search, "pdb", id);

  return bd_symbol_search_ensure (search, key, source_new, id, source_free);
}

BdSymbolFile *
bd_pdb_source_look_up (const BdPdbSource *self, BdLookup *lookup)
{
  g_autoptr (GError) error = NULL;

  bd_refusal_add (&lookup->refusal, bd_diagnostic_copy (self->refusal));
  if (self->pdb == NULL)
    return NULL;

  if (!bd_pdb_look_up (self->pdb, lookup, &error))
    bd_refusal_add_error (&lookup->refusal, self->file, error);
  return bd_symbol_file_ref (self->file);
}
