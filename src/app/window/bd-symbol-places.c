#include "config.h"

#include "app/window/bd-symbol-places.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "app/bd-settings.h"
#include "profile/bd-excerpt.h"

#define KEY "symbol-places"

GStrv
bd_symbol_places_dup (void)
{
  GStrv places;

  g_settings_get (bd_settings_get (), KEY, "^aay", &places);
  return places;
}

static void
set_remembered (const char *path, gboolean is_remembered)
{
  g_auto (GStrv) old = bd_symbol_places_dup ();
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; old[i] != NULL; i++)
    if (!g_str_equal (old[i], path))
      g_strv_builder_add (builder, old[i]);
  if (is_remembered)
    g_strv_builder_add (builder, path);

  g_auto (GStrv) places = g_strv_builder_end (builder);

  g_settings_set (bd_settings_get (), KEY, "^aay", places);
}

void
bd_symbol_places_add (const char *path)
{
  set_remembered (path, TRUE);
}

static void
forget_cb (GObject *button)
{
  set_remembered (g_object_get_data (button, "path"), FALSE);
}

static GtkWidget *
create_row (const char *path)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *markup = bd_excerpt_markup (name);
  /* Translators: %s is a folder or a file with symbols. */
  g_autofree char *label = g_strdup_printf (_ ("Forget %s"), name);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", markup, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", _ ("Forget"), NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  g_object_set_data_full (G_OBJECT (button), "path", g_strdup (path), g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (forget_cb), NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);

  return row;
}

static void
fill_list (AdwBin *list)
{
  g_auto (GStrv) places = bd_symbol_places_dup ();
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Searched for Every Profile"), NULL);

  for (guint i = 0; places[i] != NULL; i++)
    adw_preferences_group_add (group, create_row (places[i]));

  adw_bin_set_child (list, GTK_WIDGET (group));
  gtk_widget_set_visible (GTK_WIDGET (list), places[0] != NULL);
}

GtkWidget *
bd_symbol_places_create_list (void)
{
  GtkWidget *list = adw_bin_new ();

  g_signal_connect_object (bd_settings_get (), "changed::" KEY, G_CALLBACK (fill_list), list,
                           G_CONNECT_SWAPPED);
  fill_list (ADW_BIN (list));
  return list;
}
