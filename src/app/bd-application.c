#include "config.h"

#include "app/bd-application.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-spoken-names.h"
#include "app/pages/bd-pages.h"
#include "app/pages/functions/bd-source-pane.h"
#include "app/window/bd-load-plan.h"
#include "app/window/bd-window.h"
#include "widgets/bd-locate.h"

#define EXIT_USAGE 2

static const GOptionEntry options[] = {
  { "view", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Start on this view"), N_ ("NAME") },
  { "split-runs", 0, 0, G_OPTION_ARG_STRING, NULL,
    N_ ("Count each process or marker of a compared file as a run"), "process|marker:NAME" },
  { "oldest-first", 0, 0, G_OPTION_ARG_NONE, NULL,
    N_ ("Compare the files by their age, not in the order given") },
  { "source-root", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_ ("Look for source files in this folder; repeats"), N_ ("FOLDER") },
  { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_ ("A folder, archive or file with symbols; repeats"), N_ ("PATH") },
  { "before-symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_ ("--symbols for A alone"),
    N_ ("PATH") },
  { "after-symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_ ("--symbols for B alone"),
    N_ ("PATH") },
  { "debuginfod", 0, 0, G_OPTION_ARG_NONE, NULL,
    N_ ("Download symbols from the servers in DEBUGINFOD_URLS") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
  { NULL },
};

static void
new_window_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (GTK_WINDOW (bd_window_new (self)));
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GList *windows;

  /* Destroying the windows cancels their workers, and the last one ends the program. */
  while ((windows = gtk_application_get_windows (self)) != NULL)
    gtk_window_destroy (windows->data);
}

static const GActionEntry actions[] = {
  { "new-window", new_window_cb },
  { "quit", quit_cb },
};

static void
startup_cb (GApplication *application)
{
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  if (g_getenv ("BACKDRAFT_LOCATE") != NULL)
    {
      g_autoptr (GAction) locate = bd_locate_action_new ();

      g_action_map_add_action (G_ACTION_MAP (application), locate);
    }

  bd_keys_install (GTK_APPLICATION (application));
  bd_spoken_names_install ();
  gtk_window_set_default_icon_name (BD_APP_ID);
}

static BdWindow *
find_vacant_window (GApplication *application)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (application));
  BdOpenDocuments *documents =
      BD_IS_WINDOW (active) ? bd_window_get_documents (BD_WINDOW (active)) : NULL;

  if (documents != NULL && bd_open_documents_get_front (documents) == NULL &&
      !bd_open_documents_is_loading (documents))
    return BD_WINDOW (active);

  return bd_window_new (GTK_APPLICATION (application));
}

static void
activate_cb (GApplication *application)
{
  gtk_window_present (GTK_WINDOW (find_vacant_window (application)));
}

static void
open_cb (GApplication *application, GFile **files, int n_files, const char *hint)
{
  BdWindow *window = find_vacant_window (application);
  g_autoptr (GSList) list = NULL;

  for (int i = n_files; i-- > 0;)
    list = g_slist_prepend (list, files[i]);

  bd_opener_open_files (bd_window_get_opener (window), list, BD_OPEN_ALONE, FALSE);
  gtk_window_present (GTK_WINDOW (window));
}

static void
open_arguments (BdWindow *window, GApplicationCommandLine *command_line, const char **arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; arguments[i] != NULL; i++)
    {
      g_autoptr (GFile) file =
          g_application_command_line_create_file_for_arg (command_line, arguments[i]);
      const char *path = g_file_peek_path (file);

      g_strv_builder_add (builder,
                          path == NULL || g_str_equal (arguments[i], "-") ? arguments[i] : path);
    }

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  if (g_variant_dict_contains (g_application_command_line_get_options_dict (command_line),
                               "oldest-first"))
    bd_paths_sort_by_age (paths);
  bd_opener_open (bd_window_get_opener (window), (gconstpointer) paths);
}

/* Returns the absolute paths of an option that repeats. */
static GStrv
dup_option_paths (GApplicationCommandLine *command_line, const char *option)
{
  GStrv paths = NULL;

  if (!g_variant_dict_lookup (g_application_command_line_get_options_dict (command_line), option,
                              "^aay", &paths))
    return g_new0 (char *, 1);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *given = paths[i];

      paths[i] = g_canonicalize_filename (given, g_application_command_line_get_cwd (command_line));
    }

  return paths;
}

