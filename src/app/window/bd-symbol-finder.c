#include "app/window/bd-symbol-finder.h"

#include "app/bd-settings.h"
#include "app/window/bd-libraries-dialog.h"

struct BdSymbolFinder
{
  GtkApplicationWindow *window;
  BdOpenDocuments *documents;
  BdActions *actions;
  BdSession *session;
  GPtrArray *places;
  gboolean uses_debuginfod;
};

BdSession *
bd_symbol_finder_renew_session (BdSymbolFinder *self)
{
  g_autoptr (BdSession) previous = self->session;
  g_auto (GStrv) remembered = bd_settings_dup_symbol_places ();
  g_autoptr (GPtrArray) places = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  g_ptr_array_extend (places, self->places, NULL, NULL);
  for (guint i = 0; remembered[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (places, remembered[i], g_str_equal, NULL))
      g_ptr_array_add (places, remembered[i]);

  self->session = bd_session_new (
      (const char *const *) places->pdata,
      self->uses_debuginfod ? BD_SYMBOL_SEARCH_DEBUGINFOD : BD_SYMBOL_SEARCH_LOCAL, previous);
  return self->session;
}

void
bd_symbol_finder_start (BdSymbolFinder *self)
{
  BdSession *session = bd_symbol_finder_renew_session (self);
  g_autoptr (GPtrArray) documents = bd_open_documents_list (self->documents);

  for (guint i = 0; i < documents->len; i++)
    bd_document_symbolicate (documents->pdata[i], session);
}

void
bd_symbol_finder_add_place (BdSymbolFinder *self, const char *path)
{
  if (!g_ptr_array_find_with_equal_func (self->places, path, g_str_equal, NULL))
    g_ptr_array_add (self->places, g_strdup (path));

  bd_symbol_finder_start (self);
}

static void
add_symbols_cb (gpointer self, GVariant *path)
{
  bd_settings_remember_symbol_place (g_variant_get_bytestring (path), TRUE);
  bd_symbol_finder_start (self);
}

static void
show_libraries_cb (gpointer data, GVariant *parameter)
{
  BdSymbolFinder *self = data;

  gtk_window_present (
      bd_libraries_dialog_new (self->window, bd_open_documents_get_front (self->documents)));
}

static gboolean
has_document (gpointer self)
{
  return bd_open_documents_get_front (((BdSymbolFinder *) self)->documents) != NULL;
}

static void
use_debuginfod_cb (gpointer self, GVariant *state)
{
  ((BdSymbolFinder *) self)->uses_debuginfod = g_variant_get_boolean (state);
  bd_symbol_finder_start (self);
}

static GVariant *
get_uses_debuginfod (gpointer self)
{
  return g_variant_new_boolean (((BdSymbolFinder *) self)->uses_debuginfod);
}

static const BdCommand commands[] = {
  { "add-symbols", add_symbols_cb, "ay" },
  { "use-debuginfod", use_debuginfod_cb, .get_state = get_uses_debuginfod },
  { "show-libraries", show_libraries_cb, NULL, has_document },
  { NULL },
};

BdSymbolFinder *
bd_symbol_finder_new (GtkApplicationWindow *window, BdOpenDocuments *documents)
{
  BdSymbolFinder *self = g_new (BdSymbolFinder, 1);

  *self = (BdSymbolFinder){ window, documents, .places = g_ptr_array_new_with_free_func (g_free) };
  self->actions = bd_actions_new (window, G_TYPE_NONE, commands, self, documents);
  return self;
}

void
bd_symbol_finder_free (BdSymbolFinder *self)
{
  bd_actions_free (self->actions);
  g_clear_pointer (&self->session, bd_session_unref);
  g_ptr_array_unref (self->places);
  g_free (self);
}
