#include "config.h"

#include "app/pages/bd-page.h"

#include <glib/gi18n.h>

#include "app/bd-menus.h"
#include "base/bd-error.h"
#include "base/bd-language.h"
#include "widgets/bd-canvas.h"
#include "widgets/bd-focus.h"
#include "widgets/bd-style.h"

typedef struct
{
  const BdPageInfo *info;
  gpointer document;
  BdActions *actions; /* NULL while it is in no window */
  guint pending;
  gboolean is_updating;
  GHashTable *jobs;  /* by their BdJobKind */
  BdMeasure measure; /* the page's own while it is hidden, and else that of the other pages */
  GtkWidget *details;
  GtkWidget *popover;
} BdPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdPage, bd_page, ADW_TYPE_BIN)

enum
{
  PROP_INFO = 1,
  PROP_DOCUMENT,
};

static guint hint_signal;
static guint details_changed_signal;

static void
flush_changes (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  /* What an update itself changes in the document comes back in the next round, never nested. */
  while (!priv->is_updating && priv->pending != 0 && gtk_widget_get_mapped (GTK_WIDGET (self)) &&
         (!BD_IS_DOCUMENT (priv->document) || bd_document_get_result (priv->document) != NULL))
    {
      guint changes = priv->pending;

      priv->pending = 0;
      priv->is_updating = TRUE;
      if (BD_PAGE_GET_CLASS (self)->update != NULL)
        BD_PAGE_GET_CLASS (self)->update (self, changes);
      priv->is_updating = FALSE;
      bd_page_refresh_actions (self);
    }
}

static void
document_changed_cb (BdPage *self, guint changes)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  priv->pending |= changes;
  flush_changes (self);
}

static void
swap_measure (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  if (BD_PAGE_GET_CLASS (self)->choose_measure != NULL)
    priv->measure = bd_document_swap_measure (priv->document, priv->measure);
}

static void
bd_page_map (GtkWidget *widget)
{
  swap_measure (BD_PAGE (widget));
  GTK_WIDGET_CLASS (bd_page_parent_class)->map (widget);
  flush_changes (BD_PAGE (widget));
}

static void
bd_page_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_page_parent_class)->unmap (widget);
  swap_measure (BD_PAGE (widget));
}

/* Tab goes by position, which the widgets of a new page do not have yet. */
static gboolean
focus_first (GtkWidget *widget)
{
  if (BD_IS_TABLE (widget) || BD_IS_CANVAS (widget))
    return gtk_widget_grab_focus (widget);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child) &&
        (!BD_IS_PAGE (child) || gtk_widget_get_child_visible (child)) && focus_first (child))
      return TRUE;

  return FALSE;
}

static void
bd_page_root (GtkWidget *widget)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (widget));

  priv->actions = bd_actions_new (gtk_widget_get_root (widget), G_OBJECT_TYPE (widget),
                                  priv->info->commands, widget, NULL);
  GTK_WIDGET_CLASS (bd_page_parent_class)->root (widget);
}

/* GTK may hold on to a page that had the focus, but its work and its actions must end now. */
static void
bd_page_unroot (GtkWidget *widget)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (widget));

  g_hash_table_remove_all (priv->jobs);
  g_clear_pointer (&priv->actions, bd_actions_free);
  GTK_WIDGET_CLASS (bd_page_parent_class)->unroot (widget);
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* This never asks which width a height would need. Newer GTKs ask that for a pane, and warn at the
 * reply of a label that wraps and ellipsizes.
 */
static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));

  *minimum = *natural = 0;
  if (child != NULL)
    gtk_widget_measure (child, orientation, orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1,
                        minimum, natural, NULL, NULL);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *child = adw_bin_get_child (ADW_BIN (widget));

  if (child != NULL && gtk_widget_should_layout (child))
    gtk_widget_allocate (child, width, height, baseline, NULL);
}

