#include "app/pages/compare/bd-compare-view.h"

#include "app/workspace/bd-wrap-layout.h"
#include "widgets/bd-canvas.h"
#include "widgets/bd-focus.h"
#include "widgets/bd-plain-text.h"
#include "widgets/table/bd-table.h"

typedef struct
{
  BdComparisonDocument *pairing;
  BdJob *job;
  BdComparisonDocumentChanges pending;
  gboolean is_fresh; /* what the subclass holds is of the pairing's comparison */

  GtkWidget *tools;
  AdwBin *content;
  GtkStack *stack;
  GtkLabel *message;
} BdCompareViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdCompareView, bd_compare_view, ADW_TYPE_BIN)

enum
{
  PROP_PAIRING = 1,
};

static guint hint_signal;

static BdCompareInput *
input_new (BdComparisonDocument *pairing)
{
  const BdCompareResult *result = bd_comparison_document_get_result (pairing);
  const BdSearch *search = bd_comparison_document_get_search (pairing);
  BdCompareInput input = { bd_comparison_ref (result->comparison), result->gcs,
                           *bd_comparison_document_get_settings (pairing),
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
prepared_cb (gpointer owner, gpointer result, const GError *error)
{
  BdCompareView *self = owner;
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  set_fresh (self, error == NULL);
  gtk_stack_set_visible_child_name (priv->stack, error == NULL ? "content" : "message");
  if (error != NULL)
    {
      bd_show_lines (priv->message, error->message);
      bd_compare_view_set_hint (self, error->message);
      return;
    }

  BD_COMPARE_VIEW_GET_CLASS (self)->take (self, result);
  BD_COMPARE_VIEW_GET_CLASS (self)->update (self, BD_COMPARISON_DOCUMENT_ALL);
}

static void
flush_changes (BdCompareView *self)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);
  BdCompareViewClass *klass = BD_COMPARE_VIEW_GET_CLASS (self);
  BdComparisonDocumentChanges changes = priv->pending;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      bd_comparison_document_get_result (priv->pairing) == NULL)
    return;

  priv->pending = 0;
  if (changes & (BD_COMPARISON_DOCUMENT_RESULT | klass->job_changes))
    bd_job_start (priv->job, input_new (priv->pairing));
  else if (priv->is_fresh && changes != 0)
    klass->update (self, changes);
}

static void
pairing_changed_cb (BdCompareView *self, BdComparisonDocumentChanges changes)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  if (changes & BD_COMPARISON_DOCUMENT_RESULT)
    {
      bd_job_cancel (priv->job);
      set_fresh (self, FALSE);
      bd_compare_view_set_hint (self, NULL);
    }

  priv->pending |= changes;
  flush_changes (self);
}

static void
theme_changed_cb (BdCompareView *self)
{
  pairing_changed_cb (self, BD_COMPARISON_DOCUMENT_COLORS);
}

static void
bd_compare_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_compare_view_parent_class)->map (widget);

  flush_changes (BD_COMPARE_VIEW (widget));
}

/* Tab goes by position, which the widgets of a new view do not have yet. */
static gboolean
focus_first (GtkWidget *widget)
{
  if (BD_IS_TABLE (widget) || BD_IS_CANVAS (widget))
    return gtk_widget_grab_focus (widget);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child) && focus_first (child))
      return TRUE;

  return FALSE;
}

static gboolean
bd_compare_view_grab_focus (GtkWidget *widget)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (BD_COMPARE_VIEW (widget));

  return focus_first (GTK_WIDGET (priv->content));
}

static void
bd_compare_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdCompareView *self = BD_COMPARE_VIEW (object);
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  g_assert (id == PROP_PAIRING);

  priv->pairing = g_value_dup_object (value);
  priv->job = bd_job_new (&BD_COMPARE_VIEW_GET_CLASS (self)->job,
                          bd_comparison_document_get_jobs (priv->pairing), self);
  g_signal_connect_swapped (priv->pairing, "changed", G_CALLBACK (pairing_changed_cb), self);
  g_signal_connect_swapped (adw_style_manager_get_default (), "notify",
                            G_CALLBACK (theme_changed_cb), self);
}

