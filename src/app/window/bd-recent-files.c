#include "app/window/bd-recent-files.h"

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
