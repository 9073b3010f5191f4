#include "config.h"

#include <glib/gi18n.h>

#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-lane-view-private.h"

#define ZOOM_MARGIN_SHARE 20 /* a margin is one part in this many */
#define MIN_ZOOMED_NS 1000

G_DEFINE_FINAL_TYPE (BdLaneView, bd_lane_view, BD_TYPE_CANVAS)

static gboolean
is_same_range (BdRange range, BdRange other)
{
  return range.start_ns == other.start_ns && range.end_ns == other.end_ns;
}

const BdLaneLayout *
_bd_lane_view_get_layout (BdLaneView *self)
{
  bd_canvas_ensure_arranged (BD_CANVAS (self));
  return self->layout;
}

static void
lay_out (BdLaneView *self, int width, int height)
{
  int row_height = bd_canvas_get_row_height (BD_CANVAS (self));
  int titles_width = bd_lane_layout_suggest_titles_width (width, row_height);

  self->axis.width = MAX (1, width - titles_width);
  g_clear_pointer (&self->layout, bd_lane_layout_free);
  self->layout = bd_lane_layout_new (
      self->lanes, &(BdLaneViewport){ self->axis, titles_width, height, row_height,
                                      bd_canvas_get_scroll (BD_CANVAS (self)) });
}

static void
scroll_to_selection (BdLaneView *self)
{
  const BdLaneLayout *layout = self->layout;
  const BdLanePlace *place = bd_lane_layout_find (layout, self->selected.lane);
  int margin = layout->view.row_height;
  cairo_rectangle_int_t area;

  if (place == NULL || place->is_fixed || !bd_lane_layout_get_area (layout, self->selected, &area))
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

  lay_out (self, width, height);

  /* A selection can be asked for before the widget has a size. */
  if (self->wants_reveal && height > 0)
    {
      self->wants_reveal = FALSE;
      scroll_to_selection (self);
    }

  bd_navigator_queue_hover (&self->navigator);
  return self->layout->content_height;
}

static void
bd_lane_view_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdLaneView *self = BD_LANE_VIEW (canvas);
  BdLanePainter painter = { bd_canvas_get_palette (canvas), bd_canvas_get_labels (canvas),
                            self->overlay_func, self->overlay_data };

  bd_lane_painter_paint (&painter, cr, self->layout);
}

static void
shade_outside (BdLaneView *self, GtkSnapshot *snapshot, BdRange range)
{
  const BdPalette *palette = bd_canvas_get_palette (BD_CANVAS (self));
  const BdLaneViewport *view = &self->layout->view;
  int left = view->titles_width;
  int right = left + (int) view->axis.width;
  int start = bd_lane_layout_to_x (self->layout, range.start_ns);
  int end = bd_lane_layout_to_x (self->layout, range.end_ns);

  bd_snapshot_fill (snapshot, palette->background, 0.6f,
                    (cairo_rectangle_int_t){ left, view->row_height, start - left, view->height });
  bd_snapshot_fill (snapshot, palette->background, 0.6f,
                    (cairo_rectangle_int_t){ end, view->row_height, right - end, view->height });
  bd_snapshot_fill (snapshot, palette->accent, 0.18f,
                    (cairo_rectangle_int_t){ start, 0, end - start, view->row_height });

  const int edges[] = { start, end };

  for (gsize i = 0; i < G_N_ELEMENTS (edges); i++)
    if (edges[i] > left && edges[i] < right)
      bd_snapshot_fill (snapshot, palette->accent, 1,
                        (cairo_rectangle_int_t){ edges[i], 0, 1, view->height });
}

static void
outline_spot (BdLaneView *self,
              GtkSnapshot *snapshot,
              BdLaneSpot spot,
              BdColor color,
              int thickness)
{
  const BdLaneLayout *layout = self->layout;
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
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  BdRange range = self->drags_range ? self->dragged_range : self->range;

  if (!is_same_range (range, BD_RANGE_ALL))
    shade_outside (self, snapshot, range);
  if (self->hovered.item != BD_NONE)
    outline_spot (self, snapshot, self->hovered, palette->text, 1);

  outline_spot (self, snapshot, self->selected, palette->dark ? palette->text : palette->accent, 2);
}

