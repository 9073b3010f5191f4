#include "config.h"

#include "widgets/time/bd-memory-graph.h"

#include <glib/gi18n.h>
#include <math.h>

#include "paint/lanes/bd-memory-painter.h"

#define TITLES_WIDTH_ROWS 12
#define MIN_DRAG 4.0
#define OUTLINE_MARGIN 3
#define VEIL_ALPHA 0.6f

struct _BdMemoryGraph
{
  BdCanvas parent_instance;

  BdProfile *profile;
  BdQuery *query;
  guint32 selected;
  guint32 hovered;
  gboolean is_dragging;
  BdRange dragged;
};

G_DEFINE_FINAL_TYPE (BdMemoryGraph, bd_memory_graph, BD_TYPE_CANVAS)

static BdMemoryPainter
get_painter (BdMemoryGraph *self)
{
  BdCanvas *canvas = BD_CANVAS (self);
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int x = MIN (TITLES_WIDTH_ROWS * bd_canvas_get_row_height (canvas), width / 3);

  return (BdMemoryPainter){
    .time = { bd_canvas_get_palette (canvas), bd_canvas_get_labels (canvas),
              bd_time_axis (self->profile->range, MAX (width - x, 1)), x },
    .query = self->query,
    .curves = bd_memory_curves_get (self->profile, NULL),
    .collections = bd_gc_list_get (self->profile, NULL),
  };
}

static int
get_content_height (BdMemoryGraph *self)
{
  if (self->profile == NULL)
    return 0;

  BdMemoryPainter painter = get_painter (self);

  return bd_memory_painter_get_band_y (&painter, BD_N_MEMORY_BANDS);
}

static void
bd_memory_graph_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  GTK_WIDGET_CLASS (bd_memory_graph_parent_class)
      ->measure (widget, orientation, for_size, minimum, natural, minimum_baseline,
                 natural_baseline);
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = get_content_height (BD_MEMORY_GRAPH (widget));
}

static void
bd_memory_graph_paint (BdCanvas *canvas, cairo_t *cr, int width, int height)
{
  if (BD_MEMORY_GRAPH (canvas)->profile == NULL)
    return;

  BdMemoryPainter painter = get_painter (BD_MEMORY_GRAPH (canvas));

  bd_memory_painter_paint (&painter, cr);
}

static int
to_x (const BdMemoryPainter *painter, gint64 time_ns)
{
  double x = bd_time_axis_to_x (&painter->time.axis, time_ns);

  return painter->time.x + (int) round (CLAMP (x, 0, painter->time.axis.width));
}

static void
mark_range (const BdMemoryPainter *painter, GtkSnapshot *snapshot, BdRange range)
{
  const BdPalette *palette = painter->time.palette;
  int height = bd_memory_painter_get_band_y (painter, BD_N_MEMORY_BANDS) - 1;
  int left = painter->time.x;
  int right = left + (int) painter->time.axis.width;
  int from = to_x (painter, range.start_ns);
  int to = to_x (painter, range.end_ns);

  bd_snapshot_fill (snapshot, palette->background, VEIL_ALPHA,
                    (cairo_rectangle_int_t){ left, 0, from - left, height });
  bd_snapshot_fill (snapshot, palette->background, VEIL_ALPHA,
                    (cairo_rectangle_int_t){ to, 0, right - to, height });
  bd_snapshot_outline (snapshot, palette->accent, 1,
                       (cairo_rectangle_int_t){ from, 0, MAX (to - from, 2), height });
}

static void
outline_collection (const BdMemoryPainter *painter,
                    GtkSnapshot *snapshot,
                    guint32 row,
                    int thickness)
{
  if (row >= painter->collections->n_rows)
    return;

  BdRange range = painter->collections->rows[row].range;
  int from = to_x (painter, range.start_ns) - OUTLINE_MARGIN;
  int to = to_x (painter, range.end_ns) + OUTLINE_MARGIN + 1;

  bd_snapshot_outline (snapshot, painter->time.palette->text, thickness,
                       (cairo_rectangle_int_t){
                           from, bd_memory_painter_get_band_y (painter, BD_MEMORY_BAND_GCS),
                           to - from,
                           bd_memory_painter_get_band_height (painter, BD_MEMORY_BAND_GCS) - 1 });
}

