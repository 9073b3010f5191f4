#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "widgets/time/bd-minimap.h"

#define HEIGHT 40
#define PADDING 3
#define EDGE_SLACK 5
#define MIN_FRAME_WIDTH 4
#define ZOOM_PER_WHEEL_STEP 1.35
#define TOUCHPAD_PIXELS_PER_STEP 25

typedef enum
{
  GRIP_OUTSIDE,
  GRIP_START,
  GRIP_END,
  GRIP_FRAME,
} Grip;

struct _BdMinimap
{
  BdCanvas parent_instance;

  BdLaneView *view;
  GtkWidget *corner;
  const BdLane *painted_lane; /* only for comparing */

  Grip grip;
  BdRange gripped_range;
  gboolean has_moved;
};

G_DEFINE_FINAL_TYPE (BdMinimap, bd_minimap, BD_TYPE_CANVAS)

static int
get_left (BdMinimap *self)
{
  return bd_lane_layout_suggest_titles_width (gtk_widget_get_width (GTK_WIDGET (self)),
                                              bd_canvas_get_row_height (BD_CANVAS (self)));
}

static BdTimeAxis
get_whole_axis (BdMinimap *self)
{
  return bd_time_axis (bd_lane_view_get_axis (self->view)->bounds,
                       gtk_widget_get_width (GTK_WIDGET (self)) - get_left (self));
}

static gint64
to_time (BdMinimap *self, double x)
{
  BdTimeAxis axis = get_whole_axis (self);

  return bd_time_axis_to_time (&axis, x - get_left (self));
}

static cairo_rectangle_int_t
get_frame (BdMinimap *self)
{
  BdTimeAxis axis = get_whole_axis (self);
  BdRange visible = bd_lane_view_get_axis (self->view)->visible;
  int start = (int) bd_time_axis_to_x (&axis, visible.start_ns);
  int width =
      MAX ((int) round (bd_time_axis_to_x (&axis, visible.end_ns)) - start, MIN_FRAME_WIDTH);

  return (cairo_rectangle_int_t){ get_left (self) + MIN (start, (int) axis.width - width), 0, width,
                                  gtk_widget_get_height (GTK_WIDGET (self)) - 1 };
}

static gboolean
has_boxes (const BdLane *lane)
{
  return lane != NULL && lane->boxes != NULL && lane->boxes->n_rows > 0;
}

/* A thread's states and allocation rate are listed above its calls, and the rest under them. */
static const BdLane *
prefer_calls (const GPtrArray *lanes, const BdLane *lane)
{
  const BdLane *calls = lane->parent != NULL ? lane->parent : lane;
  guint position;

  if (!calls->is_nested && g_ptr_array_find (bd_unconst (lanes), calls, &position))
    while (!calls->is_nested && ++position < lanes->len)
      calls = lanes->pdata[position];

  return has_boxes (calls) ? calls : lane;
}

static const BdLane *
choose_lane (BdMinimap *self)
{
  const GPtrArray *lanes = bd_lane_view_get_lanes (self->view);
  const BdLane *selected = bd_lane_view_get_selected (self->view).lane;
  const BdLane *lane = selected != NULL ? prefer_calls (lanes, selected) : NULL;

  for (guint i = 0; i < lanes->len && !has_boxes (lane); i++)
    lane = prefer_calls (lanes, lanes->pdata[i]);

  return lane;
}

static void
bd_minimap_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  BdMinimap *self = BD_MINIMAP (canvas);
  BdLanePainter painter = { bd_canvas_get_palette (canvas) };
  BdTimeAxis axis = get_whole_axis (self);

  bd_color_fill (painter.palette->background, cr, 0, 0, width, height);
  bd_color_fill (painter.palette->rule, cr, 0, height - 1, width, 1);
  bd_color_fill (painter.palette->rule, cr, get_left (self) - 1, 0, 1, height);

  self->painted_lane = choose_lane (self);
  cairo_translate (cr, get_left (self), PADDING);
  if (self->painted_lane != NULL)
    bd_lane_painter_paint_overview (&painter, cr, self->painted_lane, &axis,
                                    height - 2 * PADDING - 1);
}

static void
bd_minimap_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdMinimap *self = BD_MINIMAP (canvas);
  const BdPalette *palette = bd_canvas_get_palette (canvas);
  cairo_rectangle_int_t frame = get_frame (self);
  int left = get_left (self);
  int right = gtk_widget_get_width (GTK_WIDGET (self));
  int frame_end = frame.x + frame.width;

  bd_snapshot_fill (snapshot, palette->background, 0.5f,
                    (cairo_rectangle_int_t){ left, 0, frame.x - left, frame.height });
  bd_snapshot_fill (snapshot, palette->background, 0.5f,
                    (cairo_rectangle_int_t){ frame_end, 0, right - frame_end, frame.height });
  if (frame.width < right - left)
    bd_snapshot_outline (snapshot, palette->accent, 2, frame);
  if (self->corner != NULL)
    gtk_widget_snapshot_child (GTK_WIDGET (self), self->corner, snapshot);
}

static void
bd_minimap_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  BdMinimap *self = BD_MINIMAP (widget);

  *minimum = 0;
  if (self->corner != NULL)
    gtk_widget_measure (self->corner, orientation, -1, minimum, NULL, NULL, NULL);

  *natural = *minimum = orientation == GTK_ORIENTATION_VERTICAL ? MAX (*minimum, HEIGHT) : *minimum;
}

