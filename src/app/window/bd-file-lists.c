#include "app/window/bd-file-lists.h"

#include <gtk/gtk.h>

#include "base/bd-column.h"

#define MAX_RECENT_FILES 8

void
bd_remember_file (const char *path)
{
  static char name[] = "Backdraft";
  static char command[] = "backdraft %u";
  static char mime_type[] = "application/octet-stream";
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  GtkRecentData data = { .mime_type = mime_type, .app_name = name, .app_exec = command };

  if (uri != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  GtkRecentInfo *first = bd_unconst (a);
  GtkRecentInfo *second = bd_unconst (b);

  return g_date_time_compare (gtk_recent_info_get_modified (second),
                              gtk_recent_info_get_modified (first));
}

GStrv
bd_list_recent_files (void)
{
  g_autolist (GtkRecentInfo) items = g_list_sort (
      gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_newest_first);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  guint n_paths = 0;

  for (GList *link = items; link != NULL && n_paths < MAX_RECENT_FILES; link = link->next)
    {
      g_autofree char *path =
          g_filename_from_uri (gtk_recent_info_get_uri (link->data), NULL, NULL);

      if (path != NULL && gtk_recent_info_has_application (link->data, "Backdraft") &&
          g_file_test (path, G_FILE_TEST_IS_REGULAR))
        {
          g_strv_builder_add (paths, path);
          n_paths++;
        }
    }

  return g_strv_builder_end (paths);
}

/* Looks from where the program is, so that it works both installed and in its build folder. */
static char *
find_examples_folder (void)
{
  const char *const places[] = { "../../share/backdraft/examples", "../../data/examples" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *folder = g_canonicalize_filename (places[i], program);

      if (g_file_test (folder, G_FILE_TEST_IS_DIR))
        return g_steal_pointer (&folder);
    }

  return NULL;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

GStrv
bd_list_examples (void)
{
  g_autofree char *folder = find_examples_folder ();
  g_autoptr (GDir) dir = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  GPtrArray *paths = g_ptr_array_new ();
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, ".gz") || g_str_has_suffix (name, ".zst") ||
        g_str_has_suffix (name, ".pprof"))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));

  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}
