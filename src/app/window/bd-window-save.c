#include "config.h"

#include "app/window/bd-window-save.h"

#include <glib/gi18n.h>

#include "app/window/bd-window-compare.h"
#include "app/window/bd-window-private.h"
#include "session/bd-save-request.h"

/* One save. It goes on if its window closes, and keeps the application running meanwhile. */
typedef struct
{
  BdWindow *window; /* weak */
  BdJob *job;
  AdwToast *toast;
  char *name;
} Save;

static void
report (const Save *save, const char *loss, const GError *error)
{
  g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), save->name);

  adw_toast_dismiss (save->toast);
  if (error != NULL)
    bd_window_tell (save->window, _ ("Could Not Save"), error->message);
  else if (loss[0] != '\0')
    bd_window_tell (save->window, saved, loss);
  else
    bd_window_notify (save->window, saved);
}

static void
saved_cb (gpointer owner, gpointer result, const GError *error)
{
  g_autofree Save *save = owner;
  g_autofree char *loss = result;

  if (save->window != NULL && gtk_widget_get_visible (GTK_WIDGET (save->window)))
    report (save, loss, error);
  else if (error != NULL)
    g_printerr ("%s\n", error->message);

  g_clear_weak_pointer (&save->window);
  bd_job_free (save->job);
  g_object_unref (save->toast);
  g_free (save->name);
  g_application_release (g_application_get_default ());
}

static const BdJobKind save_job = {
  .run = (BdJobFunc) bd_save_request_run,
  .done = saved_cb,
  .free_input = (GDestroyNotify) bd_save_request_free,
  .free_result = g_free,
};

/* @exporter is for a path whose suffix tells no format. */
static void
save_to (BdWindow *self, const char *path, const BdExporter *exporter)
{
  if (self->document == NULL)
    return;

  const BdExporter *guess = bd_export_guess_format (path);
  BdSaveRequest *request = g_new (BdSaveRequest, 1);
  Save *save = g_new0 (Save, 1);

  *request = (BdSaveRequest){
    .shown = bd_job_input_new (bd_document_get_profile (self->document),
                               bd_document_get_query (self->document)),
    .path = g_strdup (path),
    .inputs = bd_window_dup_paths (self),
    .options = { guess != NULL ? guess : exporter, bd_export_guess_compression (path) },
  };

  g_set_weak_pointer (&save->window, self);
  save->job = bd_job_new (&save_job, bd_document_get_jobs (self->document), save);
  save->name = g_filename_display_basename (path);
  save->toast = adw_toast_new (_ ("Saving…"));
  adw_toast_set_timeout (save->toast, 0);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (save->toast));

  g_application_hold (g_application_get_default ());
  bd_job_start (save->job, request);
}

static void
chosen_cb (gpointer self, const GSList *files, gpointer exporter)
{
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL)
    save_to (self, path, exporter);
  else if (files != NULL)
    bd_window_tell (self, _ ("Could Not Save"),
                    _ ("Only a folder of this computer can be saved to."));
}

static void
choose_file (BdWindow *self, const BdExporter *exporter)
{
  if (self->document == NULL)
    return;

  const char *path = bd_document_get_path (self->document);
  g_autofree char *old_name =
      g_str_equal (path, "-") ? g_strdup ("profile") : g_filename_display_basename (path);
  g_autofree char *name = bd_export_make_name (old_name, exporter, exporter->usual_compression);

  /* An input is never written to. */
  if (g_str_equal (name, old_name))
    {
      g_free (name);
      name = g_strconcat ("saved-", old_name, NULL);
    }

  bd_chooser_open (&self->chooser, self,
                   &(BdChooserRequest){ _ ("Save Profile"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                        .name = name, .chosen = chosen_cb,
                                        .data = bd_unconst (exporter) });
}

static void
save_as_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  choose_file (self, bd_exporters[0]);
}

static void
export_as_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  for (const BdExporter *const *exporter = bd_exporters; *exporter != NULL; exporter++)
    if (g_str_equal ((*exporter)->id, g_variant_get_string (id, NULL)))
      choose_file (self, *exporter);
}

static void
save_path_cb (GSimpleAction *action, GVariant *path, gpointer self)
{
  save_to (self, g_variant_get_bytestring (path), bd_exporters[0]);
}

void
bd_window_add_save_actions (BdWindow *self)
{
  static const GActionEntry actions[] = {
    { "save-as", save_as_cb },
    { "export-as", export_as_cb, "s" },
    { "save-path", save_path_cb, "ay" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
