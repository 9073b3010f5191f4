#include "config.h"

#include "app/window/bd-libraries-dialog.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "app/bd-settings.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "report/results/bd-profile-tables.h"
#include "report/wording/bd-diagnostic-text.h"
#include "session/bd-job.h"
#include "symbols/bd-library-list.h"
#include "widgets/bd-plain-text.h"
#include "widgets/table/bd-table.h"

struct _BdLibrariesDialog
{
  AdwWindow parent_instance;

  BdDocument *document;
  BdJob *job;
  BdLibraryList *list; /* that the table shows; may be NULL */

  GtkSpinner *spinner;
  GtkLabel *summary;
  AdwBin *places; /* those that are remembered; it hides while there are none */
  BdTable *table;
  GtkLabel *details;
};

G_DEFINE_FINAL_TYPE (BdLibrariesDialog, bd_libraries_dialog, ADW_TYPE_WINDOW)

/* A cell has no room for the whole of a path or of a reason. */
static void
selection_changed_cb (BdLibrariesDialog *self, BdItem item)
{
  gtk_widget_set_visible (GTK_WIDGET (self->details), item != BD_NONE);
  if (item == BD_NONE)
    return;

  const BdLibraryRow *row = &self->list->rows.items[item];
  g_autoptr (GString) text = g_string_new (*row->path != '\0' ? row->path : row->name);
  g_autofree char *outcome = bd_symbol_outcome_describe (&row->outcome);

  g_string_append_printf (text, "\n%s", outcome);
  if (*row->build_id != '\0')
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Build id %s"), row->build_id);
  bd_show_lines (self->details, text->str);
}

static char *
summarize (const BdLibraryList *list)
{
  double unnamed = 0;

  if (list->rows.len == 0)
    return g_strdup (_ ("The profile names no libraries."));

  for (guint32 i = 0; i < list->rows.len; i++)
    unnamed += list->rows.items[i].unnamed;

  g_autofree char *share =
      bd_format_share (unnamed, bd_profile_get_metric_base (list->profile, list->metric));

  /* Translators: %s is a share, such as “12.5%”. */
  return g_strdup_printf (_ ("Each share is the library’s own cost, over all threads. Code without "
                             "names has %s."),
                          share);
}

static gpointer
list_libraries (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdJobInput *input = data;

  return bd_library_list_new (input->profile, input->profile->default_metric, error);
}

static void
listed_cb (gpointer owner, gpointer result, const GError *error)
{
  BdLibrariesDialog *self = owner;
  BdLibraryList *list = result;
  g_autofree char *summary = list != NULL ? summarize (list) : g_strdup (error->message);

  bd_table_set_rows (self->table, list, list != NULL ? list->rows.len : 0);
  g_clear_pointer (&self->list, bd_library_list_free);
  self->list = list;
  selection_changed_cb (self, BD_NONE);
  gtk_label_set_text (self->summary, summary);
}

static const BdJobKind list_job = {
  .run = list_libraries,
  .done = listed_cb,
  .free_input = (GDestroyNotify) bd_job_input_free,
  .free_result = (GDestroyNotify) bd_library_list_free,
};

static void
document_changed_cb (BdLibrariesDialog *self, BdChanges changes)
{
  if (changes & BD_CHANGED_PROFILE)
    bd_job_start (self->job, bd_job_input_new (bd_document_get_profile (self->document),
                                               bd_document_get_query (self->document)));
}

static void
jobs_changed_cb (BdLibrariesDialog *self)
{
  gtk_spinner_set_spinning (self->spinner, bd_document_is_symbolicating (self->document));
}

static void
chosen_cb (gpointer self, const GSList *files, gpointer data)
{
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL)
    gtk_widget_activate_action (self, "parent.add-symbols", "^ay", path);
}

static void
add_cb (GtkWidget *self, const char *name, GVariant *parameter)
{
  gboolean is_folder = g_str_equal (name, "libraries.add-folder");

  bd_choose_files (
      self, self,
      &(BdChooserRequest){ is_folder ? _ ("Add Symbols Folder") : _ ("Add Symbols File or Archive"),
                           is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                     : GTK_FILE_CHOOSER_ACTION_OPEN,
                           _ ("_Add"), .chosen = chosen_cb });
}

