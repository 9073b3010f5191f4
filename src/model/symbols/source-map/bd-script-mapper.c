#include "symbols/source-map/bd-script-mapper.h"

#include "base/bd-key-sort.h"
#include "base/bd-language.h"
#include "symbols/bd-refusal.h"
#include "symbols/source-map/bd-function-head.h"
#include "symbols/source-map/bd-map-finder.h"
#include "symbols/source-map/bd-map-fit.h"

/* A script looks minified if this many of its functions, and this share of those with names, have a
 * name this short and stand this far along their line.
 */
#define MIN_MINIFIED 3
#define MINIFIED_SHARE 0.2
#define MINIFIED_NAME_LEN 2
#define MINIFIED_COLUMN 120

/* A map that has nothing but the right name, as others have too, needs this much BdMapFit.evidence.
 */
#define EVIDENCE_AMONG_NAMESAKES 4

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdSymbolSearch *search;
  BdSymbolReport *report;
  const BdScripts *recorded;
  BdScripts *scripts; /* the original texts that this run has found */
  BdIdMap origins;    /* from a function to its number among those of its script */
  BdIdMap misplaced;  /* the recorded URLs whose texts do not have their functions */
} Mapper;

typedef struct
{
  BdStringId url;
  BdScript row;                              /* what the profile carries of it */
  BdIndexColumn functions;                   /* in order of position */
  BD_COLUMN (BdGeneratedFunction) generated; /* the same; the names last until a string is added */
  BdSourceMap *embedded;
  BdMapFit *fit;
  BdSymbolOutcome outcome;
} Script;

static gboolean
is_mappable (const BdFunction *function)
{
  return (function->flags & (BD_FUNCTION_JS | BD_FUNCTION_MAPPED)) == BD_FUNCTION_JS &&
         function->file != 0 && function->line != 0 && function->column != 0;
}

/* The scripts of a runtime itself have no maps that a user could give, and stripped ones no names.
 */
static gboolean
can_have_map (const char *url)
{
  static const char *const prefixes[] = { "node:",    "chrome:",     "resource:",
                                          "moz-src:", "self-hosted", "<" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (url, prefixes[i]))
      return FALSE;

  return strlen (url) < PATH_MAX;
}

static gboolean
looks_minified (const char *name, guint32 column)
{
  return column > MINIFIED_COLUMN && *name != '\0' &&
         strnlen (name, MINIFIED_NAME_LEN + 1) <= MINIFIED_NAME_LEN;
}

gboolean
bd_script_mapper_is_needed (const BdProfile *profile,
                            const BdSymbolReport *report,
                            BdSymbolSearch *search)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (const BdFunction *function = profile->functions;
       function < profile->functions + profile->n_functions; function++)
    {
      const char *url = bd_profile_get_string (profile, function->file);

      if (!is_mappable (function) || !can_have_map (url))
        continue;
      if (looks_minified (bd_profile_get_string (profile, function->name), function->column))
        return TRUE;
      if (!g_hash_table_add (seen, GUINT_TO_POINTER (function->file)))
        continue;

      g_autoptr (GArray) candidates = bd_map_finder_list (search, url, "");

      if (candidates->len > 0 || bd_scripts_find (report->recorded_scripts, url, FALSE) != NULL)
        return TRUE;
    }

  return FALSE;
}

static void
list_functions (Mapper *self,
                Script *script,
                const BdKeyed *frames,
                guint32 n_frames,
                const BdFrameIndex *all_frames)
{
  BD_COLUMN (BdKeyed) by_position = { 0 };
  guint32 n_named = 0;
  guint32 n_minified = 0;

  for (guint32 i = 0; i < n_frames; i++)
    {
      BdFunctionIndex index =
          bd_builder_get_frame (self->builder, all_frames[frames[i].value]).function;
      BdFunction function = bd_builder_get_function (self->builder, index);

      if (bd_id_map_get (&self->origins, 0, index) == BD_NONE)
        bd_column_append (
            self->allocator, &by_position,
            (BdKeyed){ (gint64) bd_script_address (function.line, function.column), index });
      bd_id_map_set (&self->origins, self->allocator, 0, index, 0);
    }

  bd_key_sort (self->allocator, by_position.items, by_position.len);
  for (guint32 i = 0; i < by_position.len; i++)
    {
      BdFunctionIndex index = (BdFunctionIndex) by_position.items[i].value;
      BdFunction function = bd_builder_get_function (self->builder, index);
      const char *name = bd_builder_get_string (self->builder, function.name).data;

      /* Engines put brackets around what is no name, such as "(anonymous)". */
      name = *name == '(' || *name == '<' ? "" : name;
      n_named += *name != '\0';
      n_minified += looks_minified (name, function.column);
      bd_id_map_set (&self->origins, self->allocator, 0, index, i);
      bd_column_append (self->allocator, &script->functions, index);
      bd_column_append (self->allocator, &script->generated,
                        (BdGeneratedFunction){ name, { function.line - 1, function.column - 1 } });
    }

  script->outcome.is_minified =
      n_minified >= MIN_MINIFIED && n_minified >= n_named * MINIFIED_SHARE;
  bd_column_clear (&by_position);
}

