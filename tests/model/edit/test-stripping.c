#include <json-glib/json-glib.h>

#include "analysis/events/bd-requests.h"
#include "bd-test.h"
#include "edit/bd-edits.h"
#include "formats/bd-export.h"
#include "formats/saved/bd-saved-format.h"
#include "profile/bd-causal-builder.h"
#include "profile/bd-gc-log.h"
#include "profile/bd-heap-graph.h"
#include "profile/bd-scripts.h"
#include "profile/bd-web-event-log.h"

#define N_SEEDS 40
#define STRIP_ALL (BD_STRIP_URLS | BD_STRIP_PATHS)
#define MS 1000000

/* Each secret is this, a number, and a letter that ends it. */
#define SECRET "hush"

/* Makes texts with secrets in them. Finders get no data of their own, so there is just one. */
static struct
{
  GRand *rand;
  GStringChunk *texts;
  guint n_secrets;
  BdBuilder *builder;
  const char *last_part; /* of a URL in a payload */
} garden;

/* Returns @shape with a new secret for each "@". */
static const char *
plant (const char *shape)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; *shape != '\0'; shape++)
    if (*shape == '@')
      g_string_append_printf (text, SECRET "%ux", garden.n_secrets++);
    else
      g_string_append_c (text, *shape == '`' ? '"' : *shape);

  return g_string_chunk_insert (garden.texts, text->str);
}

#define PLANT_ANY(shapes) plant (shapes[g_rand_int_range (garden.rand, 0, G_N_ELEMENTS (shapes))])

static const char *
plant_text (void)
{
  static const char *const shapes[] = {
    "https://@.test/@/@.js?@=@#@",
    "load (http://@.test:80/@:1:2) now",
    "get https://a.test/?q={`@`: `@ @`}",
    "`https://a.test/?q=`@ @`` failed",
    "at https://a.test/?q=' @'",
    "<a href=`https://@.test/<@>`>",
    "to=https%3A%2F%2F@.test%2F@",
    "data:text/html,<b>@ @</b>",
    "open “/home/@/@ @.txt” failed",
    "run /srv/@/`@`/@",
    "C:\\Users\\@\\@.dll",
    "file:///@/@",
  };

  return PLANT_ANY (shapes);
}

static BdStringId
add (const char *text)
{
  return bd_builder_add_string (garden.builder, text);
}

static BdStringId
add_text (void)
{
  return add (plant_text ());
}

static BdStringId
add_file (void)
{
  static const char *const shapes[] = { "@.py", "@/@", "/@ @/@", "https://@.test/@ @", "D:\\@" };

  return add (PLANT_ANY (shapes));
}

static BdPayloadId
add_payload (const char *shape)
{
  return bd_builder_add_payload (garden.builder, bd_slice_from_string (plant (shape)));
}

static const char *
name_after_last_part (const char *action)
{
  g_autofree char *name = g_strconcat (action, garden.last_part, NULL);

  return g_string_chunk_insert (garden.texts, name);
}

/* Finders run when the profile is finished, so their texts are planted ahead. */
static const char *found_texts[14];
static const char *cut_url; /* no event has it, as after a cut */

static void
find_causes (const BdProfile *profile, BdCausalBuilder *builder)
{
#define NAME(i) bd_causal_builder_add_name (builder, found_texts[i])
  bd_causal_builder_add_name (builder, "unused name");
  bd_causal_builder_add_task (
      builder,
      &(BdTask){ 0, 4 * MS, 0,
                 bd_causal_builder_add_name (builder, name_after_last_part ("Evaluate ")) });
  bd_causal_builder_add_task (
      builder,
      &(BdTask){ 5 * MS, 6 * MS, 0, bd_causal_builder_add_file_name (builder, "Parse", cut_url) });
  bd_causal_builder_add_file_name (builder, "Parse", "https://a.test/unused.js");
  bd_causal_builder_seal_tasks (builder);

  BdEdge edge = bd_edge (BD_NONE, 0, 0);
  guint32 objective =
      bd_causal_builder_add_objective (builder, &(BdObjective){ MS, MS, 0, NAME (0) });

  edge.name = bd_causal_builder_add_name (builder, garden.last_part);
  edge.request = bd_causal_builder_add_request (builder, &(BdCausalRequest){ .url = NAME (1) });
  bd_causal_builder_add_edge (builder, &edge);
  bd_causal_builder_add_wait (
      builder, &(BdWait){ MS, 2 * MS, 0, BD_SEGMENT_IO, NAME (2), BD_NONE, BD_NONE });
  bd_causal_builder_add_origin (builder, &(BdOrigin){ 0, 0, 0, NAME (3) });
  bd_causal_builder_add_sub_objective (builder, &(BdSubObjective){ MS, objective, 0, NAME (4) });
  bd_causal_builder_take_advice (builder, bd_diagnostic_parse (found_texts[5]));
  bd_causal_builder_take_warning (builder, bd_diagnostic_parse (found_texts[6]));
#undef NAME
}

