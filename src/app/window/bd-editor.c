#include "config.h"

#include "app/window/bd-editor.h"

#include <glib/gi18n.h>

#include "app/bd-messages.h"
#include "app/window/bd-edit-dialog.h"
#include "app/window/bd-load-plan.h"
#include "profile/bd-packet-log.h"

struct BdEditor
{
  AdwToastOverlay *toasts;
  BdOpenDocuments *documents;
  BdSymbolFinder *symbols;
  BdActions *actions;

  BdJob *job;
  BdDocument *subject; /* of the job */
  GPtrArray *joined;   /* the BdFileVersions of the files that the job joins to it */
  BdDocument *before;  /* the last edit made @after of this */
  BdDocument *after;
};

static BdDocument *
get_front (BdEditor *self)
{
  return bd_open_documents_get_front (self->documents);
}

static char *
describe_edit (const BdProfile *before, const BdProfile *after)
{
  const BdPacketLog *packets = bd_packet_log_get (after);
  guint n_matched = 0;

  /* Only a capture adds packets and leaves the threads as they are. */
  if (packets == NULL || after->tracks != before->tracks)
    return g_strdup (_ ("Edited. The file is unchanged."));

  for (guint32 i = 0; i < packets->exchanges.len; i++)
    n_matched += bd_exchange_is_matched (&packets->exchanges.items[i]) ? 1 : 0;

  return g_strdup_printf (ngettext ("Packets were found for %'u of %'u request.",
                                    "Packets were found for %'u of %'u requests.",
                                    packets->exchanges.len),
                          n_matched, packets->exchanges.len);
}

static void
show_edited (BdEditor *self, const BdJobInput *edited)
{
  g_autoptr (BdDocument) document =
      bd_document_new_derived (get_front (self), edited->profile, edited->query);
  g_autofree char *title =
      describe_edit (bd_document_get_profile (get_front (self)), edited->profile);
  AdwToast *toast = adw_toast_new (title);

  for (guint i = 0; i < self->joined->len; i++)
    bd_document_add_input (document, self->joined->pdata[i]);

  g_set_object (&self->before, get_front (self));
  g_set_object (&self->after, document);
  bd_open_documents_show (self->documents, document);

  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "win.undo-edit");
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
done (gpointer owner, gpointer result, const GError *error)
{
  BdEditor *self = owner;
  g_autoptr (BdDocument) subject = g_steal_pointer (&self->subject);
  g_autoptr (BdJobInput) edited = result;

  if (error != NULL && subject == get_front (self))
    bd_notify (self->toasts, error->message);
  else if (subject == get_front (self))
    show_edited (self, edited);
}

/* A further part of the open recording names its samples, which only reading them again can do.
 * Returns whether @plan does nothing but join such parts.
 */
static gboolean
reopen_with_parts (BdEditor *self, const BdEditPlan *plan)
{
  BdEditPlan rest = *plan;

  rest.joined_paths = NULL;
  if (plan->joined_paths == NULL || !bd_edit_plan_is_empty (&rest))
    return FALSE;

  g_auto (GStrv) parts = bd_list_parts (get_front (self), (const char *const *) plan->joined_paths);

  if (parts != NULL)
    gtk_widget_activate_action_variant (
        GTK_WIDGET (self->toasts), "win.open-paths",
        g_variant_new_bytestring_array ((const char *const *) parts, -1));
  return parts != NULL;
}

/* Takes what @plan holds. */
static void
start_edit (gpointer data, BdEditPlan plan)
{
  static const BdJobKind kind = { (BdJobFunc) bd_edit_request_run, done,
                                  (GDestroyNotify) bd_edit_request_free,
                                  (GDestroyNotify) bd_job_input_free };
  BdEditor *self = data;
  BdDocument *front = get_front (self);

  if (reopen_with_parts (self, &plan))
    {
      bd_edit_plan_clear (&plan);
      return;
    }

  /* The names that are on their way would miss the edited profile. */
  if (bd_document_is_symbolicating (front))
    {
      bd_notify (self->toasts,
                 _ ("Symbols are still being read. Edit the profile once they are in."));
      bd_edit_plan_clear (&plan);
      return;
    }

  BdEditRequest request = {
    bd_session_ref (bd_symbol_finder_renew_session (self->symbols)),
    bd_job_input_new (bd_document_get_profile (front), bd_document_get_query (front)), plan
  };

  g_set_object (&self->subject, front);
  g_ptr_array_set_size (self->joined, 0);
  for (GStrv path = plan.joined_paths; path != NULL && *path != NULL; path++)
    g_ptr_array_add (self->joined, bd_file_version_new (*path));
  g_clear_pointer (&self->job, bd_job_free);
  self->job = bd_job_new (&kind, bd_base_document_get_jobs (front), self);
  bd_job_start (self->job, g_memdup2 (&request, sizeof request));
}

