#include "base/bd-swar-word.h"

/* Digits, and the bytes next to them or that could carry into a neighbour. */
static void
fill_randomly (GRand *rand, char *text, gsize size)
{
  static const char others[] = "/:\"#!\xb0\xb9\xff\x80\xa2";

  for (gsize i = 0; i < size; i++)
    text[i] = g_rand_int_range (rand, 0, 8) > 0 ? (char) g_rand_int_range (rand, '0', '9' + 1)
                                                : others[g_rand_int_range (rand, 0, sizeof others)];
}

static void
test_against_bytes (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 100000; round++)
    {
      char text[2 * BD_SWAR_WORD_BYTES];
      guint64 expected = 0;
      guint64 value;
      guint n_digits = 0;

      fill_randomly (rand, text, sizeof text);
      for (; n_digits < sizeof text && g_ascii_isdigit (text[n_digits]); n_digits++)
        expected = expected * 10 + (guint64) (text[n_digits] - '0');

      g_assert_cmpuint (bd_swar_word_scan_decimal (text, &value), ==, n_digits);
      g_assert_cmpuint (value, ==, expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/word/against-bytes", test_against_bytes);
  return g_test_run ();
}
