#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/bd-pages.h"
#include "app/window/bd-about.h"
#include "app/window/bd-shortcuts-window.h"
#include "app/window/bd-window-edits.h"
#include "app/window/bd-window-image.h"
#include "app/window/bd-window-private.h"
#include "app/window/bd-window-save.h"
#include "app/window/bd-window-symbols.h"
#include "profile/bd-excerpt.h"
#include "report/wording/bd-diagnostic-text.h"

static GSimpleAction *
find_action (BdWindow *self, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name));
}

void
bd_window_set_action_state (BdWindow *self, const char *name, GVariant *state)
{
  g_simple_action_set_state (find_action (self, name), state);
}

void
bd_window_enable_action (BdWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (find_action (self, name), enabled);
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_window_choose_files (self);
}

static void
open_path_cb (GSimpleAction *action, GVariant *path, gpointer self)
{
  bd_window_open (self, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
reload_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_window_reload (self);
}

/* Goes back from a load or an error to what was there before. */
static void
cancel_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;

  bd_window_stop_loading (self);
  self->has_failed = FALSE;
  bd_window_refresh (self);
}

static void
close_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_close (self);
}

static void
copy_text_cb (GSimpleAction *action, GVariant *text, gpointer self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (self), g_variant_get_string (text, NULL));
  bd_window_notify (self, _ ("Copied"));
}

static void
view_cb (GSimpleAction *action, GVariant *name, gpointer self)
{
  bd_window_show_view (self, g_variant_get_string (name, NULL));
}

/* Counts the views that the switcher shows, from 1. */
static void
nth_view_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;
  int n_left = g_variant_get_int32 (parameter);

  for (guint i = 0; bd_pages[i] != NULL && n_left > 0; i++)
    if (bd_page_info_is_available (bd_pages[i], self->document) && --n_left == 0)
      bd_window_show_view (self, bd_pages[i]->name);
}

static gboolean
is_on (BdWindow *self, const char *name)
{
  g_autoptr (GVariant) state = g_action_get_state (G_ACTION (find_action (self, name)));

  return g_variant_get_boolean (state);
}

void
bd_window_apply_panes (BdWindow *self)
{
  if (self->workspace != NULL)
    bd_workspace_set_panes (self->workspace, is_on (self, "show-timeline"),
                            is_on (self, "show-details"));
}

static void
pane_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  g_simple_action_set_state (action, state);
  bd_window_apply_panes (self);
  bd_window_refresh_status (self);
}

static void
find_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_workspace_focus_search (BD_WINDOW (self)->workspace);
}

static void
focus_view_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_workspace_focus_page (BD_WINDOW (self)->workspace);
}

static void
choose_threads_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_workspace_choose_threads (BD_WINDOW (self)->workspace);
}

static void
show_warnings_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  const BdProfile *profile = bd_document_get_profile (bd_window_get_document (self));
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; profile->warnings[i] != NULL; i++)
    {
      g_autofree char *sentence = bd_diagnostic_describe (profile->warnings[i]);
      g_autofree char *warning = bd_excerpt_line (sentence);

      g_string_append_printf (text, "%s%s", i > 0 ? "\n\n" : "", warning);
    }

  bd_window_tell (self, _ ("Warnings from Reading the File"),
                  text->len > 0 ? text->str : _ ("There were none."));
}

/* All windows share one such dialog, because libadwaita 1.2 does not free all of a closed one. */
static void
present_shared (GtkWindow **dialog, GtkWindow *(*create) (GtkWindow *parent), GtkWindow *parent)
{
  if (*dialog == NULL)
    g_set_weak_pointer (dialog, create (parent));

  gtk_window_set_hide_on_close (*dialog, TRUE);
  gtk_window_set_destroy_with_parent (*dialog, FALSE);
  gtk_window_set_transient_for (*dialog, parent);
  g_signal_handlers_disconnect_by_func (parent, gtk_window_close, *dialog);
  g_signal_connect_object (parent, "unrealize", G_CALLBACK (gtk_window_close), *dialog,
                           G_CONNECT_SWAPPED);
  gtk_window_present (*dialog);
}

static void
show_shortcuts_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  static GtkWindow *dialog;

  present_shared (&dialog, bd_shortcuts_window_new, self);
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  static GtkWindow *dialog;

  present_shared (&dialog, bd_about_window_new, self);
}

static const GActionEntry actions[] = {
  BD_STATE_ACTION ("status", "'empty'"),
  { "view", NULL, "s", "'flame'", view_cb },
  { "open", open_cb },
  { "open-path", open_path_cb, "ay" },
  { "reload", reload_cb },
  { "cancel", cancel_cb },
  { "close", close_cb },
  { "show-shortcuts", show_shortcuts_cb },
  { "about", about_cb },
  { "copy-text", copy_text_cb, "s" },
  { "show-timeline", NULL, NULL, "true", pane_cb },
  { "show-details", NULL, NULL, "true", pane_cb },
};

static const GActionEntry workspace_actions[] = {
  { "nth-view", nth_view_cb, "i" },      { "find", find_cb },
  { "focus-view", focus_view_cb },       { "choose-threads", choose_threads_cb },
  { "show-warnings", show_warnings_cb },
};

void
bd_window_add_actions (BdWindow *self)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), workspace_actions,
                                   G_N_ELEMENTS (workspace_actions), self);
  bd_window_add_symbol_actions (self);
  bd_window_add_save_actions (self);
  bd_window_add_edit_actions (self);
  bd_window_add_image_actions (self);
}

void
bd_window_refresh_actions (BdWindow *self)
{
  gboolean is_open = self->document != NULL;

  for (guint i = 0; i < G_N_ELEMENTS (workspace_actions); i++)
    bd_window_enable_action (self, workspace_actions[i].name, is_open);

  bd_window_enable_action (self, "show-libraries", is_open);
  bd_window_enable_action (self, "save-as", is_open);
  bd_window_enable_action (self, "export-as", is_open);
  bd_window_enable_action (self, "save-path", is_open);
  bd_window_enable_action (self, "cancel", self->loader != NULL || self->has_failed);
  bd_window_enable_action (self, "reload",
                           is_open && !g_str_equal (bd_document_get_path (self->document), "-"));
  bd_window_refresh_compare_actions (self);
  bd_window_refresh_edit_actions (self);
  bd_window_refresh_image_actions (self);
  bd_window_refresh_query_actions (self);
  bd_window_refresh_selection_actions (self);
}
