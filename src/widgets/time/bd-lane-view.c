#include "config.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-lane-view-private.h"

#define ZOOM_MARGIN_SHARE 20 /* a margin is one part in this many */
#define MIN_ZOOMED_NS 1000
#define HANDLE_REACH 5
#define VEIL_ALPHA 0.6f

typedef struct
{
  GPtrArray *lanes;
  BdLaneLayout *layout;   /* see bd_lane_view_get_layout() */
  BdTimeAxis axis;        /* as this view draws it */
  BdLaneView *axis_owner; /* NULL unless the axis is that of another view */
  BdTimeAxis own_axis;    /* see get_shared_axis() */
  BdRange range;
  BdLaneOverlayFunc overlay_func;
  gpointer overlay_data;

  BdLaneSpot selected;
  BdLaneSpot hovered;
  gint64 anchor_ns; /* within the selection: the time that Up and Down keep to */
  gboolean wants_reveal;

  BdTimeAxis start_axis; /* the shared axis when the gesture began */
  BdRange start_range;   /* the range then, cut to the bounds */
  gboolean drags_range;
  BdRange dragged_range;
} BdLaneViewPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (BdLaneView, bd_lane_view, BD_TYPE_NAVIGATOR)

static gboolean
is_overview (BdLaneView *self)
{
  return BD_LANE_VIEW_GET_CLASS (self)->drag == BD_LANE_DRAG_STEERS;
}

static BdLaneView *
get_axis_owner (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  return priv->axis_owner != NULL ? priv->axis_owner : self;
}

/* The bounds and the visible time that all views of the axis have in common. Its width is unused.
 */
static BdTimeAxis *
get_shared_axis (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (get_axis_owner (self));

  return &priv->own_axis;
}

const BdLaneLayout *
bd_lane_view_get_layout (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  bd_canvas_ensure_arranged (BD_CANVAS (self));
  return priv->layout;
}

BdTimePainter
bd_lane_view_get_painter (BdLaneView *self)
{
  const BdLaneViewport *view = &bd_lane_view_get_layout (self)->view;

  return (BdTimePainter){ bd_canvas_get_palette (BD_CANVAS (self)),
                          bd_canvas_get_labels (BD_CANVAS (self)), view->axis, view->titles_width };
}

gint64
bd_lane_view_to_time (BdLaneView *self, double x)
{
  const BdLaneViewport *view = &bd_lane_view_get_layout (self)->view;

  return bd_time_axis_to_time (&view->axis, x - view->titles_width);
}

static void
lay_out (BdLaneView *self, int width, int height)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  int row_height = bd_canvas_get_row_height (BD_CANVAS (self));
  int titles_width =
      BD_LANE_VIEW_GET_CLASS (get_axis_owner (self))->get_titles_width (width, row_height);

  priv->axis.width = MAX (1, width - titles_width);
  g_clear_pointer (&priv->layout, bd_lane_layout_free);
  priv->layout = bd_lane_layout_new (
      priv->lanes, &(BdLaneViewport){ priv->axis, titles_width, height, row_height,
                                      bd_canvas_get_scroll (BD_CANVAS (self)),
                                      BD_LANE_VIEW_GET_CLASS (self)->hides_ruler });
}

static void
scroll_to_selection (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  const BdLaneLayout *layout = priv->layout;
  const BdLanePlace *place = bd_lane_layout_find (layout, priv->selected.lane);
  int margin = layout->view.row_height;
  cairo_rectangle_int_t area;

  if (place == NULL || place->is_fixed || !bd_lane_layout_get_area (layout, priv->selected, &area))
    return;

  int past_top = layout->fixed_height + margin - area.y;
  int past_bottom = area.y + MIN (area.height, 2 * margin) + margin - layout->view.height;

  bd_canvas_set_scroll (BD_CANVAS (self),
                        layout->view.scroll_y + (past_top > 0 ? -past_top : MAX (past_bottom, 0)));
}

