#include "config.h"

#include "app/window/bd-opener.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "app/bd-messages.h"
#include "app/pages/bd-pages.h"
#include "app/window/bd-archive-dialog.h"
#include "app/window/bd-loader.h"
#include "formats/bd-parts.h"
#include "formats/pcap/bd-capture-reader.h"
#include "profile/bd-format.h"

#define PROGRESS_MS 80

struct BdOpener
{
  BdOpenerWidgets widgets;
  BdOpenDocuments *documents;
  BdSymbolFinder *symbols;
  BdActions *actions;

  BdLoader *loader; /* NULL unless files are being read */
  BdLoadPlan *plan; /* of that load */
  guint progress_source;
};

static BdDocument *
get_front (BdOpener *self)
{
  return bd_open_documents_get_front (self->documents);
}

static const GPtrArray *
get_side (BdOpener *self, BdSideIndex side)
{
  return bd_comparison_document_get_side (bd_open_documents_get_comparison (self->documents), side);
}

static gboolean
show_progress (gpointer data)
{
  BdOpener *self = data;
  guint64 read_bytes;
  guint64 size_bytes;
  g_autofree char *name =
      bd_document_title_for_path (bd_loader_get_progress (self->loader, &read_bytes, &size_bytes));
  g_autofree char *read = bd_format_value ((double) read_bytes, BD_UNIT_BYTES);
  g_autofree char *size = bd_format_value ((double) size_bytes, BD_UNIT_BYTES);
  /* Translators: how much of a file has been read, as in “12 MB of 159 MB”. */
  g_autofree char *part = g_strdup_printf (_ ("%s of %s"), read, size);

  gtk_label_set_text (self->widgets.title, name);
  gtk_progress_bar_set_text (self->widgets.progress, size_bytes > 0 ? part : read);
  if (size_bytes > 0)
    gtk_progress_bar_set_fraction (self->widgets.progress,
                                   (double) read_bytes / (double) size_bytes);
  else
    gtk_progress_bar_pulse (self->widgets.progress);

  return G_SOURCE_CONTINUE;
}

static void
stop_loading (BdOpener *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->loader, bd_loader_free);
  g_clear_pointer (&self->plan, bd_load_plan_free);
}

/* Goes back to what was there before the load, or shows an @error. */
static void
give_up (BdOpener *self, const char *error)
{
  stop_loading (self);
  bd_open_documents_cover (self->documents, FALSE, error);
}

static void
loaded_cb (gpointer owner, BdArchivePath *archive)
{
  BdOpener *self = owner;
  g_autoptr (BdLoadPlan) plan = g_steal_pointer (&self->plan);

  if (archive != NULL)
    {
      give_up (self, NULL);
      bd_archive_dialog_present (
          GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self->widgets.toasts))), archive);
      return;
    }

  if (plan->kept[BD_BEFORE]->len + plan->kept[BD_AFTER]->len == 0)
    {
      give_up (self, plan->errors->str);
      return;
    }

  stop_loading (self);
  if (plan->n_read > 0)
    bd_open_documents_show_plan (self->documents, plan);
  else
    give_up (self, NULL);

  bd_symbol_finder_start (self->symbols);
  if (plan->errors->len > 0)
    bd_notify (self->widgets.toasts, plan->errors->str);
}

/* Takes @plan. */
static void
load (BdOpener *self, BdLoadPlan *plan)
{
  stop_loading (self);
  self->plan = plan;
  self->loader =
      bd_loader_new (plan, bd_symbol_finder_renew_session (self->symbols), loaded_cb, self);
  self->progress_source = g_timeout_add (PROGRESS_MS, show_progress, self);
  gtk_progress_bar_set_fraction (self->widgets.progress, 0);
  show_progress (self);
  bd_open_documents_cover (self->documents, TRUE, NULL);
}

/* Returns the plan that files for @purpose are added to, or NULL if they are opened by themselves.
 */
