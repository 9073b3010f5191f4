#include "symbols/source-map/bd-map-finder.h"

#include <stdlib.h>

#include "base/bd-error.h"
#include "base/bd-tokens.h"

/* Thousands of packages have an `index.js.map`. */
#define MAX_CANDIDATES 16

/* No site nests its folders deeper, and a bound keeps a profile from causing endless look-ups. */
#define MAX_FOLDERS 24

/* Other comments, such as `//# sourceURL=`, may follow the one that names the map. */
#define MAX_LAST_LINES 5

typedef struct
{
  BdSourceMap *map;
  GError *error;
} CachedMap;

BdSlice
bd_map_finder_read_comment (BdSlice script)
{
  for (guint i = 0; i < MAX_LAST_LINES && (script = bd_slice_trim (script)).len > 0; i++)
    {
      const char *line_break = memrchr (script.data, '\n', script.len);
      BdSlice line =
          bd_slice_between (line_break != NULL ? line_break : script.data, bd_slice_end (script));
      BdSlice url = line;

      if (bd_tokens_skip_past (&url, "//# sourceMappingURL=") &&
          memchr (url.data, '"', url.len) == NULL)
        return bd_slice_trim (url);
      script.len -= line.len;
    }

  return BD_SLICE_EMPTY;
}

/* Returns the path of @url, which may be relative to @folder. It starts with a slash and has no
 * `..`, so it cannot lead out of a folder that it is put after.
 */
static char *
dup_path (const char *url, const char *folder)
{
  g_autofree char *escaped = g_strndup (url, strcspn (url, "?#"));
  const char *mark = g_str_has_prefix (escaped, "//") ? escaped : strstr (escaped, "://");
  const char *start = mark != NULL ? strchrnul (strstr (mark, "//") + 2, '/') : escaped;
  g_autofree char *plain = g_uri_unescape_string (start, NULL);
  g_autofree char *slashed = g_strdelimit (g_strdup (plain != NULL ? plain : start), "\\", '/');

  return g_canonicalize_filename (slashed, mark != NULL ? "/" : folder);
}

/* A folder that came with the profile may hold links to anywhere. */
static gboolean
lies_within (const char *path, const char *folder)
{
  g_autofree char *real_path = realpath (path, NULL);
  g_autofree char *real_folder = real_path != NULL ? realpath (folder, NULL) : NULL;

  return real_folder != NULL && g_str_has_prefix (real_path, real_folder) &&
         (real_path[strlen (real_folder)] == '/' || g_str_equal (real_folder, "/"));
}

/* Adds the files with the name of @path in the places, and each end of it below the profile's
 * folder. */
static void
add_files (BdSymbolSearch *search, const char *path, GPtrArray *files)
{
  g_autofree char *folder =
      search->profile_path != NULL ? g_path_get_dirname (search->profile_path) : NULL;
  const char *end = path + strlen (path);

  if (search->places[0] != NULL)
    bd_symbol_search_add_given (search, path, files);

  for (guint i = 0; folder != NULL && i < MAX_FOLDERS &&
                    (end = memrchr (path, '/', (gsize) (end - path))) != NULL;
       i++)
    {
      g_autofree char *beside = g_build_filename (folder, end, NULL);

      if (g_file_test (beside, G_FILE_TEST_IS_REGULAR) && lies_within (beside, folder))
        bd_symbol_candidates_add (files, beside);
    }
}

static guint
measure_likeness (const BdSymbolFile *file, const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (file->full_path, NULL);
  guint n_parts = 0;

  for (gsize i = strlen (whole), j = strlen (path); i > 0 && j > 0 && whole[--i] == path[--j];)
    n_parts += path[j] == '/';

  return n_parts;
}

static void
clear_candidate (gpointer candidate)
{
  bd_symbol_file_unref (((BdMapCandidate *) candidate)->file);
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  return (int) ((const BdMapCandidate *) b)->likeness -
         (int) ((const BdMapCandidate *) a)->likeness;
}

/* Returns the most alike of the files that could be the one at @path. */
static GArray *
list_files (BdSymbolSearch *search, const char *path)
{
  g_autoptr (GPtrArray) files = bd_symbol_files_new ();
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (BdMapCandidate));

  g_array_set_clear_func (candidates, clear_candidate);
  add_files (search, path, files);
  for (guint i = 0; i < files->len; i++)
    {
      BdMapCandidate candidate = { bd_symbol_file_ref (files->pdata[i]),
                                   .likeness = measure_likeness (files->pdata[i], path) };

      g_array_append_val (candidates, candidate);
    }

  g_array_sort (candidates, compare_candidates);
  return g_array_set_size (candidates, MIN (candidates->len, MAX_CANDIDATES));
}