static int
bd_lane_view_arrange (BdCanvas *canvas, int width, int height)
{
  BdLaneView *self = BD_LANE_VIEW (canvas);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  lay_out (self, width, height);

  /* A selection can be asked for before the widget has a size. */
  if (priv->wants_reveal && height > 0)
    {
      priv->wants_reveal = FALSE;
      scroll_to_selection (self);
    }

  bd_navigator_queue_hover (BD_NAVIGATOR (self));
  return priv->layout->content_height;
}

static void
bd_lane_view_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdLaneView *self = BD_LANE_VIEW (canvas);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  BdLanePainter painter = { bd_canvas_get_palette (canvas), bd_canvas_get_labels (canvas),
                            priv->overlay_func, priv->overlay_data };

  bd_lane_painter_paint (&painter, cr, priv->layout);
}

BdRange
bd_lane_view_get_range (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (is_overview (self))
    return get_shared_axis (self)->visible;

  return priv->drags_range ? priv->dragged_range : priv->range;
}

gboolean
bd_lane_view_get_range_area (BdLaneView *self, cairo_rectangle_int_t *area)
{
  const BdLaneLayout *layout = bd_lane_view_get_layout (self);
  BdRange range = bd_lane_view_get_range (self);
  int right = layout->view.titles_width + (int) layout->view.axis.width;
  int start = bd_lane_layout_to_x (layout, range.start_ns);
  int width = MAX (bd_lane_layout_to_x (layout, range.end_ns) - start,
                   2 * BD_LANE_VIEW_GET_CLASS (self)->frame_thickness);

  *area = (cairo_rectangle_int_t){ MIN (start, right - width), 0, width, layout->view.height };
  return !bd_range_is_same (range, is_overview (self) ? layout->view.axis.bounds : BD_RANGE_ALL);
}

static void
show_range (BdLaneView *self, GtkSnapshot *snapshot, cairo_rectangle_int_t area)
{
  const BdPalette *palette = bd_canvas_get_palette (BD_CANVAS (self));
  const BdLaneLayout *layout = bd_lane_view_get_layout (self);
  int thickness = BD_LANE_VIEW_GET_CLASS (self)->frame_thickness;
  int top = layout->ruler_height;
  int height = area.height - top - MIN (thickness, 1); /* a strip keeps its last rule */
  int left = layout->view.titles_width;
  int right = left + (int) layout->view.axis.width;
  const int ends[] = { area.x, area.x + area.width };

  bd_snapshot_fill (snapshot, palette->background, VEIL_ALPHA,
                    (cairo_rectangle_int_t){ left, top, ends[0] - left, height });
  bd_snapshot_fill (snapshot, palette->background, VEIL_ALPHA,
                    (cairo_rectangle_int_t){ ends[1], top, right - ends[1], height });
  bd_snapshot_fill (snapshot, palette->accent, 0.18f,
                    (cairo_rectangle_int_t){ area.x, 0, area.width, top });
  bd_snapshot_outline (snapshot, palette->accent, thickness, area);

  for (gsize i = 0; thickness == 0 && i < G_N_ELEMENTS (ends); i++)
    if (ends[i] > left && ends[i] < right)
      bd_snapshot_fill (snapshot, palette->accent, 1,
                        (cairo_rectangle_int_t){ ends[i], 0, 1, area.height });
}

