#include "app/bd-chooser.h"

static GSList *
list_files (GtkFileChooser *dialog)
{
  g_autoptr (GListModel) model = gtk_file_chooser_get_files (dialog);
  GSList *files = NULL;

  for (guint i = g_list_model_get_n_items (model); i-- > 0;)
    files = g_slist_prepend (files, g_list_model_get_item (model, i));

  return files;
}

/* The callback may open the chooser again. */
static void
response_cb (BdChooser *self, int response)
{
  g_autoptr (GtkFileChooserNative) dialog = g_steal_pointer (&self->dialog);
  g_autoslist (GFile) files =
      response == GTK_RESPONSE_ACCEPT ? list_files (GTK_FILE_CHOOSER (dialog)) : NULL;

  self->chosen (self->owner, files, self->data);
}

void
bd_chooser_open (BdChooser *self, gpointer widget, gpointer owner, const BdChooserRequest *request)
{
  if (self->dialog != NULL)
    return;

  /* There is no filter, since formats are told by content and not by name. */
  GtkFileChooserNative *dialog =
      gtk_file_chooser_native_new (request->title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                   request->action, request->accept_label, NULL);

  *self = (BdChooser){ dialog, owner, request->chosen, request->data };
  if (request->name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), request->name);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog), request->takes_several);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (response_cb), self);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}

/* A desktop's own dialog holds a reference until it is answered, so to drop ours is not enough. */
void
bd_chooser_close (BdChooser *self)
{
  if (self->dialog != NULL)
    gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (self->dialog));
  g_clear_object (&self->dialog);
}

const char *
bd_chooser_peek_path (const GSList *files)
{
  return files != NULL ? g_file_peek_path (files->data) : NULL;
}