static void
bd_memory_graph_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdMemoryGraph *self = BD_MEMORY_GRAPH (canvas);

  if (self->profile == NULL)
    return;

  BdMemoryPainter painter = get_painter (self);

  if (self->is_dragging)
    mark_range (&painter, snapshot, self->dragged);
  else if (bd_query_has_range (self->query))
    mark_range (&painter, snapshot, self->query->range);

  outline_collection (&painter, snapshot, self->hovered, 1);
  outline_collection (&painter, snapshot, self->selected, 2);
}

static guint32
pick (BdMemoryGraph *self, double x)
{
  if (self->profile == NULL)
    return BD_NONE;

  BdMemoryPainter painter = get_painter (self);

  return bd_memory_painter_pick (&painter, x);
}

static void
set_hovered (BdMemoryGraph *self, guint32 row)
{
  if (row == self->hovered)
    return;

  self->hovered = row;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), row != BD_NONE ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "hovered", row);
}

static void
motion_cb (BdMemoryGraph *self, double x, double y)
{
  set_hovered (self, self->is_dragging ? BD_NONE : pick (self, x));
}

static void
leave_cb (BdMemoryGraph *self)
{
  set_hovered (self, BD_NONE);
}

static void
released_cb (BdMemoryGraph *self, int n_presses, double x, double y)
{
  guint32 row = self->is_dragging ? BD_NONE : pick (self, x);

  if (row != BD_NONE)
    g_signal_emit_by_name (self, n_presses == 2 ? "activated" : "picked", row);
}

static void
drag_update_cb (BdMemoryGraph *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;

  if (self->profile == NULL || (!self->is_dragging && fabs (dx) < MIN_DRAG))
    return;

  BdMemoryPainter painter = get_painter (self);

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  x -= painter.time.x;
  self->is_dragging = TRUE;
  self->dragged = (BdRange){ bd_time_axis_to_time (&painter.time.axis, MIN (x, x + dx)),
                             bd_time_axis_to_time (&painter.time.axis, MAX (x, x + dx)) };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
drag_end_cb (BdMemoryGraph *self)
{
  if (self->is_dragging && self->dragged.start_ns < self->dragged.end_ns)
    g_signal_emit_by_name (self, "range-selected", self->dragged.start_ns, self->dragged.end_ns);

  self->is_dragging = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
bd_memory_graph_finalize (GObject *object)
{
  BdMemoryGraph *self = BD_MEMORY_GRAPH (object);

  g_clear_pointer (&self->query, bd_query_free);
  g_clear_pointer (&self->profile, bd_profile_unref);

  G_OBJECT_CLASS (bd_memory_graph_parent_class)->finalize (object);
}

static void
bd_memory_graph_class_init (BdMemoryGraphClass *klass)
{
  static const char *const row_signals[] = { "picked", "activated", "hovered" };

  G_OBJECT_CLASS (klass)->finalize = bd_memory_graph_finalize;
  GTK_WIDGET_CLASS (klass)->measure = bd_memory_graph_measure;
  BD_CANVAS_CLASS (klass)->paint = bd_memory_graph_paint;
  BD_CANVAS_CLASS (klass)->overlay = bd_memory_graph_overlay;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);

  for (gsize i = 0; i < G_N_ELEMENTS (row_signals); i++)
    g_signal_new (row_signals[i], BD_TYPE_MEMORY_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("range-selected", BD_TYPE_MEMORY_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 2, G_TYPE_INT64, G_TYPE_INT64);
}

static void
bd_memory_graph_init (BdMemoryGraph *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->selected = self->hovered = BD_NONE;
  gtk_widget_set_focusable (widget, FALSE);
  gtk_widget_set_vexpand (widget, FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Allocation rate, collections and heap size over time"), -1);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}

void
bd_memory_graph_set_query (BdMemoryGraph *self, const BdProfile *profile, const BdQuery *query)
{
  g_autoptr (BdProfile) old_profile = self->profile;
  g_autoptr (BdQuery) old_query = self->query;

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);

  gtk_widget_set_visible (GTK_WIDGET (self), get_content_height (self) > 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  bd_canvas_invalidate (BD_CANVAS (self));
}

void
bd_memory_graph_set_selected (BdMemoryGraph *self, guint32 row)
{
  self->selected = row;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