static void
outline_spot (BdLaneView *self,
              GtkSnapshot *snapshot,
              BdLaneSpot spot,
              BdColor color,
              int thickness)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  const BdLaneLayout *layout = priv->layout;
  cairo_rectangle_int_t area;

  if (!bd_lane_layout_get_area (layout, spot, &area) || area.width == 0)
    return;

  int top = bd_lane_layout_find (layout, spot.lane)->is_fixed ? 0 : layout->fixed_height;

  if (area.width < 2 * thickness + 1)
    {
      area.x -= thickness;
      area.width += 2 * thickness;
    }

  gtk_snapshot_push_clip (
      snapshot,
      &GRAPHENE_RECT_INIT (0, top, gtk_widget_get_width (GTK_WIDGET (self)), layout->view.height));

  /* A gap inside a thick outline sets it off from a fill of its own colour. */
  if (thickness > 1 && area.width > 4 * thickness)
    bd_snapshot_outline (snapshot, bd_canvas_get_palette (BD_CANVAS (self))->background,
                         thickness + 1, area);
  bd_snapshot_outline (snapshot, color, thickness, area);
  gtk_snapshot_pop (snapshot);
}

static void
bd_lane_view_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdLaneView *self = BD_LANE_VIEW (canvas);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  cairo_rectangle_int_t area;

  if (bd_lane_view_get_range_area (self, &area))
    show_range (self, snapshot, area);
  if (priv->hovered.item != BD_NONE)
    outline_spot (self, snapshot, priv->hovered, palette->text, 1);

  outline_spot (self, snapshot, priv->selected, palette->dark ? palette->text : palette->accent, 2);
}

static BdGrip
bd_lane_view_find_grip (BdNavigator *navigator, const BdPointer *pointer)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  const BdLaneLayout *layout = bd_lane_view_get_layout (self);
  BdLaneDrag drag = BD_LANE_VIEW_GET_CLASS (self)->drag;
  gboolean is_over_titles = pointer->x < layout->view.titles_width;
  gboolean is_over_ruler = !is_over_titles && pointer->y < layout->ruler_height;
  cairo_rectangle_int_t area;

  if (drag == BD_LANE_DRAG_PANS && !is_over_ruler && !(pointer->modifiers & GDK_SHIFT_MASK))
    return BD_GRIP_VIEW;
  if (drag == BD_LANE_DRAG_STEERS && is_over_titles)
    return BD_GRIP_NONE;
  if (drag == BD_LANE_DRAG_PANS || drag == BD_LANE_DRAG_SELECTS ||
      !bd_lane_view_get_range_area (self, &area))
    return BD_GRIP_NEW_RANGE;

  double past_start = pointer->x - area.x;
  double before_end = area.x + area.width - pointer->x;

  if (MIN (past_start, before_end) < -HANDLE_REACH)
    return BD_GRIP_NEW_RANGE;

  /* Handles would leave nothing of a narrow range to take hold of. */
  if (drag == BD_LANE_DRAG_STEERS &&
      (MIN (past_start, before_end) > HANDLE_REACH || area.width <= 3 * HANDLE_REACH))
    return BD_GRIP_RANGE;
  if (MIN (past_start, before_end) > HANDLE_REACH)
    return BD_GRIP_NEW_RANGE;

  return past_start < before_end ? BD_GRIP_RANGE_START : BD_GRIP_RANGE_END;
}

static void
bd_lane_view_note_start (BdNavigator *navigator)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  BdTimeAxis cut = priv->axis;

  bd_time_axis_show (&cut, bd_lane_view_get_range (self));
  priv->start_range = cut.visible;
  priv->start_axis = *get_shared_axis (self);
  priv->start_axis.width = priv->axis.width;
}

static BdRange
find_dragged_range (BdLaneView *self, BdGrip grip, double from_x, double to_x)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  BdRange range = priv->start_range;
  gint64 moved_ns = bd_lane_view_to_time (self, to_x);

  /* The view may have zoomed since the press, but an overview never does. */
  gint64 fixed_ns = bd_time_axis_to_time (is_overview (self) ? &priv->axis : &priv->start_axis,
                                          from_x - priv->layout->view.titles_width);

  if (grip == BD_GRIP_RANGE)
    return bd_time_axis_shift (&priv->axis, range, moved_ns - fixed_ns);
  if (grip != BD_GRIP_NEW_RANGE)
    fixed_ns = grip == BD_GRIP_RANGE_START ? range.end_ns : range.start_ns;

  return (BdRange){ MIN (fixed_ns, moved_ns), MAX (fixed_ns, moved_ns) };
}