static void
forget_cb (GObject *button)
{
  bd_settings_remember_symbol_place (g_object_get_data (button, "path"), FALSE);
}

static GtkWidget *
create_place_row (const char *path)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *markup = bd_excerpt_markup (name);
  /* Translators: %s is a folder or a file with symbols. */
  g_autofree char *label = g_strdup_printf (_ ("Forget %s"), name);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", markup, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", _ ("Forget"), NULL);

  bd_speak_name (button, label);
  g_object_set_data_full (G_OBJECT (button), "path", g_strdup (path), g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (forget_cb), NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);

  return row;
}

static void
fill_places (AdwBin *list)
{
  g_auto (GStrv) places = bd_settings_dup_symbol_places ();
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Searched for Every Profile"), NULL);

  for (guint i = 0; places[i] != NULL; i++)
    adw_preferences_group_add (group, create_place_row (places[i]));

  adw_bin_set_child (list, GTK_WIDGET (group));
  gtk_widget_set_visible (GTK_WIDGET (list), places[0] != NULL);
}

static void
bd_libraries_dialog_dispose (GObject *object)
{
  BdLibrariesDialog *self = BD_LIBRARIES_DIALOG (object);

  g_clear_pointer (&self->job, bd_job_free);
  if (self->list != NULL)
    bd_table_clear (self->table);
  g_clear_pointer (&self->list, bd_library_list_free);

  G_OBJECT_CLASS (bd_libraries_dialog_parent_class)->dispose (object);
}

static void
bd_libraries_dialog_class_init (BdLibrariesDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_libraries_dialog_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/window/bd-libraries-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, BdLibrariesDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, BdLibrariesDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, BdLibrariesDialog, places);
  gtk_widget_class_bind_template_child (widget_class, BdLibrariesDialog, details);
  gtk_widget_class_install_action (widget_class, "libraries.add-folder", NULL, add_cb);
  gtk_widget_class_install_action (widget_class, "libraries.add-file", NULL, add_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
bd_libraries_dialog_init (BdLibrariesDialog *self)
{
  static const BdShownColumn shown[] = {
    { "self" }, { "unnamed" }, { "name", .width_chars = 24 }, { "status" }, { NULL }
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (bd_settings_get (), "changed::symbol-places", G_CALLBACK (fill_places),
                           self->places, G_CONNECT_SWAPPED);
  fill_places (self->places);

  GtkBox *box = GTK_BOX (gtk_widget_get_parent (GTK_WIDGET (self->summary)));

  self->table = bd_table_new (_ ("Libraries"), &bd_library_source, shown);
  gtk_widget_add_css_class (GTK_WIDGET (self->table), "frame");
  gtk_widget_set_size_request (GTK_WIDGET (self->table), -1, 200);
  gtk_box_insert_child_after (box, GTK_WIDGET (self->table), GTK_WIDGET (self->summary));
  g_signal_connect_swapped (self->table, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
}

/* To insert the window itself would keep it, and its profile, alive for as long as the dialog. */
static void
borrow_actions (BdLibrariesDialog *self, GActionMap *parent)
{
  static const char *const names[] = { "add-symbols", "use-debuginfod", "export-table" };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_action_map_add_action (G_ACTION_MAP (group), g_action_map_lookup_action (parent, names[i]));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "parent", G_ACTION_GROUP (group));
}

GtkWindow *
bd_libraries_dialog_new (GtkApplicationWindow *parent, BdDocument *document)
{
  BdLibrariesDialog *self = g_object_new (BD_TYPE_LIBRARIES_DIALOG, "transient-for", parent, NULL);
  BdJobGroup *jobs = bd_base_document_get_jobs (document);

  self->document = document;
  self->job = bd_job_new (&list_job, jobs, self);
  borrow_actions (self, G_ACTION_MAP (parent));

  bd_base_document_follow (document, G_CALLBACK (document_changed_cb), self);
  g_signal_connect_object (jobs, "changed", G_CALLBACK (jobs_changed_cb), self, G_CONNECT_SWAPPED);
  jobs_changed_cb (self);

  return GTK_WINDOW (self);
}
