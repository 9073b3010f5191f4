#include "config.h"

#include "app/window/bd-saver.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "app/bd-messages.h"
#include "base/bd-error.h"
#include "session/bd-save-request.h"
#include "widgets/table/bd-table.h"

#define MIN_IMAGE_WIDTH 600
#define PNG_SCALE 2 /* so that it is sharp on any screen */

struct BdSaver
{
  AdwToastOverlay *toasts;
  BdOpenDocuments *documents;
  BdActions *actions;
  BdPage *page;
};

/* One save. It goes on if its window closes, and keeps the application running meanwhile. */
typedef struct
{
  AdwToastOverlay *toasts; /* weak */
  BdJob *job;
  AdwToast *toast;
  char *name;
} Save;

static BdDocument *
get_front (BdSaver *self)
{
  return bd_open_documents_get_front (self->documents);
}

static GStrv
dup_open_paths (BdSaver *self)
{
  g_autoptr (GPtrArray) inputs = bd_open_documents_list_inputs (self->documents);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < inputs->len; i++)
    g_strv_builder_add (paths, BD_FILE_VERSION (inputs->pdata[i])->path);

  return g_strv_builder_end (paths);
}

static void
report (const Save *save, const char *loss, const GError *error)
{
  g_autofree char *saved = g_strdup_printf (_ ("Saved “%s”"), save->name);

  adw_toast_dismiss (save->toast);
  if (error != NULL)
    bd_tell (save->toasts, _ ("Could Not Save"), error->message);
  else if (loss[0] != '\0')
    bd_tell (save->toasts, saved, loss);
  else
    bd_notify (save->toasts, saved);
}

static void
saved_cb (gpointer owner, gpointer result, const GError *error)
{
  g_autofree Save *save = owner;
  g_autofree char *loss = result;

  if (save->toasts != NULL && gtk_widget_get_mapped (GTK_WIDGET (save->toasts)))
    report (save, loss, error);
  else if (error != NULL)
    g_printerr ("%s\n", error->message);

  g_clear_weak_pointer (&save->toasts);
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
save_to (BdSaver *self, const char *path, const BdExporter *exporter)
{
  const BdExporter *guess = bd_export_guess_format (path);
  BdSaveRequest *request = g_new (BdSaveRequest, 1);
  Save *save = g_new0 (Save, 1);

  *request = (BdSaveRequest){
    .shown = bd_job_input_new (bd_document_get_profile (get_front (self)),
                               bd_document_get_query (get_front (self))),
    .path = g_strdup (path),
    .inputs = dup_open_paths (self),
    .options = { guess != NULL ? guess : exporter, bd_export_guess_compression (path) },
  };

  g_set_weak_pointer (&save->toasts, self->toasts);
  save->job = bd_job_new (&save_job, bd_base_document_get_jobs (get_front (self)), save);
  save->name = g_filename_display_basename (path);
  save->toast = adw_toast_new (_ ("Saving…"));
  adw_toast_set_timeout (save->toast, 0);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (save->toast));

  g_application_hold (g_application_get_default ());
  bd_job_start (save->job, request);
}

static void
chosen_cb (gpointer owner, const GSList *files, gpointer exporter)
{
  BdSaver *self = owner;
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL)
    save_to (self, path, exporter);
  else if (files != NULL)
    bd_tell (self->toasts, _ ("Could Not Save"),
             _ ("Only a folder of this computer can be saved to."));
}

static void
choose_file (BdSaver *self, const BdExporter *exporter)
{
  const char *path = bd_document_get_path (get_front (self));
  g_autofree char *old_name =
      g_str_equal (path, "-") ? g_strdup ("profile") : g_filename_display_basename (path);
  g_autofree char *name = bd_export_make_name (old_name, exporter, exporter->usual_compression);

  /* An input is never written to. */
  if (g_str_equal (name, old_name))
    {
      g_free (name);
      name = g_strconcat ("saved-", old_name, NULL);
    }

  bd_choose_files (self->toasts, self,
                   &(BdChooserRequest){ _ ("Save Profile"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                        .name = name, .chosen = chosen_cb,
                                        .data = bd_unconst (exporter) });
}

static void
save_as_cb (gpointer self, GVariant *parameter)
{
  choose_file (self, bd_exporters[0]);
}

static void
export_as_cb (gpointer self, GVariant *id)
{
  for (const BdExporter *const *exporter = bd_exporters; *exporter != NULL; exporter++)
    if (g_str_equal ((*exporter)->id, g_variant_get_string (id, NULL)))
      choose_file (self, *exporter);
}

static void
save_path_cb (gpointer self, GVariant *path)
{
  save_to (self, g_variant_get_bytestring (path), bd_exporters[0]);
}

static gboolean
has_page (gpointer self)
{
  return ((BdSaver *) self)->page != NULL;
}

static gboolean
has_image (gpointer data)
{
  BdSaver *self = data;

  return self->page != NULL && BD_PAGE_GET_CLASS (self->page)->create_image != NULL;
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, message);
  return FALSE;
}

/* The trees belong to the main thread, and painting takes time only by the pixel. */
static gboolean
write_image (BdPage *page, const char *path, BdOutput *output, GError **error)
{
  BdImageOptions options = { .width =
                                 MAX (gtk_widget_get_width (GTK_WIDGET (page)), MIN_IMAGE_WIDTH),
                             .scale = PNG_SCALE };

  if (path != NULL && !bd_image_guess_format (path, &options.format))
    return refuse (error, _ ("The name must end in .svg, .png or .pdf."));

  return bd_page_write_image (page, output != NULL ? &options : NULL, output, error);
}