/* A script within a page has the page's URL and counts its lines from the page's start, so its own
 * text does not go with them. */
static gboolean
has_its_functions (Mapper *self, const Script *script)
{
  g_auto (BdScriptText) text = { 0 };
  guint32 n_found = 0;

  bd_script_text_init (&text, self->allocator,
                       bd_scripts_get_text (self->recorded, script->row.text));
  for (guint32 i = 0; i < script->generated.len; i++)
    {
      guint32 offset = bd_script_text_find (&text, script->generated.items[i].position);

      n_found += offset == 0 ||
                 (offset != BD_NONE && bd_function_head_find_parameters (&text, offset) != BD_NONE);
    }

  return n_found * 2 >= script->generated.len;
}

/* Returns NULL, and adds to @refusal, if @map is of another build. */
static BdMapFit *
try_map (Mapper *self,
         const Script *script,
         const BdSourceMap *map,
         const BdSymbolFile *file,
         BdDiagnostic **refusal)
{
  g_autoptr (BdMapFit) fit =
      bd_map_fit_new (map, script->generated.items, script->generated.len,
                      bd_scripts_get_text (self->recorded, script->row.text), self->allocator);

  if (!fit->is_other_build)
    return g_steal_pointer (&fit);

  bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_MAP_OF_OTHER_BUILD, file->label));
  return NULL;
}

/* @text is the map, or a `data:` URL with it. */
static void
try_embedded (Mapper *self, Script *script, BdSlice text, BdDiagnostic **refusal)
{
  g_autoptr (BdSymbolFile) file =
      bd_symbol_file_new (bd_builder_get_string (self->builder, script->url).data, FALSE);
  g_autoptr (GError) error = NULL;

  /* Errors become the causes in diagnostics, which are English. */
  bd_language_set_thread_neutral (TRUE);
  script->embedded = bd_source_map_parse (text, &error);
  bd_language_set_thread_neutral (FALSE);

  if (script->embedded != NULL)
    script->fit = try_map (self, script, script->embedded, file, refusal);
  else
    bd_refusal_add_error (refusal, file, error);
}

/* Returns above 0 if the first of two maps that both fit is the better, and 0 if nothing tells. */
static int
compare_maps (const BdMapFit *fit,
              const BdMapCandidate *candidate,
              const BdMapFit *other_fit,
              const BdMapCandidate *other)
{
  if (fit->n_wrong != other_fit->n_wrong)
    return fit->n_wrong < other_fit->n_wrong ? 1 : -1;
  if (candidate->file->is_given != other->file->is_given)
    return candidate->file->is_given ? 1 : -1;

  return (int) candidate->likeness - (int) other->likeness;
}

static void
try_files (Mapper *self, Script *script, const char *map_url, BdDiagnostic **refusal)
{
  g_autoptr (GArray) candidates = bd_map_finder_list (
      self->search, bd_builder_get_string (self->builder, script->url).data, map_url);
  const BdMapCandidate *first = (const BdMapCandidate *) (gpointer) candidates->data;
  const BdMapCandidate *best = NULL;
  const BdMapCandidate *rival = NULL;

  for (guint i = 0; i < candidates->len; i++)
    {
      const BdMapCandidate *candidate = &first[i];
      gboolean stands_out =
          i == 0 && candidate->likeness > (candidates->len > 1 ? first[1].likeness : 0);

      /* The map of some other `index.js` is no news to a script that needs none. */
      gboolean is_expected =
          candidate->likeness > 0 &&
          (*map_url != '\0' || script->outcome.is_minified || candidates->len == 1);
      g_autoptr (BdDiagnostic) unheard = NULL;
      const GError *error;
      const BdSourceMap *map = bd_map_finder_open (self->search, candidate, &error);
      g_autoptr (BdMapFit) fit = map != NULL ? try_map (self, script, map, candidate->file,
                                                        is_expected ? refusal : &unheard)
                                             : NULL;

      if (map == NULL && is_expected)
        bd_refusal_add_error (refusal, candidate->file, error);
      if (fit == NULL ||
          fit->evidence < (!stands_out ? EVIDENCE_AMONG_NAMESAKES
                                       : *map_url == '\0' && candidate->likeness < 2))
        continue;

      int order = best != NULL ? compare_maps (fit, candidate, script->fit, best) : 1;

      if (order == 0 && !bd_map_fit_agrees (fit, script->fit))
        rival = candidate;
      if (order > 0)
        {
          g_clear_pointer (&script->fit, bd_map_fit_free);
          script->fit = g_steal_pointer (&fit);
          best = candidate;
          rival = NULL;
        }
    }

  if (rival != NULL)
    {
      g_clear_pointer (&script->fit, bd_map_fit_free);
      g_clear_pointer (refusal, bd_diagnostic_free);
      *refusal = bd_diagnostic_new (BD_REASON_MAPS_DISAGREE, best->file->label, rival->file->label);
    }
  else if (best != NULL)
    script->outcome.file = bd_symbol_file_ref (best->file);
}

