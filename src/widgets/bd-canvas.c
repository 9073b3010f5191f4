#include "widgets/bd-canvas.h"

#include <adwaita.h>

#include "widgets/bd-style.h"

typedef struct
{
  GskRenderNode *picture; /* NULL when it has to be painted */
  gboolean is_arranged;
  BdTextCache *labels;
  GtkAdjustment *adjustment;
  GtkWidget *scrollbar;
  int width;
  int height;
} BdCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (BdCanvas, bd_canvas, GTK_TYPE_WIDGET)

static gboolean
can_scroll (BdCanvasPrivate *priv)
{
  return gtk_adjustment_get_upper (priv->adjustment) >
         gtk_adjustment_get_page_size (priv->adjustment);
}

void
bd_canvas_invalidate (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  priv->is_arranged = FALSE;
  g_clear_pointer (&priv->picture, gsk_render_node_unref);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
bd_canvas_ensure_arranged (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);
  BdCanvasClass *klass = BD_CANVAS_GET_CLASS (self);
  int scroll_y;

  if (priv->is_arranged || klass->arrange == NULL)
    return;

  g_signal_handlers_block_by_func (priv->adjustment, bd_canvas_invalidate, self);
  do
    {
      scroll_y = bd_canvas_get_scroll (self);
      gtk_adjustment_configure (
          priv->adjustment, gtk_adjustment_get_value (priv->adjustment), 0,
          MAX (klass->arrange (self, priv->width, priv->height), priv->height),
          bd_canvas_get_row_height (self), priv->height, priv->height);
    }
  while (scroll_y != bd_canvas_get_scroll (self));
  g_signal_handlers_unblock_by_func (priv->adjustment, bd_canvas_invalidate, self);

  priv->is_arranged = TRUE;
}

const BdPalette *
bd_canvas_get_palette (BdCanvas *self)
{
  return bd_style_get_palette ();
}

BdTextCache *
bd_canvas_get_labels (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  if (priv->labels == NULL)
    priv->labels = bd_text_cache_new (gtk_widget_get_pango_context (GTK_WIDGET (self)));

  return priv->labels;
}

int
bd_canvas_get_row_height (BdCanvas *self)
{
  return bd_text_cache_get_row_height (bd_canvas_get_labels (self));
}

int
bd_canvas_get_scroll (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  return (int) gtk_adjustment_get_value (priv->adjustment);
}

void
bd_canvas_set_scroll (BdCanvas *self, int scroll_y)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);
  double bottom = scroll_y + gtk_adjustment_get_page_size (priv->adjustment);

  /* The content may turn out taller than it was last found to be. */
  if (bottom > gtk_adjustment_get_upper (priv->adjustment))
    gtk_adjustment_set_upper (priv->adjustment, bottom);

  gtk_adjustment_set_value (priv->adjustment, scroll_y);
}

gboolean
bd_canvas_scroll_by (BdCanvas *self, double dy)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  gtk_adjustment_set_value (priv->adjustment, gtk_adjustment_get_value (priv->adjustment) + dy);
  return can_scroll (priv);
}

/* With GTK's cairo renderer, only a cairo node that is reused from frame to frame makes hovering
 * free; a texture is converted anew each time.
 */
static GskRenderNode *
paint_picture (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, priv->width * scale, priv->height * scale);
  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, 0, priv->width, priv->height));
  cairo_t *cr;

  cairo_surface_set_device_scale (image, scale, scale);
  cr = cairo_create (image);
  BD_CANVAS_GET_CLASS (self)->paint (self, cr, priv->width, priv->height);
  cairo_destroy (cr);

  cr = gsk_cairo_node_get_draw_context (node);
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (image);

  return node;
}

static void
bd_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  BdCanvas *self = BD_CANVAS (widget);
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);
  BdCanvasClass *klass = BD_CANVAS_GET_CLASS (self);

  if (priv->width == 0 || priv->height == 0)
    return;

  bd_canvas_ensure_arranged (self);
  if (priv->picture == NULL)
    priv->picture = paint_picture (self);

  gtk_snapshot_append_node (snapshot, priv->picture);
  if (klass->overlay != NULL)
    klass->overlay (self, snapshot);
  if (gtk_widget_has_visible_focus (widget))
    bd_snapshot_outline (snapshot, bd_canvas_get_palette (self)->accent, 1,
                         (cairo_rectangle_int_t){ 0, 0, priv->width, priv->height });
  gtk_widget_snapshot_child (widget, priv->scrollbar, snapshot);
}

