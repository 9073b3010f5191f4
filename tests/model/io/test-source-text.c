#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bd-test-folder.h"
#include "io/bd-source-text.h"

static char *
write_file (const char *name, const char *content, gssize size)
{
  char *path = g_build_filename (bd_test_get_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, content, size, NULL));
  return path;
}

/* Returns the text, or the error's message. */
static char *
look_up (const char *recorded)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdSourceText) source =
      bd_source_text_new (recorded, (const char *[]){ bd_test_get_folder (), NULL }, TRUE, &error);

  return g_strdup (source != NULL ? source->text : error->message);
}

static void
assert_gives (const char *recorded, const char *pattern)
{
  g_autofree char *text = look_up (recorded);

  if (!g_pattern_match_simple (pattern, text))
    g_error ("%s gave “%s”", recorded, text);
}

static void
test_paths (void)
{
  g_autofree char *top = write_file ("my app.js", "top", -1);
  g_autofree char *deep = write_file ("lib/my app.js", "deep\r\n\xff", -1);

  assert_gives ("/build/lib/my app.js", "deep\n�");
  assert_gives ("C:\\build\\lib\\my app.js", "deep*");
  assert_gives ("https://example.org/js/my%20app.js?v=2", "top");
  assert_gives ("absent.js", "*not found*");
}

static void
test_refusals (void)
{
  g_autofree char *binary = write_file ("binary", "a\0b", 3);
  g_autofree char *large = write_file ("large", "", 0);
  g_autofree char *fifo = g_strconcat (large, "-fifo", NULL);

  g_assert_no_errno (truncate (large, BD_SOURCE_TEXT_MAX_BYTES + 1));
  g_assert_no_errno (mkfifo (fifo, 0600));
  assert_gives (binary, "*not text*");
  assert_gives (large, "*too large*");
  assert_gives (fifo, "*not found*");
  assert_gives (bd_test_get_folder (), "*not found*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source-text/paths", test_paths);
  g_test_add_func ("/source-text/refusals", test_refusals);
  return g_test_run ();
}
