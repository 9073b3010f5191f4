#include "app/workspace/bd-pane-width.h"

#include "app/bd-settings.h"
#include "base/bd-column.h"

/* A position counts from the start, so this has to wait until the paned has a size. */
static gboolean
restore_cb (GtkWidget *paned, GdkFrameClock *clock, gpointer key)
{
  int whole_width = gtk_widget_get_width (paned);
  int width = g_settings_get_int (bd_settings_get (), key);

  if (whole_width == 0)
    return G_SOURCE_CONTINUE;

  if (width > 0 && width < whole_width)
    gtk_paned_set_position (GTK_PANED (paned), whole_width - width);
  return G_SOURCE_REMOVE;
}

static void
save_cb (GtkPaned *paned, const char *key)
{
  int width = gtk_widget_get_width (GTK_WIDGET (paned)) - gtk_paned_get_position (paned);
  gboolean was_moved;

  g_object_get (paned, "position-set", &was_moved, NULL);
  if (was_moved && width > 0 && gtk_widget_get_visible (gtk_paned_get_end_child (paned)))
    g_settings_set_int (bd_settings_get (), key, width);
}

void
bd_remember_pane_width (GtkPaned *paned, const char *key)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (paned), restore_cb, bd_unconst (key), NULL);
  g_signal_connect (paned, "unmap", G_CALLBACK (save_cb), bd_unconst (key));
}
