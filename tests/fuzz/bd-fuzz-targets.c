#include "bd-fuzz.h"

#include "edit/bd-labelling.h"
#include "edit/packets/bd-capture-join.h"
#include "formats/bd-head.h"
#include "formats/bd-importer.h"
#include "formats/bd-load.h"
#include "io/bd-decode.h"
#include "io/json/bd-json-leaves.h"
#include "io/json/bd-json-path.h"
#include "paint/bd-screenshot.h"
#include "profile/bd-packet-log.h"
#include "symbols/bd-symbolicate.h"

/* Far less than the default, so that small inputs meet the window's edges too. */
#define WINDOW_BYTES 1024

#define MAX_DECODED_BYTES (1 << 20)

static gboolean
load_and_analyse (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) recorded = bd_load_bytes (
      bytes, "input", &(BdLoadOptions){ .window_bytes = WINDOW_BYTES }, NULL, &error);

  g_assert_true ((recorded == NULL) == (error != NULL));
  if (recorded == NULL)
    return FALSE;

  g_autoptr (BdSymbolSearch) search = bd_symbol_search_new (NULL, BD_SYMBOL_SEARCH_LOCAL);
  g_autoptr (BdProfile) profile = bd_symbolicate (recorded, search, NULL, &error);

  g_assert_no_error (error);
  bd_fuzz_analyse (profile);
  return TRUE;
}

static gboolean
is_for_importer (GBytes *bytes, const BdImporter *importer)
{
  BdSlice start = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };

  /* A zstd header may ask for a window of 2 GiB, which only the target `encodings` allows for. */
  if (bd_slice_has_prefix (start, "\x28\xb5\x2f\xfd"))
    return FALSE;

  g_autoptr (BdByteSource) source =
      bd_byte_source_decode (bd_byte_source_new_for_bytes (bytes), NULL);
  BdHeadFindings findings;

  return source != NULL && bd_head_choose_importer (&source, &findings, NULL) == importer;
}

/* Reads one value, or enters it and notes in @open whether it is an object. */
static void
read_json_value (BdJson *json, GByteArray *open)
{
  BdJsonKind kind = bd_json_peek (json);
  guint8 is_object = kind == BD_JSON_OBJECT;

  if (kind == BD_JSON_OBJECT || kind == BD_JSON_ARRAY)
    {
      bd_json_peek_container (json, 64);
      if (is_object ? bd_json_enter_object (json) : bd_json_enter_array (json))
        g_byte_array_append (open, &is_object, 1);
    }
  else if (kind == BD_JSON_STRING)
    bd_json_read_string (json);
  else if (kind == BD_JSON_BOOLEAN)
    bd_json_read_boolean (json);
  else if (open->len % 3 == 0)
    bd_json_read_scaled (json, 6, 0);
  else if (open->len % 3 == 1)
    bd_json_read_double (json, 0);
  else
    bd_json_read_int (json, 0);
}

/* Returns where the document ends, or -1. */
static gint64
read_json (GBytes *bytes, gsize window_bytes)
{
  g_autoptr (BdInput) input = bd_input_new (bd_byte_source_new_for_bytes (bytes),
                                            &(BdInputOptions){ .window_bytes = window_bytes });
  g_autoptr (GByteArray) open = g_byte_array_new ();
  g_auto (BdJson) json;
  BdSlice key;

  bd_json_init (&json, input);
  read_json_value (&json, open);
  while (open->len > 0)
    if (open->data[open->len - 1] ? bd_json_next_member (&json, &key)
                                  : bd_json_next_element (&json))
      read_json_value (&json, open);
    else
      g_byte_array_set_size (open, open->len - 1);

  return bd_json_failed (&json) ? -1 : (gint64) bd_input_get_offset (input);
}

static gboolean
check_leaf (const BdJsonLeaf *leaf, gpointer data)
{
  g_assert_true (g_utf8_validate (leaf->text, -1, NULL));
  return FALSE;
}

