#include "config.h"

#include "app/window/bd-change-bar.h"

#include <glib/gi18n.h>

struct _BdChangeBar
{
  GtkBox parent_instance;

  BdOpenDocuments *documents;
  BdActions *actions;
  GSList *watched;

  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (BdChangeBar, bd_change_bar, GTK_TYPE_BOX)

/* An open file, with the document that holds the newest version that was read of it. */
typedef struct
{
  BdChangeBar *bar;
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
find_changed (BdChangeBar *self)
{
  if (bd_open_documents_is_loading (self->documents))
    return NULL;

  for (GSList *link = self->watched; link != NULL; link = link->next)
    if (((Watched *) link->data)->has_changed)
      return link->data;

  return NULL;
}

static char *
dup_changed_title (BdChangeBar *self)
{
  const Watched *changed = find_changed (self);

  return changed != NULL ? bd_document_title_for_path (changed->version->path) : g_strdup ("");
}

static void
show_change (BdChangeBar *self)
{
  g_autofree char *title = dup_changed_title (self);
  /* Translators: %s is the name of a file. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” has changed on disk"), title);

  gtk_label_set_text (self->label, text);
  gtk_widget_set_visible (GTK_WIDGET (self), find_changed (self) != NULL);
  g_object_notify (G_OBJECT (self), "changed-file");
}

static void
file_changed_cb (gpointer data)
{
  Watched *watched = data;

  watched->has_changed = TRUE;
  show_change (watched->bar);
}

/* Takes what is known of @version out of @list, or else starts to watch its file. */
static Watched *
take_watched (BdChangeBar *self, GSList **list, BdDocument *document, BdFileVersion *version)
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

  watched->bar = self;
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

static void
documents_changed_cb (BdChangeBar *self)
{
  g_autoptr (GPtrArray) documents = bd_open_documents_list (self->documents);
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
  show_change (self);
}

static void
compare_previous_cb (gpointer data, GVariant *parameter)
{
  BdChangeBar *self = data;

  bd_open_documents_show (self->documents, find_changed (self)->document);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.compare-versions", NULL);
}

static void
ignore_change_cb (gpointer data, GVariant *parameter)
{
  BdChangeBar *self = data;

  for (GSList *link = self->watched; link != NULL; link = link->next)
    ((Watched *) link->data)->has_changed = FALSE;
  show_change (self);
}

/* A file that was joined to another has no document of its own to compare. */
static gboolean
has_previous (gpointer self)
{
  const Watched *changed = find_changed (self);

  return changed != NULL &&
         g_str_equal (changed->version->path, bd_document_get_path (changed->document));
}

static const BdCommand commands[] = {
  { "compare-previous", compare_previous_cb, NULL, has_previous },
  { "ignore-change", ignore_change_cb },
  { NULL },
};

static void
bd_change_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_take_string (value, dup_changed_title (BD_CHANGE_BAR (object)));
}

static void
bd_change_bar_dispose (GObject *object)
{
  BdChangeBar *self = BD_CHANGE_BAR (object);

  g_clear_pointer (&self->actions, bd_actions_free);
  g_clear_slist (&self->watched, (GDestroyNotify) watched_free);
  g_clear_object (&self->documents);

  G_OBJECT_CLASS (bd_change_bar_parent_class)->dispose (object);
}

static void
bd_change_bar_class_init (BdChangeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->get_property = bd_change_bar_get_property;
  G_OBJECT_CLASS (klass)->dispose = bd_change_bar_dispose;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_string ("changed-file", NULL, NULL, "", BD_PARAM_READING));

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/window/bd-change-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, BdChangeBar, label);
}

static void
bd_change_bar_init (BdChangeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
bd_change_bar_bind (BdChangeBar *self, BdOpenDocuments *documents)
{
  self->documents = g_object_ref (documents);
  self->actions = bd_actions_new (gtk_widget_get_root (GTK_WIDGET (self)), BD_TYPE_CHANGE_BAR,
                                  commands, self, NULL);
  g_signal_connect_object (documents, "notify::screen", G_CALLBACK (documents_changed_cb), self,
                           G_CONNECT_SWAPPED);
}
