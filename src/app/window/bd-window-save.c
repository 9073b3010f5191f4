#include "config.h"

#include "app/window/bd-window-save.h"

#include <glib/gi18n.h>

#include "app/window/bd-window-compare.h"
#include "app/window/bd-window-private.h"
#include "formats/bd-export.h"

/* One save. It goes on if its window closes, and keeps the application running meanwhile. */
typedef struct
{
  BdProfile *profile;
  BdExportOptions options;
  char *path;
  GStrv inputs;
  char *loss;
} Save;

/* The main thread's side of it. */
typedef struct
{
  BdWindow *window; /* weak */
  GApplication *application;
  BdJobGroup *jobs;
  AdwToast *toast;
} Watch;

static void
save_free (gpointer data)
{
  Save *save = data;

  bd_profile_unref (save->profile);
  g_free (save->path);
  g_strfreev (save->inputs);
  g_free (save->loss);
  g_free (save);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Save *save = data;
  GError *error = NULL;
  g_autoptr (BdOutputFile) file =
      bd_output_file_new (save->path, (const char *const *) save->inputs, &error);

  save->loss = bd_export_describe_loss (save->profile, &save->options);
  if (file != NULL &&
      bd_export_to_file (save->profile, &save->options, file, save->path, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
report (BdWindow *self, const Save *save, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (save->path);
  g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), name);

  if (error != NULL)
    bd_window_tell (self, _ ("Could Not Save"), error->message);
  else if (save->loss != NULL)
    bd_window_tell (self, saved, save->loss);
  else
    bd_window_notify (self, saved);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Watch *watch = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (watch->window != NULL && gtk_widget_get_visible (GTK_WIDGET (watch->window)))
    {
      adw_toast_dismiss (watch->toast);
      report (watch->window, g_task_get_task_data (G_TASK (result)), error);
    }
  else if (error != NULL)
    g_printerr ("%s\n", error->message);

  g_clear_weak_pointer (&watch->window);
  g_object_unref (watch->toast);
  bd_job_group_end (watch->jobs);
  g_object_unref (watch->jobs);
  g_application_release (watch->application);
}

static Watch *
begin_watch (BdWindow *self)
{
  Watch *watch = g_new0 (Watch, 1);

  g_set_weak_pointer (&watch->window, self);
  watch->application = g_application_get_default ();
  g_application_hold (watch->application);
  watch->jobs = g_object_ref (bd_document_get_jobs (self->document));
  bd_job_group_begin (watch->jobs);

  watch->toast = adw_toast_new (_ ("Saving…"));
  adw_toast_set_timeout (watch->toast, 0);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (watch->toast));
  return watch;
}

/* @exporter is for a path whose suffix tells no format. */
static void
save_to (BdWindow *self, const char *path, const BdExporter *exporter)
{
  if (self->document == NULL)
    return;

  const BdExporter *guess = bd_export_guess_format (path);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, saved_cb, begin_watch (self));
  Save *save = g_new (Save, 1);

  *save = (Save){
    bd_profile_ref (bd_document_get_profile (self->document)),
    { guess != NULL ? guess : exporter, bd_export_guess_compression (path),
      bd_document_get_query (self->document)->metric },
    g_strdup (path),
    bd_window_dup_paths (self),
  };
  g_task_set_task_data (task, save, save_free);
  g_task_run_in_thread (task, save_in_thread);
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
