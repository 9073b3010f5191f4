#include "config.h"

#include <glib/gi18n.h>

#include "document/bd-file-watch.h"
#include "window/bd-window-compare.h"
#include "window/bd-window-private.h"

/* An open file, with the document that holds the newest version that was read of it. */
typedef struct
{
  BdWindow *window;
  BdDocument *document;
  BdFileWatch *watch;
  gboolean has_changed;
} Watched;

static void
watched_free (Watched *self)
{
  bd_file_watch_free (self->watch);
  g_object_unref (self->document);
  g_free (self);
}

static Watched *
find_changed (BdWindow *self)
{
  for (GSList *link = self->watched; link != NULL; link = link->next)
    if (((Watched *) link->data)->has_changed)
      return link->data;

  return NULL;
}

static void
refresh_bar (BdWindow *self)
{
  const Watched *changed = self->loader == NULL ? find_changed (self) : NULL;
  const char *title = changed != NULL ? bd_document_get_title (changed->document) : "";
  /* Translators: %s is the name of a file. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” has changed on disk"), title);

  gtk_label_set_text (self->change_label, text);
  gtk_widget_set_visible (self->change_bar, changed != NULL);
  bd_window_set_action_state (self, "changed-file", g_variant_new_string (title));
  bd_window_enable_action (self, "compare-previous", changed != NULL);
}

static void
file_changed_cb (gpointer data)
{
  Watched *watched = data;

  watched->has_changed = TRUE;
  refresh_bar (watched->window);
}

/* Takes what is known of @document out of @list, or else starts to watch its file. */
static Watched *
take_watched (BdWindow *self, GSList **list, BdDocument *document)
{
  for (GSList *link = *list; link != NULL; link = link->next)
    {
      Watched *known = link->data;

      if (known->document == document)
        {
          *list = g_slist_delete_link (*list, link);
          return known;
        }
    }

  Watched *watched = g_new0 (Watched, 1);

  watched->window = self;
  watched->document = g_object_ref (document);
  watched->watch = bd_file_watch_new (bd_document_get_path (document), file_changed_cb, watched);
  return watched;
}

void
bd_window_refresh_watch (BdWindow *self)
{
  g_autoptr (GPtrArray) documents = bd_window_dup_documents (self);
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  GSList *old = g_steal_pointer (&self->watched);

  /* Backwards, since of two versions of one file the newer is B. */
  for (guint i = documents->len; i-- > 0;)
    if (g_hash_table_add (paths, bd_unconst (bd_document_get_path (documents->pdata[i]))))
      self->watched =
          g_slist_prepend (self->watched, take_watched (self, &old, documents->pdata[i]));

  g_slist_free_full (old, (GDestroyNotify) watched_free);
  refresh_bar (self);
}

void
bd_window_stop_watching (BdWindow *self)
{
  g_clear_slist (&self->watched, (GDestroyNotify) watched_free);
}

static void
compare_previous_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;
  BdDocument *previous = find_changed (self)->document;

  if (previous != self->document)
    bd_window_set_document (self, previous);
  bd_window_compare_versions (self);
}

static void
ignore_change_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;

  for (GSList *link = self->watched; link != NULL; link = link->next)
    ((Watched *) link->data)->has_changed = FALSE;
  refresh_bar (self);
}

void
bd_window_init_watch (BdWindow *self)
{
  static const GActionEntry actions[] = {
    BD_READOUT ("changed-file", "''"),
    { "compare-previous", compare_previous_cb },
    { "ignore-change", ignore_change_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  refresh_bar (self);
}
