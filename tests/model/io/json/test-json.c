#include <json-glib/json-glib.h>
#include <math.h>

#include "base/bd-number.h"
#include "bd-test.h"
#include "io/json/bd-json-path.h"
#include "io/json/bd-json.h"

static void
append_random_string (GString *out, GRand *rand)
{
  static const char *const pieces[] = {
    "a",       "key",
    "\\\"",    "\\\\",
    "\\n",     "\\/",
    "{",       "]",
    "[}",      ",",
    ":",       "\\u00e9",
    "\\u20ac", "é",
    " ",       "\\ud83d\\ude00",
    "\\t",     "0123456789abcdefghijklmnopqrstuvwxyz",
  };

  g_string_append_c (out, '"');
  for (int n = g_rand_int_range (rand, 0, 9); n > 0; n--)
    g_string_append (out, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);
  g_string_append_c (out, '"');
}

static void
append_random_value (GString *out, GRand *rand, int depth)
{
  static const char *const atoms[] = {
    "null", "true", "false", "0", "-17", "3.25", "1.5e3", "-2.5E-2", "123456789012", "0.000125",
  };
  static const char *const spaces[] = { "", "", "", " ", "\r\n\t " };
  int kind = g_rand_int_range (rand, depth == 0 ? 2 : 0, depth < 5 ? 4 : 2);

  g_string_append (out, spaces[g_rand_int_range (rand, 0, G_N_ELEMENTS (spaces))]);
  if (kind == 0)
    g_string_append (out, atoms[g_rand_int_range (rand, 0, G_N_ELEMENTS (atoms))]);
  else if (kind == 1)
    append_random_string (out, rand);
  else
    {
      g_string_append_c (out, kind == 2 ? '[' : '{');
      for (int i = 0, n = g_rand_int_range (rand, 0, 6); i < n; i++)
        {
          g_string_append (out, i > 0 ? "," : "");
          if (kind == 3)
            g_string_append_printf (out, "\"k\\u0041%d\"%s:", i, i % 2 ? " " : "");
          append_random_value (out, rand, depth + 1);
        }
      g_string_append_c (out, kind == 2 ? ']' : '}');
    }
  g_string_append (out, spaces[g_rand_int_range (rand, 0, G_N_ELEMENTS (spaces))]);
}

static void
assert_slice (BdSlice actual, const char *expected)
{
  g_assert_cmpmem (actual.data, actual.len, expected, strlen (expected));
}

/* Reads a value, or now and then skips it, and compares it with json-glib's. */
static void
assert_reads_as (BdJson *json, JsonNode *expected, GRand *rand)
{
  BdSlice key;
  guint n = 0;

  if (g_rand_int_range (rand, 0, 6) == 0)
    bd_json_skip (json);
  else if (JSON_NODE_HOLDS_ARRAY (expected))
    {
      g_assert_true (bd_json_enter_array (json));
      while (bd_json_next_element (json))
        assert_reads_as (json, json_array_get_element (json_node_get_array (expected), n++), rand);
      g_assert_cmpuint (n, ==, json_array_get_length (json_node_get_array (expected)));
    }
  else if (JSON_NODE_HOLDS_OBJECT (expected))
    {
      g_assert_true (bd_json_enter_object (json));
      for (; bd_json_next_member (json, &key); n++)
        {
          g_autofree char *name = bd_slice_dup (key);

          assert_reads_as (json, json_object_get_member (json_node_get_object (expected), name),
                           rand);
        }
      g_assert_cmpuint (n, ==, json_object_get_size (json_node_get_object (expected)));
    }
  else if (JSON_NODE_HOLDS_NULL (expected))
    g_assert_cmpint (bd_json_read_int (json, 42), ==, 42);
  else if (json_node_get_value_type (expected) == G_TYPE_STRING)
    assert_slice (bd_json_read_string (json), json_node_get_string (expected));
  else if (json_node_get_value_type (expected) == G_TYPE_BOOLEAN)
    g_assert_cmpint (bd_json_read_boolean (json), ==, json_node_get_boolean (expected));
  else
    g_assert_cmpfloat (bd_json_read_double (json, NAN), ==, json_node_get_double (expected));
}

