#include "io/bd-holder.h"

#include <errno.h>
#include <glib.h>

int
bd_holder_stat (const char *path, struct stat *status)
{
  g_autofree char *start = g_strdup (path);
  char *slash;
  int result;

  while ((result = stat (start, status)) < 0 && errno == ENOTDIR &&
         (slash = strrchr (start, '/')) != NULL)
    *slash = '\0';

  return result;
}