static void
find_requests (const BdProfile *profile, BdRequestLog *requests)
{
  guint32 row = bd_request_log_add (requests, profile, (BdMarkerRef){ 0, 0 });

  requests->rows.items[row].url = found_texts[7];
  requests->rows.items[row].method = found_texts[8];
  requests->rows.items[row].mime_type = found_texts[9];
}

static void
find_web_events (const BdProfile *profile, BdWebEventLog *log)
{
  bd_web_event_log_add (log, BD_WEB_MARK, found_texts[13], (BdMarkerRef){ 0, 0 },
                        (BdRange){ 0, 0 });
}

static void
find_gcs (const BdProfile *profile, BdTrackIndex track, BdGcLog *log)
{
  BdGc row = bd_gc_log_begin (log, track, BD_GC_MINOR, (BdRange){ 0, MS });

  row.reason = found_texts[10];
  row.start_reason = found_texts[11];
  row.nonincremental_reason = found_texts[12];
  bd_gc_log_add_slice (log, &row, row.range);
  bd_gc_log_add (log, &row);
}

static BdStackIndex
add_stack (void)
{
  BdBuilder *builder = garden.builder;
  const char *program = plant ("@");
  g_autofree char *path = g_strconcat ("/opt/", program, NULL);
  g_autofree char *unresolved = g_strconcat (program, "+0x10", NULL);
  BdLibraryIndex library = bd_builder_add_library (
      builder, &(BdLibrary){ add (program), add (path), add_file (), add_file (), add_text (),
                             add_text (), add_text () });
  BdFrame frame = {
    .function =
        bd_builder_add_function (builder, &(BdFunction){ add_text (), add_file (), library }),
    .category = bd_builder_add_category (builder, add_text (), BD_ROLE_OTHER),
    .tier = add_text (),
    .subcategory = add_text (),
    .window = add ("7"),
  };
  BdStackIndex root =
      bd_builder_add_stack (builder, BD_NONE, bd_builder_add_frame (builder, &frame));

  g_autoptr (BdDiagnostic) reason =
      bd_diagnostic_new (BD_REASON_FILE_UNREADABLE, plant ("@ @/@.sym"), plant_text ());

  bd_builder_warn (builder, BD_WARN_SYMBOLS_MISSING, program, reason);
  bd_builder_add_function (builder, &(BdFunction){ add ("unused function") });
  return bd_builder_add_stack (
      builder, root, bd_builder_add_plain_frame (builder, &(BdFunction){ add (unresolved) }, 0));
}

static void
add_marker (BdTrackBuilder *track, BdStringId name, const char *type, BdPayloadId payload)
{
  bd_column_append (bd_builder_get_allocator (garden.builder), &track->markers,
                    (BdMarker){ 0, MS, name, .type = add (type), BD_NONE, payload });
}

