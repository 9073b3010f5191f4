#include "config.h"

#include "app/window/bd-symbol-finder.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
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

  /* A side's own places belong to its files, so that they follow when the sides are swapped. */
  GHashTable *own_places;                /* from a file's path to a GPtrArray of places */
  GPtrArray *waiting_places[BD_N_SIDES]; /* for the sides of a comparison that is not open yet */
};

/* @first may be NULL. */
static BdSession *
create_session (BdSymbolFinder *self, GPtrArray *first)
{
  g_auto (GStrv) remembered = bd_settings_dup_symbol_places ();
  g_autoptr (GPtrArray) places = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (first != NULL)
    g_ptr_array_extend (places, first, NULL, NULL);
  g_ptr_array_extend (places, self->places, NULL, NULL);
  for (guint i = 0; remembered[i] != NULL; i++)
    if (!g_ptr_array_find_with_equal_func (places, remembered[i], g_str_equal, NULL))
      g_ptr_array_add (places, remembered[i]);

  return bd_session_new (
      (const char *const *) places->pdata,
      self->uses_debuginfod ? BD_SYMBOL_SEARCH_DEBUGINFOD : BD_SYMBOL_SEARCH_LOCAL, self->session);
}

BdSession *
bd_symbol_finder_renew_session (BdSymbolFinder *self)
{
  g_autoptr (BdSession) previous = self->session;

  return self->session = create_session (self, NULL);
}

/* Returns the places of the side's first file that has any, and gives them to all its files. */
static GPtrArray *
settle_own_places (BdSymbolFinder *self, BdSideIndex side, const GPtrArray *documents)
{
  GPtrArray *known = NULL;

  for (guint i = 0; i < documents->len && known == NULL; i++)
    known = g_hash_table_lookup (self->own_places, bd_document_get_path (documents->pdata[i]));
  if (documents->len == 0 || (known == NULL && self->waiting_places[side]->len == 0))
    return NULL;

  GPtrArray *places = g_steal_pointer (&self->waiting_places[side]);

  self->waiting_places[side] = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; known != NULL && i < known->len; i++)
    g_ptr_array_add (places, g_strdup (known->pdata[i]));
  for (guint i = 0; i < documents->len; i++)
    g_hash_table_insert (self->own_places, g_strdup (bd_document_get_path (documents->pdata[i])),
                         g_ptr_array_ref (places));

  return places;
}

void
bd_symbol_finder_start (BdSymbolFinder *self)
{
  BdComparisonDocument *comparison = bd_open_documents_get_comparison (self->documents);
  BdSession *shared = bd_symbol_finder_renew_session (self);

  if (bd_comparison_document_is_empty (comparison) &&
      bd_open_documents_get_front (self->documents) != NULL)
    bd_document_symbolicate (bd_open_documents_get_front (self->documents), shared);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      const GPtrArray *documents = bd_comparison_document_get_side (comparison, side);
      g_autoptr (GPtrArray) places = settle_own_places (self, side, documents);
      g_autoptr (BdSession) own = places != NULL ? create_session (self, places) : NULL;

      for (guint i = 0; i < documents->len; i++)
        bd_document_symbolicate (documents->pdata[i], own != NULL ? own : shared);
    }
}

void
bd_symbol_finder_add_side_place (BdSymbolFinder *self, BdSideIndex side, const char *path)
{
  g_ptr_array_insert (self->waiting_places[side], 0, g_strdup (path));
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

/* Names that another side's map has given cannot be taken back, so the files are read again. */
static void
side_place_chosen_cb (gpointer data, const GSList *files, gpointer side)
{
  BdSymbolFinder *self = data;
  const char *path = bd_chooser_peek_path (files);

  if (path == NULL)
    return;

  bd_symbol_finder_add_side_place (self, GPOINTER_TO_UINT (side), path);
  if (g_action_group_get_action_enabled (G_ACTION_GROUP (self->window), "reload"))
    g_action_group_activate_action (G_ACTION_GROUP (self->window), "reload", NULL);
  else
    bd_symbol_finder_start (self);
}

static void
choose_side_symbols_cb (gpointer data, GVariant *id)
{
  BdSymbolFinder *self = data;
  BdSideIndex side = bd_side_from_id (g_variant_get_string (id, NULL));

  bd_choose_files (
      self->window, self,
      &(BdChooserRequest){ side == BD_BEFORE ? _ ("Add Symbols Folder for A")
                                             : _ ("Add Symbols Folder for B"),
                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, .chosen = side_place_chosen_cb,
                           .data = GUINT_TO_POINTER (side == BD_BEFORE ? BD_BEFORE : BD_AFTER) });
}

static gboolean
is_comparing (gpointer self)
{
  return !bd_comparison_document_is_empty (
      bd_open_documents_get_comparison (((BdSymbolFinder *) self)->documents));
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
  { "choose-side-symbols", choose_side_symbols_cb, "s", is_comparing },
  { "use-debuginfod", use_debuginfod_cb, .get_state = get_uses_debuginfod },
  { "show-libraries", show_libraries_cb, NULL, has_document },
  { NULL },
};

BdSymbolFinder *
bd_symbol_finder_new (GtkApplicationWindow *window, BdOpenDocuments *documents)
{
  BdSymbolFinder *self = g_new (BdSymbolFinder, 1);

  *self = (BdSymbolFinder){ window, documents, .places = g_ptr_array_new_with_free_func (g_free) };
  self->own_places =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    self->waiting_places[side] = g_ptr_array_new_with_free_func (g_free);
  self->actions = bd_actions_new (window, G_TYPE_NONE, commands, self, documents);
  return self;
}

void
bd_symbol_finder_free (BdSymbolFinder *self)
{
  bd_actions_free (self->actions);
  g_clear_pointer (&self->session, bd_session_unref);
  g_ptr_array_unref (self->places);
  g_hash_table_unref (self->own_places);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    g_ptr_array_unref (self->waiting_places[side]);
  g_free (self);
}