static GArray *
list_by_url (BdSymbolSearch *search, const char *script_path, const char *map_url)
{
  g_autofree char *folder = g_path_get_dirname (script_path);
  g_autofree char *path = dup_path (map_url, folder);

  return list_files (search, path);
}

/* Asks the copies of the script for their maps. */
static GArray *
list_by_comment (BdSymbolSearch *search, const char *path)
{
  g_autoptr (GArray) scripts = list_files (search, path);

  for (guint i = 0; i < scripts->len;)
    {
      BdMapCandidate *script = &g_array_index (scripts, BdMapCandidate, i);
      BdSlice text = BD_SLICE_EMPTY;
      g_autoptr (GBytes) bytes = bd_symbol_file_map (script->file, &text, NULL);
      BdSlice url = bytes != NULL ? bd_map_finder_read_comment (text) : BD_SLICE_EMPTY;

      script->is_script = bd_slice_has_prefix (url, "data:");
      if (i == 0 && url.len > 0 && url.len < PATH_MAX && !script->is_script)
        {
          g_autofree char *map_url = bd_slice_dup (url);

          return list_by_url (search, path, map_url);
        }

      if (script->is_script)
        i++;
      else
        g_array_remove_index (scripts, i);
    }

  return g_steal_pointer (&scripts);
}

/* A map that the user gave as a single file may have any name. */
static void
add_single_maps (BdSymbolSearch *search, GArray *candidates)
{
  for (const char *const *place = search->places; *place != NULL; place++)
    if (g_str_has_suffix (*place, ".map") && g_file_test (*place, G_FILE_TEST_IS_REGULAR))
      g_array_append_vals (candidates, &(BdMapCandidate){ bd_symbol_file_new (*place, TRUE) }, 1);
}

GArray *
bd_map_finder_list (BdSymbolSearch *search, const char *url, const char *map_url)
{
  g_autofree char *path = dup_path (url, "/");
  g_autofree char *usual = g_strconcat (path, ".map", NULL);
  g_autoptr (GArray) candidates = *map_url != '\0' ? list_by_url (search, path, map_url) : NULL;

  if (candidates == NULL || candidates->len == 0)
    {
      g_clear_pointer (&candidates, g_array_unref);
      candidates = list_files (search, usual);
    }

  if (candidates->len == 0 && (g_str_has_suffix (path, ".js") || g_str_has_suffix (path, ".mjs") ||
                               g_str_has_suffix (path, ".cjs")))
    {
      g_array_unref (candidates);
      candidates = list_by_comment (search, path);
    }

  if (candidates->len == 0)
    add_single_maps (search, candidates);
  return g_steal_pointer (&candidates);
}

static gpointer
cached_map_new (BdSymbolSearch *search, gconstpointer data)
{
  const BdMapCandidate *candidate = data;
  CachedMap *self = g_new0 (CachedMap, 1);
  BdSlice text;
  g_autoptr (GBytes) bytes =
      candidate->is_script ? bd_symbol_file_map (candidate->file, &text, &self->error) : NULL;
  g_autoptr (BdInput) input =
      candidate->is_script ? NULL : bd_symbol_file_read (candidate->file, NULL, &self->error);

  if (bytes != NULL)
    self->map = bd_source_map_parse (bd_map_finder_read_comment (text), &self->error);
  else if (input != NULL)
    self->map = bd_source_map_read (input, &self->error);

  /* A profile can name any file in the folders as a map, such as one with passwords. An error
   * quotes the file, and would be saved with the profile. Like all causes in diagnostics, this is
   * English.
   */
  if (input != NULL && !g_str_has_suffix (candidate->file->full_path, ".map") &&
      g_error_matches (self->error, BD_ERROR, BD_ERROR_MALFORMED))
    {
      g_clear_error (&self->error);
      g_set_error_literal (&self->error, BD_ERROR, BD_ERROR_MALFORMED, "it is not a source map");
    }

  return self;
}

static void
cached_map_free (gpointer data)
{
  CachedMap *self = data;

  g_clear_pointer (&self->map, bd_source_map_free);
  g_clear_error (&self->error);
  g_free (self);
}

const BdSourceMap *
bd_map_finder_open (BdSymbolSearch *search, const BdMapCandidate *candidate, const GError **error)
{
  g_autofree char *key = g_strconcat (candidate->is_script ? "script\n" : "source-map\n",
                                      candidate->file->full_path, NULL);
  const CachedMap *cached =
      bd_symbol_search_ensure (search, key, cached_map_new, candidate, cached_map_free);

  *error = cached->error;
  return cached->map;
}
