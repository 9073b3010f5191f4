/* The entry points for libFuzzer. BACKDRAFT_FUZZ_TARGET names the target. */

#include <stdlib.h>

#include "bd-fuzz.h"

size_t LLVMFuzzerMutate (guint8 *data, size_t size, size_t max_size);

/* NOLINTBEGIN(bugprone-reserved-identifier): UBSan chose these names. */
void __ubsan_get_current_report_data (const char **kind,
                                      const char **message,
                                      const char **file,
                                      unsigned *line,
                                      unsigned *column,
                                      char **address);

/* The model adds 0 to the null pointer of an empty table, which compilers define and C2y allows.
 * UBSan has one switch for that and for pointers that really overflow, so they part here.
 */
void
__ubsan_on_report (void)
{
  const char *kind, *message, *file;
  unsigned line, column;
  char *address;

  __ubsan_get_current_report_data (&kind, &message, &file, &line, &column, &address);
  if (!g_str_equal (kind, "nullptr-with-offset"))
    g_error ("%s:%u: %s", file, line, message);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const BdFuzzTarget *target;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  const char *name = g_getenv ("BACKDRAFT_FUZZ_TARGET");

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  for (target = bd_fuzz_targets; target->name != NULL; target++)
    if (g_strcmp0 (target->name, name) == 0)
      return 0;

  g_printerr ("Set BACKDRAFT_FUZZ_TARGET to the name of a folder in tests/fuzz/inputs.\n");
  exit (2);
}

size_t
LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, unsigned seed)
{
  gboolean is_text = size > 0 && memchr (data, '\0', size) == NULL;

  if (is_text && seed % 4 != 0)
    return bd_fuzz_mutate_text ((char *) data, size, max_size, seed);

  return LLVMFuzzerMutate (data, size, max_size);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  bd_fuzz_target_run (target, bytes);
  return 0;
}