static void
bd_canvas_measure (GtkWidget *widget,
                   GtkOrientation orientation,
                   int for_size,
                   int *minimum,
                   int *natural,
                   int *minimum_baseline,
                   int *natural_baseline)
{
  BdCanvasClass *klass = BD_CANVAS_GET_CLASS (widget);

  if (orientation == GTK_ORIENTATION_VERTICAL && klass->measure_height != NULL)
    *minimum = *natural = klass->measure_height (BD_CANVAS (widget), for_size);
}

static void
allocate_scrollbar (BdCanvasPrivate *priv)
{
  int width, height;

  gtk_widget_set_child_visible (priv->scrollbar, can_scroll (priv));
  gtk_widget_measure (priv->scrollbar, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (priv->scrollbar, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  gtk_widget_size_allocate (
      priv->scrollbar,
      &(GtkAllocation){ priv->width - width, 0, width, MAX (height, priv->height) }, -1);
}

static void
bd_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  BdCanvas *self = BD_CANVAS (widget);
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  if (width != priv->width || height != priv->height)
    {
      priv->width = width;
      priv->height = height;
      priv->is_arranged = FALSE;
      g_clear_pointer (&priv->picture, gsk_render_node_unref);
    }

  bd_canvas_ensure_arranged (self);
  allocate_scrollbar (priv);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      if (GTK_IS_POPOVER (child))
        gtk_popover_present (GTK_POPOVER (child));
    }
}

static void
drop_labels (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);

  g_clear_pointer (&priv->labels, bd_text_cache_free);
  bd_canvas_invalidate (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
bd_canvas_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (bd_canvas_parent_class)->system_setting_changed (widget, setting);
  drop_labels (BD_CANVAS (widget));
}

/* A widget has its final font only once it is in a window. */
static void
bd_canvas_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (bd_canvas_parent_class)->realize (widget);
  drop_labels (BD_CANVAS (widget));
}

static void
bd_canvas_dispose (GObject *object)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (BD_CANVAS (object));
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  priv->scrollbar = NULL;

  G_OBJECT_CLASS (bd_canvas_parent_class)->dispose (object);
}

static void
bd_canvas_finalize (GObject *object)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (BD_CANVAS (object));

  g_clear_pointer (&priv->picture, gsk_render_node_unref);
  g_clear_pointer (&priv->labels, bd_text_cache_free);
  g_clear_object (&priv->adjustment);

  G_OBJECT_CLASS (bd_canvas_parent_class)->finalize (object);
}

static void
bd_canvas_class_init (BdCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = bd_canvas_dispose;
  object_class->finalize = bd_canvas_finalize;
  widget_class->measure = bd_canvas_measure;
  widget_class->realize = bd_canvas_realize;
  widget_class->size_allocate = bd_canvas_size_allocate;
  widget_class->snapshot = bd_canvas_snapshot;
  widget_class->system_setting_changed = bd_canvas_system_setting_changed;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
invalidate_on (BdCanvas *self, gpointer instance, const char *signal)
{
  g_signal_connect_object (instance, signal, G_CALLBACK (bd_canvas_invalidate), self,
                           G_CONNECT_SWAPPED);
}

static void
bd_canvas_init (BdCanvas *self)
{
  BdCanvasPrivate *priv = bd_canvas_get_instance_private (self);
  GtkWidget *widget = GTK_WIDGET (self);

  priv->adjustment = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  priv->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, priv->adjustment);
  gtk_widget_add_css_class (priv->scrollbar, "overlay-indicator");
  gtk_widget_set_cursor_from_name (priv->scrollbar, "default");
  gtk_widget_set_parent (priv->scrollbar, widget);

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);

  invalidate_on (self, priv->adjustment, "value-changed");
  invalidate_on (self, adw_style_manager_get_default (), "notify::dark");
  invalidate_on (self, adw_style_manager_get_default (), "notify::high-contrast");
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (drop_labels), NULL);
  g_signal_connect (self, "state-flags-changed", G_CALLBACK (gtk_widget_queue_draw), NULL);
}

void
bd_snapshot_fill (GtkSnapshot *snapshot, BdColor color, float alpha, cairo_rectangle_int_t area)
{
  GdkRGBA rgba = bd_style_get_rgba (color, alpha);

  if (area.width > 0 && area.height > 0)
    gtk_snapshot_append_color (snapshot, &rgba,
                               &GRAPHENE_RECT_INIT (area.x, area.y, area.width, area.height));
}

void
bd_snapshot_outline (GtkSnapshot *snapshot,
                     BdColor color,
                     int thickness,
                     cairo_rectangle_int_t area)
{
  const cairo_rectangle_int_t sides[] = {
    { area.x, area.y, area.width, thickness },
    { area.x, area.y + area.height - thickness, area.width, thickness },
    { area.x, area.y, thickness, area.height },
    { area.x + area.width - thickness, area.y, thickness, area.height },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    bd_snapshot_fill (snapshot, color, 1, sides[i]);
}
