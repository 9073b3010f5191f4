#include "config.h"

#include "app/window/bd-edit-dialog.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "edit/bd-label-rules.h"
#include "profile/bd-excerpt.h"

/* The list of labels is "None", the starter sets in their order, and this. */
#define LABELS_FROM_FILE 3

struct _BdEditDialog
{
  AdwWindow parent_instance;

  BdQuery *query;
  BdEditChosenFunc chosen;
  gpointer owner;
  char *join_path;
  char *labels_path;

  GtkWidget *shown_row;
  GtkCheckButton *keep_shown;
  AdwActionRow *join_row;
  AdwComboRow *labels_row;
  GtkEditable *markers;
  GtkCheckButton *merge_runs;
  GtkCheckButton *strip_urls;
  GtkCheckButton *strip_paths;
};

G_DEFINE_FINAL_TYPE (BdEditDialog, bd_edit_dialog, ADW_TYPE_WINDOW)

/* Returns NULL for no @path. */
static GStrv
dup_as_list (const char *path)
{
  return path != NULL ? g_strdupv ((char *[]){ bd_unconst (path), NULL }) : NULL;
}

/* What is shown is kept after joining and labelling, so those must leave its meaning as it is. */
static gboolean
can_keep_shown (BdEditDialog *self, const BdEditPlan *plan)
{
  return bd_query_hides_anything (self->query) && bd_edit_plan_preserves_query (plan, self->query);
}

static BdEditPlan
read_plan (BdEditDialog *self)
{
  BdEditPlan plan = { 0 };
  guint labels = adw_combo_row_get_selected (self->labels_row);
  const char *markers = gtk_editable_get_text (self->markers);

  plan.joined_paths = dup_as_list (self->join_path);
  if (labels == LABELS_FROM_FILE)
    plan.label_sources = dup_as_list (self->labels_path);
  else if (labels > 0 && labels < LABELS_FROM_FILE)
    plan.label_sources = dup_as_list (bd_label_rules_get_starter_sets ()[labels - 1]);
  plan.keep_shown = gtk_check_button_get_active (self->keep_shown) && can_keep_shown (self, &plan);
  plan.thread_markers = markers[0] != '\0' ? g_strdup (markers) : NULL;
  plan.merge_runs = gtk_check_button_get_active (self->merge_runs);
  plan.strip = (gtk_check_button_get_active (self->strip_urls) ? BD_STRIP_URLS : 0) |
               (gtk_check_button_get_active (self->strip_paths) ? BD_STRIP_PATHS : 0);

  return plan;
}

static void
show_path (AdwActionRow *row, const char *path)
{
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : g_strdup ("");
  g_autofree char *markup = bd_excerpt_markup (name);

  adw_action_row_set_subtitle (row, markup);
}

static void
refresh (BdEditDialog *self)
{
  BdEditPlan plan = read_plan (self);
  gboolean uses_file = adw_combo_row_get_selected (self->labels_row) == LABELS_FROM_FILE;

  show_path (self->join_row, self->join_path);
  show_path (ADW_ACTION_ROW (self->labels_row), uses_file ? self->labels_path : NULL);
  gtk_widget_set_sensitive (self->shown_row, can_keep_shown (self, &plan));
  gtk_check_button_set_active (self->keep_shown, plan.keep_shown);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "edit.apply", !bd_edit_plan_is_empty (&plan));
  bd_edit_plan_clear (&plan);
}

/* Cancelling takes back an earlier choice. */
static void
chosen_cb (gpointer owner, const GSList *files, gpointer data)
{
  BdEditDialog *self = owner;
  char **path = data;

  g_free (*path);
  *path = g_strdup (bd_chooser_peek_path (files));
  if (path == &self->labels_path && self->labels_path == NULL)
    adw_combo_row_set_selected (self->labels_row, 0);
  refresh (self);
}

static void
choose_file (BdEditDialog *self, const char *title, char **path)
{
  bd_choose_files (self, self,
                   &(BdChooserRequest){ title, GTK_FILE_CHOOSER_ACTION_OPEN, .chosen = chosen_cb,
                                        .data = path });
}

static void
labels_changed_cb (BdEditDialog *self)
{
  if (adw_combo_row_get_selected (self->labels_row) == LABELS_FROM_FILE)
    choose_file (self, _ ("Open Label Rules"), &self->labels_path);
  refresh (self);
}

static void
choose_join_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  BdEditDialog *self = BD_EDIT_DIALOG (widget);

  choose_file (self, _ ("Join a Profile"), &self->join_path);
}

static void
apply_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  BdEditDialog *self = BD_EDIT_DIALOG (widget);

  self->chosen (self->owner, read_plan (self));
  gtk_window_close (GTK_WINDOW (widget));
}

static void
bd_edit_dialog_dispose (GObject *object)
{
  BdEditDialog *self = BD_EDIT_DIALOG (object);

  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->join_path, g_free);
  g_clear_pointer (&self->labels_path, g_free);
  G_OBJECT_CLASS (bd_edit_dialog_parent_class)->dispose (object);
}

static void
bd_edit_dialog_class_init (BdEditDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_edit_dialog_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/window/bd-edit-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, shown_row);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, keep_shown);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, join_row);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, labels_row);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, markers);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, merge_runs);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, strip_urls);
  gtk_widget_class_bind_template_child (widget_class, BdEditDialog, strip_paths);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_install_action (widget_class, "edit.apply", NULL, apply_cb);
  gtk_widget_class_install_action (widget_class, "edit.choose-join", NULL, choose_join_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
bd_edit_dialog_init (BdEditDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (self->labels_row, "notify::selected", G_CALLBACK (labels_changed_cb),
                           self, G_CONNECT_SWAPPED);
}

GtkWindow *
bd_edit_dialog_new (GtkWindow *parent,
                    const BdQuery *query,
                    BdEditChosenFunc chosen,
                    gpointer owner)
{
  BdEditDialog *self = g_object_new (BD_TYPE_EDIT_DIALOG, "transient-for", parent, NULL);

  self->chosen = chosen;
  self->owner = owner;
  self->query = bd_query_copy (query);
  refresh (self);
  return GTK_WINDOW (self);
}
