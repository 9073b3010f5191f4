#include "config.h"

#include "app/window/bd-start-page.h"

#include <glib/gi18n.h>

#include "app/bd-messages.h"
#include "app/window/bd-recent-files.h"
#include "profile/bd-excerpt.h"

#define MAX_RECENT_ROWS 4

struct _BdStartPage
{
  AdwBin parent_instance;

  AdwPreferencesGroup *recent;
  AdwPreferencesGroup *examples;
  AdwPreferencesGroup *recipes;
};

G_DEFINE_FINAL_TYPE (BdStartPage, bd_start_page, ADW_TYPE_BIN)

static const struct
{
  const char *title;
  const char *command;
} recipes[] = {
  { N_ ("A native program"), "perf record -g ./program && backdraft perf.data" },
  { N_ ("Node.js"), "node --cpu-prof app.js && backdraft *.cpuprofile" },
  { N_ ("Firefox"), "MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_SHUTDOWN=profile.json firefox" },
};

static const struct
{
  const char *name;
  const char *purpose;
} examples[] = {
  { "chromium-click.json.gz", N_ ("A slow click to trace back") },
  { "firefox-gc.json.gz", N_ ("Allocations and garbage collections") },
  { "firefox-page.json.gz", N_ ("A page with slow scripts and layout") },
  { "go-wordcount.pprof", N_ ("A Go program with one slow line") },
};

static AdwActionRow *
add_row (AdwPreferencesGroup *group, const char *title, const char *subtitle)
{
  g_autofree char *title_markup = bd_excerpt_markup (title);
  g_autofree char *subtitle_markup = bd_excerpt_markup (subtitle);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle",
                                    subtitle_markup, "title-lines", 1, NULL);

  adw_preferences_group_add (group, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (group), TRUE);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (group)), TRUE);
  return row;
}

static void
add_file_row (AdwPreferencesGroup *group, const char *path, const char *subtitle)
{
  g_autofree char *name = g_filename_display_basename (path);
  AdwActionRow *row = add_row (group, name, subtitle);

  adw_action_row_set_subtitle_lines (row, 1);
  adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), TRUE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "^ay", path);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-path");
}

/* Looks from where the program is, so that it works both installed and in its build folder. */
static void
add_example_row (AdwPreferencesGroup *group, const char *name, const char *purpose)
{
  const char *const places[] = { "../../share/backdraft/examples", "../../data/examples" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *folder = g_canonicalize_filename (places[i], program);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        {
          add_file_row (group, path, purpose);
          return;
        }
    }
}

static void
add_recipe_row (AdwPreferencesGroup *group, const char *title, const char *command)
{
  AdwActionRow *row = add_row (group, title, command);

  gtk_widget_add_css_class (GTK_WIDGET (row), "recipe");
  adw_action_row_add_suffix (row, bd_copy_button_new (command));
}

static void
bd_start_page_class_init (BdStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/window/bd-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdStartPage, recent);
  gtk_widget_class_bind_template_child (widget_class, BdStartPage, examples);
  gtk_widget_class_bind_template_child (widget_class, BdStartPage, recipes);
}

static void
bd_start_page_init (BdStartPage *self)
{
  g_auto (GStrv) recent = bd_list_recent_files ();

  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; i < MAX_RECENT_ROWS && recent[i] != NULL; i++)
    {
      g_autofree char *folder = g_path_get_dirname (recent[i]);
      g_autofree char *folder_name = g_filename_display_name (folder);

      add_file_row (self->recent, recent[i], folder_name);
    }

  for (guint i = 0; i < G_N_ELEMENTS (examples); i++)
    add_example_row (self->examples, examples[i].name, _ (examples[i].purpose));
  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++)
    add_recipe_row (self->recipes, _ (recipes[i].title), recipes[i].command);
}