static BdInput *
open_text (const char *text, gsize len, gsize window_bytes)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, len);

  return bd_input_new (bd_byte_source_new_for_bytes (bytes),
                       &(BdInputOptions){ .window_bytes = window_bytes });
}

static void
test_agrees_with_json_glib (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int round = 0; round < 500; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      append_random_value (text, rand, 0);

      g_autoptr (JsonNode) expected = json_from_string (text->str, NULL);

      g_assert_nonnull (expected);
      for (const BdJsonScanner *const *scanner = bd_json_scanner_list (); *scanner; scanner++)
        {
          g_autoptr (BdInput) input =
              open_text (text->str, text->len, (gsize) 1 << g_rand_int_range (rand, 0, 11));
          g_auto (BdJson) json;

          bd_json_init (&json, input);
          json.scanner = *scanner;
          assert_reads_as (&json, expected, rand);
          bd_json_expect_end (&json);
          g_assert_no_error (input->error);
        }
    }
}

static void
test_scanners_agree_on_any_bytes (void)
{
  static const char alphabet[] = "\"\\\\[]{}aaaa \xff";
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  const BdJsonScanner *const *scanners = bd_json_scanner_list ();
  char text[300 + BD_INPUT_PADDING];

  for (int round = 0; round < 20000; round++)
    {
      const char *end = text + g_rand_int_range (rand, 0, 300);
      BdJsonNesting start = { (guint64) g_rand_int_range (rand, 1, 12), g_rand_boolean (rand) };
      BdJsonNesting expected = start;

      for (gsize i = 0; i < sizeof text; i++)
        text[i] = alphabet[g_rand_int_range (rand, 0, sizeof alphabet)];

      /* JSON has no backslash outside a string, so there the scanners may differ. */
      gboolean in_string = start.in_string;

      for (gsize i = 0; i < sizeof text; i++)
        if (text[i] == '"')
          in_string = !in_string;
        else if (text[i] == '\\' && in_string)
          i++;
        else if (text[i] == '\\')
          text[i] = 'b';

      const char *stop = scanners[0]->close_brackets (text, end, &expected);

      for (gsize i = 1; scanners[i] != NULL; i++)
        {
          BdJsonNesting actual = start;

          g_assert_true (scanners[i]->close_brackets (text, end, &actual) == stop);
          g_assert_cmpuint (actual.depth, ==, expected.depth);
          if (actual.depth > 0)
            g_assert_cmpmem (&actual, sizeof actual, &expected, sizeof expected);
          g_assert_true (scanners[i]->find_quote (text, end) ==
                         scanners[0]->find_quote (text, end));
        }
    }
}

static void
read_any (BdJson *json)
{
  BdJsonKind kind = bd_json_peek (json);
  BdSlice key;

  if (kind == BD_JSON_ARRAY && bd_json_enter_array (json))
    while (bd_json_next_element (json))
      read_any (json);
  else if (kind == BD_JSON_OBJECT && bd_json_enter_object (json))
    while (bd_json_next_member (json, &key))
      read_any (json);
  else if (kind == BD_JSON_NUMBER)
    bd_json_read_double (json, 0);
  else
    bd_json_read_text (json);
}

static GError *
find_fault (const char *text, gsize len)
{
  g_autoptr (BdInput) input = open_text (text, len, 4);
  g_auto (BdJson) json;

  bd_json_init (&json, input);
  read_any (&json);
  bd_json_expect_end (&json);
  return g_steal_pointer (&input->error);
}

static void
test_every_cut_is_noticed (void)
{
  const char *text = "{\"a\\n\": [1.5e3, true, null, \"x\\u00e9\", {}], \"b\": false}";

  g_assert_null (find_fault (text, strlen (text)));
  for (gsize len = 0; len < strlen (text); len++)
    {
      g_autoptr (GError) error = find_fault (text, len);

      g_assert_error (error, BD_ERROR, BD_ERROR_CUT_SHORT);
    }
}

