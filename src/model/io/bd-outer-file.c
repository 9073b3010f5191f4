#include "io/bd-outer-file.h"

#include <errno.h>
#include <glib.h>

char *
bd_outer_file_dup_path (const char *path)
{
  char *start = g_strdup (path);
  struct stat status;
  char *slash;

  while (stat (start, &status) < 0 && errno == ENOTDIR && (slash = strrchr (start, '/')) != NULL)
    *slash = '\0';

  return start;
}

int
bd_outer_file_stat (const char *path, struct stat *status)
{
  g_autofree char *holder = bd_outer_file_dup_path (path);

  return stat (holder, status);
}