static BdLoadPlan *
start_plan (BdOpener *self, BdOpenPurpose purpose)
{
  /* A file that is still being read would have been the open one. */
  if (purpose == BD_OPEN_ALONE || get_front (self) == NULL)
    return purpose == BD_OPEN_COMPARED ? g_steal_pointer (&self->plan) : NULL;

  BdLoadPlan *plan = bd_open_documents_plan_sides (self->documents);

  plan->continues = purpose != BD_OPEN_COMPARED;
  if (purpose == BD_OPEN_COMPARED || purpose == BD_OPEN_REPLACE_AFTER)
    g_ptr_array_set_size (plan->kept[BD_AFTER], 0);
  if (purpose == BD_OPEN_REPLACE_BEFORE ||
      (purpose == BD_OPEN_COMPARED &&
       bd_open_documents_get_view (self->documents) != &bd_compare_page_info))
    g_ptr_array_set_size (plan->kept[BD_BEFORE], 0);
  if (purpose == BD_OPEN_COMPARED && plan->kept[BD_BEFORE]->len == 0)
    bd_load_plan_keep (plan, BD_BEFORE, get_front (self));

  return plan;
}

static void
open_for (BdOpener *self, BdOpenPurpose purpose, const char *const *all)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) captures = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) recordings = bd_parts_group (all, NULL);

  for (guint i = 0; i < recordings->len; i++)
    {
      char *path = *(GStrv) recordings->pdata[i];

      g_ptr_array_add (bd_capture_is_at (path) ? captures : profiles, path);
    }

  if (profiles->len == 0 && get_front (self) != NULL)
    {
      give_up (self, NULL);
      gtk_widget_activate_action_variant (GTK_WIDGET (self->widgets.toasts), "win.join-paths",
                                          g_variant_new_bytestring_array (all, -1));
      return;
    }

  const char *const *paths = profiles->len > 0 ? (gconstpointer) profiles->pdata : all;
  BdLoadPlan *plan = start_plan (self, purpose);
  gboolean is_before = purpose == BD_OPEN_ADD_BEFORE || purpose == BD_OPEN_REPLACE_BEFORE;

  for (guint i = 0; plan != NULL && paths[i] != NULL; i++)
    bd_load_plan_add (plan, is_before ? BD_BEFORE : BD_AFTER, paths[i]);
  if (plan == NULL)
    plan = bd_load_plan_new_for_paths (paths);

  for (guint i = 0; i < recordings->len; i++)
    bd_load_plan_set_parts (plan, recordings->pdata[i]);
  if (profiles->len > 0 && captures->len > 0 && plan->captures == NULL)
    plan->captures = g_strdupv ((GStrv) captures->pdata);
  load (self, plan);
}

void
bd_opener_open (BdOpener *self, const char *const *paths)
{
  open_for (self, BD_OPEN_ALONE, paths);
}

void
bd_opener_open_files (BdOpener *self, const GSList *files, BdOpenPurpose purpose, gboolean by_age)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (const GSList *link = files; link != NULL; link = link->next)
    {
      char *path = g_file_get_path (link->data);

      if (path == NULL)
        {
          g_autofree char *uri = g_file_get_uri (link->data);
          g_autofree char *message =
              g_strdup_printf (_ ("%s is not a file on this computer. Download it first."), uri);

          give_up (self, message);
          return;
        }
      g_ptr_array_add (paths, path);
    }

  if (by_age)
    bd_paths_sort_by_age ((GStrv) paths->pdata);
  if (paths->len > 0)
    open_for (self, purpose, (gconstpointer) paths->pdata);
}

static void choose_files (BdOpener *self, const char *title, BdOpenPurpose purpose);

static void
files_chosen_cb (gpointer owner, const GSList *files, gpointer data)
{
  BdOpener *self = owner;
  BdOpenPurpose purpose = GPOINTER_TO_UINT (data);
  gboolean needs_another = purpose == BD_OPEN_COMPARED && get_front (self) == NULL &&
                           bd_chooser_peek_path (files) != NULL && files->next == NULL;

  bd_opener_open_files (self, files, purpose, TRUE);
  if (needs_another)
    choose_files (self, _ ("Compare With"), purpose);
}

static void
choose_files (BdOpener *self, const char *title, BdOpenPurpose purpose)
{
  bd_choose_files (self->widgets.toasts, self,
                   &(BdChooserRequest){ title, GTK_FILE_CHOOSER_ACTION_OPEN, .takes_several = TRUE,
                                        .chosen = files_chosen_cb,
                                        .data = GUINT_TO_POINTER (purpose) });
}

static void
open_cb (gpointer self, GVariant *parameter)
{
  choose_files (self, _ ("Open Profile"), BD_OPEN_ALONE);
}

