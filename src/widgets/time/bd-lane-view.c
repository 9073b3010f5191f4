#include "config.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"
#include "widgets/time/bd-lane-view-private.h"

#define ZOOM_MARGIN_SHARE 20 /* a margin is one part in this many */
#define MIN_ZOOMED_NS 1000
#define HANDLE_REACH 5
#define MAX_NATURAL_ROWS 18
#define VEIL_ALPHA 0.6f

G_DEFINE_TYPE (BdLaneView, bd_lane_view, BD_TYPE_NAVIGATOR)

static gboolean
is_overview (BdLaneView *self)
{
  return BD_LANE_VIEW_GET_CLASS (self)->drag == BD_LANE_DRAG_STEERS;
}

static BdLaneView *
get_axis_owner (BdLaneView *self)
{
  return self->axis_owner != NULL ? self->axis_owner : self;
}

/* The bounds and the visible time that all views of the axis share. Its width is unused. */
static BdTimeAxis *
get_shared_axis (BdLaneView *self)
{
  return &get_axis_owner (self)->own_axis;
}

const BdLaneLayout *
bd_lane_view_get_layout (BdLaneView *self)
{
  bd_canvas_ensure_arranged (BD_CANVAS (self));
  return self->layout;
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
  int row_height = bd_canvas_get_row_height (BD_CANVAS (self));
  int titles_width = bd_lane_layout_suggest_titles_width (width, row_height);

  self->axis.width = MAX (1, width - titles_width);
  g_clear_pointer (&self->layout, bd_lane_layout_free);
  self->layout = bd_lane_layout_new (
      self->lanes, &(BdLaneViewport){ self->axis, titles_width, height, row_height,
                                      bd_canvas_get_scroll (BD_CANVAS (self)),
                                      BD_LANE_VIEW_GET_CLASS (self)->hides_ruler });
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

  bd_navigator_queue_hover (BD_NAVIGATOR (self));
  return self->layout->content_height;
}

/* A view that has no height of its own, and does not expand, asks for that of its lanes. */
static gboolean
fits_lanes (BdLaneView *self)
{
  return BD_CANVAS_GET_CLASS (self)->measure_height == NULL &&
         !gtk_widget_get_vexpand (GTK_WIDGET (self));
}

static void
bd_lane_view_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  BdLaneView *self = BD_LANE_VIEW (widget);

  GTK_WIDGET_CLASS (bd_lane_view_parent_class)
      ->measure (widget, orientation, for_size, minimum, natural, minimum_baseline,
                 natural_baseline);
  if (orientation != GTK_ORIENTATION_VERTICAL || !fits_lanes (self))
    return;

  int row_height = bd_canvas_get_row_height (BD_CANVAS (self));
  g_autoptr (BdLaneLayout) layout =
      bd_lane_layout_new (self->lanes, &(BdLaneViewport){ self->axis, .row_height = row_height });

  *natural = MIN (layout->content_height, MAX_NATURAL_ROWS * row_height);
}

static void
bd_lane_view_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  bd_lane_layout_paint (BD_LANE_VIEW (canvas)->layout, cr, bd_canvas_get_palette (canvas),
                        bd_canvas_get_labels (canvas));
}

BdRange
bd_lane_view_get_range (BdLaneView *self)
{
  if (is_overview (self))
    return get_shared_axis (self)->visible;

  return self->drags_range ? self->dragged_range : self->range;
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
  cairo_rectangle_int_t area;

  if (bd_lane_view_get_range_area (self, &area))
    show_range (self, snapshot, area);
  if (self->hovered.item != BD_NONE)
    outline_spot (self, snapshot, self->hovered, palette->text, 1);

  outline_spot (self, snapshot, self->selected, palette->dark ? palette->text : palette->accent, 2);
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
  BdTimeAxis cut = self->axis;

  bd_time_axis_show (&cut, bd_lane_view_get_range (self));
  self->start_range = cut.visible;
  self->start_axis = *get_shared_axis (self);
  self->start_axis.width = self->axis.width;
}

static BdRange
find_dragged_range (BdLaneView *self, BdGrip grip, double from_x, double to_x)
{
  BdRange range = self->start_range;
  gint64 moved_ns = bd_lane_view_to_time (self, to_x);

  /* The view may have zoomed since the press, but an overview never does. */
  gint64 fixed_ns = bd_time_axis_to_time (is_overview (self) ? &self->axis : &self->start_axis,
                                          from_x - self->layout->view.titles_width);

  if (grip == BD_GRIP_RANGE)
    return bd_time_axis_shift (&self->axis, range, moved_ns - fixed_ns);
  if (grip != BD_GRIP_NEW_RANGE)
    fixed_ns = grip == BD_GRIP_RANGE_START ? range.end_ns : range.start_ns;

  return (BdRange){ MIN (fixed_ns, moved_ns), MAX (fixed_ns, moved_ns) };
}

static void
bd_lane_view_drag_range (BdNavigator *navigator, BdGrip grip, double from_x, double to_x)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  BdRange range = find_dragged_range (self, grip, from_x, to_x);

  if (range.start_ns == range.end_ns)
    return;

  if (is_overview (self))
    {
      bd_lane_view_set_visible_range (self, range);
      return;
    }

  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));

  self->drags_range = TRUE;
  self->dragged_range = range;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", length);
}