static void
bd_lane_view_dispose (GObject *object)
{
  bd_navigator_stop (&BD_LANE_VIEW (object)->navigator);

  G_OBJECT_CLASS (bd_lane_view_parent_class)->dispose (object);
}

static void
bd_lane_view_finalize (GObject *object)
{
  BdLaneView *self = BD_LANE_VIEW (object);

  g_clear_pointer (&self->layout, bd_lane_layout_free);
  g_ptr_array_unref (self->lanes);

  G_OBJECT_CLASS (bd_lane_view_parent_class)->finalize (object);
}

static void
bd_lane_view_class_init (BdLaneViewClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_lane_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = bd_lane_view_finalize;
  BD_CANVAS_CLASS (klass)->arrange = bd_lane_view_arrange;
  BD_CANVAS_CLASS (klass)->paint = bd_lane_view_paint;
  BD_CANVAS_CLASS (klass)->overlay = bd_lane_view_overlay;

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
  self->lanes = g_ptr_array_new ();
  self->axis = bd_time_axis ((BdRange){ 0, 1 }, 1);
  self->range = BD_RANGE_ALL;
  self->selected = self->hovered = BD_LANE_SPOT_NONE;

  gtk_widget_set_hexpand (GTK_WIDGET (self), TRUE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), TRUE);
  _bd_lane_view_init_navigator (self);
}

GtkWidget *
bd_lane_view_new (void)
{
  return g_object_new (BD_TYPE_LANE_VIEW, NULL);
}

static void
update_description (BdLaneView *self)
{
  g_autofree char *text = bd_lane_spot_describe (self->selected);

  if (self->selected.item != BD_NONE)
    {
      g_autofree char *item = text;

      text = g_strjoin (" · ", item, self->selected.lane->title, NULL);
    }

  bd_speak_description (
      self, text != NULL ? text : _ ("Nothing is selected. The arrow keys go through the lanes."));
}

static void
lanes_changed (BdLaneView *self)
{
  if (self->selected.lane != NULL && (!g_ptr_array_find (self->lanes, self->selected.lane, NULL) ||
                                      !bd_lane_is_shown (self->selected.lane)))
    self->selected = BD_LANE_SPOT_NONE;

  _bd_lane_view_hover (self, BD_LANE_SPOT_NONE);
  update_description (self);
  bd_canvas_invalidate (BD_CANVAS (self));
  g_signal_emit_by_name (self, "lanes-changed");
}

static void
view_changed (BdLaneView *self)
{
  bd_canvas_invalidate (BD_CANVAS (self));
  g_signal_emit_by_name (self, "view-changed");
}

void
bd_lane_view_set_bounds (BdLaneView *self, BdRange bounds)
{
  BdTimeAxis axis = bd_time_axis (bounds, self->axis.width);

  if (is_same_range (axis.bounds, self->axis.bounds))
    return;

  self->axis = axis;
  view_changed (self);
}

void
bd_lane_view_set_lanes (BdLaneView *self, GPtrArray *lanes)
{
  g_autoptr (GPtrArray) old = self->lanes;

  self->lanes = g_ptr_array_ref (lanes);
  lanes_changed (self);
}

const GPtrArray *
bd_lane_view_get_lanes (BdLaneView *self)
{
  return self->lanes;
}

