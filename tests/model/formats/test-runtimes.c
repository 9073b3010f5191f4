#include "bd-test.h"
#include "symbols/names/bd-jvm-name.h"

/* tests/cli/test_runtimes.py checks the answers for Java and .NET. The seeds are its recordings. */

static void
test_class_names (void)
{
  static const char *const cases[][2] = {
    { "a/B$1", "a.B$1" },
    { "B", "B" },
    { "[[Z", "boolean[][]" },
    { "[La/B;", "a.B[]" },
    { "a/B$$Lambda$86+0x7f90/1384", "a.B$$Lambda" },
    { "[La/B$$Lambda.0x1b04;", "a.B$$Lambda[]" },
    { "java/lang/invoke/LambdaForm$MH/4711", "java.lang.invoke.LambdaForm$MH" },
    { "a/3d/Mesh", "a.3d.Mesh" },
    { "", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = bd_jvm_name_spell_class (bd_slice_from_string (cases[i][0]));

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_robust (gconstpointer seed)
{
  g_autoptr (GBytes) bytes = bd_test_read_fixture (seed);

  bd_test_assert_robust (bytes, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/runtimes/class-names", test_class_names);
  g_test_add_data_func ("/runtimes/jfr-robust", "../fuzz/inputs/jfr/seed-1", test_robust);
  g_test_add_data_func ("/runtimes/nettrace-robust", "../fuzz/inputs/nettrace/seed-1", test_robust);
  return g_test_run ();
}