static void
test_faults_name_their_place (void)
{
  static const char *const cases[][2] = {
    { "[1 2]", "byte 3: expected a comma" },
    { "{\"a\" 1}", "byte 5: expected a colon" },
    { "{a: 1}", "byte 1: expected a key" },
    { "[1,]", "byte 3: expected" },
    { "[1e999]", "byte 1: expected a number" },
    { "[] x", "byte 3: expected the end" },
    { "[nul]", "byte 1: expected" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = find_fault (cases[i][0], strlen (cases[i][0]));

      g_assert_error (error, BD_ERROR, BD_ERROR_MALFORMED);
      if (!g_str_has_prefix (error->message, cases[i][1]))
        g_error ("%s gives '%s'", cases[i][0], error->message);
    }
}

static void
test_bare_backslashes (void)
{
  static const char *const cases[][2] = {
    { "\"lib\\utils\\new.py\"", "lib\\utils\\new.py" },
    { "\"C:\\temp\\app\"", "C:\\temp\\app" },
    { "\"\\u00e\"", "\\u00e" },
    { "\"C:\\\\app\\n\"", "C:\\app\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      char padded[32 + BD_INPUT_PADDING] = { 0 };
      BdSlice json = { padded, g_strlcpy (padded, cases[i][0], sizeof padded) };
      g_autofree char *text = bd_json_path_dup_string (json, "");

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

static void
test_scaled_numbers_are_exact (void)
{
  static const struct
  {
    const char *text;
    guint decimals;
    gint64 value;
  } cases[] = {
    { "1766650000123456.789", 3, 1766650000123456789 },
    { "-0.0000015", 6, -2 },
    { "1.4e-6", 6, 1 },
    { "2.5e3", 0, 2500 },
    { "0.30000000000000004441", 6, 300000 },
    { "9223372036854775807", 0, G_MAXINT64 },
    { "0e999999999999", 3, 0 },
  };
  gint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      BdSlice text = bd_slice_from_string (cases[i].text);

      g_assert_cmpuint (bd_number_scan_scaled (text, cases[i].decimals, &value), ==, text.len);
      g_assert_cmpint (value, ==, cases[i].value);
    }

  g_assert_cmpuint (bd_number_scan_scaled (bd_slice_from_string ("1e13"), 6, &value), ==, 0);
  g_assert_cmpuint (bd_number_scan_scaled (bd_slice_from_string ("-"), 0, &value), ==, 0);
}

static void
test_doubles_match_strtod (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int round = 0; round < 20000; round++)
    {
      g_autofree char *text = g_strdup_printf ("%.*g", g_rand_int_range (rand, 1, 20),
                                               g_rand_double_range (rand, -1, 1) *
                                                   pow (10, g_rand_int_range (rand, -30, 30)));
      double value = 0;

      g_assert_cmpuint (bd_number_scan_double (bd_slice_from_string (text), &value), ==,
                        strlen (text));
      g_assert_cmpfloat (value, ==, g_ascii_strtod (text, NULL));
    }
}

static void
test_paths (void)
{
  static const char text[200] = "{\"skip\": [{\"id\": 1}], \"data\": {\"id\": \"7\", \"t\": 1.5, "
                                "\"url\": \"a\\u00e9\", \"on\": true, \"no\": null}}";
  BdSlice json = bd_slice_from_string (text);
  g_autofree char *url = bd_json_path_dup_string (json, "data.url");

  g_assert_cmpstr (url, ==, "aé");
  g_assert_cmpint (bd_json_path_get_int (json, "data.id", -1), ==, 7);
  g_assert_cmpint (bd_json_path_get_scaled (json, "data.t", 3, -1), ==, 1500);
  g_assert_true (bd_json_path_get_boolean (json, "data.on"));
  g_assert_cmpint (bd_json_path_get_int (json, "data.no", -1), ==, -1);
  g_assert_cmpint (bd_json_path_get_int (json, "skip.id", -1), ==, -1);
  assert_slice (bd_json_path_find (json, "skip"), "[{\"id\": 1}]");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func ("/json/scanners-agree-on-any-bytes", test_scanners_agree_on_any_bytes);
  g_test_add_func ("/json/every-cut-is-noticed", test_every_cut_is_noticed);
  g_test_add_func ("/json/faults-name-their-place", test_faults_name_their_place);
  g_test_add_func ("/json/scaled-numbers-are-exact", test_scaled_numbers_are_exact);
  g_test_add_func ("/json/doubles-match-strtod", test_doubles_match_strtod);
  g_test_add_func ("/json/paths", test_paths);
  g_test_add_func ("/json/bare-backslashes", test_bare_backslashes);

  return g_test_run ();
}
