#include "symbols/source-map/bd-script-mapper.h"

#include "symbols/bd-refusal.h"
#include "symbols/source-map/bd-source-map.h"

typedef struct
{
  BdSourceMap *map;
  GError *error;
} CachedMap;

typedef struct
{
  const BdSourceMap *map; /* NULL if the script has none */
  guint row;              /* in the report */
} Script;

struct BdScriptMapper
{
  BdSymbolSearch *search;
  BdBuilder *builder;
  BdSymbolReport *report;
  GHashTable *scripts; /* from the string of an address to its Script */
};

BdScriptMapper *
bd_script_mapper_new (BdSymbolSearch *search, BdBuilder *builder, BdSymbolReport *report)
{
  BdScriptMapper *self = g_new (BdScriptMapper, 1);

  *self =
      (BdScriptMapper){ search, builder, report, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  return self;
}

void
bd_script_mapper_free (BdScriptMapper *self)
{
  g_hash_table_unref (self->scripts);
  g_free (self);
}

static gpointer
cached_map_new (gpointer file)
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
  g_autoptr (GPtrArray) candidates = bd_symbol_candidates_new ();
  const BdSymbolFile *best = NULL;
  guint best_score = 0;

  bd_symbol_search_add_given (search, name, candidates);
  for (guint i = 0; i < candidates->len; i++)
    {
      g_autofree char *label = bd_symbol_file_dup_label (candidates->pdata[i]);
      g_autofree char *whole = g_canonicalize_filename (label, NULL);
      guint score = count_shared_folders (whole, path) + 1;

      if (score >= best_score)
        best = score > best_score ? candidates->pdata[i] : NULL;
      best_score = MAX (score, best_score);
    }

  return best != NULL ? bd_symbol_file_copy (best) : NULL;
}

static void
open_map (BdScriptMapper *self, BdStringId url, BdSymbolFile *file, Script *script)
{
  g_autofree char *key = g_strjoin ("\n", "source-map", file->path, file->member, NULL);
  const CachedMap *cached =
      bd_symbol_search_ensure (self->search, key, cached_map_new, file, cached_map_free);
  BdRefusal refusal = { 0 };

  if (cached->error != NULL)
    bd_refusal_add_error (&refusal, file, cached->error);

  BdScriptOutcome row = {
    .script = url,
    .outcome = { cached->map != NULL ? BD_SYMBOLS_SOURCE_MAP : BD_SYMBOLS_BROKEN,
                 bd_symbol_file_dup_label (file), refusal.reason },
    .functions = g_array_new (FALSE, FALSE, sizeof (BdFunctionIndex)),
  };

  *script = (Script){ cached->map, self->report->scripts->len };
  g_array_append_val (self->report->scripts, row);
}

static const Script *
ensure_script (BdScriptMapper *self, BdStringId url)
{
  Script *script = g_hash_table_lookup (self->scripts, GUINT_TO_POINTER (url));

  if (script != NULL)
    return script;

  g_autoptr (BdSymbolFile) file =
      find_map (self->search, bd_builder_get_string (self->builder, url).data);

  script = g_new0 (Script, 1);
  g_hash_table_insert (self->scripts, GUINT_TO_POINTER (url), script);
  if (file != NULL)
    open_map (self, url, file, script);

  return script;
}

BdFunctionIndex
bd_script_mapper_map (BdScriptMapper *self, BdFunctionIndex index)
{
  BdFunction function = bd_builder_get_function (self->builder, index);

  if ((function.flags & BD_FUNCTION_JS) == 0 || function.file == 0 || function.column == 0)
    return index;

  const Script *script = ensure_script (self, function.file);
  const char *name = bd_builder_get_string (self->builder, function.name).data;
  BdSourceOrigin origin;

  if (script->map == NULL || !bd_source_map_find_function (script->map, *name != '(' ? name : "",
                                                           function.line, function.column, &origin))
    return index;

  if (origin.name != NULL)
    function.name = bd_builder_add_string (self->builder, origin.name);
  function.file = bd_builder_add_string (self->builder, origin.file);
  function.line = origin.line;
  function.column = origin.column;
  index = bd_builder_add_function (self->builder, &function);

  g_array_append_val (g_array_index (self->report->scripts, BdScriptOutcome, script->row).functions,
                      index);
  return index;
}
