#include "config.h"

#include "widgets/time/bd-memory-graph.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-memory-lanes.h"

#define OUTLINE_MARGIN 3

struct _BdMemoryGraph
{
  BdLaneView parent_instance;

  BdMemoryLanes *lanes; /* NULL before the first query */
  guint32 selected;
  guint32 hovered;
};

G_DEFINE_FINAL_TYPE (BdMemoryGraph, bd_memory_graph, BD_TYPE_LANE_VIEW)

static int
bd_memory_graph_measure_height (BdCanvas *canvas, int width)
{
  BdMemoryLanes *lanes = BD_MEMORY_GRAPH (canvas)->lanes;

  return lanes != NULL ? bd_memory_lanes_fit (lanes, bd_canvas_get_row_height (canvas)) : 0;
}

static int
bd_memory_graph_arrange (BdCanvas *canvas, int width, int height)
{
  bd_memory_graph_measure_height (canvas, width);
  return BD_CANVAS_CLASS (bd_memory_graph_parent_class)->arrange (canvas, width, height);
}

static void
outline_gc (BdMemoryGraph *self, GtkSnapshot *snapshot, guint32 row, int thickness)
{
  if (self->lanes == NULL || row >= self->lanes->gcs->n_rows)
    return;

  const BdLaneLayout *layout = bd_lane_view_get_layout (BD_LANE_VIEW (self));
  const BdLanePlace *place = bd_lane_layout_find (layout, &self->lanes->pauses.lane);
  BdRange range = self->lanes->gcs->rows[row].range;
  int from = bd_lane_layout_to_x (layout, range.start_ns) - OUTLINE_MARGIN;
  int to = bd_lane_layout_to_x (layout, range.end_ns) + OUTLINE_MARGIN + 1;

  bd_snapshot_outline (snapshot, bd_canvas_get_palette (BD_CANVAS (self))->text, thickness,
                       (cairo_rectangle_int_t){ from, place->y, to - from, place->height - 1 });
}

static void
bd_memory_graph_overlay (BdCanvas *canvas, GtkSnapshot *snapshot)
{
  BdMemoryGraph *self = BD_MEMORY_GRAPH (canvas);

  BD_CANVAS_CLASS (bd_memory_graph_parent_class)->overlay (canvas, snapshot);
  outline_gc (self, snapshot, self->hovered, 1);
  outline_gc (self, snapshot, self->selected, 2);
}

static guint32
pick (BdMemoryGraph *self, const BdPointer *pointer)
{
  if (self->lanes == NULL || pointer == NULL)
    return BD_NONE;

  const BdLaneViewport *view = &bd_lane_view_get_layout (BD_LANE_VIEW (self))->view;

  return bd_memory_lanes_pick (self->lanes, &view->axis, pointer->x - view->titles_width);
}

static const char *
bd_memory_graph_hover (BdNavigator *navigator, const BdPointer *pointer)
{
  BdMemoryGraph *self = BD_MEMORY_GRAPH (navigator);
  guint32 row = pick (self, pointer);

  if (row != self->hovered)
    {
      self->hovered = row;
      gtk_widget_queue_draw (GTK_WIDGET (self));
      g_signal_emit_by_name (self, "gc-hovered", row);
    }

  return row != BD_NONE ? "pointer" : NULL;
}

static void
bd_memory_graph_click (BdNavigator *navigator, const BdPointer *pointer, int n_presses)
{
  guint32 row = pick (BD_MEMORY_GRAPH (navigator), pointer);

  if (row != BD_NONE)
    g_signal_emit_by_name (navigator, n_presses == 2 ? "activated" : "picked", row);
}

static void
bd_memory_graph_finalize (GObject *object)
{
  g_clear_pointer (&BD_MEMORY_GRAPH (object)->lanes, bd_memory_lanes_free);

  G_OBJECT_CLASS (bd_memory_graph_parent_class)->finalize (object);
}

static void
bd_memory_graph_class_init (BdMemoryGraphClass *klass)
{
  static const char *const row_signals[] = { "picked", "activated", "gc-hovered" };
  BdNavigatorClass *navigator_class = BD_NAVIGATOR_CLASS (klass);
  BdLaneViewClass *view_class = BD_LANE_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = bd_memory_graph_finalize;
  BD_CANVAS_CLASS (klass)->measure_height = bd_memory_graph_measure_height;
  BD_CANVAS_CLASS (klass)->arrange = bd_memory_graph_arrange;
  BD_CANVAS_CLASS (klass)->overlay = bd_memory_graph_overlay;
  navigator_class->zoom_per_wheel_step = 0;
  navigator_class->hover = bd_memory_graph_hover;
  navigator_class->click = bd_memory_graph_click;
  navigator_class->open_menu = NULL;
  view_class->drag = BD_LANE_DRAG_SELECTS;
  view_class->hides_ruler = TRUE;
  view_class->frame_thickness = 1;
  view_class->describe = NULL;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);

  for (gsize i = 0; i < G_N_ELEMENTS (row_signals); i++)
    g_signal_new (row_signals[i], BD_TYPE_MEMORY_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
bd_memory_graph_init (BdMemoryGraph *self)
{
  self->selected = self->hovered = BD_NONE;
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
  gtk_widget_set_vexpand (GTK_WIDGET (self), FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Allocation rate, collections and heap size over time"), -1);
}

void
bd_memory_graph_set_query (BdMemoryGraph *self, const BdProfile *profile, const BdQuery *query)
{
  BdLaneView *view = BD_LANE_VIEW (self);

  bd_lane_view_set_range (view, query->range);

  /* Copies of a query share their array of tracks, so a change of range keeps the picture. */
  if (self->lanes != NULL && self->lanes->profile == profile &&
      self->lanes->query->tracks == query->tracks)
    return;

  g_autoptr (BdMemoryLanes) old = self->lanes;

  self->lanes = bd_memory_lanes_new (profile, query);
  bd_lane_view_set_lanes (view, self->lanes->list);
  bd_lane_view_set_bounds (view, profile->range);
  gtk_widget_set_visible (GTK_WIDGET (self), self->lanes->list->len > 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
bd_memory_graph_set_selected (BdMemoryGraph *self, guint32 row)
{
  self->selected = row;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
