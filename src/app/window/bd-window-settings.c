#include "app/bd-settings.h"
#include "app/window/bd-window-private.h"

static void
save_size (GtkWindow *window)
{
  int width;
  int height;

  /* This is the size that it has when it is not maximized. */
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (bd_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (bd_settings_get (), "window-maximized", gtk_window_is_maximized (window));
}

static void
restore_size (GtkWindow *window)
{
  int width;
  int height;

  g_settings_get (bd_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, CLAMP (width, 1, G_MAXINT16), CLAMP (height, 1, G_MAXINT16));
  if (g_settings_get_boolean (bd_settings_get (), "window-maximized"))
    gtk_window_maximize (window);
}

static void
save_state_cb (GAction *action)
{
  g_autoptr (GVariant) state = g_action_get_state (action);

  g_settings_set_value (bd_settings_get (), g_action_get_name (action), state);
}

/* Unlike with g_settings_create_action(), the windows that are open each keep their own state. */
static void
remember_action (BdWindow *self, const char *name)
{
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self), name);
  g_autoptr (GVariant) state = g_settings_get_value (bd_settings_get (), name);

  g_action_change_state (action, state);
  g_signal_connect (action, "notify::state", G_CALLBACK (save_state_cb), NULL);
}

void
bd_window_init_settings (BdWindow *self)
{
  restore_size (GTK_WINDOW (self));
  g_signal_connect (self, "unmap", G_CALLBACK (save_size), NULL);

  remember_action (self, "show-timeline");
  remember_action (self, "show-details");
}
