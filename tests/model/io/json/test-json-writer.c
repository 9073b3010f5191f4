#include <json-glib/json-glib.h>
#include <math.h>

#include "io/json/bd-json-writer.h"

typedef struct
{
  GString *text;
  BdOutput output;
  BdJsonWriter json;
} Fixture;

static void
set_up (Fixture *self, gconstpointer data)
{
  self->text = g_string_new (NULL);
  bd_output_init_for_string (&self->output, self->text);
  self->json = bd_json_writer (&self->output);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  bd_output_clear (&self->output);
  g_string_free (self->text, TRUE);
}

static const char *
get_text (Fixture *self)
{
  g_assert_true (bd_output_flush (&self->output, NULL));
  return self->text->str;
}

static void
test_structure (Fixture *self, gconstpointer data)
{
  self->json.line_depth = 2;
  bd_json_writer_begin_object (&self->json, NULL);
  bd_json_writer_begin_array (&self->json, "empty");
  bd_json_writer_end_array (&self->json);
  bd_json_writer_begin_array (&self->json, "rows");
  bd_json_writer_begin_object (&self->json, NULL);
  bd_json_writer_add_boolean (&self->json, "a", TRUE);
  bd_json_writer_add_string (&self->json, "b", NULL);
  bd_json_writer_end_object (&self->json);
  bd_json_writer_add_raw (&self->json, NULL, bd_slice_from_string ("[1]"));
  bd_json_writer_end_array (&self->json);
  bd_json_writer_end_object (&self->json);

  g_assert_cmpstr (
      get_text (self), ==,
      "{\n  \"empty\":[],\n  \"rows\":[\n    {\"a\":true,\"b\":null},\n    [1]\n  ]\n}");
}

static void
test_numbers (Fixture *self, gconstpointer data)
{
  bd_json_writer_add_int (&self->json, NULL, G_MININT64);
  bd_json_writer_add_uint (&self->json, NULL, G_MAXUINT64);
  bd_json_writer_add_scaled (&self->json, NULL, -1500, 6);
  bd_json_writer_add_scaled (&self->json, NULL, 0, 6);
  bd_json_writer_add_scaled (&self->json, NULL, 20000000, 6);
  bd_json_writer_add_double (&self->json, NULL, 0.1);
  bd_json_writer_add_double (&self->json, NULL, 1e-7);
  bd_json_writer_add_double (&self->json, NULL, NAN);

  g_assert_cmpstr (get_text (self), ==,
                   "-9223372036854775808,18446744073709551615,-0.0015,0,20,0.1,1e-07,null");
}

static void
test_doubles_read_back (Fixture *self, gconstpointer data)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 20000; i++)
    {
      double digits = i % 2 == 0 ? (gint32) g_rand_int (rand) : g_rand_double (rand);
      double value = digits / pow (10, g_rand_int_range (rand, -20, 20));

      self->json = bd_json_writer (&self->output);
      g_string_truncate (self->text, 0);
      bd_json_writer_add_double (&self->json, NULL, value);
      g_assert_cmpfloat (g_ascii_strtod (get_text (self), NULL), ==, value);
    }
}

static void
test_escapes (Fixture *self, gconstpointer data)
{
  static const char text[] = "\"\\\n\0\x7fé\xff\xe2\x80";

  bd_json_writer_add_slice (&self->json, NULL, (BdSlice){ text, sizeof text - 1 });
  g_assert_cmpstr (get_text (self), ==, "\"\\\"\\\\\\n\\u0000\\u007fé\\ufffd\\ufffd\\ufffd\"");
}

static void
test_strings_read_back (Fixture *self, gconstpointer data)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 50000; i++)
    g_string_append_unichar (text, (gunichar) g_rand_int_range (rand, 1, i % 2 ? 0x100 : 0x2100));
  for (int i = 0; i < 2 * BD_OUTPUT_BUFFER_BYTES; i++)
    g_string_append_c (text, 'x');
  bd_json_writer_add_string (&self->json, NULL, text->str);

  g_autoptr (JsonNode) node = json_from_string (get_text (self), NULL);

  g_assert_cmpstr (json_node_get_string (node), ==, text->str);
}

static gboolean
refuse (BdSlice bytes, gpointer n_calls, GError **error)
{
  ++*(int *) n_calls;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "full");
  return FALSE;
}

static void
test_failure_is_sticky (void)
{
  g_auto (BdOutput) output = { 0 };
  g_autoptr (GError) error = NULL;
  int n_calls = 0;

  bd_output_init (&output, refuse, &n_calls);
  bd_output_repeat (&output, 'x', 3 * BD_OUTPUT_BUFFER_BYTES);

  g_assert_false (bd_output_flush (&output, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  g_assert_cmpint (n_calls, ==, 1);
}

static void
add_test (const char *path, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test ("/json-writer/structure", test_structure);
  add_test ("/json-writer/numbers", test_numbers);
  add_test ("/json-writer/doubles-read-back", test_doubles_read_back);
  add_test ("/json-writer/escapes", test_escapes);
  add_test ("/json-writer/strings-read-back", test_strings_read_back);
  g_test_add_func ("/output/failure-is-sticky", test_failure_is_sticky);
  return g_test_run ();
}