static void
bd_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));
  BdPageClass *klass = BD_PAGE_GET_CLASS (object);

  if (id == PROP_INFO)
    {
      priv->info = g_value_get_pointer (value);
      return;
    }

  priv->document = g_value_dup_object (value);
  if (klass->choose_measure != NULL)
    priv->measure = klass->choose_measure (bd_document_get_profile (priv->document));
  g_signal_connect_object (priv->document, "changed", G_CALLBACK (document_changed_cb), object,
                           G_CONNECT_SWAPPED);
}

static void
bd_page_dispose (GObject *object)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));

  g_hash_table_remove_all (priv->jobs);
  g_clear_pointer (&priv->popover, gtk_widget_unparent);
  g_clear_object (&priv->details);

  G_OBJECT_CLASS (bd_page_parent_class)->dispose (object);
}

static void
bd_page_finalize (GObject *object)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));

  g_hash_table_unref (priv->jobs);
  g_object_unref (priv->document);

  G_OBJECT_CLASS (bd_page_parent_class)->finalize (object);
}

static void
bd_page_class_init (BdPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY;

  object_class->set_property = bd_page_set_property;
  object_class->dispose = bd_page_dispose;
  object_class->finalize = bd_page_finalize;
  widget_class->map = bd_page_map;
  widget_class->unmap = bd_page_unmap;
  widget_class->root = bd_page_root;
  widget_class->unroot = bd_page_unroot;
  widget_class->grab_focus = focus_first;
  widget_class->focus = bd_focus_children_in_order;

  g_object_class_install_property (object_class, PROP_INFO,
                                   g_param_spec_pointer ("info", NULL, NULL, flags));
  g_object_class_install_property (
      object_class, PROP_DOCUMENT,
      g_param_spec_object ("document", NULL, NULL, BD_TYPE_BASE_DOCUMENT, flags));

  hint_signal = g_signal_new ("hint", BD_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
  details_changed_signal = g_signal_new ("details-changed", BD_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
bd_page_init (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  priv->pending = G_MAXUINT;
  priv->jobs = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) bd_job_free);
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}

BdPage *
bd_page_show (GtkStack *stack, const BdPageInfo *info, gpointer document)
{
  GtkWidget *page = gtk_stack_get_child_by_name (stack, info->name);

  if (page == NULL)
    {
      page = g_object_new (info->get_type (), "info", info, "document", document, NULL);
      gtk_stack_add_titled (stack, page, info->name, _ (info->title));
    }

  gtk_stack_set_visible_child (stack, page);
  return BD_PAGE (page);
}

const BdPageInfo *
bd_page_get_info (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  return priv->info;
}

BdDocument *
bd_page_get_document (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  return BD_DOCUMENT (priv->document);
}

BdComparisonDocument *
bd_page_get_comparison (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  return BD_COMPARISON_DOCUMENT (priv->document);
}

BdJob *
bd_page_get_job (gpointer self, const BdJobKind *kind)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  if (!g_hash_table_contains (priv->jobs, kind))
    g_hash_table_insert (priv->jobs, bd_unconst (kind),
                         bd_job_new (kind, bd_base_document_get_jobs (priv->document), self));

  return g_hash_table_lookup (priv->jobs, kind);
}

gboolean
bd_page_is_busy (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);
  BdPageClass *klass = BD_PAGE_GET_CLASS (self);

  return bd_base_document_is_busy (priv->document) ||
         (klass->is_busy != NULL && klass->is_busy (self));
}

BdImageSubject
bd_page_get_image_subject (BdPage *self)
{
  BdDocument *document = bd_page_get_document (self);

  return (BdImageSubject){ bd_base_document_get_title (document),
                           bd_document_get_profile (document),
                           bd_document_get_result (document)->query, bd_style_get_palette (),
                           bd_document_get_color_by (document) };
}

static void
set_neutral (BdPage *self, gboolean is_neutral)
{
  bd_language_set_thread_neutral (is_neutral);
  if (BD_PAGE_GET_CLASS (self)->reword != NULL)
    BD_PAGE_GET_CLASS (self)->reword (self);
}