static GStrv
dup_as_list (const char *text)
{
  return g_strdupv ((char *[]){ bd_unconst (text), NULL });
}

static void
join_cb (gpointer self, GVariant *path)
{
  start_edit (self, (BdEditPlan){ .joined_paths = dup_as_list (g_variant_get_bytestring (path)) });
}

static void
join_paths_cb (gpointer self, GVariant *paths)
{
  start_edit (self, (BdEditPlan){ .joined_paths = g_variant_dup_bytestring_array (paths, NULL) });
}

static void
apply_labels_cb (gpointer self, GVariant *source)
{
  start_edit (self,
              (BdEditPlan){ .label_sources = dup_as_list (g_variant_get_string (source, NULL)) });
}

static void
keep_threads_cb (gpointer self, GVariant *markers)
{
  start_edit (self, (BdEditPlan){ .thread_markers = g_variant_dup_string (markers, NULL) });
}

static void
keep_shown_cb (gpointer self, GVariant *parameter)
{
  start_edit (self, (BdEditPlan){ .keep_shown = TRUE });
}

static void
merge_runs_cb (gpointer self, GVariant *parameter)
{
  start_edit (self, (BdEditPlan){ .merge_runs = TRUE });
}

static void
strip_cb (gpointer self, GVariant *parameter)
{
  start_edit (self, (BdEditPlan){ .strip = BD_STRIP_URLS | BD_STRIP_PATHS });
}

static void
show_dialog_cb (gpointer data, GVariant *parameter)
{
  BdEditor *self = data;
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self->toasts)));

  gtk_window_present (
      bd_edit_dialog_new (window, bd_document_get_query (get_front (self)), start_edit, self));
}

static void
undo_cb (gpointer data, GVariant *parameter)
{
  BdEditor *self = data;

  bd_open_documents_show (self->documents, self->before);
}

static gboolean
can_undo (gpointer data)
{
  return ((BdEditor *) data)->before != NULL;
}

static const BdCommand commands[] = {
  { "edit", show_dialog_cb },
  { "join", join_cb, "ay" },
  { "join-paths", join_paths_cb, "aay" },
  { "apply-labels", apply_labels_cb, "s" },
  { "keep-shown", keep_shown_cb },
  { "keep-threads", keep_threads_cb, "s" },
  { "merge-runs", merge_runs_cb },
  { "strip", strip_cb },
  { "undo-edit", undo_cb, NULL, can_undo },
  { NULL },
};

static void
forget_last_edit (BdEditor *self)
{
  g_clear_object (&self->before);
  g_clear_object (&self->after);
}

static void
document_changed_cb (BdEditor *self)
{
  if (self->after != get_front (self))
    forget_last_edit (self);
  bd_actions_bind (self->actions, self, NULL);
}

BdEditor *
bd_editor_new (AdwToastOverlay *toasts, BdOpenDocuments *documents, BdSymbolFinder *symbols)
{
  BdEditor *self = g_new (BdEditor, 1);
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (toasts));

  *self = (BdEditor){ toasts, documents, symbols,
                      bd_actions_new (window, G_TYPE_NONE, commands, NULL, NULL) };
  self->joined = g_ptr_array_new_with_free_func (g_object_unref);
  g_signal_connect_swapped (documents, "notify::document", G_CALLBACK (document_changed_cb), self);
  return self;
}

void
bd_editor_free (BdEditor *self)
{
  g_signal_handlers_disconnect_by_data (self->documents, self);
  bd_actions_free (self->actions);
  g_clear_pointer (&self->job, bd_job_free);
  g_clear_object (&self->subject);
  g_ptr_array_unref (self->joined);
  forget_last_edit (self);
  g_free (self);
}