static void
bd_compare_view_dispose (GObject *object)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (BD_COMPARE_VIEW (object));

  g_signal_handlers_disconnect_by_data (priv->pairing, object);
  g_signal_handlers_disconnect_by_data (adw_style_manager_get_default (), object);
  g_clear_pointer (&priv->job, bd_job_free);

  G_OBJECT_CLASS (bd_compare_view_parent_class)->dispose (object);
}

static void
bd_compare_view_finalize (GObject *object)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (BD_COMPARE_VIEW (object));

  g_object_unref (priv->pairing);

  G_OBJECT_CLASS (bd_compare_view_parent_class)->finalize (object);
}

static void
bd_compare_view_class_init (BdCompareViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = bd_compare_view_set_property;
  object_class->dispose = bd_compare_view_dispose;
  object_class->finalize = bd_compare_view_finalize;
  GTK_WIDGET_CLASS (klass)->map = bd_compare_view_map;
  GTK_WIDGET_CLASS (klass)->grab_focus = bd_compare_view_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = bd_focus_children_in_order;
  klass->job = (BdJobKind){ .done = prepared_cb, .free_input = input_free };

  g_object_class_install_property (
      object_class, PROP_PAIRING,
      g_param_spec_object ("pairing", NULL, NULL, BD_TYPE_COMPARISON_DOCUMENT,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));

  hint_signal = g_signal_new ("hint", BD_TYPE_COMPARE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
bd_compare_view_init (BdCompareView *self)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  priv->pending = BD_COMPARISON_DOCUMENT_ALL;
  priv->tools = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  priv->content = ADW_BIN (adw_bin_new ());
  priv->stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  priv->message = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                                "halign", GTK_ALIGN_CENTER, "max-width-chars", 70, NULL);

  gtk_widget_set_layout_manager (priv->tools, g_object_new (BD_TYPE_WRAP_LAYOUT, NULL));
  gtk_widget_add_css_class (priv->tools, "query-row");
  gtk_widget_add_css_class (GTK_WIDGET (priv->message), "dim-label");
  gtk_stack_add_named (priv->stack, GTK_WIDGET (priv->content), "content");
  gtk_stack_add_named (priv->stack, GTK_WIDGET (priv->message), "message");
  gtk_box_append (GTK_BOX (box), priv->tools);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (priv->stack));
  adw_bin_set_child (ADW_BIN (self), box);
}

BdCompareView *
bd_compare_view_new (GType type, BdComparisonDocument *pairing)
{
  return g_object_new (type, "pairing", pairing, NULL);
}

BdComparisonDocument *
bd_compare_view_get_pairing (BdCompareView *self)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  return priv->pairing;
}

const BdCompareSettings *
bd_compare_view_get_settings (BdCompareView *self)
{
  return bd_comparison_document_get_settings (bd_compare_view_get_pairing (self));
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

BdFunctionIndex
bd_compare_view_get_path_function (BdCompareView *self)
{
  BdComparisonDocument *pairing = bd_compare_view_get_pairing (self);
  const BdComparison *comparison = bd_comparison_document_get_result (pairing)->comparison;
  BdFunctionIndex function = bd_comparison_document_get_selected (pairing);

  if (function == BD_NONE || comparison->function_rows[function] == BD_NONE)
    return function;

  const BdFunctionChange *row = &comparison->functions[comparison->function_rows[function]];

  return row->renamed != BD_NONE && row->total.after == 0 ? row->renamed : function;
}

void
bd_compare_view_select (BdCompareView *self, BdFunctionIndex function, const char *description)
{
  BdCompareViewPrivate *priv = bd_compare_view_get_instance_private (self);

  if (!priv->is_fresh)
    return;

  bd_comparison_document_select (priv->pairing, function);
  bd_compare_view_set_hint (self, description);
}

void
bd_compare_view_set_hint (BdCompareView *self, const char *text)
{
  g_signal_emit (self, hint_signal, 0, text);
}