static void
bd_lane_view_drag_range (BdNavigator *navigator, BdGrip grip, double from_x, double to_x)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  BdRange range = find_dragged_range (self, grip, from_x, to_x);

  if (range.start_ns == range.end_ns)
    return;

  if (is_overview (self))
    {
      bd_lane_view_set_visible_range (self, range);
      return;
    }

  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));

  priv->drags_range = TRUE;
  priv->dragged_range = range;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", length);
}

static void
bd_lane_view_drop_range (BdNavigator *navigator)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (!priv->drags_range)
    return;

  priv->drags_range = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", NULL);
  bd_lane_view_select_range (self, priv->dragged_range);
}

static void
bd_lane_view_move (BdNavigator *navigator, const BdMove *move)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  const BdLaneViewport *view = &bd_lane_view_get_layout (self)->view;
  BdTimeAxis axis = move->is_from_start ? priv->start_axis : *get_shared_axis (self);

  /* In an overview, the time under the pointer need not be in view at all. */
  double x = is_overview (self) ? view->axis.width / 2 : move->x - view->titles_width;

  axis.width = view->axis.width;
  if (move->factor != 1)
    bd_time_axis_zoom (&axis, move->factor, CLAMP (x, 0, axis.width));
  bd_time_axis_pan (&axis, move->dx);
  bd_lane_view_set_visible_range (self, axis.visible);
}

static void
bd_lane_view_reset_zoom (BdNavigator *navigator)
{
  bd_lane_view_set_visible_range (BD_LANE_VIEW (navigator), BD_RANGE_ALL);
}

static char *
bd_lane_view_describe (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (priv->selected.lane == NULL)
    return g_strdup (_ ("Nothing is selected. The arrow keys go through the lanes."));
  if (priv->selected.item == BD_NONE)
    return bd_lane_spot_describe (priv->selected);

  g_autofree char *item = bd_lane_spot_describe (priv->selected);

  return g_strjoin (" · ", item, priv->selected.lane->title, NULL);
}

static void
bd_lane_view_finalize (GObject *object)
{
  BdLaneView *self = BD_LANE_VIEW (object);
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  g_clear_pointer (&priv->layout, bd_lane_layout_free);
  g_clear_object (&priv->axis_owner);
  g_ptr_array_unref (priv->lanes);

  G_OBJECT_CLASS (bd_lane_view_parent_class)->finalize (object);
}