static int
command_line_cb (GApplication *application, GApplicationCommandLine *command_line)
{
  GVariantDict *given = g_application_command_line_get_options_dict (command_line);
  BdWindow *window = find_vacant_window (application);
  g_autofree const char **arguments = NULL;
  g_auto (GStrv) roots = dup_option_paths (command_line, "source-root");
  g_auto (GStrv) places = dup_option_paths (command_line, "symbols");
  const char *view;
  const char *split;

  for (guint i = 0; roots[i] != NULL; i++)
    bd_source_pane_add_root (roots[i]);
  if (g_variant_dict_contains (given, "debuginfod"))
    g_action_group_change_action_state (G_ACTION_GROUP (window), "use-debuginfod",
                                        g_variant_new_boolean (TRUE));
  for (guint i = 0; places[i] != NULL; i++)
    bd_symbol_finder_add_place (bd_window_get_symbols (window), places[i]);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      g_auto (GStrv) own =
          dup_option_paths (command_line, side == BD_BEFORE ? "before-symbols" : "after-symbols");

      for (guint i = g_strv_length (own); i-- > 0;)
        bd_symbol_finder_add_side_place (bd_window_get_symbols (window), side, own[i]);
    }
  if (g_variant_dict_lookup (given, "view", "&s", &view))
    g_object_set (bd_window_get_documents (window), "view", view, NULL);
  if (g_variant_dict_lookup (given, "split-runs", "&s", &split))
    g_action_group_change_action_state (G_ACTION_GROUP (window), "compare-split",
                                        g_variant_new_string (split));
  if (g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &arguments))
    open_arguments (window, command_line, arguments);

  gtk_window_present (GTK_WINDOW (window));
  return EXIT_SUCCESS;
}

static void
print_unknown_view (const char *name)
{
  g_autoptr (GString) names = g_string_new (bd_pages[0]->name);

  for (guint i = 1; bd_pages[i] != NULL; i++)
    g_string_append_printf (names, ", %s", bd_pages[i]->name);

  g_printerr (_ ("There is no view “%s”. The views are: %s.\n"), name, names->str);
}

/* Standard input and the shell's <(...) can only be read by the process that was given them. */
static gboolean
has_private_input (GVariantDict *given)
{
  g_autofree const char **arguments = NULL;

  if (g_variant_dict_lookup (given, G_OPTION_REMAINING, "^a&ay", &arguments))
    for (guint i = 0; arguments[i] != NULL; i++)
      if (g_str_equal (arguments[i], "-") || g_str_has_prefix (arguments[i], "/dev/") ||
          g_str_has_prefix (arguments[i], "/proc/"))
        return TRUE;

  return FALSE;
}

static gboolean
is_running_already (void)
{
  g_autoptr (GDBusConnection) bus = g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, NULL);

  if (bus == NULL)
    return FALSE;

  g_autoptr (GVariant) owner = g_dbus_connection_call_sync (
      bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "GetNameOwner",
      g_variant_new ("(s)", BD_APP_ID), NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);

  return owner != NULL;
}

static int
handle_local_options_cb (GApplication *application, GVariantDict *given)
{
  const char *view;

  if (g_variant_dict_contains (given, "version"))
    {
      g_print ("backdraft %s\n", BD_VERSION);
      return EXIT_SUCCESS;
    }

  if (g_variant_dict_lookup (given, "view", "&s", &view) && bd_pages_find (view) == NULL)
    {
      print_unknown_view (view);
      return EXIT_USAGE;
    }

  if (has_private_input (given) && is_running_already ())
    g_application_set_flags (application,
                             g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);

  return -1;
}

AdwApplication *
bd_application_new (void)
{
  gpointer self = adw_application_new (BD_APP_ID, G_APPLICATION_HANDLES_OPEN |
                                                      G_APPLICATION_HANDLES_COMMAND_LINE);

  g_application_add_main_option_entries (self, options);
  g_application_set_option_context_summary (
      self,
      _ ("Shows where the time went in a profile, or what changed between two. FILE may be - for standard input."));
  g_signal_connect (self, "startup", G_CALLBACK (startup_cb), NULL);
  g_signal_connect (self, "activate", G_CALLBACK (activate_cb), NULL);
  g_signal_connect (self, "open", G_CALLBACK (open_cb), NULL);
  g_signal_connect (self, "command-line", G_CALLBACK (command_line_cb), NULL);
  g_signal_connect (self, "handle-local-options", G_CALLBACK (handle_local_options_cb), NULL);
  return self;
}
