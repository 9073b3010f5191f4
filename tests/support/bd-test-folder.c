#include "bd-test-folder.h"

#include <ftw.h>
#include <stdio.h>

static char *folder;

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

static void
remove_folder (gpointer unused)
{
  g_assert_cmpint (nftw (folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
  g_clear_pointer (&folder, g_free);
}

const char *
bd_test_get_folder (void)
{
  if (folder == NULL)
    {
      folder = g_dir_make_tmp ("backdraft-test-XXXXXX", NULL);
      g_assert_nonnull (folder);
      g_test_queue_destroy (remove_folder, NULL);
    }

  return folder;
}
