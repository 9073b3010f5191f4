#include "config.h"

#include <glib/gi18n.h>

#include "app/window/bd-file-lists.h"
#include "app/window/bd-window-archives.h"
#include "app/window/bd-window-private.h"
#include "app/window/bd-window-symbols.h"
#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"

#define PROGRESS_MS 80

static gboolean
show_progress (gpointer data)
{
  BdWindow *self = data;
  guint64 read_bytes;
  guint64 size_bytes;

  bd_loader_get_progress (self->loader, &read_bytes, &size_bytes);

  g_autofree char *name = bd_document_title_for_path (bd_loader_get_path (self->loader));
  g_autofree char *read = bd_format_value ((double) read_bytes, BD_UNIT_BYTES);
  g_autofree char *size = bd_format_value ((double) size_bytes, BD_UNIT_BYTES);
  /* Translators: how much of a file has been read, as in “12 MB of 159 MB”. */
  g_autofree char *part = g_strdup_printf (_ ("%s of %s"), read, size);

  gtk_label_set_text (self->loading_title, name);
  gtk_progress_bar_set_text (self->progress, size_bytes > 0 ? part : read);
  if (size_bytes > 0)
    gtk_progress_bar_set_fraction (self->progress, (double) read_bytes / (double) size_bytes);
  else
    gtk_progress_bar_pulse (self->progress);

  return G_SOURCE_CONTINUE;
}

void
bd_window_stop_loading (BdWindow *self)
{
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_pointer (&self->loader, bd_loader_free);
  g_clear_pointer (&self->plan, bd_load_plan_free);
}

static void
show_error (BdWindow *self, const char *message)
{
  bd_window_stop_loading (self);
  self->has_failed = TRUE;
  bd_show_lines (self->error_message, message);
  bd_window_refresh (self);
}

static char *
join_messages (const GPtrArray *errors)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < errors->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n\n" : "",
                            ((const GError *) errors->pdata[i])->message);

  return g_string_free (text, FALSE);
}

static void
loaded_cb (gpointer owner, GPtrArray *documents, GPtrArray *errors)
{
  BdWindow *self = owner;
  g_autofree char *messages = join_messages (errors);

  if (bd_window_follow_archives (self, documents, errors))
    return;

  if (documents->len == 0 &&
      self->plan->kept[BD_BEFORE]->len + self->plan->kept[BD_AFTER]->len == 0)
    {
      show_error (self, messages);
      return;
    }

  g_autoptr (BdLoadPlan) plan = g_steal_pointer (&self->plan);

  for (guint i = 0; i < documents->len; i++)
    bd_remember_file (bd_document_get_path (documents->pdata[i]));

  bd_load_plan_fulfil (plan, documents);
  bd_window_stop_loading (self);
  if (documents->len > 0)
    bd_window_show_plan (self, plan);
  else
    bd_window_refresh (self);

  bd_window_symbolicate (self);
  if (errors->len > 0)
    bd_window_notify (self, messages);
}

void
bd_window_load (BdWindow *self, BdLoadPlan *plan)
{
  BdLoader *loader = bd_loader_new ((gconstpointer) plan->paths->pdata,
                                    bd_window_renew_session (self), loaded_cb, self);

  bd_window_stop_loading (self);
  self->loader = loader;
  self->plan = plan;
  self->has_failed = FALSE;
  self->progress_source = g_timeout_add (PROGRESS_MS, show_progress, self);
  gtk_progress_bar_set_fraction (self->progress, 0);
  show_progress (self);
  bd_window_refresh (self);
}

void
bd_window_open (BdWindow *self, const char *const *paths)
{
  bd_window_load (self, bd_load_plan_new_for_paths (paths));
}

GStrv
bd_window_list_paths (BdWindow *self, const GSList *files)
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

          show_error (self, message);
          return NULL;
        }
      g_ptr_array_add (paths, path);
    }

  return paths->len > 0 ? g_strdupv ((GStrv) paths->pdata) : NULL;
}

void
bd_window_open_files (BdWindow *self, const GSList *files)
{
  g_auto (GStrv) paths = bd_window_list_paths (self, files);

  if (paths != NULL)
    bd_window_open (self, (gconstpointer) paths);
}

static void
files_chosen_cb (gpointer owner, const GSList *files, gpointer data)
{
  BdWindow *self = owner;
  g_auto (GStrv) paths = bd_window_list_paths (self, files);

  if (paths == NULL)
    return;

  bd_paths_sort_by_age (paths);
  self->paths_chosen (self, (gconstpointer) paths, data);
}

static void
open_chosen_cb (BdWindow *self, const char *const *paths, gpointer data)
{
  bd_window_open (self, paths);
}

void
bd_window_choose_files (BdWindow *self)
{
  bd_window_choose_paths (self, _ ("Open Profile"), open_chosen_cb, NULL);
}

void
bd_window_choose_paths (BdWindow *self, const char *title, BdPathsChosenFunc chosen, gpointer data)
{
  const BdChooserRequest request = { title, GTK_FILE_CHOOSER_ACTION_OPEN, .takes_several = TRUE,
                                     .chosen = files_chosen_cb, .data = data };

  if (self->chooser.dialog != NULL)
    return;

  self->paths_chosen = chosen;
  bd_chooser_open (&self->chooser, self, &request);
}