gboolean
bd_page_write_image (BdPage *self, const BdImageOptions *options, BdOutput *output, GError **error)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  /* The captions would be of one query and the picture of another. */
  if (priv->pending != 0 || bd_page_is_busy (self))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                           _ ("The view is still being worked out. Try again once it is drawn."));
      return FALSE;
    }

  /* The reason for a refusal is in the user's language. */
  g_autoptr (BdImage) trial = BD_PAGE_GET_CLASS (self)->create_image (self, error);

  if (trial == NULL || output == NULL)
    return trial != NULL;

  set_neutral (self, TRUE);

  g_autoptr (BdImage) image = BD_PAGE_GET_CLASS (self)->create_image (self, error);
  gboolean is_written = image != NULL && bd_image_write (image, options, output, error);

  set_neutral (self, FALSE);
  return is_written;
}

void
bd_page_refresh_actions (gpointer self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  if (priv->actions != NULL)
    bd_actions_refresh (priv->actions);
}

void
bd_page_set_action_text (BdPage *self, const char *name, const char *text)
{
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));
  GAction *action =
      window != NULL ? g_action_map_lookup_action (G_ACTION_MAP (window), name) : NULL;

  if (action != NULL)
    g_simple_action_set_state (G_SIMPLE_ACTION (action),
                               g_variant_new_string (text != NULL ? text : ""));
}

static BdPage *
find_outermost (BdPage *self)
{
  for (GtkWidget *widget = GTK_WIDGET (self); widget != NULL;
       widget = gtk_widget_get_parent (widget))
    if (BD_IS_PAGE (widget))
      self = BD_PAGE (widget);

  return self;
}

void
bd_page_set_hint (BdPage *self, const char *text)
{
  g_signal_emit (find_outermost (self), hint_signal, 0, text);
}

void
bd_page_set_details (BdPage *self, GtkWidget *details)
{
  BdPagePrivate *priv = bd_page_get_instance_private (find_outermost (self));
  g_autoptr (GtkWidget) old = priv->details;

  priv->details = details != NULL ? g_object_ref_sink (details) : NULL;
  if (old != details)
    g_signal_emit (find_outermost (self), details_changed_signal, 0);
}

GtkWidget *
bd_page_get_details (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (find_outermost (self));

  return priv->details;
}

void
bd_page_popup_menu (BdPage *self, GMenuModel *menu, GtkWidget *widget, double x, double y)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  if (menu == NULL)
    menu = bd_menus_get ("function-menu");

  g_clear_pointer (&priv->popover, gtk_widget_unparent);
  priv->popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (priv->popover, GTK_WIDGET (self));
  gtk_widget_set_halign (priv->popover, GTK_ALIGN_START);
  gtk_widget_translate_coordinates (widget, GTK_WIDGET (self), x, y, &x, &y);

  GtkPopover *popover = GTK_POPOVER (priv->popover);

  gtk_popover_set_has_arrow (popover, FALSE);
  gtk_popover_set_pointing_to (popover, &(GdkRectangle){ (int) x, (int) y, 1, 1 });

  /* GTK would leave the focus with whichever ancestor takes it. */
  g_signal_connect_object (popover, "closed", G_CALLBACK (gtk_widget_grab_focus), widget,
                           G_CONNECT_SWAPPED);
  gtk_popover_popup (popover);
}

void
bd_page_popup_table_menu (BdPage *self, const char *first, BdTable *table, double x, double y)
{
  g_autoptr (GMenuModel) menu =
      bd_table_new_menu (table, first != NULL ? bd_menus_get (first) : NULL, GTK_WIDGET (self));

  bd_page_popup_menu (self, menu, GTK_WIDGET (table), x, y);
}

static void
table_menu_cb (BdTable *table, BdItem item, double x, double y, const char *first)
{
  GtkWidget *page = gtk_widget_get_ancestor (GTK_WIDGET (table), BD_TYPE_PAGE);

  bd_page_popup_table_menu (BD_PAGE (page), first, table, x, y);
}

void
bd_page_give_table_menu (BdTable *table, const char *first)
{
  g_signal_connect (table, "context-menu", G_CALLBACK (table_menu_cb), bd_unconst (first));
}
