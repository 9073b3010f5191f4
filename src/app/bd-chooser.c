#include "app/bd-chooser.h"

/* The one open dialog of a widget, which holds it as data. */
typedef struct
{
  GtkNativeDialog *dialog;
  GObject *widget;
  gpointer owner;
  BdChosenFunc chosen;
  gpointer data;
} Chooser;

/* A desktop's own dialog holds a reference until it is answered, so to drop ours is not enough. */
static void
chooser_close (Chooser *self)
{
  g_signal_handlers_disconnect_by_data (self->widget, self);
  g_object_set_data (self->widget, "bd-chooser", NULL);
  gtk_native_dialog_destroy (self->dialog);
  g_object_unref (self->dialog);
  g_free (self);
}

/* The callback may ask again. */
static void
response_cb (Chooser *self, int response, GtkFileChooser *dialog)
{
  g_autoptr (GListModel) model = gtk_file_chooser_get_files (dialog);
  g_autoslist (GFile) files = NULL;
  Chooser closed = *self;

  for (guint i = response == GTK_RESPONSE_ACCEPT ? g_list_model_get_n_items (model) : 0; i-- > 0;)
    files = g_slist_prepend (files, g_list_model_get_item (model, i));

  chooser_close (self);
  closed.chosen (closed.owner, files, closed.data);
}

void
bd_choose_files (gpointer widget, gpointer owner, const BdChooserRequest *request)
{
  if (g_object_get_data (widget, "bd-chooser") != NULL)
    return;

  /* There is no filter, since formats are told by content and not by name. */
  gpointer dialog =
      gtk_file_chooser_native_new (request->title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                   request->action, request->accept_label, NULL);
  Chooser *self = g_new (Chooser, 1);

  *self = (Chooser){ dialog, widget, owner, request->chosen, request->data };
  if (request->name != NULL)
    gtk_file_chooser_set_current_name (dialog, request->name);
  g_object_set (dialog, "select-multiple", request->takes_several, "modal", TRUE, NULL);
  g_object_set_data (widget, "bd-chooser", self);
  g_signal_connect_swapped (widget, "unrealize", G_CALLBACK (chooser_close), self);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (response_cb), self);
  gtk_native_dialog_show (dialog);
}

const char *
bd_chooser_peek_path (const GSList *files)
{
  return files != NULL ? g_file_peek_path (files->data) : NULL;
}
