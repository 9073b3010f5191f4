#include "config.h"

#include "app/window/bd-window-edits.h"

#include <glib/gi18n.h>

#include "app/document/bd-symbolicator.h"
#include "app/window/bd-edit-dialog.h"
#include "app/window/bd-window-private.h"
#include "app/window/bd-window-symbols.h"

#define EDITS_KEY "bd-edits"

typedef struct
{
  BdJob *job;
  BdDocument *subject;   /* of the job */
  BdFileVersion *joined; /* the file that the job joins to it, or NULL */
  BdDocument *before;    /* the last edit made @after of this */
  BdDocument *after;
} Edits;

static Edits *
get_edits (BdWindow *self)
{
  return g_object_get_data (G_OBJECT (self), EDITS_KEY);
}

static void
free_edits (gpointer data)
{
  Edits *edits = data;

  g_clear_pointer (&edits->job, bd_job_free);
  g_clear_object (&edits->subject);
  g_clear_pointer (&edits->joined, bd_file_version_unref);
  g_clear_object (&edits->before);
  g_clear_object (&edits->after);
  g_free (edits);
}

static void
show_edited (BdWindow *self, const BdJobInput *edited)
{
  Edits *edits = get_edits (self);
  g_autoptr (BdDocument) document =
      bd_document_new_derived (self->document, edited->profile, edited->query);
  AdwToast *toast = adw_toast_new (_ ("Edited. The file is unchanged."));

  if (edits->joined != NULL)
    bd_document_add_input (document, edits->joined);

  g_set_object (&edits->before, self->document);
  g_set_object (&edits->after, document);
  bd_window_set_document (self, document);

  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "win.undo-edit");
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
done (gpointer owner, gpointer result, const GError *error)
{
  BdWindow *self = owner;
  g_autoptr (BdDocument) subject = g_steal_pointer (&get_edits (self)->subject);

  if (error != NULL && subject == self->document)
    bd_window_notify (self, error->message);
  else if (subject == self->document)
    show_edited (self, result);

  if (result != NULL)
    bd_job_input_free (result);
}

void
bd_window_edit (BdWindow *self, BdEditRequest *request)
{
  static const BdJobKind kind = { (BdJobFunc) bd_edit_request_run, done,
                                  (GDestroyNotify) bd_edit_request_free,
                                  (GDestroyNotify) bd_job_input_free };
  g_autoptr (BdEditRequest) owned = request;
  Edits *edits = get_edits (self);

  if (self->document == NULL)
    return;

  /* The names that are on their way would miss the edited profile. */
  if (bd_document_is_symbolicating (self->document))
    {
      bd_window_notify (self,
                        _ ("Symbols are still being read. Edit the profile once they are in."));
      return;
    }

  request->shown = bd_job_input_new (bd_document_get_profile (self->document),
                                     bd_document_get_query (self->document));
  request->session = bd_session_ref (bd_window_renew_session (self));
  g_clear_pointer (&edits->job, bd_job_free);
  g_set_object (&edits->subject, self->document);
  g_clear_pointer (&edits->joined, bd_file_version_unref);
  if (request->edits.joined_paths != NULL)
    edits->joined = bd_file_version_new (request->edits.joined_paths[0]);
  edits->job = bd_job_new (&kind, bd_document_get_jobs (self->document), self);
  bd_job_start (edits->job, g_steal_pointer (&owned));
}

static void
edit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const char *name = g_action_get_name (G_ACTION (action));
  BdEditRequest *request = g_new0 (BdEditRequest, 1);

  if (g_str_equal (name, "join"))
    request->edits.joined_paths =
        g_strdupv ((char *[]){ bd_unconst (g_variant_get_bytestring (parameter)), NULL });
  else if (g_str_equal (name, "apply-labels"))
    request->edits.label_sources =
        g_strdupv ((char *[]){ bd_unconst (g_variant_get_string (parameter, NULL)), NULL });
  else if (g_str_equal (name, "keep-threads"))
    request->edits.thread_markers = g_variant_dup_string (parameter, NULL);
  else if (g_str_equal (name, "strip"))
    request->edits.strip = BD_STRIP_URLS | BD_STRIP_PATHS;
  request->edits.keep_shown = g_str_equal (name, "keep-shown");
  request->edits.merge_runs = g_str_equal (name, "merge-runs");

  bd_window_edit (self, request);
}

static void
show_dialog_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (bd_edit_dialog_new (self));
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (BdDocument) before = g_object_ref (get_edits (self)->before);

  bd_window_set_document (self, before);
}

static const GActionEntry actions[] = {
  { "edit", show_dialog_cb }, { "apply-labels", edit_cb, "s" }, { "join", edit_cb, "ay" },
  { "keep-shown", edit_cb },  { "keep-threads", edit_cb, "s" }, { "merge-runs", edit_cb },
  { "strip", edit_cb },       { "undo-edit", undo_cb },
};

void
bd_window_add_edit_actions (BdWindow *self)
{
  g_object_set_data_full (G_OBJECT (self), EDITS_KEY, g_new0 (Edits, 1), free_edits);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

void
bd_window_refresh_edit_actions (BdWindow *self)
{
  Edits *edits = get_edits (self);

  if (edits->after != self->document)
    {
      g_clear_object (&edits->before);
      g_clear_object (&edits->after);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    bd_window_enable_action (self, actions[i].name,
                             (actions[i].activate == undo_cb ? edits->before : self->document) !=
                                 NULL);
}
