#include "app/window/bd-window-symbols.h"

#include "app/document/bd-symbolicator.h"
#include "app/window/bd-libraries-dialog.h"
#include "app/window/bd-symbol-places.h"
#include "app/window/bd-window-compare.h"
#include "app/window/bd-window-private.h"

#define PLACES_KEY "bd-symbol-places"

static GPtrArray *
get_places (BdWindow *self)
{
  return g_object_get_data (G_OBJECT (self), PLACES_KEY);
}

BdSession *
bd_window_renew_session (BdWindow *self)
{
  g_autoptr (GVariant) downloads =
      g_action_group_get_action_state (G_ACTION_GROUP (self), "use-debuginfod");
  g_auto (GStrv) remembered = bd_symbol_places_dup ();
  g_autoptr (GPtrArray) places = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  g_ptr_array_extend (places, get_places (self), NULL, NULL);
  for (guint i = 0; remembered[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (places, remembered[i], g_str_equal, NULL))
      g_ptr_array_add (places, remembered[i]);

  g_autoptr (BdSession) previous = self->session;

  self->session = bd_session_new ((const char *const *) places->pdata,
                                  g_variant_get_boolean (downloads) ? BD_SYMBOL_SEARCH_DEBUGINFOD
                                                                    : BD_SYMBOL_SEARCH_LOCAL,
                                  previous);
  return self->session;
}

void
bd_window_symbolicate (BdWindow *self)
{
  if (self->document == NULL)
    return;

  BdSession *session = bd_window_renew_session (self);
  g_autoptr (GPtrArray) documents = bd_window_dup_documents (self);

  for (guint i = 0; i < documents->len; i++)
    bd_document_symbolicate (documents->pdata[i], session);
}

void
bd_window_add_symbol_place (BdWindow *self, const char *path)
{
  if (!g_ptr_array_find_with_equal_func (get_places (self), path, g_str_equal, NULL))
    g_ptr_array_add (get_places (self), g_strdup (path));

  bd_window_symbolicate (self);
}

void
bd_window_use_debuginfod (BdWindow *self)
{
  g_action_group_change_action_state (G_ACTION_GROUP (self), "use-debuginfod",
                                      g_variant_new_boolean (TRUE));
}

static void
add_symbols_cb (GSimpleAction *action, GVariant *path, gpointer self)
{
  bd_symbol_places_add (g_variant_get_bytestring (path));
  bd_window_symbolicate (self);
}

static void
use_debuginfod_cb (GSimpleAction *action, GVariant *state, gpointer self)
{
  g_simple_action_set_state (action, state);
  bd_window_symbolicate (self);
}

static void
show_libraries_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  BdDocument *document = bd_window_get_document (self);

  if (document != NULL)
    gtk_window_present (bd_libraries_dialog_new (self, document));
}

void
bd_window_add_symbol_actions (BdWindow *self)
{
  static const GActionEntry actions[] = {
    { "add-symbols", add_symbols_cb, "ay" },
    { "use-debuginfod", NULL, NULL, "false", use_debuginfod_cb },
    { "show-libraries", show_libraries_cb },
  };

  g_object_set_data_full (G_OBJECT (self), PLACES_KEY,
                          g_ptr_array_new_null_terminated (1, g_free, TRUE),
                          (GDestroyNotify) g_ptr_array_unref);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}
