/* A small window from which the files named on the command line can be dragged, as they would be
 * from a file manager.
 */

#include <gtk/gtk.h>

static GdkContentProvider *
provide_files (char **paths)
{
  GString *uris = g_string_new (NULL);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_commandline_arg (paths[i]);
      g_autofree char *uri = g_file_get_uri (file);

      g_string_append_printf (uris, "%s\r\n", uri);
    }

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (uris);

  return gdk_content_provider_new_for_bytes ("text/uri-list", bytes);
}

int
main (int argc, char **argv)
{
  gtk_init ();

  g_autoptr (GdkContentProvider) files = provide_files (argv + 1);
  GtkDragSource *source = gtk_drag_source_new ();
  GtkWidget *label = gtk_label_new ("Files");
  GtkWindow *window =
      g_object_new (GTK_TYPE_WINDOW, "title", "drag-source", "decorated", FALSE, "default-width",
                    200, "default-height", 200, "child", label, NULL);

  gtk_drag_source_set_content (source, files);
  gtk_widget_add_controller (label, GTK_EVENT_CONTROLLER (source));
  gtk_window_present (window);

  while (TRUE)
    g_main_context_iteration (NULL, TRUE);
}
