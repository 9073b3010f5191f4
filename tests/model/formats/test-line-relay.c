#include "formats/common/bd-lines.h"

typedef struct
{
  GString *text;
  guint64 n_lines;
} Echo;

static void
echo_line (BdSlice line, guint64 number, gpointer data)
{
  Echo *echo = data;

  g_assert_cmpuint (number, ==, ++echo->n_lines);
  g_string_append_c (g_string_append_len (echo->text, line.data, (gssize) line.len), '\n');
}

/* Stretches of empty lines and of usual ones, and a few lines longer than a batch. */
static GString *
make_text (GRand *rand)
{
  GString *text = g_string_new (NULL);

  for (int stretch = 0; stretch < 9; stretch++)
    {
      int max_len = stretch % 3 == 0 ? 2 : 150;

      for (int i = 0; i < 15000; i++)
        g_string_append_printf (text, "%.*d\n", g_rand_int_range (rand, 0, max_len), i % 2 * i);
      if (stretch % 2 == 0)
        g_string_append_printf (text, "%*d\n", 256 * 1024 - 2 + stretch / 2, stretch);
    }

  return text;
}

static void
test_lines_arrive_in_order (gconstpointer tail)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GString) lines = make_text (rand);
  g_autofree char *text = g_strconcat (lines->str, "last\n", tail, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (BdInput) input = bd_input_new (bd_byte_source_new_for_bytes (bytes), NULL);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (GString) echoed = g_string_new (NULL);
  BdSlice rest = BD_SLICE_EMPTY;

  bd_relay_lines (input, builder, echo_line, &(Echo){ echoed }, &rest);
  g_assert_true (bd_slice_is (rest, tail));
  g_string_append (echoed, tail);
  g_assert_true (g_str_equal (echoed->str, text));
}

int
main (int argc, char **argv)
{
  g_setenv ("BACKDRAFT_THREADS", "3", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/line-relay/whole", "", test_lines_arrive_in_order);
  g_test_add_data_func ("/line-relay/unterminated", "cut", test_lines_arrive_in_order);
  return g_test_run ();
}