static gboolean
parse_json (GBytes *bytes)
{
  gsize size = g_bytes_get_size (bytes);
  g_autofree char *padded = g_malloc0 (size + BD_INPUT_PADDING + 1);
  BdSlice text = { padded, size };
  gint64 end = read_json (bytes, WINDOW_BYTES);

  g_assert_cmpint (read_json (bytes, 3), ==, end);

  if (size > 0)
    memcpy (padded, g_bytes_get_data (bytes, NULL), size);
  bd_json_visit_leaves (text, check_leaf, NULL);
  bd_json_path_get_scaled (text, "data.time", 3, 0);
  g_free (bd_json_path_dup_string (text, "data.url"));

  /* Skipping a value must end where reading it does. */
  BdSlice skipped = bd_json_path_find (text, "");

  if (end >= 0 && skipped.len > 0)
    g_assert_cmpint (bd_slice_end (skipped) - padded, ==, end);

  return end >= 0;
}

static gboolean
parse_encodings (GBytes *bytes)
{
  g_autoptr (BdByteSource) source =
      bd_byte_source_decode (bd_byte_source_new_for_bytes (bytes), NULL);
  g_autofree char *decoded = g_malloc (MAX_DECODED_BYTES);
  gsize size;

  return source != NULL &&
         bd_byte_source_read_fully (source, decoded, MAX_DECODED_BYTES, &size, NULL);
}

static gboolean
parse_labels (GBytes *bytes)
{
  static const char stacks[] = "main;mozilla::dom::Element_Binding::set_innerHTML(JSContext*);f 3\n"
                               "main;blink::V8Element::InnerHTMLAttributeSetter;a::b<int>::c 2\n";
  g_autoptr (GBytes) folded = g_bytes_new_static (stacks, strlen (stacks));
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  g_autoptr (BdLabelRules) rules =
      bd_label_rules_parse ("input", size > 0 ? (BdSlice){ text, size } : BD_SLICE_EMPTY, NULL);

  if (rules == NULL)
    return FALSE;

  g_autoptr (BdProfile) plain = bd_load_bytes (folded, "stacks", NULL, NULL, NULL);
  g_autoptr (BdProfile) labelled = bd_labelling_apply (plain, rules, NULL);

  g_assert_cmpfloat (labelled->metrics[0].total, ==, plain->metrics[0].total);
  return TRUE;
}

/* The events of a request that is sent at 124 ms, and whose response is seen from 187 to 272. */
#define REQUEST(url, protocol)                                                                     \
  "{\"ph\":\"I\",\"name\":\"ResourceSendRequest\",\"ts\":100000,\"pid\":1,\"tid\":1,"              \
  "\"args\":{\"data\":{\"requestId\":\"" url "\",\"url\":\"" url "\"}}},"                          \
  "{\"ph\":\"I\",\"name\":\"ResourceReceiveResponse\",\"ts\":188000,\"pid\":1,\"tid\":1,"          \
  "\"args\":{\"data\":{\"requestId\":\"" url "\",\"protocol\":\"" protocol "\","                   \
  "\"responseTime\":1700000000187,\"timing\":{\"requestTime\":0.1,\"sendStart\":24,"               \
  "\"sendEnd\":30,\"receiveHeadersStart\":87}}}},"                                                 \
  "{\"ph\":\"I\",\"name\":\"ResourceFinish\",\"ts\":273000,\"pid\":1,\"tid\":1,"                   \
  "\"args\":{\"data\":{\"requestId\":\"" url "\",\"encodedDataLength\":100,"                       \
  "\"finishTime\":0.272}}}"

static void
check_pieces (const BdPacketLog *log, const BdExchange *exchange)
{
  BdPacketSplit split = { 0 };
  gint64 total_ns = 0;

  bd_packet_split_add (&split, log, exchange, BD_RANGE_ALL);
  for (BdPacketPart part = 0; part < BD_N_PACKET_PARTS; part++)
    total_ns += split.parts_ns[part];

  g_assert_cmpint (total_ns, ==, exchange->range.end_ns - exchange->range.start_ns);
  g_assert_true (exchange->carrier == BD_CARRIER_SHARED ||
                 (exchange->server_wait_ns >= 0 && exchange->bytes_down > 0));
}

