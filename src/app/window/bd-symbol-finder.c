#include "app/window/bd-symbol-finder.h"

#include "app/bd-settings.h"
#include "app/window/bd-libraries-dialog.h"

struct _BdSymbolFinder
{
  GObject parent_instance;

  GtkApplicationWindow *window;
  BdOpenDocuments *documents;
  BdActions *actions;
  BdSession *session;
  GPtrArray *places;
  gboolean uses_debuginfod;
};

G_DEFINE_FINAL_TYPE (BdSymbolFinder, bd_symbol_finder, G_TYPE_OBJECT)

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
  return bd_open_documents_get_front (BD_SYMBOL_FINDER (self)->documents) != NULL;
}

static const BdCommand commands[] = {
  { "add-symbols", add_symbols_cb, "ay" },
  { "show-libraries", show_libraries_cb, NULL, has_document },
  { NULL },
};

static void
bd_symbol_finder_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, BD_SYMBOL_FINDER (object)->uses_debuginfod);
}

static void
bd_symbol_finder_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BD_SYMBOL_FINDER (object)->uses_debuginfod = g_value_get_boolean (value);
  bd_symbol_finder_start (BD_SYMBOL_FINDER (object));
  g_object_notify_by_pspec (object, spec);
}

static void
bd_symbol_finder_dispose (GObject *object)
{
  g_clear_pointer (&BD_SYMBOL_FINDER (object)->actions, bd_actions_free);
  g_clear_pointer (&BD_SYMBOL_FINDER (object)->session, bd_session_unref);
  g_clear_pointer (&BD_SYMBOL_FINDER (object)->places, g_ptr_array_unref);

  G_OBJECT_CLASS (bd_symbol_finder_parent_class)->dispose (object);
}

static void
bd_symbol_finder_class_init (BdSymbolFinderClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = bd_symbol_finder_get_property;
  object_class->set_property = bd_symbol_finder_set_property;
  object_class->dispose = bd_symbol_finder_dispose;
  g_object_class_install_property (
      object_class, 1,
      g_param_spec_boolean ("use-debuginfod", NULL, NULL, FALSE, BD_PARAM_SETTING));
}

static void
bd_symbol_finder_init (BdSymbolFinder *self)
{
  self->places = g_ptr_array_new_with_free_func (g_free);
}

BdSymbolFinder *
bd_symbol_finder_new (GtkApplicationWindow *window, BdOpenDocuments *documents)
{
  BdSymbolFinder *self = g_object_new (BD_TYPE_SYMBOL_FINDER, NULL);

  self->window = window;
  self->documents = documents;
  self->actions =
      bd_actions_new (G_ACTION_MAP (window), BD_TYPE_SYMBOL_FINDER, commands, self, documents);
  return self;
}