static void
bd_lane_view_class_init (BdLaneViewClass *klass)
{
  BdNavigatorClass *navigator_class = BD_NAVIGATOR_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = bd_lane_view_finalize;
  BD_CANVAS_CLASS (klass)->arrange = bd_lane_view_arrange;
  BD_CANVAS_CLASS (klass)->paint = bd_lane_view_paint;
  BD_CANVAS_CLASS (klass)->overlay = bd_lane_view_overlay;
  navigator_class->zoom_per_wheel_step = 1.35;
  navigator_class->note_start = bd_lane_view_note_start;
  navigator_class->move = bd_lane_view_move;
  navigator_class->reset_zoom = bd_lane_view_reset_zoom;
  navigator_class->find_grip = bd_lane_view_find_grip;
  navigator_class->drag_range = bd_lane_view_drag_range;
  navigator_class->drop_range = bd_lane_view_drop_range;
  _bd_lane_view_class_init_input (navigator_class);
  klass->get_titles_width = bd_lane_layout_suggest_titles_width;
  klass->describe = bd_lane_view_describe;

  g_signal_new ("hovered", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
  g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("range-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_INT64, G_TYPE_INT64);
  g_signal_new ("context-menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  g_signal_new ("view-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("lanes-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "laneview");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
bd_lane_view_init (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  priv->lanes = g_ptr_array_new ();
  priv->axis = priv->own_axis = bd_time_axis ((BdRange){ 0, 1 }, 1);
  priv->range = BD_RANGE_ALL;
  priv->selected = priv->hovered = BD_LANE_SPOT_NONE;

  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), TRUE);
}

GtkWidget *
bd_lane_view_new (void)
{
  return g_object_new (BD_TYPE_LANE_VIEW, NULL);
}

void
bd_lane_view_update_description (BdLaneView *self)
{
  BdLaneViewClass *klass = BD_LANE_VIEW_GET_CLASS (self);
  g_autofree char *text = klass->describe != NULL ? klass->describe (self) : NULL;

  if (text != NULL)
    bd_speak_description (self, text);
}

static void
lanes_changed (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (priv->selected.lane != NULL && (!g_ptr_array_find (priv->lanes, priv->selected.lane, NULL) ||
                                      !bd_lane_is_shown (priv->selected.lane)))
    priv->selected = BD_LANE_SPOT_NONE;

  _bd_lane_view_hover (self, BD_LANE_SPOT_NONE);
  bd_lane_view_update_description (self);
  bd_canvas_invalidate (BD_CANVAS (self));
  g_signal_emit_by_name (self, "lanes-changed");
}

/* The other views of an axis follow the signal of its owner. */
static void
axis_changed (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  const BdTimeAxis *shared = get_shared_axis (self);
  BdRange visible = is_overview (self) ? shared->bounds : shared->visible;

  /* An overview keeps its picture, and moves only its range. */
  if (is_overview (self) && bd_range_is_same (visible, priv->axis.visible))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  else
    bd_canvas_invalidate (BD_CANVAS (self));

  priv->axis = (BdTimeAxis){ shared->bounds, visible, priv->axis.width };
  g_signal_emit_by_name (self, "view-changed");
}

void
bd_lane_view_share_axis (BdLaneView *self, BdLaneView *other)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  g_return_if_fail (priv->axis_owner == NULL && get_axis_owner (other) != self);

  priv->axis_owner = g_object_ref (get_axis_owner (other));
  g_signal_connect_object (priv->axis_owner, "view-changed", G_CALLBACK (axis_changed), self,
                           G_CONNECT_SWAPPED);
  bd_canvas_invalidate (BD_CANVAS (self));
  axis_changed (self);
}

void
bd_lane_view_set_bounds (BdLaneView *self, BdRange bounds)
{
  BdTimeAxis axis = bd_time_axis (bounds, 1);

  if (bd_range_is_same (axis.bounds, get_shared_axis (self)->bounds))
    return;

  *get_shared_axis (self) = axis;
  axis_changed (get_axis_owner (self));
}

void
bd_lane_view_set_lanes (BdLaneView *self, GPtrArray *lanes)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  g_autoptr (GPtrArray) old = priv->lanes;

  priv->lanes = g_ptr_array_ref (lanes);
  lanes_changed (self);
}

const GPtrArray *
bd_lane_view_get_lanes (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  return priv->lanes;
}

void
bd_lane_view_set_overlay (BdLaneView *self, BdLaneOverlayFunc func, gpointer user_data)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  priv->overlay_func = func;
  priv->overlay_data = user_data;
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_lane_view_set_range (BdLaneView *self, BdRange range)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  priv->range = range;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const BdTimeAxis *
bd_lane_view_get_axis (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  return &priv->axis;
}

void
bd_lane_view_set_visible_range (BdLaneView *self, BdRange range)
{
  BdTimeAxis *axis = get_shared_axis (self);
  BdRange old = axis->visible;

  bd_time_axis_show (axis, range);
  if (!bd_range_is_same (old, axis->visible))
    axis_changed (get_axis_owner (self));
}

void
bd_lane_view_zoom_to (BdLaneView *self, BdRange range)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  gint64 length_ns = range.end_ns - range.start_ns;
  gint64 margin_ns = MAX (length_ns / ZOOM_MARGIN_SHARE, (MIN_ZOOMED_NS - length_ns) / 2);

  /* An instant has no size to go by, so each zoom to it comes closer. */
  if (length_ns == 0)
    margin_ns = MAX (margin_ns, (priv->axis.visible.end_ns - priv->axis.visible.start_ns) / 20);

  bd_lane_view_set_visible_range (
      self, (BdRange){ range.start_ns - margin_ns, range.end_ns + margin_ns });
}

