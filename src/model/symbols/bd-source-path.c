#include "symbols/bd-source-path.h"

char *
bd_source_path_simplify (const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", -1);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_null_terminated (8, NULL, TRUE);

  for (GStrv part = parts; *part != NULL; part++)
    if (g_str_equal (*part, "..") && kept->len > 0 &&
        !g_str_equal (kept->pdata[kept->len - 1], ".."))
      g_ptr_array_remove_index (kept, kept->len - 1);
    else if (**part != '\0' && !g_str_equal (*part, "."))
      g_ptr_array_add (kept, *part);

  g_autofree char *joined = g_strjoinv ("/", (GStrv) kept->pdata);

  return g_strconcat (*path == '/' ? "/" : "", joined, NULL);
}
