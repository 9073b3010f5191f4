#include "app/pages/bd-page.h"

#include "app/bd-menus.h"
#include "app/pages/bd-page-layout.h"
#include "widgets/bd-focus.h"

typedef struct
{
  BdDocument *document;
  BdChanges pending;
  gboolean is_current;
  gboolean is_updating;
  GtkWidget *details;
  GtkWidget *popover;
} BdPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdPage, bd_page, ADW_TYPE_BIN)

enum
{
  PROP_DOCUMENT = 1,
};

static guint hint_signal;
static guint details_changed_signal;

static void
flush_changes (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  /* What an update itself changes in the document comes back in the next round, never nested. */
  while (!priv->is_updating && priv->is_current && priv->pending != 0 &&
         bd_document_get_result (priv->document) != NULL)
    {
      BdChanges changes = priv->pending;

      priv->pending = 0;
      priv->is_updating = TRUE;
      BD_PAGE_GET_CLASS (self)->update (self, changes);
      priv->is_updating = FALSE;
    }
}

static void
document_changed_cb (BdPage *self, BdChanges changes)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  priv->pending |= changes;
  flush_changes (self);
}

static void
bd_page_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));

  g_assert (id == PROP_DOCUMENT);

  priv->document = g_value_dup_object (value);
  g_signal_connect_object (priv->document, "changed", G_CALLBACK (document_changed_cb), object,
                           G_CONNECT_SWAPPED);
}

static void
bd_page_dispose (GObject *object)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));

  priv->is_current = FALSE;
  g_clear_pointer (&priv->popover, gtk_widget_unparent);
  g_clear_object (&priv->details);

  G_OBJECT_CLASS (bd_page_parent_class)->dispose (object);
}

static void
bd_page_finalize (GObject *object)
{
  BdPagePrivate *priv = bd_page_get_instance_private (BD_PAGE (object));

  g_object_unref (priv->document);

  G_OBJECT_CLASS (bd_page_parent_class)->finalize (object);
}

static void
bd_page_class_init (BdPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = bd_page_set_property;
  object_class->dispose = bd_page_dispose;
  object_class->finalize = bd_page_finalize;
  GTK_WIDGET_CLASS (klass)->focus = bd_focus_children_in_order;

  g_object_class_install_property (
      object_class, PROP_DOCUMENT,
      g_param_spec_object ("document", NULL, NULL, BD_TYPE_DOCUMENT,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));

  hint_signal = g_signal_new ("hint", BD_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
  details_changed_signal = g_signal_new ("details-changed", BD_TYPE_PAGE, G_SIGNAL_RUN_LAST, 0,
                                         NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
bd_page_init (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  priv->pending = BD_CHANGED_ALL;
  gtk_widget_set_layout_manager (GTK_WIDGET (self), bd_page_layout_new ());
}

BdPage *
bd_page_new (const BdPageInfo *info, BdDocument *document)
{
  return g_object_new (info->get_type (), "document", document, NULL);
}

BdDocument *
bd_page_get_document (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  return priv->document;
}

void
bd_page_set_current (BdPage *self, gboolean current)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

  priv->is_current = current;
  flush_changes (self);
}

gboolean
bd_page_is_busy (BdPage *self)
{
  BdPageClass *klass = BD_PAGE_GET_CLASS (self);

  return klass->is_busy != NULL && klass->is_busy (self);
}

static GSimpleAction *
find_action (BdPage *self, const char *name)
{
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));

  return window != NULL ? G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name))
                        : NULL;
}

void
bd_page_set_action_state (BdPage *self, const char *name, GVariant *state)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (state);
  GSimpleAction *action = find_action (self, name);

  if (action != NULL)
    g_simple_action_set_state (action, held);
}

void
bd_page_set_action_text (BdPage *self, const char *name, const char *text)
{
  bd_page_set_action_state (self, name, g_variant_new_string (text != NULL ? text : ""));
}

void
bd_page_enable_action (BdPage *self, const char *name, gboolean enabled)
{
  GSimpleAction *action = find_action (self, name);

  if (action != NULL)
    g_simple_action_set_enabled (action, enabled);
}

void
bd_page_set_hint (BdPage *self, const char *text)
{
  g_signal_emit (self, hint_signal, 0, text);
}

void
bd_page_set_details (BdPage *self, GtkWidget *details)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);
  g_autoptr (GtkWidget) old = priv->details;

  priv->details = details != NULL ? g_object_ref_sink (details) : NULL;
  if (old != details)
    g_signal_emit (self, details_changed_signal, 0);
}

GtkWidget *
bd_page_get_details (BdPage *self)
{
  BdPagePrivate *priv = bd_page_get_instance_private (self);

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