static void
bd_minimap_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  BdMinimap *self = BD_MINIMAP (widget);
  int corner_width;

  GTK_WIDGET_CLASS (bd_minimap_parent_class)->size_allocate (widget, width, height, baseline);
  if (self->corner == NULL)
    return;

  gtk_widget_measure (self->corner, GTK_ORIENTATION_HORIZONTAL, -1, &corner_width, NULL, NULL,
                      NULL);
  gtk_widget_size_allocate (
      self->corner, &(GtkAllocation){ 0, 0, MAX (corner_width, get_left (self)), height }, -1);
}

/* A frame round everything cannot move, so a drag within it draws a new one. */
static Grip
find_grip (BdMinimap *self, double x)
{
  cairo_rectangle_int_t frame = get_frame (self);
  gboolean has_edges = frame.width > 3 * EDGE_SLACK;

  if (has_edges && fabs (x - frame.x) <= EDGE_SLACK)
    return GRIP_START;
  if (has_edges && fabs (x - frame.x - frame.width) <= EDGE_SLACK)
    return GRIP_END;
  if (x < frame.x - EDGE_SLACK || x > frame.x + frame.width + EDGE_SLACK ||
      frame.width >= get_whole_axis (self).width)
    return GRIP_OUTSIDE;

  return GRIP_FRAME;
}

static void
motion_cb (BdMinimap *self, double x, double y)
{
  static const char *const cursors[] = { "text", "ew-resize", "ew-resize", "grab" };

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   x >= get_left (self) ? cursors[find_grip (self, x)] : NULL);
}

static void
move_frame (BdMinimap *self, double dx)
{
  BdTimeAxis axis = get_whole_axis (self);
  double share = (double) (self->gripped_range.end_ns - self->gripped_range.start_ns) /
                 (double) (axis.bounds.end_ns - axis.bounds.start_ns);

  axis.visible = self->gripped_range;
  bd_time_axis_pan (&axis, dx / share);
  bd_lane_view_set_visible_range (self->view, axis.visible);
}

static void
drag_begin_cb (BdMinimap *self, double x, double y, GtkGesture *gesture)
{
  self->grip = find_grip (self, x);
  self->gripped_range = bd_lane_view_get_axis (self->view)->visible;
  self->has_moved = FALSE;

  if (x < get_left (self))
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
  else
    gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
drag_update_cb (BdMinimap *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;

  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  self->has_moved = self->has_moved || fabs (dx) >= PADDING;
  if (!self->has_moved)
    return;

  gint64 moved_ns = to_time (self, x + dx);
  const gint64 fixed_ns[] = {
    [GRIP_OUTSIDE] = to_time (self, x),
    [GRIP_START] = self->gripped_range.end_ns,
    [GRIP_END] = self->gripped_range.start_ns,
  };

  if (self->grip == GRIP_FRAME)
    move_frame (self, dx);
  else if (moved_ns != fixed_ns[self->grip])
    bd_lane_view_set_visible_range (self->view, (BdRange){ MIN (moved_ns, fixed_ns[self->grip]),
                                                           MAX (moved_ns, fixed_ns[self->grip]) });
}

/* A click brings the frame there. */
static void
drag_end_cb (BdMinimap *self, double dx, double dy, GtkGestureDrag *gesture)
{
  cairo_rectangle_int_t frame = get_frame (self);
  double x, y;

  if (gtk_gesture_drag_get_start_point (gesture, &x, &y) && x >= get_left (self) &&
      !self->has_moved && self->grip == GRIP_OUTSIDE)
    move_frame (self, x - frame.x - frame.width / 2.0);
}

static gboolean
scroll_cb (BdMinimap *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  BdTimeAxis axis = *bd_lane_view_get_axis (self->view);

  if (gtk_event_controller_scroll_get_unit (controller) != GDK_SCROLL_UNIT_WHEEL)
    dy /= TOUCHPAD_PIXELS_PER_STEP;

  bd_time_axis_zoom (&axis, pow (ZOOM_PER_WHEEL_STEP, -dy), axis.width / 2);
  bd_lane_view_set_visible_range (self->view, axis.visible);
  return GDK_EVENT_STOP;
}

static void
selected_cb (BdMinimap *self)
{
  if (choose_lane (self) != self->painted_lane)
    bd_canvas_invalidate (BD_CANVAS (self));
}

static void
bd_minimap_dispose (GObject *object)
{
  BdMinimap *self = BD_MINIMAP (object);

  self->corner = NULL;
  g_clear_object (&self->view);

  G_OBJECT_CLASS (bd_minimap_parent_class)->dispose (object);
}

static void
bd_minimap_class_init (BdMinimapClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_minimap_dispose;
  GTK_WIDGET_CLASS (klass)->measure = bd_minimap_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = bd_minimap_size_allocate;
  BD_CANVAS_CLASS (klass)->paint = bd_minimap_paint;
  BD_CANVAS_CLASS (klass)->overlay = bd_minimap_overlay;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "minimap");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
bd_minimap_init (BdMinimap *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkGesture *drag = gtk_gesture_drag_new ();
  const gpointer controllers[] = { motion, scroll, drag };

  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Minimap"), -1);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  for (gsize i = 0; i < G_N_ELEMENTS (controllers); i++)
    gtk_widget_add_controller (GTK_WIDGET (self), controllers[i]);
}

GtkWidget *
bd_minimap_new (BdLaneView *view, GtkWidget *corner)
{
  BdMinimap *self = g_object_new (BD_TYPE_MINIMAP, NULL);

  self->view = g_object_ref (view);
  self->corner = corner;
  if (corner != NULL)
    gtk_widget_set_parent (corner, GTK_WIDGET (self));

  g_signal_connect_object (view, "view-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "lanes-changed", G_CALLBACK (bd_canvas_invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "selected", G_CALLBACK (selected_cb), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
