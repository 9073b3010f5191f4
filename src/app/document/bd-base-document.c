#include "app/document/bd-base-document.h"

enum
{
  PROP_TITLE = 1,
  PROP_SUMMARY,
  PROP_SEARCH,
  PROP_SEARCH_PROBLEM,
  PROP_BUSY,
};

typedef struct
{
  char *texts[PROP_BUSY]; /* by property */
  BdJobGroup *jobs;
} BdBaseDocumentPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdBaseDocument, bd_base_document, G_TYPE_OBJECT)

static guint changed_signal;

static BdBaseDocumentPrivate *
get_private (gpointer self)
{
  return bd_base_document_get_instance_private (self);
}

static void
bd_base_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_BUSY)
    g_value_set_boolean (value, bd_base_document_is_busy (object));
  else
    g_value_set_string (value, get_private (object)->texts[id]);
}

static void
bd_base_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  char **text = &get_private (object)->texts[id];
  const char *wanted = g_value_get_string (value) != NULL ? g_value_get_string (value) : "";

  if (g_str_equal (*text, wanted))
    return;

  g_free (*text);
  *text = g_strdup (wanted);
  g_object_notify_by_pspec (object, spec);
}

static void
bd_base_document_finalize (GObject *object)
{
  for (guint id = PROP_TITLE; id < PROP_BUSY; id++)
    g_free (get_private (object)->texts[id]);
  g_object_unref (get_private (object)->jobs);

  G_OBJECT_CLASS (bd_base_document_parent_class)->finalize (object);
}

static void
bd_base_document_class_init (BdBaseDocumentClass *klass)
{
  static const char *const names[] = { NULL, "title", "summary", "search", "search-problem" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = bd_base_document_get_property;
  object_class->set_property = bd_base_document_set_property;
  object_class->finalize = bd_base_document_finalize;

  for (guint id = PROP_TITLE; id < PROP_BUSY; id++)
    g_object_class_install_property (
        object_class, id,
        g_param_spec_string (names[id], NULL, NULL, "",
                             G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY));
  g_object_class_install_property (
      object_class, PROP_BUSY, g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE));

  changed_signal = g_signal_new ("changed", BD_TYPE_BASE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
jobs_changed_cb (GObject *self)
{
  g_object_notify (self, "busy");
}

static void
bd_base_document_init (BdBaseDocument *self)
{
  BdBaseDocumentPrivate *priv = get_private (self);

  for (guint id = PROP_TITLE; id < PROP_BUSY; id++)
    priv->texts[id] = g_strdup ("");
  priv->jobs = bd_job_group_new ();
  g_signal_connect_object (priv->jobs, "changed", G_CALLBACK (jobs_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

const char *
bd_base_document_get_title (gpointer self)
{
  return get_private (self)->texts[PROP_TITLE];
}

const char *
bd_base_document_get_search (gpointer self)
{
  return get_private (self)->texts[PROP_SEARCH];
}

BdJobGroup *
bd_base_document_get_jobs (gpointer self)
{
  return get_private (self)->jobs;
}

gboolean
bd_base_document_is_busy (gpointer self)
{
  return bd_job_group_is_busy (get_private (self)->jobs);
}

void
bd_base_document_follow (gpointer self, GCallback changed, gpointer follower)
{
  g_object_set_data_full (follower, "bd-followed", g_object_ref (self), g_object_unref);
  g_signal_connect_object (self, "changed", changed, follower, G_CONNECT_SWAPPED);
  ((void (*) (gpointer, guint, gpointer)) changed) (follower, G_MAXUINT, self);
}

void
bd_base_document_emit_changed (gpointer self, guint changes)
{
  g_signal_emit (self, changed_signal, 0, changes);
}
