#include "symbols/source-map/bd-script-mapper.h"

#include "symbols/bd-refusal.h"
#include "symbols/source-map/bd-source-map.h"

typedef struct
{
  BdSourceMap *map;
  GError *error;
} CachedMap;

/* In the place of an outcome, for a script that has no map. */
#define NO_MAP (BD_NONE - 1)

static gpointer
cached_map_new (BdSymbolSearch *search, gconstpointer file)
{
  CachedMap *self = g_new0 (CachedMap, 1);
  g_autoptr (BdInput) input = bd_symbol_file_read (file, NULL, &self->error);

  if (input != NULL)
    self->map = bd_source_map_read (input, &self->error);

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

static guint
count_shared_folders (const char *a, const char *b)
{
  guint n_folders = 0;

  for (gsize i = strlen (a), j = strlen (b); i > 0 && j > 0 && a[--i] == b[--j];)
    n_folders += a[i] == '/';

  return n_folders;
}

/* Many scripts are called index.js. Of their maps this takes the one whose path ends most like the
 * script's, and none if that leaves a doubt.
 */
static BdSymbolFile *
find_map (BdSymbolSearch *search, const char *url)
{
  g_autofree char *escaped = g_strndup (url, strcspn (url, "?#"));
  g_autofree char *plain = g_uri_unescape_string (escaped, NULL);
  g_autofree char *path = g_strconcat (plain != NULL ? plain : escaped, ".map", NULL);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GPtrArray) candidates = bd_symbol_files_new ();
  const BdSymbolFile *best = NULL;
  guint best_score = 0;

  bd_symbol_search_add_given (search, name, candidates);
  for (guint i = 0; i < candidates->len; i++)
    {
      g_autofree char *whole =
          g_canonicalize_filename (((BdSymbolFile *) candidates->pdata[i])->full_path, NULL);
      guint score = count_shared_folders (whole, path) + 1;

      if (score >= best_score)
        best = score > best_score ? candidates->pdata[i] : NULL;
      best_score = MAX (score, best_score);
    }

  return best != NULL ? bd_symbol_file_ref (best) : NULL;
}

static const CachedMap *
get_map (BdSymbolSearch *search, const BdSymbolFile *file)
{
  g_autofree char *key = g_strconcat ("source-map\n", file->full_path, NULL);

  return bd_symbol_search_ensure (search, key, cached_map_new, file, cached_map_free);
}

/* Returns the number of the new outcome, or NO_MAP. */
static guint32
add_outcome (BdSymbolSearch *search, BdBuilder *builder, BdSymbolReport *report, BdStringId url)
{
  BdSymbolFile *file = find_map (search, bd_builder_get_string (builder, url).data);

  if (file == NULL)
    return NO_MAP;

  const GError *error = get_map (search, file)->error;
  BdSymbolOutcome outcome = { error == NULL ? BD_SYMBOLS_SOURCE_MAP : BD_SYMBOLS_BROKEN, file,
                              .name = url };

  if (error != NULL)
    bd_refusal_add_error (&outcome.problem, file, error);
  g_array_append_val (report->outcomes, outcome);
  return report->outcomes->len - 1;
}

BdFunctionIndex
bd_script_mapper_map (BdSymbolSearch *search,
                      BdBuilder *builder,
                      BdSymbolReport *report,
                      BdIdMap *scripts,
                      BdFunctionIndex index)
{
  BdFunction function = bd_builder_get_function (builder, index);
  BdAllocator *allocator = bd_builder_get_allocator (builder);

  if ((function.flags & BD_FUNCTION_JS) == 0 || function.file == 0 || function.column == 0)
    return index;
  if (bd_id_map_get (scripts, 0, function.file) == BD_NONE)
    bd_id_map_set (scripts, allocator, 0, function.file,
                   add_outcome (search, builder, report, function.file));

  guint32 outcome = bd_id_map_get (scripts, 0, function.file);
  const BdSourceMap *map =
      outcome < NO_MAP
          ? get_map (search, g_array_index (report->outcomes, BdSymbolOutcome, outcome).file)->map
          : NULL;
  const char *name = bd_builder_get_string (builder, function.name).data;
  BdSourceOrigin origin;

  if (map == NULL || !bd_source_map_find_function (map, *name != '(' ? name : "", function.line,
                                                   function.column, &origin))
    return index;

  if (origin.name != NULL)
    function.name = bd_builder_add_string (builder, origin.name);
  function.file = bd_builder_add_string (builder, origin.file);
  function.line = origin.line;
  function.column = origin.column;
  index = bd_builder_add_function (builder, &function);

  bd_id_map_set (&report->function_outcomes, allocator, 0, index, outcome);
  return index;
}