static void
add_markers (BdTrackBuilder *track)
{
  static const char *const formats[] = { "url", "file-path", "sanitized-string" };
  static const char *const indexed[] = { "@", "@", "@", "unused string" };
  BdBuilder *builder = garden.builder;
  BdStringId odd_type = add_text ();
  g_autofree char *script =
      g_strdup_printf ("{`data`:{`url`:`https://@.test/%s?@`}}", garden.last_part);

  bd_builder_add_marker_schema (
      builder, &(BdMarkerSchema){ odd_type, add_payload ("{`description`:`see https://@.test`}") });
  bd_builder_add_marker_field (builder,
                               &(BdMarkerField){ odd_type, add_text (), add_text (), add_text () });
  bd_builder_add_marker_schema (builder, &(BdMarkerSchema){ add ("T") });
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    bd_builder_add_marker_field (
        builder, &(BdMarkerField){ add ("T"), add ((char[]){ (char) ('a' + i), '\0' }), 0,
                                   add (formats[i]) });
  bd_builder_add_marker_field (
      builder, &(BdMarkerField){ add ("T"), add ("name"), 0, add ("unique-string"), TRUE });
  bd_builder_add_marker_field (
      builder, &(BdMarkerField){ add ("T"), add ("host"), 0, add ("unique-string"), TRUE });
  for (gsize i = 0; i < G_N_ELEMENTS (indexed); i++)
    bd_column_append (bd_builder_get_allocator (builder), &track->payload_strings,
                      add (plant (indexed[i])));

  add_marker (track, add_text (), "T",
              add_payload ("{`type`:`T`,`a`:`@`,`b`:`@`,`c` : [`@`,{`@`:1}],`host`:0}"));
  add_marker (track, add ("ExtensionChild"), "T", add_payload ("{`type`:`T`,`name`:1,`c`:`@`}"));
  add_marker (track, add ("shot"), "CompositorScreenshot",
              add_payload ("{`type`:`CompositorScreenshot`,`url`:2}"));
  add_marker (track, add ("Screenshot"), "", add_payload ("{`snapshot`:`@`}"));
  add_marker (track, add ("script"), "", add_payload (script));
  add_marker (
      track, add ("other"), "",
      add_payload ("{`pageTitle`:`@`,`prefValue`:`@`,`sourceText`:`@`,`urls`:[`@`,`@`],"
                   "`headers`:[{`name`:`@`,`value`:`]@`}],`https:\\/\\/@.test`:{`fileName`:`@`}}"));
}

static void
add_track (BdStackIndex stack)
{
  BdBuilder *builder = garden.builder;
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdTrackBuilder *track = bd_builder_add_track (builder);
  BdCounterBuilder *counter = bd_builder_add_counter (builder);
  BdRows *rows = bd_track_builder_add_rows (track);
  BdMetricIndex metric = bd_builder_add_metric (builder, plant_text (), BD_UNIT_OTHER);

  BdStringId pid = add_text ();

  track->tid = add_text ();
  track->process = bd_builder_add_process (builder, pid, add (plant ("Renderer (@ (2), @)")));
  track->name = add (name_after_last_part ("Worker "));
  add_markers (track);
  bd_column_append (allocator, &track->flow_events, (BdFlowEvent){ 0, 1, add_text () });
  bd_column_append (allocator, &track->spans,
                    (BdRawSpan){ 0, 4 * MS, -1, bd_builder_get_stack_frame (builder, stack),
                                 add_payload ("{`cwd`:`@/@`}") });

  bd_builder_set_metric_unit_name (builder, metric, plant_text ());
  bd_builder_take_metric_note (builder, metric,
                               bd_diagnostic_new (BD_NOTE_SAMPLES_OF_EVENT, plant_text ()));
  bd_builder_set_metric_alias (builder, metric, plant_text ());
  bd_builder_set_default_metric (builder, metric);
  bd_rows_measure_uniformly (rows, metric, 3);
  bd_column_append (allocator, &rows->stacks, stack);
  bd_column_append (allocator, &rows->times_ns, MS);
  bd_column_append (allocator, &rows->classes, add_text ());

  counter->name = add_text ();
  counter->track = 0;
  bd_column_append (allocator, &counter->times_ns, 0);
  bd_column_append (allocator, &counter->values, 1);
}

static void
add_scripts (void)
{
  BdScripts *scripts = bd_side_tables_new (&bd_scripts_type);
  guint32 texts[4];

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    texts[i] = bd_side_tables_add_name (&scripts->side, bd_slice_from_string (plant ("@")));

  bd_column_append (&scripts->side.allocator, &scripts->rows,
                    (BdScript){ texts[0], FALSE, texts[1], texts[2], texts[3] });
  bd_builder_take_side_tables (garden.builder, &scripts->side);
}