static void
bd_lane_view_drop_range (BdNavigator *navigator)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);

  if (!self->drags_range)
    return;

  self->drags_range = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", NULL);
  bd_lane_view_select_range (self, self->dragged_range);
}

static void
bd_lane_view_move (BdNavigator *navigator, const BdMove *move)
{
  BdLaneView *self = BD_LANE_VIEW (navigator);
  const BdLaneViewport *view = &bd_lane_view_get_layout (self)->view;
  BdTimeAxis axis = move->is_from_start ? self->start_axis : *get_shared_axis (self);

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
  if (self->selected.lane == NULL)
    return g_strdup (_ ("Nothing is selected. The arrow keys go through the lanes."));
  if (self->selected.item == BD_NONE)
    return bd_lane_spot_describe (self->selected);

  g_autofree char *item = bd_lane_spot_describe (self->selected);

  return g_strjoin (" · ", item, self->selected.lane->title, NULL);
}

static void
bd_lane_view_finalize (GObject *object)
{
  BdLaneView *self = BD_LANE_VIEW (object);

  g_clear_pointer (&self->layout, bd_lane_layout_free);
  g_clear_object (&self->axis_owner);
  g_ptr_array_unref (self->lanes);

  G_OBJECT_CLASS (bd_lane_view_parent_class)->finalize (object);
}

static void
bd_lane_view_class_init (BdLaneViewClass *klass)
{
  BdNavigatorClass *navigator_class = BD_NAVIGATOR_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = bd_lane_view_finalize;
  GTK_WIDGET_CLASS (klass)->measure = bd_lane_view_measure;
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
  self->lanes = g_ptr_array_new ();
  self->axis = self->own_axis = bd_time_axis ((BdRange){ 0, 1 }, 1);
  self->range = BD_RANGE_ALL;
  self->selected = self->hovered = BD_LANE_SPOT_NONE;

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
  if (self->selected.lane != NULL && (!g_ptr_array_find (self->lanes, self->selected.lane, NULL) ||
                                      !bd_lane_is_shown (self->selected.lane)))
    self->selected = BD_LANE_SPOT_NONE;

  _bd_lane_view_hover (self, BD_LANE_SPOT_NONE);
  bd_lane_view_update_description (self);
  bd_canvas_invalidate (BD_CANVAS (self));
  if (fits_lanes (self))
    gtk_widget_queue_resize (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "lanes-changed");
}

/* The other views of an axis follow the signal of its owner. */
static void
axis_changed (BdLaneView *self)
{
  const BdTimeAxis *shared = get_shared_axis (self);
  BdRange visible = is_overview (self) ? shared->bounds : shared->visible;

  /* An overview keeps its picture, and moves only its range. */
  if (is_overview (self) && bd_range_is_same (visible, self->axis.visible))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  else
    bd_canvas_invalidate (BD_CANVAS (self));

  self->axis = (BdTimeAxis){ shared->bounds, visible, self->axis.width };
  g_signal_emit_by_name (self, "view-changed");
}

void
bd_lane_view_share_axis (BdLaneView *self, BdLaneView *other)
{
  g_return_if_fail (self->axis_owner == NULL && get_axis_owner (other) != self);

  self->axis_owner = g_object_ref (get_axis_owner (other));
  g_signal_connect_object (self->axis_owner, "view-changed", G_CALLBACK (axis_changed), self,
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
  g_autoptr (GPtrArray) old = self->lanes;

  self->lanes = lanes != NULL ? g_ptr_array_ref (lanes) : g_ptr_array_new ();
  lanes_changed (self);
}

void
bd_lane_view_set_range (BdLaneView *self, BdRange range)
{
  self->range = range;
  gtk_widget_queue_draw (GTK_WIDGET (self));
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
  gint64 length_ns = range.end_ns - range.start_ns;
  gint64 margin_ns = MAX (length_ns / ZOOM_MARGIN_SHARE, (MIN_ZOOMED_NS - length_ns) / 2);

  /* An instant has no size to go by, so each zoom to it comes closer. */
  if (length_ns == 0)
    margin_ns = MAX (margin_ns, (self->axis.visible.end_ns - self->axis.visible.start_ns) / 20);

  bd_lane_view_set_visible_range (
      self, (BdRange){ range.start_ns - margin_ns, range.end_ns + margin_ns });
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

  bd_lane_view_update_description (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

BdRange
bd_lane_view_get_current_range (BdLaneView *self)
{
  BdLaneSpot spot = self->selected;

  return spot.item != BD_NONE ? bd_lane_get_range (spot.lane, spot.item) : self->axis.visible;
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
  self->anchor_ns = anchor_ns;
  bd_lane_view_set_selected (self, spot);
  g_signal_emit_by_name (self, "selected");
}

void
_bd_lane_view_hover (BdLaneView *self, BdLaneSpot spot)
{
  if (spot.lane == self->hovered.lane && spot.item == self->hovered.item)
    return;

  g_autofree char *text = spot.lane != NULL ? bd_lane_spot_describe (spot) : NULL;

  self->hovered = spot;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", text);
}

void
bd_lane_view_select_range (BdLaneView *self, BdRange range)
{
  g_signal_emit_by_name (self, "range-selected", range.start_ns,
                         MAX (range.end_ns, range.start_ns + 1));
}
