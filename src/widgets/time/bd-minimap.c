#include "config.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-row-painter.h"
#include "widgets/time/bd-minimap.h"

#define HEIGHT 40
#define PADDING 3
#define MAX_LINE_HEIGHT 4

typedef struct
{
  BdLane lane;
  const BdLane *source; /* the view's lane that it pictures, or NULL */
} Overview;

struct _BdMinimap
{
  BdLaneView parent_instance;

  BdLaneView *view; /* sharing its axis keeps it alive */
  GtkWidget *corner;
  Overview overview;
};

G_DEFINE_FINAL_TYPE (BdMinimap, bd_minimap, BD_TYPE_LANE_VIEW)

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
  const GPtrArray *lanes = self->view->lanes;
  const BdLane *selected = self->view->selected.lane;
  const BdLane *lane = selected != NULL ? prefer_calls (lanes, selected) : NULL;

  for (guint i = 0; i < lanes->len && !has_boxes (lane); i++)
    lane = prefer_calls (lanes, lanes->pdata[i]);

  return lane;
}

static char *
paint_overview (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  const BdLane *source = ((const Overview *) lane)->source;

  /* The grid would not meet that of the view below, so it is painted over. */
  bd_color_fill (time->palette->background, cr, time->x, y, time->axis.width, height);
  bd_color_fill (time->palette->rule, cr, time->x - 1, y, 1, height);
  if (!has_boxes (source) || height <= 2 * PADDING)
    return NULL;

  g_autoptr (BdRowPainter) rows =
      bd_row_painter_new (&(BdTimePainter){ time->palette, NULL, time->axis, time->x }, cr);
  guint32 n_rows =
      MIN (source->boxes->n_rows, source->n_usual_rows > 0 ? source->n_usual_rows : G_MAXUINT32);
  int n_lines = (int) MIN (n_rows, (guint32) height - 2 * PADDING);
  int line_height = MIN ((height - 2 * PADDING) / n_lines, MAX_LINE_HEIGHT);

  for (int line = 0; line < n_lines; line++)
    bd_row_painter_paint_boxes (rows, source, (guint32) ((gint64) line * n_rows / n_lines),
                                y + PADDING + line * line_height, line_height);

  return NULL;
}

static int
bd_minimap_arrange (BdCanvas *canvas, int width, int height)
{
  BdMinimap *self = BD_MINIMAP (canvas);

  self->overview.lane.band_height = height;
  self->overview.source = choose_lane (self);
  BD_CANVAS_CLASS (bd_minimap_parent_class)->arrange (canvas, width, height);
  return height;
}

static void
bd_minimap_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BD_CANVAS_CLASS (bd_minimap_parent_class)->overlay (canvas, snapshot);
  gtk_widget_snapshot_child (GTK_WIDGET (canvas), BD_MINIMAP (canvas)->corner, snapshot);
}

static int
bd_minimap_measure_height (BdCanvas *canvas, int width)
{
  int height;

  gtk_widget_measure (BD_MINIMAP (canvas)->corner, GTK_ORIENTATION_VERTICAL, -1, &height, NULL,
                      NULL, NULL);
  return MAX (height, HEIGHT);
}

static void
bd_minimap_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  BdMinimap *self = BD_MINIMAP (widget);
  int corner_width;

  GTK_WIDGET_CLASS (bd_minimap_parent_class)->size_allocate (widget, width, height, baseline);

  int titles_width = bd_lane_view_get_layout (BD_LANE_VIEW (self))->view.titles_width;

  gtk_widget_measure (self->corner, GTK_ORIENTATION_HORIZONTAL, -1, &corner_width, NULL, NULL,
                      NULL);
  gtk_widget_size_allocate (self->corner,
                            &(GtkAllocation){ 0, 0, MAX (corner_width, titles_width), height }, -1);
}

/* A click beside the frame brings it there. */
static void
bd_minimap_click (BdNavigator *navigator, const BdPointer *pointer, int n_presses)
{
  BdLaneView *view = BD_LANE_VIEW (navigator);

  gtk_widget_grab_focus (GTK_WIDGET (BD_MINIMAP (navigator)->view));
  if (BD_NAVIGATOR_GET_CLASS (navigator)->find_grip (navigator, pointer) == BD_GRIP_NEW_RANGE)
    bd_lane_view_center_on (view, bd_lane_view_to_time (view, pointer->x));
}

static void
bd_minimap_drop_range (BdNavigator *navigator)
{
  gtk_widget_grab_focus (GTK_WIDGET (BD_MINIMAP (navigator)->view));
}

static void
selected_cb (BdMinimap *self)
{
  if (choose_lane (self) != self->overview.source)
    bd_canvas_invalidate (BD_CANVAS (self));
}

static void
bd_minimap_class_init (BdMinimapClass *klass)
{
  BdNavigatorClass *navigator_class = BD_NAVIGATOR_CLASS (klass);
  BdLaneViewClass *view_class = BD_LANE_VIEW_CLASS (klass);

  BD_CANVAS_CLASS (klass)->measure_height = bd_minimap_measure_height;
  GTK_WIDGET_CLASS (klass)->size_allocate = bd_minimap_size_allocate;
  BD_CANVAS_CLASS (klass)->arrange = bd_minimap_arrange;
  BD_CANVAS_CLASS (klass)->overlay = bd_minimap_overlay;
  navigator_class->wheel_zooms = TRUE;
  navigator_class->hover = NULL;
  navigator_class->click = bd_minimap_click;
  navigator_class->open_menu = NULL;
  navigator_class->drop_range = bd_minimap_drop_range;
  view_class->drag = BD_LANE_DRAG_STEERS;
  view_class->hides_ruler = TRUE;
  view_class->frame_thickness = 2;
  view_class->describe = NULL;

  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "minimap");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
bd_minimap_init (BdMinimap *self)
{
  static const BdLaneKind kind = { .paint_band = paint_overview };
  g_autoptr (GPtrArray) lanes = g_ptr_array_new ();

  self->overview.lane = (BdLane){ &kind, "" };
  g_ptr_array_add (lanes, &self->overview.lane);
  bd_lane_view_set_lanes (BD_LANE_VIEW (self), lanes);

  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Minimap"), -1);
}

GtkWidget *
bd_minimap_new (BdLaneView *view, GtkWidget *corner)
{
  BdMinimap *self = g_object_new (BD_TYPE_MINIMAP, NULL);

  self->view = view;
  self->corner = corner;
  gtk_widget_set_parent (corner, GTK_WIDGET (self));

  bd_lane_view_share_axis (BD_LANE_VIEW (self), view);
  g_signal_connect_object (view, "lanes-changed", G_CALLBACK (bd_canvas_invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view, "selected", G_CALLBACK (selected_cb), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
