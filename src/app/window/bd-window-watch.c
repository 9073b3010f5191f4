#include "config.h"

#include <glib/gi18n.h>

#include "app/document/bd-file-watch.h"
#include "app/window/bd-window-compare.h"
#include "app/window/bd-window-private.h"

/* An open file, with the document that holds the newest version that was read of it. */
typedef struct
{
  BdWindow *window;
  BdDocument *document;
  BdFileVersion *version; /* one of its inputs */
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
  g_autofree char *title =
      changed != NULL ? bd_document_title_for_path (changed->version->path) : g_strdup ("");
  /* Translators: %s is the name of a file. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” has changed on disk"), title);

  gtk_label_set_text (self->change_label, text);
  gtk_widget_set_visible (self->change_bar, changed != NULL);
  bd_window_set_action_state (self, "changed-file", g_variant_new_string (title));

  /* A file that was joined to another has no document of its own to compare. */
  bd_window_enable_action (
      self, "compare-previous",
      changed != NULL &&
          g_str_equal (changed->version->path, bd_document_get_path (changed->document)));
}

static void
file_changed_cb (gpointer data)
{
  Watched *watched = data;

  watched->has_changed = TRUE;
  refresh_bar (watched->window);
}

/* Takes what is known of @version out of @list, or else starts to watch its file. */
static Watched *
take_watched (BdWindow *self, GSList **list, BdDocument *document, BdFileVersion *version)
{
  for (GSList *link = *list; link != NULL; link = link->next)
    {
      Watched *known = link->data;

      if (known->version == version)
        {
          *list = g_slist_delete_link (*list, link);
          g_set_object (&known->document, document);
          return known;
        }
    }

  Watched *watched = g_new0 (Watched, 1);

  watched->window = self;
  watched->document = g_object_ref (document);
  watched->version = version;
  watched->watch = bd_file_watch_new (version, file_changed_cb, watched);

  /* It may have changed while it, or the files after it, were being read. */
  watched->has_changed = bd_file_watch_take_change (watched->watch);
  return watched;
}

/* Returns a table from each path that @documents were read from to its newest version. */
static GHashTable *
find_newest_versions (const GPtrArray *documents)
{
  GHashTable *newest = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < documents->len; i++)
    {
      const GPtrArray *inputs = bd_document_get_inputs (documents->pdata[i]);

      for (guint j = 0; j < inputs->len; j++)
        {
          BdFileVersion *version = inputs->pdata[j];
          const BdFileVersion *other = g_hash_table_lookup (newest, version->path);

          if (other == NULL || other->taken_us < version->taken_us)
            g_hash_table_insert (newest, version->path, version);
        }
    }

  return newest;
}

void
bd_window_refresh_watch (BdWindow *self)
{
  g_autoptr (GPtrArray) documents = bd_window_dup_documents (self);
  g_autoptr (GHashTable) unwatched = find_newest_versions (documents);
  GSList *old = g_steal_pointer (&self->watched);

  for (guint i = documents->len; i-- > 0;)
    {
      const GPtrArray *inputs = bd_document_get_inputs (documents->pdata[i]);

      for (guint j = inputs->len; j-- > 0;)
        {
          BdFileVersion *version = inputs->pdata[j];

          if (g_hash_table_lookup (unwatched, version->path) != version)
            continue;

          g_hash_table_remove (unwatched, version->path);
          self->watched = g_slist_prepend (self->watched,
                                           take_watched (self, &old, documents->pdata[i], version));
        }
    }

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
    BD_STATE_ACTION ("changed-file", "''"),
    { "compare-previous", compare_previous_cb },
    { "ignore-change", ignore_change_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  refresh_bar (self);
}
