#include "formats/common/bd-arguments.h"
#include "io/json/bd-json-path.h"

#define KEY(text) bd_slice_from_string (text)

static void
test_types (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdArguments) arguments = bd_arguments_new (builder);

  g_assert_cmpuint (bd_arguments_store (arguments), ==, 0);
  bd_arguments_add_uint (arguments, KEY ("large"), G_MAXUINT64);
  bd_arguments_begin_array (arguments, KEY ("items"));
  bd_arguments_add_int (arguments, BD_SLICE_EMPTY, -1);
  bd_arguments_add_uint (arguments, BD_SLICE_EMPTY, 2);
  bd_arguments_end_array (arguments);
  bd_arguments_add_boolean (arguments, KEY ("flag"), TRUE);
  bd_arguments_add_text (arguments, KEY ("text"), KEY ("7"));

  g_autofree char *json =
      bd_slice_dup (bd_builder_get_payload (builder, bd_arguments_store (arguments)));

  g_assert_cmpstr (g_strdelimit (json, "\"", '\''), ==,
                   "{'large':18446744073709551615,'items':[-1,2],'flag':true,'text':'7'}");
  g_assert_cmpint (bd_arguments_get_int (arguments, "large", 5), ==, 5);
  g_assert_cmpint (bd_arguments_get_int (arguments, "text", 5), ==, 5);
  g_assert_cmpint (bd_arguments_get_int (NULL, "text", 5), ==, 5);
  g_assert_cmpuint (bd_arguments_get_text (arguments, "flag").len, ==, 0);
}

/* What an importer reads back is what the profile's payload says, however long that is. */
static void
test_payload_agrees (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdArguments) arguments = bd_arguments_new (builder);

  for (guint round = 0; round < 100; round++)
    {
      gint64 number = (gint64) ((guint64) g_rand_int (rand) << 32) / (1 + g_rand_int (rand) % 1000);
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint n = g_rand_int (rand) % (round % 20 == 0 ? 100000 : 20); n > 0; n--)
        g_string_append_unichar (text, 1 + g_rand_int (rand) % 0x100);

      bd_arguments_reset (arguments);
      bd_arguments_add_text (arguments, KEY ("comm"), KEY (text->str));
      bd_arguments_add_int (arguments, KEY ("c"), number);

      BdSlice payload = bd_builder_get_payload (builder, bd_arguments_store (arguments));
      g_autofree char *stored = bd_json_path_dup_string (payload, "comm");

      g_assert_cmpstr (stored, ==, text->str);
      g_assert_true (bd_slice_is (bd_arguments_get_text (arguments, "comm"), text->str));
      g_assert_cmpint (bd_json_path_get_int (payload, "c", 0), ==, number);
      g_assert_cmpint (bd_arguments_get_int (arguments, "c", 0), ==, number);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/arguments/types", test_types);
  g_test_add_func ("/arguments/payload-agrees", test_payload_agrees);
  return g_test_run ();
}