static guint32
add_heap_name (BdHeapGraph *heap, const char *text)
{
  return bd_side_tables_add_name (&heap->side, bd_slice_from_string (text));
}

static void
add_heap (void)
{
  BdHeapGraph *heap = bd_side_tables_new (&bd_heap_graph_type);
  BdAllocator *allocator = &heap->side.allocator;

  bd_column_append (allocator, &heap->types,
                    (BdObjectType){ 0, BD_OBJECT_STRING, add_heap_name (heap, plant_text ()),
                                    add_heap_name (heap, plant_text ()),
                                    add_heap_name (heap, plant ("@")), .is_root = TRUE });
  bd_column_append (allocator, &heap->objects,
                    (BdHeapObject){ 8, 0, add_heap_name (heap, plant ("@")), 1, 1 });
  bd_column_append (allocator, &heap->labels,
                    (BdReferenceLabel){ BD_REFERENCE_PROPERTY, add_heap_name (heap, plant_text ()),
                                        add_heap_name (heap, plant ("@")) });
  bd_column_append (allocator, &heap->references, (BdHeapReference){ 0, 0 });
  bd_builder_take_side_tables (garden.builder, &heap->side);
}

static BdProfile *
plant_profile (void)
{
  static const char *const last_parts[] = { "@", "@.js", "@ @", "@-é" };
  g_autoptr (BdBuilder) builder = garden.builder = bd_builder_new ();
  g_autoptr (GError) error = NULL;

  garden.n_secrets = 0;
  garden.last_part = PLANT_ANY (last_parts);
  for (gsize i = 0; i < G_N_ELEMENTS (found_texts); i++)
    found_texts[i] = plant_text ();
  cut_url = plant ("https://a.test/a/@?a");

  bd_builder_set_format (builder, "test", "Test");
  bd_builder_set_product (builder, add_text ());
  bd_builder_set_provenance (builder,
                             &(BdProvenance){ 1, add_text (), add_payload ("{`sourceURL`:`@`}") });
  bd_builder_add_page (
      builder, &(BdWebPage){ add ("7"), .url = add (plant ("@:@")), .icon = add (plant ("@")) });
  bd_builder_warn (builder, BD_WARN_SAVED_SENTENCE, plant_text ());
  bd_builder_take_warning (builder, bd_diagnostic_parse (plant ("{`code`:`future`,`new`:`/@/@`}")));
  bd_builder_take_warning (builder, bd_diagnostic_parse (plant ("{`code`:`/@/@`,`/@/@`:1}")));
  bd_builder_set_kernel_anchor (builder, plant_text (), 1);
  bd_builder_set_cause_finder (builder, find_causes);
  bd_builder_set_request_finder (builder, find_requests);
  bd_builder_set_web_event_finder (builder, find_web_events);
  bd_builder_set_gc_finder (builder, find_gcs);
  add_scripts ();
  add_heap ();
  add_track (add_stack ());

  BdProfile *profile = bd_builder_finish (builder, &error);

  g_assert_no_error (error);
  return profile;
}

static GString *
write_profile (const BdProfile *profile, const BdExporter *exporter)
{
  GString *text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (BdOutput) output;

  bd_output_init_for_string (&output, text);
  bd_export (profile, &(BdExportOptions){ exporter, BD_COMPRESSION_NONE, BD_NONE, 1 }, &output,
             NULL, &error);
  g_assert_no_error (error);
  g_assert_true (bd_output_flush (&output, NULL));
  return text;
}

static const char *
find (const GString *written, const char *text)
{
  return bd_slice_find ((BdSlice){ written->str, written->len }, text);
}