void
bd_lane_view_set_overlay (BdLaneView *self, BdLaneOverlayFunc func, gpointer user_data)
{
  self->overlay_func = func;
  self->overlay_data = user_data;
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_lane_view_set_range (BdLaneView *self, BdRange range)
{
  self->range = range;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const BdTimeAxis *
bd_lane_view_get_axis (BdLaneView *self)
{
  return &self->axis;
}

void
bd_lane_view_set_visible_range (BdLaneView *self, BdRange range)
{
  BdRange old = self->axis.visible;

  bd_time_axis_show (&self->axis, range);
  if (!is_same_range (old, self->axis.visible))
    view_changed (self);
}

void
bd_lane_view_zoom_to (BdLaneView *self, BdRange range)
{
  gint64 length_ns = range.end_ns - range.start_ns;
  gint64 margin_ns = MAX (length_ns / ZOOM_MARGIN_SHARE, (MIN_ZOOMED_NS - length_ns) / 2);

  /* An instant has no size to go by, so each zoom to it comes closer. */
  if (length_ns == 0)
    margin_ns = MAX (margin_ns, (self->axis.visible.end_ns - self->axis.visible.start_ns) / 20);

  bd_lane_view_set_visible_range (
      self, (BdRange){ range.start_ns - margin_ns, range.end_ns + margin_ns });
}

void
_bd_lane_view_zoom (BdLaneView *self, double factor, double x)
{
  BdTimeAxis axis = self->axis;

  bd_time_axis_zoom (&axis, factor, CLAMP (x, 0, axis.width));
  bd_lane_view_set_visible_range (self, axis.visible);
}

void
_bd_lane_view_pan (BdLaneView *self, double share)
{
  BdTimeAxis axis = self->axis;

  bd_time_axis_pan (&axis, share * axis.width);
  bd_lane_view_set_visible_range (self, axis.visible);
}

BdLaneSpot
bd_lane_view_get_selected (BdLaneView *self)
{
  return self->selected;
}

void
bd_lane_view_set_selected (BdLaneView *self, BdLaneSpot spot)
{
  self->selected = spot;
  if (spot.item != BD_NONE)
    {
      BdRange range = bd_lane_get_range (spot.lane, spot.item);

      if (self->anchor_ns < range.start_ns || self->anchor_ns >= range.end_ns)
        self->anchor_ns = range.start_ns;
    }

  update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gint64
bd_lane_view_get_anchor (BdLaneView *self)
{
  return self->anchor_ns;
}

static void
open_to_selection (BdLaneView *self)
{
  BdLane *lane = self->selected.lane;
  guint32 row = self->selected.item != BD_NONE ? self->selected.row : 0;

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
  if (self->selected.lane == NULL)
    return;

  open_to_selection (self);
  self->wants_reveal = TRUE;
  bd_canvas_invalidate (BD_CANVAS (self));
  if (self->selected.item == BD_NONE)
    return;

  BdRange range = bd_lane_get_range (self->selected.lane, self->selected.item);
  BdRange visible = self->axis.visible;

  if (range.start_ns >= visible.end_ns)
    _bd_lane_view_pan (self,
                       bd_time_axis_to_x (&self->axis, range.start_ns) / self->axis.width - 0.5);
  else if (range.end_ns <= visible.start_ns)
    _bd_lane_view_pan (self,
                       bd_time_axis_to_x (&self->axis, range.end_ns) / self->axis.width - 0.5);
}

void
bd_lane_view_set_fold (BdLaneView *self, BdLane *lane, BdLaneFold fold)
{
  lane->fold = fold;
  lanes_changed (self);
}

void
_bd_lane_view_toggle_collapsed (BdLaneView *self, BdLane *lane)
{
  if (bd_lane_can_collapse (lane))
    bd_lane_view_set_fold (self, lane,
                           lane->fold == BD_LANE_COLLAPSED ? BD_LANE_OPEN : BD_LANE_COLLAPSED);
}

void
_bd_lane_view_select (BdLaneView *self, BdLaneSpot spot)
{
  bd_lane_view_set_selected (self, spot);
  g_signal_emit_by_name (self, "selected");
}

void
_bd_lane_view_hover (BdLaneView *self, BdLaneSpot spot)
{
  if (bd_lane_spot_equal (spot, self->hovered))
    return;

  g_autofree char *text = bd_lane_spot_describe (spot);

  self->hovered = spot;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", text);
}

void
_bd_lane_view_select_range (BdLaneView *self, BdRange range)
{
  g_signal_emit_by_name (self, "range-selected", range.start_ns,
                         MAX (range.end_ns, range.start_ns + 1));
}
