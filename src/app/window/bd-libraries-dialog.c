#include "config.h"

#include "app/window/bd-libraries-dialog.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "app/bd-settings.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"
#include "session/bd-job.h"
#include "symbols/bd-library-list.h"
#include "widgets/bd-plain-text.h"

/* Each row is a widget. */
#define MAX_ROWS 300

struct _BdLibrariesDialog
{
  AdwWindow parent_instance;

  BdDocument *document;
  BdJob *job;

  GtkSpinner *spinner;
  GtkLabel *summary;
  AdwBin *places; /* those that are remembered; it hides while there are none */
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (BdLibrariesDialog, bd_libraries_dialog, ADW_TYPE_WINDOW)

static char *
describe_row (const BdLibraryRow *row, double share_base)
{
  g_autofree char *outcome = bd_symbol_outcome_describe (&row->outcome);
  g_autofree char *unnamed = bd_format_share (row->unnamed, share_base);
  g_autoptr (GString) text = g_string_new (outcome);

  if (row->unnamed != 0 && bd_symbol_status_has_names (row->outcome.status))
    g_string_append_printf (g_string_append_c (text, '\n'),
                            _ ("%s of the profile is still unnamed"), unnamed);
  if (*row->build_id != '\0')
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Build id %s"), row->build_id);

  return bd_excerpt_markup (text->str);
}

static GtkWidget *
create_row (const BdLibraryRow *row, double share_base)
{
  gboolean has_names = bd_symbol_status_has_names (row->outcome.status);
  g_autofree char *title = bd_excerpt_markup (row->name);
  g_autofree char *subtitle = describe_row (row, share_base);
  g_autofree char *share = bd_format_share (row->self, share_base);
  GtkWidget *widget =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, NULL);
  GtkWidget *icon =
      gtk_image_new_from_icon_name (has_names ? "emblem-ok-symbolic" : "dialog-warning-symbolic");
  GtkWidget *label = gtk_label_new (share);

  bd_speak_name (icon, has_names ? _ ("Has symbols") : _ ("Has no symbols"));
  gtk_widget_add_css_class (icon, has_names ? "success" : "warning");
  gtk_widget_add_css_class (label, "numeric");
  bd_show_tooltip (widget, row->path);
  adw_action_row_add_prefix (ADW_ACTION_ROW (widget), icon);
  adw_action_row_add_suffix (ADW_ACTION_ROW (widget), label);

  return widget;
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
  g_autoptr (BdLibraryList) list = result;
  g_autofree char *summary = list != NULL ? summarize (list) : g_strdup (error->message);
  guint32 n_rows = list != NULL ? list->rows.len : 0;

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL;)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));

  for (guint32 i = 0; i < MIN (n_rows, MAX_ROWS); i++)
    gtk_list_box_append (self->list,
                         create_row (&list->rows.items[i],
                                     bd_profile_get_metric_base (list->profile, list->metric)));
  if (n_rows > MAX_ROWS)
    gtk_list_box_append (self->list,
                         g_object_new (ADW_TYPE_ACTION_ROW, "title",
                                       _ ("“backdraft-cli symbols” lists the rest."), NULL));

  gtk_label_set_text (self->summary, summary);
  gtk_widget_set_visible (GTK_WIDGET (self->list), n_rows > 0);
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
  gtk_widget_class_bind_template_child (widget_class, BdLibrariesDialog, list);
  gtk_widget_class_install_action (widget_class, "libraries.add-folder", NULL, add_cb);
  gtk_widget_class_install_action (widget_class, "libraries.add-file", NULL, add_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
bd_libraries_dialog_init (BdLibrariesDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (bd_settings_get (), "changed::symbol-places", G_CALLBACK (fill_places),
                           self->places, G_CONNECT_SWAPPED);
  fill_places (self->places);
}

/* To insert the window itself would keep it, and its profile, alive for as long as the dialog. */
static void
borrow_actions (BdLibrariesDialog *self, GActionMap *parent)
{
  static const char *const names[] = { "add-symbols", "use-debuginfod" };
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
