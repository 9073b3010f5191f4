#include "app/window/bd-focus-keeper.h"

typedef struct
{
  GtkWindow *window;
  GSignalGroup *signals; /* of the widget with the focus */
  GtkWidget *heir;       /* weak: the nearest ancestor that stayed on show */
  guint source;
} Keeper;

static void
keeper_free (gpointer data)
{
  Keeper *self = data;

  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_weak_pointer (&self->heir);
  g_object_unref (self->signals);
  g_free (self);
}

/* Whoever hid the widget has mostly chosen a better place by now. */
static void
hand_on_cb (gpointer data)
{
  Keeper *self = data;

  self->source = 0;
  for (GtkWidget *widget = self->heir;
       widget != NULL && gtk_window_get_focus (self->window) == NULL;
       widget = gtk_widget_get_parent (widget))
    if (gtk_widget_get_mapped (widget))
      gtk_widget_grab_focus (widget);
}

/* GTK 4.8 never frees a popover whose parent went away while it was open. */
static void
close_stranded_popover (GtkWidget *native)
{
  if (GTK_IS_POPOVER (native) && gtk_widget_get_visible (native) && !gtk_widget_get_mapped (native))
    gtk_popover_popdown (GTK_POPOVER (native));
}

static void
unmap_cb (Keeper *self, GtkWidget *widget)
{
  close_stranded_popover (GTK_WIDGET (gtk_widget_get_native (widget)));
  while (widget != NULL && !gtk_widget_get_mapped (widget))
    widget = gtk_widget_get_parent (widget);

  g_set_weak_pointer (&self->heir, widget);
  gtk_window_set_focus (self->window, NULL);
  if (self->source == 0)
    self->source = g_idle_add_once (hand_on_cb, self);
}

static void
focus_changed_cb (Keeper *self)
{
  g_signal_group_set_target (self->signals, gtk_window_get_focus (self->window));
}

void
bd_focus_keeper_install (GtkWindow *window)
{
  Keeper *keeper = g_new0 (Keeper, 1);

  keeper->window = window;
  keeper->signals = g_signal_group_new (GTK_TYPE_WIDGET);
  g_signal_group_connect_swapped (keeper->signals, "unmap", G_CALLBACK (unmap_cb), keeper);
  g_signal_connect_swapped (window, "notify::focus-widget", G_CALLBACK (focus_changed_cb), keeper);
  g_object_set_data_full (G_OBJECT (window), "bd-focus-keeper", keeper, keeper_free);
}
