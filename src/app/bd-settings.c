#include "config.h"

#include "app/bd-settings.h"

#include <glib/gi18n.h>

/* The schema that came with this very program goes first, so that a build folder or a private
 * prefix works, whichever version the system has.
 */
static GSettingsSchema *
find_schema (void)
{
  const char *const places[] = { "../data/desktop", "../../share/glib-2.0/schemas" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *folder = g_canonicalize_filename (places[i], program);
      g_autoptr (GSettingsSchemaSource) source =
          g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
      GSettingsSchema *schema =
          source != NULL ? g_settings_schema_source_lookup (source, BD_APP_ID, FALSE) : NULL;

      if (schema != NULL)
        return schema;
    }

  return system != NULL ? g_settings_schema_source_lookup (system, BD_APP_ID, TRUE) : NULL;
}

GSettings *
bd_settings_get (void)
{
  static GSettings *settings;

  if (settings != NULL)
    return settings;

  g_autoptr (GSettingsSchema) schema = find_schema ();

  if (schema == NULL)
    {
      g_printerr ("%s\n", _ ("The settings schema is missing. Run glib-compile-schemas on the "
                             "folder share/glib-2.0/schemas of this installation."));
      exit (EXIT_FAILURE);
    }

  settings = g_settings_new_full (schema, NULL, NULL);
  return settings;
}

void
bd_settings_remember (const char *key, gpointer object, const char *property)
{
  g_settings_bind (bd_settings_get (), key, object, property,
                   G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET |
                       G_SETTINGS_BIND_NO_SENSITIVITY);
}

GStrv
bd_settings_dup_symbol_places (void)
{
  GStrv places;

  g_settings_get (bd_settings_get (), "symbol-places", "^aay", &places);
  return places;
}

void
bd_settings_remember_symbol_place (const char *path, gboolean is_remembered)
{
  g_auto (GStrv) old = bd_settings_dup_symbol_places ();
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; old[i] != NULL; i++)
    if (!g_str_equal (old[i], path))
      g_strv_builder_add (builder, old[i]);
  if (is_remembered)
    g_strv_builder_add (builder, path);

  g_auto (GStrv) places = g_strv_builder_end (builder);

  g_settings_set (bd_settings_get (), "symbol-places", "^aay", places);
}
