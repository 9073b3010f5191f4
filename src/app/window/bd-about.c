#include "config.h"

#include "app/window/bd-about.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* What a report of a fault should say. */
static char *
describe_system (GtkWindow *parent)
{
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);

  return g_strdup_printf ("Backdraft %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\n%s\n%s, scale %d\n",
                          BD_VERSION, gtk_get_major_version (), gtk_get_minor_version (),
                          gtk_get_micro_version (), adw_get_major_version (),
                          adw_get_minor_version (), adw_get_micro_version (),
                          system != NULL ? system : "Linux",
                          G_OBJECT_TYPE_NAME (gtk_widget_get_display (GTK_WIDGET (parent))),
                          gtk_widget_get_scale_factor (GTK_WIDGET (parent)));
}

GtkWindow *
bd_about_window_new (GtkWindow *parent)
{
  AdwAboutWindow *about = ADW_ABOUT_WINDOW (adw_about_window_new ());
  g_autofree char *system = describe_system (parent);

  gtk_window_set_title (GTK_WINDOW (about), _ ("About Backdraft"));
  gtk_window_set_transient_for (GTK_WINDOW (about), parent);
  adw_about_window_set_application_name (about, _ ("Backdraft"));
  adw_about_window_set_application_icon (about, BD_APP_ID);
  adw_about_window_set_version (about, BD_VERSION);
  adw_about_window_set_developer_name (about, _ ("The Backdraft contributors"));
  adw_about_window_set_comments (about, _ ("Find where the time and memory went"));
  adw_about_window_set_license_type (about, GTK_LICENSE_MIT_X11);
  adw_about_window_set_debug_info (about, system);

  return GTK_WINDOW (about);
}