/* It is accepted if it has the packets of one of these requests. */
static gboolean
parse_capture (GBytes *bytes)
{
  static const char events[] = "[" REQUEST ("http://10.0.0.2/rows", "http/1.1") "," REQUEST (
      "https://shop.test/", "http/1.1") "," REQUEST ("https://[fd00::2]:8443/", "h2") "]";
  g_autoptr (GBytes) text = g_bytes_new_static (events, strlen (events));
  g_autoptr (BdProfile) plain = bd_load_bytes (text, "trace", NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) joined =
      bd_capture_join (plain, bd_byte_source_new_for_bytes (bytes),
                       &(BdInputOptions){ .window_bytes = WINDOW_BYTES }, &error);
  const BdPacketLog *log = joined != NULL ? bd_packet_log_get (joined) : NULL;
  gboolean has_match = FALSE;

  g_assert_true ((joined == NULL) == (error != NULL));
  for (guint32 i = 0; log != NULL && i < log->exchanges.len; i++)
    if (bd_exchange_is_matched (&log->exchanges.items[i]))
      {
        check_pieces (log, &log->exchanges.items[i]);
        has_match = TRUE;
      }

  return has_match;
}

/* The input is the JPEG itself, since a change to its Base64 would seldom keep the rest in place.
 */
static gboolean
parse_screenshot (GBytes *bytes)
{
  gsize size;
  const guchar *jpeg = g_bytes_get_data (bytes, &size);
  g_autofree char *base64 = g_base64_encode (jpeg, size);
  int height = 1 + (int) (size % 200);
  cairo_surface_t *image = bd_screenshot_decode (bd_slice_from_string (base64), height);

  /* A trace may also have text that is no Base64 at all. */
  cairo_surface_destroy (bd_screenshot_decode ((BdSlice){ (const char *) jpeg, size }, height));
  if (image == NULL)
    return FALSE;

  g_assert_cmpint (cairo_image_surface_get_height (image), ==, height);
  cairo_surface_destroy (image);
  return TRUE;
}

const BdFuzzTarget bd_fuzz_targets[] = {
  { "chrome-trace", &bd_chrome_trace_importer },
  { "cpuprofile", &bd_cpuprofile_importer },
  { "dhat", &bd_dhat_importer },
  { "etl", &bd_etl_importer },
  { "firefox-processed", &bd_firefox_importer },
  { "firefox-raw", &bd_firefox_importer },
  { "folded", &bd_folded_importer },
  { "heapprofile", &bd_heapprofile_importer },
  { "heapsnapshot", &bd_heapsnapshot_importer },
  { "heaptrack", &bd_heaptrack_importer },
  { "jfr", &bd_jfr_importer },
  { "nettrace", &bd_nettrace_importer },
  { "json-slabs", &bd_json_slabs_importer },
  { "perf-data", &bd_perf_data_importer },
  { "perf-script", &bd_perf_script_importer },
  { "perfetto", &bd_perfetto_importer },
  { "pprof", &bd_pprof_importer },
  { "probe", &bd_chrome_trace_importer },
  { "saved", &bd_firefox_importer },
  { "simpleperf", &bd_simpleperf_importer },
  { "speedscope", &bd_speedscope_importer },
  { "breakpad", .parse = bd_fuzz_parse_breakpad },
  { "capture", .parse = parse_capture },
  { "encodings", .parse = parse_encodings },
  { "jitdump", .parse = bd_fuzz_parse_jitdump },
  { "json", .parse = parse_json },
  { "kallsyms", .parse = bd_fuzz_parse_kallsyms },
  { "labels", .parse = parse_labels },
  { "macho", .parse = bd_fuzz_parse_macho },
  { "msvc-name", .parse = bd_fuzz_parse_msvc_name },
  { "pdb", .parse = bd_fuzz_parse_pdb },
  { "perf-map", .parse = bd_fuzz_parse_perf_map },
  { "screenshot", .parse = parse_screenshot },
  { "sidecar", .parse = bd_fuzz_parse_sidecar },
  { "source-map", .parse = bd_fuzz_parse_source_map },
  { NULL },
};

gboolean
bd_fuzz_target_run (const BdFuzzTarget *self, GBytes *bytes)
{
  if (self->parse != NULL)
    return self->parse (bytes);

  /* Almost any text passes for folded stacks, and every target would drift there. */
  return is_for_importer (bytes, self->importer) && load_and_analyse (bytes);
}