/* A map in the profile goes first, since it was saved along with the recording. */
static void
choose_map (Mapper *self, Script *script)
{
  g_autoptr (BdDiagnostic) refusal = NULL;
  BdSlice map_url = bd_scripts_get_text (self->recorded, script->row.map_url);

  if (map_url.len == 0)
    map_url = bd_map_finder_read_comment (bd_scripts_get_text (self->recorded, script->row.text));

  gboolean is_inline = bd_slice_has_prefix (map_url, "data:");
  g_autofree char *location =
      bd_slice_dup (is_inline || map_url.len >= PATH_MAX ? BD_SLICE_EMPTY : map_url);

  if (script->row.map != 0 || is_inline)
    try_embedded (self, script,
                  is_inline ? map_url : bd_scripts_get_text (self->recorded, script->row.map),
                  &refusal);
  if (script->fit == NULL)
    try_files (self, script, location, &refusal);

  script->outcome.status = script->fit != NULL ? BD_SYMBOLS_SOURCE_MAP : BD_SYMBOLS_NOT_FOUND;
  if (script->fit == NULL)
    bd_symbol_outcome_refuse (&script->outcome, g_steal_pointer (&refusal));
  else if (script->fit->n_wrong > 0)
    script->outcome.problem = bd_diagnostic_new (BD_REASON_MAP_FITS_PARTLY, script->fit->n_wrong);
}

static BdFunctionIndex
add_original (Mapper *self,
              const BdMapFit *fit,
              const BdFunctionOrigin *origin,
              BdFunction function)
{
  function.flags |= BD_FUNCTION_MAPPED;
  if (origin->fit < BD_FIT_OPEN)
    return bd_builder_add_function (self->builder, &function);

  /* Firefox names an anonymous function after the one around it, as in `Us/<`. */
  if (origin->name != NULL ||
      (origin->fit == BD_FIT_SURE &&
       bd_slice_has_suffix (bd_builder_get_string (self->builder, function.name), "<")))
    function.name = bd_builder_add_string (self->builder, origin->name != NULL ? origin->name : "");
  function.file = bd_builder_add_slice (
      self->builder,
      bd_source_map_get_string (fit->map, fit->map->sources.items[origin->source].path));
  function.line = origin->position.line + 1;
  function.column = origin->position.column + 1;

  return bd_builder_add_function (self->builder, &function);
}

/* Only the sources that have a function in the profile are kept. */
static void
keep_sources (Mapper *self, const BdMapFit *fit)
{
  g_autofree guint8 *is_kept = bd_allocator_new0 (self->allocator, guint8, fit->map->sources.len);
  BdSideTables *set = &self->scripts->side;

  for (guint32 i = 0; is_kept != NULL && i < fit->origins.len; i++)
    {
      const BdFunctionOrigin *origin = &fit->origins.items[i];

      if (origin->fit < BD_FIT_OPEN || is_kept[origin->source])
        continue;

      const BdMapSource *source = &fit->map->sources.items[origin->source];
      BdScript row = {
        bd_side_tables_add_name (set, bd_source_map_get_string (fit->map, source->path)), TRUE
      };

      row.text =
          bd_side_tables_add_name (set, bd_source_map_get_string (fit->map, source->content));
      bd_column_append (self->allocator, &self->scripts->rows, row);
      is_kept[origin->source] = TRUE;
    }
}

/* The frame keeps its place in the script as its address, so that frames that differed still do. */
static BdFrameIndex
map_frame (Mapper *self, const Script *script, BdFrameIndex index)
{
  BdFrame frame = bd_builder_get_frame (self->builder, index);
  guint32 number = bd_id_map_get (&self->origins, 0, frame.function);
  const BdFunctionOrigin *origin = &script->fit->origins.items[number];

  frame.function = script->functions.items[number];
  if (frame.line != 0 && frame.address_kind == BD_ADDRESS_NONE)
    {
      frame.address_kind = BD_ADDRESS_IN_SCRIPT;
      frame.address = bd_script_address (frame.line, 0);
    }
  if (frame.line != 0 && origin->fit >= BD_FIT_OPEN)
    frame.line = bd_map_fit_find_line (
        script->fit, origin, frame.line,
        frame.address_kind == BD_ADDRESS_IN_SCRIPT ? (guint32) frame.address : 0);

  return bd_builder_add_frame (self->builder, &frame);
}

