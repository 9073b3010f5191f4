#include "config.h"

#include "app/window/bd-archive-dialog.h"

#include <glib/gi18n.h>

#include "app/document/bd-document.h"
#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"

#define LIST_WIDTH 440
#define MAX_LIST_HEIGHT 320
#define ROW_MARGIN 6

/* It lives as long as its dialog. */
typedef struct
{
  GtkWidget *window;
  BdArchivePath archive;
  AdwMessageDialog *dialog;
  GtkSelectionModel *selection;
} Offer;

static void
offer_free (gpointer data)
{
  Offer *self = data;

  bd_archive_path_clear (&self->archive);
  g_signal_handlers_disconnect_by_data (self->selection, self);
  g_object_unref (self->selection);
  g_free (self);
}

static void
bind_row_cb (Offer *self, GtkListItem *item)
{
  const BdMember *member = self->archive.profiles->pdata[gtk_list_item_get_position (item)];
  g_autofree char *name = bd_format_printable (member->name);
  g_autofree char *size = bd_format_value ((double) member->size_bytes, BD_UNIT_BYTES);
  g_autofree char *facts = g_strdup_printf (
      "%s · %s", member->format_title != NULL ? _ (member->format_title) : _ ("Damaged"), size);
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                 "margin-top", ROW_MARGIN, "margin-bottom", ROW_MARGIN, NULL);
  GtkWidget *subtitle = g_object_new (GTK_TYPE_LABEL, "label", facts, "xalign", 0.0f, NULL);

  gtk_widget_add_css_class (subtitle, "caption");
  gtk_widget_add_css_class (subtitle, "dim-label");
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0f,
                                               "ellipsize", PANGO_ELLIPSIZE_START, NULL));
  gtk_box_append (GTK_BOX (row), subtitle);
  gtk_list_item_set_child (item, row);
  bd_speak_name (gtk_widget_get_parent (row), name);
  bd_speak_description (gtk_widget_get_parent (row), facts);
}

static void
selection_changed_cb (Offer *self)
{
  g_autoptr (GtkBitset) chosen = gtk_selection_model_get_selection (self->selection);
  guint64 n_chosen = gtk_bitset_get_size (chosen);

  adw_message_dialog_set_response_enabled (self->dialog, "open", n_chosen > 0);
  adw_message_dialog_set_response_label (self->dialog, "open",
                                         n_chosen > 1 ? _ ("C_ompare") : _ ("_Open"));
}

static void
open_cb (Offer *self)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < self->archive.profiles->len; i++)
    if (gtk_selection_model_is_selected (self->selection, i))
      g_ptr_array_add (paths,
                       bd_archive_path_dup_path (&self->archive, self->archive.profiles->pdata[i]));

  if (paths->len > 0)
    gtk_widget_activate_action (self->window, "win.open-paths", "^aay", paths->pdata);
}

static void
row_activated_cb (Offer *self, guint position)
{
  if (!gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);

  open_cb (self);
  gtk_window_close (GTK_WINDOW (self->dialog));
}

static GtkWidget *
create_list (Offer *self)
{
  GtkStringList *names = gtk_string_list_new (NULL);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  for (guint i = 0; i < self->archive.profiles->len; i++)
    gtk_string_list_append (names, ((const BdMember *) self->archive.profiles->pdata[i])->name);

  self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (names)));
  gtk_selection_model_select_item (self->selection, 0, TRUE);
  g_signal_connect_swapped (self->selection, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_row_cb), self);

  GtkWidget *list = gtk_list_view_new (g_object_ref (self->selection), factory);

  gtk_widget_add_css_class (list, "navigation-sidebar");
  bd_speak_name (list, _ ("Profiles in the archive"));
  g_signal_connect_swapped (list, "activate", G_CALLBACK (row_activated_cb), self);
  return list;
}

void
bd_archive_dialog_present (GtkWindow *parent, BdArchivePath *archive)
{
  Offer *self = g_new0 (Offer, 1);
  guint n_profiles = archive->profiles->len;
  g_autofree char *title = bd_document_title_for_path (archive->archive_path);
  g_autofree char *body = g_strdup_printf (
      ngettext ("“%s” holds %u profile. Select several to compare them.",
                "“%s” holds %u profiles. Select several to compare them.", n_profiles),
      title, n_profiles);

  self->window = GTK_WIDGET (parent);
  self->archive = *archive;
  *archive = (BdArchivePath){ 0 };
  self->dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, _ ("Choose a Profile"), body));

  GtkWidget *list = create_list (self);

  adw_message_dialog_set_extra_child (
      self->dialog,
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "has-frame", TRUE, "hscrollbar-policy",
                    GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                    MAX_LIST_HEIGHT, "width-request", LIST_WIDTH, NULL));
  adw_message_dialog_add_responses (self->dialog, "close", _ ("_Cancel"), "open", _ ("_Open"),
                                    NULL);
  adw_message_dialog_set_response_appearance (self->dialog, "open", ADW_RESPONSE_SUGGESTED);
  g_object_set_data_full (G_OBJECT (self->dialog), "offer", self, offer_free);
  g_signal_connect_swapped (self->dialog, "response::open", G_CALLBACK (open_cb), self);
  gtk_window_set_title (GTK_WINDOW (self->dialog), _ ("Choose a Profile"));
  gtk_window_present (GTK_WINDOW (self->dialog));
  gtk_widget_grab_focus (list);
}
