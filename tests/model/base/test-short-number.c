#include "base/bd-number.h"
#include "base/bd-short-number.h"

static void
append_digits (GString *text, GRand *rand, int max_digits)
{
  /* Many nines and fives bring out carries and rounding. */
  for (int n = g_rand_int_range (rand, 1, max_digits + 1); n > 0; n--)
    g_string_append_c (text, "01234567899999550"[g_rand_int_range (rand, 0, 17)]);
}

static void
test_agrees_with_general_parser (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint i = 0; i < 50000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      guint64 value;
      gint64 expected;

      append_digits (text, rand, 8);
      if (i % 4 != 0)
        append_digits (g_string_append_c (text, '.'), rand, 24);
      g_string_append_printf (text, ",%040d", 7);

      gsize used = bd_number_scan_scaled ((BdSlice){ text->str, text->len }, 6, &expected);

      g_assert_true (bd_short_number_scan_millionths (text->str, &value) == text->str + used);
      g_assert_cmpint (value, ==, expected);
    }
}

static void
test_declines (void)
{
  static const char cases[][BD_SHORT_NUMBER_BYTES] = { "-1", ".5", "1.,", " 1", "null" };
  guint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_null (bd_short_number_scan_millionths (cases[i], &value));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/short-number/agrees-with-general-parser", test_agrees_with_general_parser);
  g_test_add_func ("/short-number/declines", test_declines);

  return g_test_run ();
}