/* @own lists the positions of the script's frames in @frames. */
static void
map_script (Mapper *self, const BdKeyed *own, guint32 n_own, BdFrameIndex *frames)
{
  Script script = { (BdStringId) own->key, .outcome.name = (BdStringId) own->key };
  const BdScript *row = bd_scripts_find (
      self->recorded, bd_builder_get_string (self->builder, script.url).data, FALSE);

  script.row = row != NULL ? *row : (BdScript){ 0 };
  list_functions (self, &script, own, n_own, frames);
  if (script.row.text != 0 && !has_its_functions (self, &script))
    {
      bd_id_map_set (&self->misplaced, self->allocator, 0, script.row.url, 0);
      script.row.text = 0;
    }
  if (!bd_allocator_failed (self->allocator))
    choose_map (self, &script);

  if (script.fit != NULL && !bd_allocator_failed (self->allocator))
    {
      keep_sources (self, script.fit);
      for (guint32 i = 0; i < script.functions.len; i++)
        script.functions.items[i] =
            add_original (self, script.fit, &script.fit->origins.items[i],
                          bd_builder_get_function (self->builder, script.functions.items[i]));
      for (guint32 i = 0; i < n_own; i++)
        frames[own[i].value] = map_frame (self, &script, frames[own[i].value]);
    }

  if (script.fit != NULL || script.outcome.problem != NULL || script.outcome.is_minified)
    {
      for (guint32 i = 0; i < script.functions.len; i++)
        bd_id_map_set (&self->report->function_outcomes, self->allocator, 0,
                       script.functions.items[i], self->report->outcomes->len);
      g_array_append_val (self->report->outcomes, script.outcome);
    }

  g_clear_pointer (&script.fit, bd_map_fit_free);
  g_clear_pointer (&script.embedded, bd_source_map_free);
  bd_column_clear (&script.functions);
  bd_column_clear (&script.generated);
}

/* The profile keeps all that it carried, but for the texts that would show wrong lines. */
static void
keep_recorded (Mapper *self)
{
  BdSideTables *set = &self->scripts->side;

  for (guint32 i = 0; i < self->recorded->rows.len; i++)
    {
      BdScript row = self->recorded->rows.items[i];

      if (!row.is_original && bd_id_map_get (&self->misplaced, 0, row.url) != BD_NONE)
        row.text = 0;

      row.url = bd_side_tables_add_name (set, bd_scripts_get_text (self->recorded, row.url));
      row.text = bd_side_tables_add_name (set, bd_scripts_get_text (self->recorded, row.text));
      row.map_url =
          bd_side_tables_add_name (set, bd_scripts_get_text (self->recorded, row.map_url));
      row.map = bd_side_tables_add_name (set, bd_scripts_get_text (self->recorded, row.map));
      bd_column_append (self->allocator, &self->scripts->rows, row);
    }
}

void
bd_script_mapper_run (BdBuilder *builder,
                      BdSymbolSearch *search,
                      BdSymbolReport *report,
                      BdFrameIndex *frames,
                      guint32 n_frames)
{
  Mapper self = { builder, bd_builder_get_allocator (builder), search, report,
                  report->recorded_scripts };
  BD_COLUMN (BdKeyed) by_script = { 0 };

  for (guint32 i = 0; i < n_frames; i++)
    {
      BdFunction function =
          bd_builder_get_function (builder, bd_builder_get_frame (builder, frames[i]).function);

      if (is_mappable (&function) &&
          can_have_map (bd_builder_get_string (builder, function.file).data))
        bd_column_append (self.allocator, &by_script, (BdKeyed){ function.file, i });
    }

  bd_key_sort (self.allocator, by_script.items, by_script.len);
  self.scripts = bd_side_tables_new (&bd_scripts_type);
  for (guint32 first = 0, end = 0; first < by_script.len && !bd_allocator_failed (self.allocator);
       first = end)
    {
      while (end < by_script.len && by_script.items[end].key == by_script.items[first].key)
        end++;
      map_script (&self, &by_script.items[first], end - first, frames);
    }

  keep_recorded (&self);
  bd_builder_take_side_tables (builder, &self.scripts->side);
  bd_id_map_clear (&self.origins);
  bd_id_map_clear (&self.misplaced);
  bd_column_clear (&by_script);
}
