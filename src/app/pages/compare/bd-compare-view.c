#include "app/pages/compare/bd-compare-view.h"

#include "app/workspace/bd-wrap-layout.h"
#include "widgets/bd-plain-text.h"

typedef struct
{
  gboolean is_fresh; /* what the subclass holds is of the document's result */
  gpointer result;   /* of the job */
  GSList *tables;

  GtkWidget *tools;
  AdwBin *content;
  GtkStack *stack;
  GtkLabel *message;
} BdCompareViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdCompareView, bd_compare_view, BD_TYPE_PAGE)

static BdCompareInput *
input_new (BdComparisonDocument *document)
{
  const BdCompareResult *result = bd_comparison_document_get_result (document);
  const BdSearch *search = bd_comparison_document_get_search (document);
  BdCompareInput input = { bd_comparison_ref (result->comparison),
                           *bd_comparison_document_get_settings (document),
                           search != NULL ? bd_search_ref (search) : NULL };

  input.settings.metric = input.settings.split = NULL;
  input.settings.objective = g_strdup (input.settings.objective);
  return g_memdup2 (&input, sizeof input);
}

static void
input_free (gpointer data)
{
  BdCompareInput *input = data;

  g_clear_pointer (&input->search, bd_search_unref);
  bd_compare_settings_clear (&input->settings);
  bd_comparison_unref (input->comparison);
  g_free (input);
}

/* Stale content is hidden but stays in place, and so keeps the focus. */
static void
set_fresh (BdCompareView *self, gboolean fresh)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  priv->is_fresh = fresh;
  gtk_widget_set_opacity (GTK_WIDGET (priv->content), fresh ? 1 : 0);
}

static void
follow_changes (BdCompareView *self, BdComparisonDocumentChanges changes)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  for (GSList *link = priv->tables; link != NULL && (changes & BD_COMPARISON_DOCUMENT_COLORS);
       link = link->next)
    bd_table_refresh (link->data);
  if (BD_COMPARE_VIEW_GET_CLASS (self)->update != NULL)
    BD_COMPARE_VIEW_GET_CLASS (self)->update (self, changes);
}

static void
prepared_cb (gpointer owner, gpointer result, const GError *error)
{
  BdCompareView *self = owner;
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  set_fresh (self, error == NULL);
  gtk_stack_set_visible_child_name (priv->stack, error == NULL ? "content" : "message");
  if (error != NULL)
    {
      bd_show_lines (priv->message, error->message);
      bd_page_set_hint (BD_PAGE (self), error->message);
      return;
    }

  BD_COMPARE_VIEW_GET_CLASS (self)->show (self, result);
  g_clear_pointer (&priv->result, BD_COMPARE_VIEW_GET_CLASS (self)->job.free_result);
  priv->result = result;
  follow_changes (self, BD_COMPARISON_DOCUMENT_ALL);
}

static void
bd_compare_view_update (BdPage *page, guint changes)
{
  BdCompareView *self = BD_COMPARE_VIEW (page);
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);
  BdCompareViewClass *klass = BD_COMPARE_VIEW_GET_CLASS (self);
  BdComparisonDocument *document = bd_page_get_comparison (page);

  if (bd_comparison_document_get_result (document) == NULL)
    return;

  if (changes & (BD_COMPARISON_DOCUMENT_RESULT | klass->job_changes))
    bd_job_start (bd_page_get_job (self, &klass->job), input_new (document));
  else if (priv->is_fresh)
    follow_changes (self, changes);
}

/* This cannot wait until the page is on show, as its job may be running. */
static void
result_changed_cb (BdCompareView *self)
{
  bd_job_cancel (bd_page_get_job (self, &BD_COMPARE_VIEW_GET_CLASS (self)->job));
  set_fresh (self, FALSE);
  bd_page_set_hint (BD_PAGE (self), NULL);
}

static void
bd_compare_view_constructed (GObject *object)
{
  G_OBJECT_CLASS (bd_compare_view_parent_class)->constructed (object);

  g_signal_connect_object (bd_page_get_comparison (BD_PAGE (object)), "notify::result",
                           G_CALLBACK (result_changed_cb), object, G_CONNECT_SWAPPED);
}

static void
bd_compare_view_finalize (GObject *object)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (BD_COMPARE_VIEW (object));

  g_clear_pointer (&priv->result, BD_COMPARE_VIEW_GET_CLASS (object)->job.free_result);
  g_slist_free (priv->tables);

  G_OBJECT_CLASS (bd_compare_view_parent_class)->finalize (object);
}

static void
bd_compare_view_class_init (BdCompareViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = bd_compare_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = bd_compare_view_finalize;
  BD_PAGE_CLASS (klass)->update = bd_compare_view_update;
  klass->job = (BdJobKind){ .done = prepared_cb, .free_input = input_free };
  klass->job_changes = BD_COMPARISON_DOCUMENT_CHOICES;
}

static void
bd_compare_view_init (BdCompareView *self)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  priv->tools = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  priv->content = ADW_BIN (adw_bin_new ());
  priv->stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  priv->message = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                                "halign", GTK_ALIGN_CENTER, "max-width-chars", 70, NULL);

  bd_wrap_children (priv->tools);
  gtk_widget_add_css_class (priv->tools, "query-row");
  gtk_widget_add_css_class (GTK_WIDGET (priv->message), "dim-label");
  gtk_stack_add_named (priv->stack, GTK_WIDGET (priv->content), "content");
  gtk_stack_add_named (priv->stack, GTK_WIDGET (priv->message), "message");
  gtk_box_append (GTK_BOX (box), priv->tools);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (priv->stack));
  adw_bin_set_child (ADW_BIN (self), box);
}

gboolean
bd_compare_view_is_fresh (BdCompareView *self)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  return priv->is_fresh;
}

const BdCompareSettings *
bd_compare_view_get_settings (BdCompareView *self)
{
  return bd_comparison_document_get_settings (bd_page_get_comparison (BD_PAGE (self)));
}

void
bd_compare_view_set_content (BdCompareView *self, GtkWidget *content)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  adw_bin_set_child (priv->content, content);
}

void
bd_compare_view_add_tool (BdCompareView *self, GtkWidget *tool)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  gtk_box_append (GTK_BOX (priv->tools), tool);
}

BdTable *
bd_compare_view_create_table (gpointer self, const char *label, const char *empty_text)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  priv->tables = g_slist_prepend (priv->tables, bd_change_table_new (label, empty_text));
  return priv->tables->data;
}

BdFunctionIndex
bd_compare_view_get_path_function (BdCompareView *self)
{
  BdComparisonDocument *document = bd_page_get_comparison (BD_PAGE (self));

  return bd_comparison_follow_rename (bd_comparison_document_get_result (document)->comparison,
                                      bd_comparison_document_get_selected (document));
}

void
bd_compare_view_select (BdCompareView *self, BdFunctionIndex function, const char *description)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  if (!priv->is_fresh)
    return;

  bd_comparison_document_select (bd_page_get_comparison (BD_PAGE (self)), function);
  bd_page_set_hint (BD_PAGE (self), description);
}
