/* Runs each target on the inputs kept for it: seeds, and what once broke it. */

#include "bd-fuzz.h"

static void
test_replay (gconstpointer data)
{
  const BdFuzzTarget *target = data;
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "fuzz/inputs", target->name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) dir = g_dir_open (folder, 0, &error);

  g_assert_no_error (error);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autoptr (GFile) file = g_file_new_for_path (path);
      g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, &error);

      g_assert_no_error (error);
      g_test_message ("%s", name);

      /* A seed that is refused would leave the fuzzer at the parser's door. */
      if (!bd_fuzz_target_run (target, bytes) && g_str_has_prefix (name, "seed"))
        g_test_fail_printf ("%s is refused", path);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (const BdFuzzTarget *target = bd_fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/fuzz/", target->name, NULL);

      g_test_add_data_func (path, target, test_replay);
    }

  return g_test_run ();
}
