#include "config.h"

#include "app/window/bd-change-bar.h"

#include <glib/gi18n.h>

struct _BdChangeBar
{
  GtkBox parent_instance;

  BdOpenDocuments *documents;
  BdActions *actions;

  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (BdChangeBar, bd_change_bar, GTK_TYPE_BOX)

static gboolean
is_newest (const GPtrArray *inputs, const BdFileVersion *version)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      const BdFileVersion *other = inputs->pdata[i];

      if (other->taken_us > version->taken_us && g_str_equal (other->path, version->path))
        return FALSE;
    }

  return TRUE;
}

/* A change does not count for a version that was kept to be compared with a newer one. */
static BdFileVersion *
find_changed (BdChangeBar *self)
{
  g_autoptr (GPtrArray) inputs = bd_open_documents_list_inputs (self->documents);

  for (guint i = 0; i < inputs->len && !bd_open_documents_is_loading (self->documents); i++)
    if (BD_FILE_VERSION (inputs->pdata[i])->has_changed && is_newest (inputs, inputs->pdata[i]))
      return inputs->pdata[i];

  return NULL;
}

/* A file that was joined to another has no document of its own to compare. */
static BdDocument *
find_previous (BdChangeBar *self)
{
  g_autoptr (GPtrArray) documents = bd_open_documents_list (self->documents);
  const BdFileVersion *changed = find_changed (self);

  for (guint i = 0; i < documents->len && changed != NULL; i++)
    if (bd_document_get_inputs (documents->pdata[i])->pdata[0] == changed)
      return documents->pdata[i];

  return NULL;
}

static GVariant *
get_changed_title (gpointer self)
{
  const BdFileVersion *changed = find_changed (self);

  return g_variant_new_take_string (changed != NULL ? bd_document_title_for_path (changed->path)
                                                    : g_strdup (""));
}

static void
show_change (BdChangeBar *self)
{
  g_autoptr (GVariant) title = get_changed_title (self);
  /* Translators: %s is the name of a file. */
  g_autofree char *text =
      g_strdup_printf (_ ("“%s” has changed on disk"), g_variant_get_string (title, NULL));

  gtk_label_set_text (self->label, text);
  gtk_widget_set_visible (GTK_WIDGET (self), find_changed (self) != NULL);
  bd_actions_refresh (self->actions);
}

static void
documents_changed_cb (BdChangeBar *self)
{
  g_autoptr (GPtrArray) inputs = bd_open_documents_list_inputs (self->documents);

  for (guint i = 0; i < inputs->len; i++)
    {
      bd_file_version_watch (inputs->pdata[i]);
      g_signal_handlers_disconnect_by_data (inputs->pdata[i], self);
      g_signal_connect_object (inputs->pdata[i], "changed", G_CALLBACK (show_change), self,
                               G_CONNECT_SWAPPED);
    }

  show_change (self);
}

static void
compare_previous_cb (gpointer self, GVariant *parameter)
{
  bd_open_documents_show (BD_CHANGE_BAR (self)->documents, find_previous (self));
  gtk_widget_activate_action (self, "win.compare-versions", NULL);
}

static void
ignore_change_cb (gpointer self, GVariant *parameter)
{
  for (BdFileVersion *changed; (changed = find_changed (self)) != NULL;)
    changed->has_changed = FALSE;
  show_change (self);
}

static gboolean
has_previous (gpointer self)
{
  return find_previous (self) != NULL;
}

static const BdCommand commands[] = {
  { "changed-file", .get_state = get_changed_title },
  { "compare-previous", compare_previous_cb, NULL, has_previous },
  { "ignore-change", ignore_change_cb },
  { NULL },
};

static void
bd_change_bar_dispose (GObject *object)
{
  BdChangeBar *self = BD_CHANGE_BAR (object);

  g_clear_pointer (&self->actions, bd_actions_free);
  g_clear_object (&self->documents);

  G_OBJECT_CLASS (bd_change_bar_parent_class)->dispose (object);
}

static void
bd_change_bar_class_init (BdChangeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_change_bar_dispose;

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
  self->actions =
      bd_actions_new (gtk_widget_get_root (GTK_WIDGET (self)), G_TYPE_NONE, commands, self, NULL);
  g_signal_connect_object (documents, "notify::screen", G_CALLBACK (documents_changed_cb), self,
                           G_CONNECT_SWAPPED);
}