static void
assert_stripping_hides_all (const BdProfile *profile)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) stripped =
      bd_edits_apply (&(BdEdits){ .strip = STRIP_ALL }, profile, NULL, &error);

  g_assert_no_error (error);
  for (const BdExporter *const *exporter = bd_exporters; *exporter != NULL; exporter++)
    {
      g_autoptr (GString) before = write_profile (profile, *exporter);
      g_autoptr (GString) after = write_profile (stripped, *exporter);
      g_autoptr (GBytes) bytes = g_bytes_new (after->str, after->len);
      g_autoptr (BdProfile) read = bd_load_bytes (bytes, (*exporter)->id, NULL, NULL, &error);

      g_assert_nonnull (find (before, SECRET));
      g_assert_cmpstr (find (after, SECRET), ==, NULL);
      g_assert_null (find (before, "unused"));
      g_assert_null (find (after, "unused"));
      g_assert_no_error (error);
      g_assert_cmpfloat (read->metrics[read->default_metric].total, ==, 3);
    }
}

static gboolean
has_secret (JsonNode *cells, JsonArray *strings)
{
  if (cells == NULL)
    return FALSE;
  if (!JSON_NODE_HOLDS_ARRAY (cells))
    return strstr (json_array_get_string_element (strings, (guint) json_node_get_int (cells)),
                   SECRET) != NULL;

  for (guint i = 0; i < json_array_get_length (json_node_get_array (cells)); i++)
    if (has_secret (json_array_get_element (json_node_get_array (cells), i), strings))
      return TRUE;

  return FALSE;
}

static gboolean
column_has_secret (JsonObject *section,
                   const BdSchema *table,
                   const BdSchemaField *field,
                   JsonArray *strings)
{
  JsonNode *node = json_object_get_member (section, table->key);

  if (node != NULL && field->key != NULL)
    node = json_object_get_member (json_node_get_object (node), field->key);

  return has_secret (node, strings);
}

static gboolean
side_column_has_secret (const BdSideTables *tables,
                        const BdSchema *schema,
                        const BdSchemaField *field)
{
  const BdRowColumn *rows = bd_side_tables_get_rows (tables, schema);

  for (guint32 row = 0; row < rows->len; row++)
    {
      gconstpointer cell = bd_schema_get_cell (schema, field, rows->items, row);
      const char *text = field->type == BD_SCHEMA_TEXT
                             ? *(const char *const *) cell
                             : bd_interner_get (&tables->names, *(const guint32 *) cell).data;

      if (strstr (text, SECRET) != NULL)
        return TRUE;
    }

  return FALSE;
}

/* This fails for a new text or name in any side table until a secret is planted in it. */
static void
assert_all_side_columns_have_secrets (const BdProfile *profile)
{
  BD_FOR_EACH_SIDE_TYPE (type)
    {
      const BdSideTables *tables = bd_profile_get_side_tables (profile, *type, NULL);

      BD_FOR_EACH_SCHEMA (schema, tables)
        BD_FOR_EACH_FIELD (field, schema)
          if ((field->type == BD_SCHEMA_TEXT || field->type == BD_SCHEMA_NAME) &&
              !side_column_has_secret (tables, schema, field))
            g_error ("No secret is planted in %s.%s", schema->key,
                     field->key != NULL ? field->key : "");
    }
}

/* The saved form holds all the rest of a profile. So this fails for a new kind of string until a
 * secret is planted in it.
 */
static void
assert_all_columns_have_secrets (const GString *saved)
{
  static const char *const lists[] = { "threads", "series", "counters" };
  g_autoptr (JsonNode) root = json_from_string (saved->str, NULL);
  JsonObject *key = json_object_get_object_member (json_node_get_object (root), BD_SAVED_KEY);
  JsonArray *strings = json_object_get_array_member (
      json_object_get_object_member (json_node_get_object (root), "shared"), "stringArray");

  for (const BdSchema *table = bd_saved_tables; table < bd_saved_tables + BD_N_SAVED_TABLES;
       table++)
    for (const BdSchemaField *field = table->fields; field < table->fields + table->n_fields;
         field++)
      {
        if (field->type != BD_SCHEMA_STRING && field->type != BD_SCHEMA_TEXT)
          continue;

        gboolean is_planted = column_has_secret (key, table, field, strings);

        for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
          {
            JsonArray *sections = json_object_get_array_member (key, lists[i]);

            for (guint j = 0; j < json_array_get_length (sections); j++)
              is_planted |= column_has_secret (json_array_get_object_element (sections, j), table,
                                               field, strings);
          }

        if (!is_planted)
          g_error ("No secret is planted in %s.%s", table->key,
                   field->key != NULL ? field->key : "");
      }
}