BdLaneSpot
bd_lane_view_get_selected (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  return priv->selected;
}

void
bd_lane_view_set_selected (BdLaneView *self, BdLaneSpot spot)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  priv->selected = spot;
  if (spot.item != BD_NONE)
    {
      BdRange range = bd_lane_get_range (spot.lane, spot.item);

      if (priv->anchor_ns < range.start_ns || priv->anchor_ns >= range.end_ns)
        priv->anchor_ns = range.start_ns;
    }

  bd_lane_view_update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gint64
bd_lane_view_get_anchor (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  return priv->anchor_ns;
}

static void
open_to_selection (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);
  BdLane *lane = priv->selected.lane;
  guint32 row = priv->selected.item != BD_NONE ? priv->selected.row : 0;

  if (!bd_lane_is_shown (lane))
    bd_lane_view_set_fold (self, bd_unconst (lane->parent), BD_LANE_OPEN);
  if (row > 0 && lane->fold == BD_LANE_COLLAPSED)
    bd_lane_view_set_fold (self, lane, BD_LANE_OPEN);
  if (row > 0 && row >= bd_lane_get_n_shown_rows (lane))
    bd_lane_view_set_fold (self, lane, BD_LANE_UNFOLDED);
}

void
bd_lane_view_reveal_selected (BdLaneView *self)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (priv->selected.lane == NULL)
    return;

  open_to_selection (self);
  priv->wants_reveal = TRUE;
  bd_canvas_invalidate (BD_CANVAS (self));
  if (priv->selected.item == BD_NONE)
    return;

  BdRange range = bd_lane_get_range (priv->selected.lane, priv->selected.item);
  BdRange visible = priv->axis.visible;

  if (range.start_ns >= visible.end_ns)
    bd_lane_view_center_on (self, range.start_ns);
  else if (range.end_ns <= visible.start_ns)
    bd_lane_view_center_on (self, range.end_ns);
}

void
bd_lane_view_center_on (BdLaneView *self, gint64 time_ns)
{
  BdTimeAxis axis = *get_shared_axis (self);
  gint64 middle_ns = axis.visible.start_ns + (axis.visible.end_ns - axis.visible.start_ns) / 2;

  bd_lane_view_set_visible_range (self,
                                  bd_time_axis_shift (&axis, axis.visible, time_ns - middle_ns));
}

void
bd_lane_view_set_fold (BdLaneView *self, BdLane *lane, BdLaneFold fold)
{
  lane->fold = fold;
  lanes_changed (self);
}

void
_bd_lane_view_select (BdLaneView *self, BdLaneSpot spot, gint64 anchor_ns)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  priv->anchor_ns = anchor_ns;
  bd_lane_view_set_selected (self, spot);
  g_signal_emit_by_name (self, "selected");
}

void
_bd_lane_view_hover (BdLaneView *self, BdLaneSpot spot)
{
  BdLaneViewPrivate *priv = bd_lane_view_get_instance_private (self);

  if (bd_lane_spot_equal (spot, priv->hovered))
    return;

  g_autofree char *text = bd_lane_spot_describe (spot);

  priv->hovered = spot;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", text);
}

void
bd_lane_view_select_range (BdLaneView *self, BdRange range)
{
  g_signal_emit_by_name (self, "range-selected", range.start_ns,
                         MAX (range.end_ns, range.start_ns + 1));
}
