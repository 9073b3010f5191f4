#include "bd-test.h"
#include "formats/etl/bd-xpress.h"

/* What a trace means is tested in tests/cli/test_etl.py, which has a writer of traces. */

static void
test_robust (void)
{
  static const char *const seeds[] = { "../fuzz/inputs/etl/seed-64",
                                       "../fuzz/inputs/etl/seed-32-compressed" };

  for (gsize i = 0; i < G_N_ELEMENTS (seeds); i++)
    {
      g_autoptr (GBytes) bytes = bd_test_read_fixture (seeds[i]);

      bd_test_assert_robust (bytes, TRUE);
    }
}

static void
test_xpress (void)
{
  /* Two literals, and a match at the distance 2 whose length, 298, has all fields but the last. */
  const BdSlice packed = BD_SLICE_LITERAL ("\0\0\0\x20xy\x0f\0\x0f\xff\x27\x01");
  const BdSlice before_start = BD_SLICE_LITERAL ("\0\0\0\x20xy\x10\0");
  char out[301];

  g_assert_true (bd_xpress_unpack (packed, out, 300));
  for (gsize i = 0; i < 300; i++)
    g_assert_cmpint (out[i], ==, "xy"[i % 2]);

  g_assert_false (bd_xpress_unpack (packed, out, 299));
  g_assert_false (bd_xpress_unpack (packed, out, 301));
  g_assert_false (bd_xpress_unpack (before_start, out, 5));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/etl/robust", test_robust);
  g_test_add_func ("/etl/xpress", test_xpress);
  return g_test_run ();
}
