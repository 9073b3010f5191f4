#include "symbols/macho/bd-macho-source.h"

#include "base/bd-error.h"

#define BUNDLE_FOLDER ".dSYM/Contents/Resources/DWARF/"

typedef struct
{
  BdMachoSource *source;
  const BdLibraryId *id;
  const char *uuid;
} Finder;

/* Returns the image with the wanted UUID. Otherwise it sets @error, or lists the other UUIDs. */
static BdMacho *
open_image (const Finder *self, BdSlice content, GString *others, GError **error)
{
  BdSlice images[BD_MACHO_MAX_IMAGES];
  guint n_images = bd_macho_list_images (content, images, error);

  for (guint i = 0; i < n_images; i++)
    {
      g_autoptr (BdMacho) macho = bd_macho_open (images[i], *error == NULL ? error : NULL);

      if (macho != NULL && g_str_equal (macho->uuid, self->uuid))
        {
          g_clear_error (error);
          return g_steal_pointer (&macho);
        }

      if (macho != NULL && *macho->uuid != '\0')
        g_string_append_printf (others, "%s%s", others->len > 0 ? ", " : "", macho->uuid);
    }

  return NULL;
}

/* Takes @macho. An image with DWARF goes before one with more symbols. */
static void
keep_fuller (BdMachoSource *self, BdMacho *macho, const BdSymbolFile *file, GBytes *bytes)
{
  g_autoptr (GError) error = NULL;

  self->has_dwarf = macho->has_dwarf && bd_macho_begin_dwarf (macho, &error);
  if (error != NULL)
    bd_refusal_add_error (&self->refusal, file, error);

  if (!self->has_dwarf && self->macho != NULL && macho->symbols.len <= self->macho->symbols.len)
    {
      bd_macho_free (macho);
      return;
    }

  bd_macho_free (self->macho);
  g_bytes_unref (self->bytes);
  bd_symbol_file_unref (self->file);
  self->macho = macho;
  self->bytes = g_bytes_ref (bytes);
  self->file = bd_symbol_file_ref (file);
}

/* A file that @is_namesake of the library is worth a refusal even if it is another's. */
static void
try_file (const Finder *self, const BdSymbolFile *file, gboolean is_namesake)
{
  BdMachoSource *source = self->source;
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) others = g_string_new (NULL);
  BdSlice content;
  g_autoptr (GBytes) bytes = bd_symbol_file_map (file, &content, &error);
  BdMacho *macho = bytes != NULL ? open_image (self, content, others, &error) : NULL;
  gboolean is_macho = bytes != NULL && !g_error_matches (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT);

  source->has_met_macho |= macho != NULL || (is_namesake && is_macho);
  if (macho != NULL)
    keep_fuller (source, macho, file, bytes);
  else if (is_namesake && error == NULL)
    bd_refusal_add_other_build (&source->refusal, file, others->str, self->uuid);
  else if (is_namesake && (is_macho || bd_library_id_get_kind (self->id) == BD_LIBRARY_MACHO))
    bd_refusal_add_error (&source->refusal, file, error);
}

/* A bundle that is named after an application holds the file under the name of its binary, where
 * the search by name finds it.
 */
static void
add_namesakes (BdSymbolSearch *search, const char *name, const char *path, GPtrArray *candidates)
{
  g_autofree char *bundled = g_strconcat (name, BUNDLE_FOLDER, name, NULL);
  g_autofree char *by_binary = g_strconcat (path, BUNDLE_FOLDER, name, NULL);

  if (*name == '\0')
    return;

  bd_symbol_search_add_given (search, bundled, candidates);
  bd_symbol_search_add_beside (search, bundled, candidates);
  bd_symbol_search_add_beside (search, name, candidates);
  if (g_path_is_absolute (path))
    {
      bd_symbol_candidates_add (candidates, by_binary);
      bd_symbol_candidates_add (candidates, path);
    }
}

static gpointer
source_new (BdSymbolSearch *search, gconstpointer data)
{
  const BdLibraryId *id = data;
  BdMachoSource *self = g_new0 (BdMachoSource, 1);
  g_autofree char *uuid = bd_library_id_dup_uuid (id);
  g_autoptr (GPtrArray) candidates = bd_symbol_files_new ();
  Finder finder = { self, id, uuid };

  g_mutex_init (&self->lock);
  if (uuid == NULL)
    return self;

  add_namesakes (search, id->debug_name, id->debug_path, candidates);
  add_namesakes (search, id->name, id->path, candidates);
  bd_symbol_candidates_prefer (candidates, BUNDLE_FOLDER);
  bd_symbol_candidates_prefer (candidates, uuid);

  guint n_namesakes = candidates->len;

  bd_symbol_search_add_single_files (search, candidates);
  for (guint i = 0; i < candidates->len && !self->has_dwarf; i++)
    try_file (&finder, candidates->pdata[i], i < n_namesakes);

  if (self->has_dwarf)
    g_clear_pointer (&self->refusal, bd_diagnostic_free);
  return self;
}

static void
source_free (gpointer data)
{
  BdMachoSource *self = data;

  bd_macho_free (self->macho);
  g_bytes_unref (self->bytes);
  bd_symbol_file_unref (self->file);
  bd_diagnostic_free (self->refusal);
  g_mutex_clear (&self->lock);
  g_free (self);
}

BdMachoSource *
bd_macho_source_get (BdSymbolSearch *search, const BdLibraryId *id)
{
  g_autofree char *key = bd_symbol_search_dup_key (search, "macho", id);

  return bd_symbol_search_ensure (search, key, source_new, id, source_free);
}

BdSymbolFile *
bd_macho_source_look_up (BdMachoSource *self, BdLookup *lookup)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  bd_refusal_add (&lookup->refusal, bd_diagnostic_copy (self->refusal));
  if (self->macho == NULL)
    return NULL;

  bd_macho_look_up (self->macho, lookup);
  return bd_symbol_file_ref (self->file);
}
