/* Collects the scripts that a trace carries. V8 describes each script in its "source rundown"
 * events, and DevTools adds source maps and documents to the `metadata` of a trace that it saves.
 */

#include "formats/chrome/bd-trace-reader.h"

#include "io/json/bd-json-path.h"
#include "profile/bd-scripts.h"

#define RUNDOWN_CATEGORY "disabled-by-default-devtools.v8-source-rundown"

/* One script of one isolate. Its URL and its text come in separate events. */
typedef struct
{
  BdScript row;
  BdByteColumn pieces; /* of a long text, as far as they have come */
  gint64 n_pieces;
} Script;

struct BdTraceScripts
{
  BdScripts *set;
  BD_COLUMN (Script) scripts;
  BdIdMap indexes;   /* by process and isolate, and by the script's id */
  BdIdMap documents; /* the URLs of those that the metadata has whole */
};

static BdTraceScripts *
ensure_state (BdTraceReader *reader)
{
  if (reader->scripts == NULL)
    {
      reader->scripts = g_new0 (BdTraceScripts, 1);
      reader->scripts->set = bd_side_tables_new (&bd_scripts_type);
    }

  return reader->scripts;
}

void
bd_trace_scripts_free (BdTraceScripts *self)
{
  for (guint32 i = 0; i < self->scripts.len; i++)
    bd_column_clear (&self->scripts.items[i].pieces);

  if (self->set != NULL)
    bd_side_tables_free (&self->set->side);
  bd_column_clear (&self->scripts);
  bd_id_map_clear (&self->indexes);
  bd_id_map_clear (&self->documents);
  g_free (self);
}

static guint32
add_field (BdTraceScripts *self, BdSlice args, const char *path)
{
  g_autofree char *text = bd_json_path_dup_string (args, path);

  return text != NULL ? bd_side_tables_add_name (&self->set->side, bd_slice_from_string (text)) : 0;
}

/* Returns NULL on failure. */
static Script *
ensure_script (BdTraceScripts *self, BdAllocator *allocator, const BdTraceEvent *event)
{
  BdSlice args = bd_trace_event_get_text (event, BD_FIELD_ARGS);
  guint64 isolate = bd_hash_mix (bd_hash_bytes (bd_trace_event_get_text (event, BD_FIELD_PID)),
                                 bd_hash_bytes (bd_json_path_get_text (args, "data.isolate")));
  guint64 id = (guint64) bd_json_path_get_int (args, "data.scriptId", 0);
  guint32 index = bd_id_map_get (&self->indexes, isolate, id);

  if (index == BD_NONE)
    {
      index = self->scripts.len;
      bd_column_append (allocator, &self->scripts, (Script){ 0 });
      bd_id_map_set (&self->indexes, allocator, isolate, id, index);
    }

  return index < self->scripts.len ? &self->scripts.items[index] : NULL;
}

/* A text counts only once all its pieces have come in order. Each rundown starts it anew. */
static void
add_piece (BdTraceScripts *self, BdAllocator *allocator, Script *script, BdSlice args)
{
  gint64 index = bd_json_path_get_int (args, "data.splitIndex", 0);
  g_autofree char *piece = bd_json_path_dup_string (args, "data.sourceText");

  if (index == 0)
    script->n_pieces = script->pieces.len = 0;
  if (piece == NULL || *piece == '\0' || index != script->n_pieces)
    return;

  gsize len = strlen (piece);

  bd_column_extend (allocator, &script->pieces, piece, len);
  if (++script->n_pieces == bd_json_path_get_int (args, "data.splitCount", 1) &&
      script->pieces.len > 0)
    {
      script->row.text = bd_side_tables_add_name (
          &self->set->side, (BdSlice){ (const char *) script->pieces.items, script->pieces.len });
      bd_column_clear (&script->pieces);
    }
}

static gboolean
watches (BdSlice category, BdSlice name)
{
  return bd_slice_has_prefix (category, RUNDOWN_CATEGORY) &&
         bd_slice_has_suffix (name, "ScriptCatchup");
}

/* An event with a script's text is left out, or the profile would hold that text twice. */
static char
amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  BdTraceScripts *self = ensure_state (reader);
  BdSlice args = bd_trace_event_get_text (event, BD_FIELD_ARGS);
  Script *script = args.len > 0 ? ensure_script (self, reader->allocator, event) : NULL;

  if (script == NULL)
    return phase;

  if (bd_slice_is (bd_trace_event_get_text (event, BD_FIELD_CATEGORY), RUNDOWN_CATEGORY "-sources"))
    {
      add_piece (self, reader->allocator, script, args);
      return BD_PHASE_LEFT_OUT;
    }

  /* The profiler falls back on `//# sourceURL` too. */
  script->row.url = add_field (self, args, "data.url");
  if (script->row.url == 0)
    script->row.url = add_field (self, args, "data.sourceUrl");
  script->row.map_url = add_field (self, args, "data.sourceMapUrl");

  return phase;
}

const BdTraceWriter bd_script_rundown_writer = { .watches = watches, .amend = amend };

void
bd_trace_reader_read_scripts (BdTraceReader *reader, BdJson *json)
{
  BdTraceScripts *self = ensure_state (reader);
  BdSideTables *set = &self->set->side;

  for (gboolean is_array = bd_json_enter_array (json); is_array && bd_json_next_element (json);)
    {
      BdScript row = { 0 };
      BdSlice key;

      if (bd_json_peek (json) != BD_JSON_OBJECT)
        bd_json_skip (json);
      else
        for (bd_json_enter_object (json); bd_json_next_member (json, &key);)
          {
            guint32 *text = bd_slice_is (key, "url")       ? &row.url
                            : bd_slice_is (key, "content") ? &row.text
                                                           : NULL;
            gboolean is_map = bd_slice_is (key, "sourceMap");

            if (text != NULL && bd_json_peek (json) == BD_JSON_STRING)
              *text = bd_side_tables_add_name (set, bd_json_read_string (json));
            else if (is_map && bd_json_peek (json) == BD_JSON_OBJECT)
              row.map = bd_side_tables_add_name (set, bd_json_read_raw (json));
            else
              bd_json_skip (json);
          }

      if (row.url != 0)
        bd_column_append (reader->allocator, &self->set->rows, row);
      if (row.text != 0)
        bd_id_map_set (&self->documents, reader->allocator, 0, row.url, 0);
    }
}

void
bd_trace_reader_commit_scripts (BdTraceReader *reader)
{
  BdTraceScripts *self = reader->scripts;

  if (self == NULL)
    return;

  for (guint32 i = 0; i < self->scripts.len; i++)
    {
      BdScript row = self->scripts.items[i].row;

      /* A script within a page has the page's URL, and its lines count from the page's start. So
       * the page is the better text. */
      if (bd_id_map_get (&self->documents, 0, row.url) != BD_NONE)
        row.text = 0;
      if (row.url != 0 && (row.text != 0 || row.map_url != 0))
        bd_column_append (reader->allocator, &self->set->rows, row);
    }

  bd_builder_take_side_tables (reader->builder, (BdSideTables *) g_steal_pointer (&self->set));
}