static void
test_no_secret_stays (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = garden.rand = g_rand_new_with_seed (seed);
      g_autoptr (GStringChunk) texts = garden.texts = g_string_chunk_new (4096);
      g_autoptr (BdProfile) profile = plant_profile ();
      g_autoptr (GString) saved = write_profile (profile, &bd_firefox_exporter);
      g_autoptr (GBytes) bytes = g_bytes_new (saved->str, saved->len);
      g_autoptr (BdProfile) reopened = bd_load_bytes (bytes, "saved", NULL, NULL, NULL);

      for (guint i = 0; i < garden.n_secrets; i++)
        {
          g_autofree char *secret = g_strdup_printf (SECRET "%ux", i);

          g_assert_nonnull (find (saved, secret));
        }
      assert_all_columns_have_secrets (saved);
      assert_all_side_columns_have_secrets (reopened);

      /* The Firefox Profiler would upload this key uncleaned. */
      g_assert_null (strstr (find (saved, "\"" BD_SAVED_KEY "\":"), SECRET));

      assert_stripping_hides_all (profile);
      assert_stripping_hides_all (reopened);
    }
}

static void
test_texts (void)
{
  static const struct
  {
    BdTextKind kind;
    const char *text;
    const char *clean; /* NULL if it stays */
  } cases[] = {
    { BD_TEXT_FREE, "at f (https://a.test/x.js:1:2), again https://a.test/x.js:1:2",
      "at f (<URL 1>), again <URL 1>" },
    { BD_TEXT_FREE, "open “/srv/My Files/a b.txt” failed", "open “<path 1>” failed" },
    { BD_TEXT_FREE, "cc lib/a.c -O2 -g -c -I/usr/include", "cc <path 2> -O2 -g -c -I<path 3>" },
    { BD_TEXT_FREE, "for *://b.test/*", "for <URL 2>" },
    { BD_TEXT_FREE, "get \"https://b.test/a\" twice", "get \"<URL 3>\" twice" },
    { BD_TEXT_FREE, "get https://b.test/?q=\"a b\" twice", "get <URL 4>" },
    { BD_TEXT_FREE, "net/http.(*conn).serve text/html operator/ kworker/0:1 data::get a / b" },
    { BD_TEXT_FREE, "ran app.js, not myapp.js", "ran <URL 5>, not myapp.js" },
    { BD_TEXT_FREE, "render" },
    { BD_TEXT_NAME, "ParseHTML render", "ParseHTML <URL 6>" },
    { BD_TEXT_FREE, "perf record out/bin/render -v", "perf record <URL 7> -v" },
    { BD_TEXT_FREE, "gfx/render.Draw" },
    { BD_TEXT_PROCESS_NAME, "Renderer (Inbox)", "Renderer (<text 1>)" },
    { BD_TEXT_PROCESS_NAME, "Renderer (<text 9>)" },
    { BD_TEXT_PROCESS_NAME, "python (GPU 0)" },
    { BD_TEXT_FILE_NAME, "[vdso]" },
    { BD_TEXT_FREE, "libc.so.6+0x10" },
  };
  g_autoptr (BdProfile) profile = bd_test_load (
      "[{`ph`:`X`,`name`:`a`,`ts`:0,`dur`:1,`args`:{`urls`:[`https://c.test/app.js?v=1`,`https://c.test/render`],`path`:`/usr/lib/libc.so.6`}}]");
  g_autoptr (BdScrubber) scrubber = bd_scrubber_new (profile, STRIP_ALL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) clean = g_string_new (NULL);

      bd_scrubber_scrub (scrubber, cases[i].kind, bd_slice_from_string (cases[i].text), clean);
      g_assert_cmpstr (clean->str, ==, cases[i].clean != NULL ? cases[i].clean : cases[i].text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/strip/texts", test_texts);
  g_test_add_func ("/strip/no-secret-stays", test_no_secret_stays);
  return g_test_run ();
}
