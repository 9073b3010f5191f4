/* A small window from which the files named on the command line can be dragged, as they would be
 * from a file manager. Its title tells how far the drag has come, and it ends with the drag.
 * Its exit status is 2 if the drag was cancelled.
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

static void
pointed_at_cb (GtkWindow *window)
{
  if (gtk_window_get_title (window) == NULL)
    gtk_window_set_title (window, "pointed at");
}

static void
action_changed_cb (GdkDrag *drag, GParamSpec *spec, GtkWindow *window)
{
  gtk_window_set_title (window, gdk_drag_get_selected_action (drag) != 0 ? "accepted" : "begun");
}

static void
drag_begin_cb (GtkDragSource *source, GdkDrag *drag, GtkWindow *window)
{
  gtk_window_set_title (window, "begun");
  g_signal_connect (drag, "notify::selected-action", G_CALLBACK (action_changed_cb), window);
}

static void
drag_cancel_cb (void)
{
  _Exit (2);
}

static void
drag_end_cb (void)
{
  _Exit (EXIT_SUCCESS);
}

int
main (int argc, char **argv)
{
  gtk_init ();

  g_autoptr (GdkContentProvider) files = provide_files (argv + 1);
  GtkDragSource *source = gtk_drag_source_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkWidget *label = gtk_label_new ("Files");
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 200,
                                    "default-height", 200, "child", label, NULL);

  gtk_drag_source_set_content (source, files);
  gtk_widget_add_controller (label, GTK_EVENT_CONTROLLER (source));
  gtk_widget_add_controller (label, motion);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (pointed_at_cb), window);
  g_signal_connect (source, "drag-begin", G_CALLBACK (drag_begin_cb), window);
  g_signal_connect (source, "drag-cancel", G_CALLBACK (drag_cancel_cb), NULL);
  g_signal_connect (source, "drag-end", G_CALLBACK (drag_end_cb), NULL);
  gtk_window_present (window);

  while (TRUE)
    g_main_context_iteration (NULL, TRUE);
}