static void
open_path_cb (gpointer self, GVariant *path)
{
  bd_opener_open (self, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
open_paths_cb (gpointer self, GVariant *parameter)
{
  g_autofree const char **paths = g_variant_get_bytestring_array (parameter, NULL);

  if (paths[0] != NULL)
    bd_opener_open (self, paths);
}

static void
cancel_cb (gpointer self, GVariant *parameter)
{
  give_up (self, NULL);
}

/* Standard input cannot be read again, nor can the version of a file that B has replaced. */
static gboolean
can_read_again (BdOpener *self, BdSideIndex side, BdDocument *document)
{
  const char *path = bd_document_get_path (document);
  BdDocument *after = get_side (self, BD_AFTER)->pdata[0];

  return !g_str_equal (path, "-") &&
         (side == BD_AFTER || !g_str_equal (path, bd_document_get_path (after)));
}

static void
reload_cb (gpointer self, GVariant *parameter)
{
  BdLoadPlan *plan = bd_load_plan_new ();

  plan->continues = TRUE;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const GPtrArray *documents = get_side (self, side);

      for (guint i = 0; i < documents->len; i++)
        if (can_read_again (self, side, documents->pdata[i]))
          bd_load_plan_renew (plan, side, documents->pdata[i]);
        else
          bd_load_plan_keep (plan, side, documents->pdata[i]);
    }

  if (get_side (self, BD_BEFORE)->len == 0)
    bd_load_plan_add_again (plan, BD_BEFORE, get_front (self));

  if (plan->paths[BD_BEFORE].length + plan->paths[BD_AFTER].length > 0)
    load (self, plan);
  else
    bd_load_plan_free (plan);
}

static void
compare_cb (gpointer self, GVariant *parameter)
{
  choose_files (self, get_front (self) != NULL ? _ ("Compare With") : _ ("Profiles to Compare"),
                BD_OPEN_COMPARED);
}

static void
compare_path_cb (gpointer self, GVariant *path)
{
  open_for (self, BD_OPEN_COMPARED, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

/* The document in front holds the previous version of its file and becomes A. */
static void
compare_versions_cb (gpointer self, GVariant *parameter)
{
  BdLoadPlan *plan = bd_load_plan_new ();

  bd_load_plan_keep (plan, BD_BEFORE, get_front (self));
  bd_load_plan_add_again (plan, BD_AFTER, get_front (self));
  load (self, plan);
}

static void
add_runs_cb (gpointer self, GVariant *id)
{
  BdSideIndex side = bd_side_from_id (g_variant_get_string (id, NULL));

  choose_files (self, side == BD_BEFORE ? _ ("Add Runs to A") : _ ("Add Runs to B"),
                BD_OPEN_ADD_BEFORE + side);
}

static void
replace_side_cb (gpointer self, GVariant *id)
{
  BdSideIndex side = bd_side_from_id (g_variant_get_string (id, NULL));

  choose_files (self, side == BD_BEFORE ? _ ("Replace A") : _ ("Replace B"),
                BD_OPEN_REPLACE_BEFORE + side);
}

static gboolean
can_cancel (gpointer data)
{
  BdOpener *self = data;

  return self->loader != NULL || bd_open_documents_get_error (self->documents) != NULL;
}

static gboolean
has_file (gpointer self)
{
  return get_front (self) != NULL && !g_str_equal (bd_document_get_path (get_front (self)), "-");
}

static gboolean
is_comparing (gpointer data)
{
  BdOpener *self = data;

  return self->loader == NULL && get_side (self, BD_BEFORE)->len > 0;
}

static const BdCommand commands[] = {
  { "open", open_cb },
  { "open-path", open_path_cb, "ay" },
  { "open-paths", open_paths_cb, "aay" },
  { "cancel", cancel_cb, NULL, can_cancel },
  { "reload", reload_cb, NULL, has_file },
  { "compare", compare_cb },
  { "compare-path", compare_path_cb, "ay" },
  { "compare-versions", compare_versions_cb, NULL, has_file },
  { "add-runs", add_runs_cb, "s", is_comparing },
  { "replace-side", replace_side_cb, "s", is_comparing },
  { NULL },
};

BdOpener *
bd_opener_new (const BdOpenerWidgets *widgets, BdOpenDocuments *documents, BdSymbolFinder *symbols)
{
  BdOpener *self = g_new (BdOpener, 1);

  *self = (BdOpener){ *widgets, documents, symbols };
  self->actions = bd_actions_new (gtk_widget_get_root (GTK_WIDGET (widgets->toasts)), G_TYPE_NONE,
                                  commands, self, documents);
  return self;
}

void
bd_opener_free (BdOpener *self)
{
  stop_loading (self);
  bd_actions_free (self->actions);
  g_free (self);
}