/* Returns the dialog that shows a table over the window of @page, or else @page. */
static GtkWidget *
find_foremost (BdPage *page)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *window = windows; window != NULL; window = window->next)
    if ((gpointer) gtk_window_get_transient_for (window->data) ==
            gtk_widget_get_root (GTK_WIDGET (page)) &&
        bd_table_find_current (window->data) != NULL)
      return window->data;

  return GTK_WIDGET (page);
}

/* The rows belong to the main thread too, as they do when they are copied. */
static gboolean
write_table (BdPage *page, const char *path, BdOutput *output, GError **error)
{
  BdTable *table = bd_table_find_current (find_foremost (page));
  BdReportFormat format = BD_REPORT_CSV;

  if (table == NULL || bd_table_get_n_rows (table) == 0)
    return refuse (error, _ ("No table with rows is on show."));
  if (path != NULL && !bd_report_format_guess (path, &format))
    return refuse (error, _ ("The name must end in .csv, .json, .md, .html or .txt."));

  return output == NULL || bd_table_export (table, format, output, error);
}

/* Something on the page that can be written to a file. Its texts are marked with N_(). */
typedef struct
{
  const char *question;
  const char *failure;
  const char *usual_suffix;

  /* Without @output, and perhaps without @path, it only checks that it could write. */
  gboolean (*write) (BdPage *page, const char *path, BdOutput *output, GError **error);
} Export;

static const Export image_export = { N_ ("Export Image as SVG, PNG or PDF"),
                                     N_ ("Could Not Export the Image"), ".svg", write_image };
static const Export table_export = { N_ ("Export Table as CSV, JSON, Markdown, HTML or Text"),
                                     N_ ("Could Not Export the Table"), ".csv", write_table };

static void
export_to (BdSaver *self, const Export *kind, const char *path)
{
  g_auto (GStrv) inputs = dup_open_paths (self);
  g_autoptr (BdOutputFile) file = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf (_ ("Exported “%s”"), name);

  if (kind->write (self->page, path, NULL, &error))
    file = bd_output_file_new (path, (gconstpointer) inputs, &error);

  if (file != NULL && kind->write (self->page, path, bd_output_file_get_output (file), &error) &&
      bd_output_file_commit (file, &error))
    bd_notify (self->toasts, message);
  else
    bd_tell (self->toasts, _ (kind->failure), error->message);
}

/* A script can change the page while the chooser is open. */
static void
export_chosen_cb (gpointer owner, const GSList *files, gpointer data)
{
  BdSaver *self = owner;
  const Export *kind = data;
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL && (kind == &image_export ? has_image (self) : has_page (self)))
    export_to (self, kind, path);
  else if (path == NULL && files != NULL)
    bd_tell (self->toasts, _ (kind->failure),
             _ ("Only a folder of this computer can be saved to."));
}

/* Without a @path, it asks for one. */
static void
start_export (BdSaver *self, const Export *kind, GVariant *path)
{
  const char *title = bd_base_document_get_title (get_front (self));
  g_autofree char *name = g_strdup_printf ("%.*s-%s%s", (int) strcspn (title, "."), title,
                                           bd_page_get_info (self->page)->name, kind->usual_suffix);
  g_autoptr (GError) error = NULL;

  /* Nobody is to choose a name only to hear that there is nothing to write. */
  if (path != NULL)
    export_to (self, kind, g_variant_get_bytestring (path));
  else if (!kind->write (self->page, NULL, NULL, &error))
    bd_tell (self->toasts, _ (kind->failure), error->message);
  else
    bd_choose_files (find_foremost (self->page), self,
                     &(BdChooserRequest){ _ (kind->question), GTK_FILE_CHOOSER_ACTION_SAVE,
                                          _ ("_Export"), name, .chosen = export_chosen_cb,
                                          .data = bd_unconst (kind) });
}

static void
export_image_cb (gpointer self, GVariant *path)
{
  start_export (self, &image_export, path);
}

static void
export_table_cb (gpointer self, GVariant *path)
{
  start_export (self, &table_export, path);
}

static const BdCommand commands[] = {
  { "save-as", save_as_cb },
  { "export-as", export_as_cb, "s" },
  { "save-path", save_path_cb, "ay" },
  { "export-image", export_image_cb, NULL, has_image },
  { "export-image-path", export_image_cb, "ay", has_image },
  { "export-table", export_table_cb, NULL, has_page },
  { "export-table-path", export_table_cb, "ay", has_page },
  { NULL },
};

BdSaver *
bd_saver_new (AdwToastOverlay *toasts, BdOpenDocuments *documents)
{
  BdSaver *self = g_new (BdSaver, 1);
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (toasts));

  *self =
      (BdSaver){ toasts, documents, bd_actions_new (window, G_TYPE_NONE, commands, NULL, NULL) };
  return self;
}

void
bd_saver_free (BdSaver *self)
{
  bd_actions_free (self->actions);
  g_free (self);
}

void
bd_saver_set_page (BdSaver *self, BdPage *page)
{
  self->page = page;
  bd_actions_bind (self->actions, get_front (self) != NULL ? self : NULL, NULL);
}
