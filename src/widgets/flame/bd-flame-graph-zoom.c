#include "widgets/flame/bd-flame-graph-private.h"

#define GLIDE_MS 200

/* A selection narrower than this is zoomed towards. */
#define MIN_REVEALED_WIDTH 4

static BdFlameCamera
get_camera (BdFlameGraph *self)
{
  return (BdFlameCamera){ self->extent, bd_canvas_get_scroll (BD_CANVAS (self)) };
}

/* Where the camera is, or is on its way to. */
static BdFlameCamera
get_destination (BdFlameGraph *self)
{
  gboolean is_gliding = adw_animation_get_state (self->glide) == ADW_ANIMATION_PLAYING;

  return is_gliding ? self->glide_to : get_camera (self);
}

static void
set_camera (BdFlameGraph *self, BdFlameCamera camera)
{
  self->extent = camera.extent;
  bd_canvas_set_scroll (BD_CANVAS (self), camera.scroll_y);
  bd_canvas_invalidate (BD_CANVAS (self));
}

static double
interpolate (double from, double to, double progress)
{
  return from * (1 - progress) + to * progress;
}

static void
glide_cb (double progress, gpointer user_data)
{
  BdFlameGraph *self = user_data;
  const BdFlameCamera *from = &self->glide_from;
  const BdFlameCamera *to = &self->glide_to;

  set_camera (self,
              (BdFlameCamera){
                  .extent.start = interpolate (from->extent.start, to->extent.start, progress),
                  .extent.end = interpolate (from->extent.end, to->extent.end, progress),
                  .scroll_y = (int) interpolate (from->scroll_y, to->scroll_y, progress),
              });
}

static void
glide (BdFlameGraph *self, BdFlameCamera camera)
{
  self->glide_from = get_camera (self);
  self->glide_to = camera;
  adw_animation_play (self->glide);
}

static int
get_row_y (BdFlameGraph *self, BdNodeIndex node)
{
  return (int) bd_call_tree_get_node (self->tree, node)->depth *
         bd_canvas_get_row_height (BD_CANVAS (self));
}

static int
get_pinned_height (BdFlameGraph *self)
{
  BdFlameView view = { .height = gtk_widget_get_height (GTK_WIDGET (self)),
                       .row_height = bd_canvas_get_row_height (BD_CANVAS (self)) };

  return (int) bd_flame_view_get_max_pinned (&view) * view.row_height;
}

/* Asks for the zoomed node in the last pinned row. The canvas scrolls only as far as there are
 * callees to show.
 */
static BdFlameCamera
frame_zoomed_node (BdFlameGraph *self)
{
  BdNodeIndex node = bd_flame_graph_get_zoomed (self);

  if (node == BD_NODE_ROOT)
    return (BdFlameCamera){ BD_FLAME_EXTENT_ALL, 0 };

  int bottom = get_row_y (self, node) + bd_canvas_get_row_height (BD_CANVAS (self));

  return (BdFlameCamera){ bd_flame_extent_of_node (self->tree, node),
                          MAX (0, bottom - get_pinned_height (self)) };
}

static gboolean
is_below (const BdCallTree *tree, BdNodeIndex node, BdNodeIndex ancestor)
{
  guint32 depth = bd_call_tree_get_node (tree, ancestor)->depth;

  while (bd_call_tree_get_node (tree, node)->depth > depth)
    {
      node = bd_call_tree_get_node (tree, node)->parent;
      if (node == ancestor)
        return TRUE;
    }

  return FALSE;
}

static void
push_zoom (BdFlameGraph *self, BdNodeIndex node)
{
  while (self->zooms->len > 0 && !is_below (self->tree, node, bd_flame_graph_get_zoomed (self)))
    g_array_set_size (self->zooms, self->zooms->len - 1);

  if (node != BD_NODE_ROOT)
    g_array_append_val (self->zooms, node);
  self->is_magnified = FALSE;
}

void
bd_flame_graph_zoom_to (BdFlameGraph *self, BdNodeIndex node)
{
  g_return_if_fail (BD_IS_FLAME_GRAPH (self));

  if (self->tree == NULL || node == BD_NONE)
    return;

  push_zoom (self, node);
  glide (self, frame_zoomed_node (self));
  g_signal_emit_by_name (self, "zoom-changed");
}

BdNodeIndex
bd_flame_graph_get_zoomed (BdFlameGraph *self)
{
  g_return_val_if_fail (BD_IS_FLAME_GRAPH (self), BD_NODE_ROOT);

  guint n_zooms = self->zooms->len;

  return n_zooms > 0 ? g_array_index (self->zooms, BdNodeIndex, n_zooms - 1) : BD_NODE_ROOT;
}

gboolean
bd_flame_graph_zoom_out (BdFlameGraph *self)
{
  g_return_val_if_fail (BD_IS_FLAME_GRAPH (self), FALSE);

  if (!self->is_magnified && self->zooms->len == 0)
    return FALSE;

  if (!self->is_magnified)
    g_array_set_size (self->zooms, self->zooms->len - 1);

  bd_flame_graph_zoom_to (self, bd_flame_graph_get_zoomed (self));
  return TRUE;
}

static gboolean
extent_holds (BdFlameExtent outer, BdFlameExtent inner)
{
  double slack = (outer.end - outer.start) * 1e-4;

  return inner.start >= outer.start - slack && inner.end <= outer.end + slack;
}

void
_bd_flame_graph_magnify (BdFlameGraph *self, BdFlameExtent extent)
{
  guint n_zooms = self->zooms->len;
  BdFlameExtent zoomed;

  if (self->tree == NULL)
    return;

  /* A zoom that the view has outgrown is no longer a place to back out to. */
  for (;;)
    {
      zoomed = bd_flame_extent_of_node (self->tree, bd_flame_graph_get_zoomed (self));
      if (self->zooms->len == 0 || extent_holds (zoomed, extent))
        break;
      g_array_set_size (self->zooms, self->zooms->len - 1);
    }

  adw_animation_pause (self->glide);
  self->extent = extent;
  self->is_magnified = !extent_holds (extent, zoomed);
  bd_canvas_invalidate (BD_CANVAS (self));

  if (n_zooms != self->zooms->len)
    g_signal_emit_by_name (self, "zoom-changed");
}

void
_bd_flame_graph_restore_zoom (BdFlameGraph *self, const BdCallTree *old_tree)
{
  g_autoptr (GArray) old_zooms = self->zooms;
  int scroll_y = get_destination (self).scroll_y;

  adw_animation_pause (self->glide);
  self->zooms = g_array_new (FALSE, FALSE, sizeof (BdNodeIndex));
  self->is_magnified = FALSE;

  for (guint i = 0; i < old_zooms->len; i++)
    {
      BdNodeIndex node =
          _bd_flame_graph_carry_over (self, old_tree, g_array_index (old_zooms, BdNodeIndex, i));

      if (node != BD_NONE)
        g_array_append_val (self->zooms, node);
    }

  BdFlameCamera camera = frame_zoomed_node (self);

  if (old_tree != NULL && self->zooms->len == old_zooms->len)
    camera.scroll_y = scroll_y;
  set_camera (self, camera);

  if (old_zooms->len > 0)
    g_signal_emit_by_name (self, "zoom-changed");
}

/* Returns the highest ancestor at whose zoom @node is wide enough to see. */
static BdNodeIndex
find_revealing_zoom (BdFlameGraph *self, BdNodeIndex node)
{
  const BdCallNode *row = bd_call_tree_get_node (self->tree, node);
  double max_magnitude =
      row->magnitude * gtk_widget_get_width (GTK_WIDGET (self)) / (MIN_REVEALED_WIDTH + 1);

  while (row->parent != BD_NONE &&
         bd_call_tree_get_node (self->tree, row->parent)->magnitude <= max_magnitude)
    {
      node = row->parent;
      row = bd_call_tree_get_node (self->tree, node);
    }

  return node;
}

static gboolean
is_in_sight (BdFlameGraph *self, BdNodeIndex node, BdFlameExtent view)
{
  BdFlameExtent extent = bd_flame_extent_of_node (self->tree, node);
  double overlap = MIN (extent.end, view.end) - MAX (extent.start, view.start);

  return overlap / (view.end - view.start) * gtk_widget_get_width (GTK_WIDGET (self)) >=
         MIN_REVEALED_WIDTH;
}

void
_bd_flame_graph_reveal_selection (BdFlameGraph *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  self->must_reveal = !gtk_widget_get_mapped (GTK_WIDGET (self)) || height == 0;
  if (self->must_reveal || self->selected == BD_NONE)
    return;

  BdFlameCamera camera = get_destination (self);
  gboolean must_zoom = !is_in_sight (self, self->selected, camera.extent);
  int y = get_row_y (self, self->selected);
  int margin = MAX (height / 4, bd_canvas_get_row_height (BD_CANVAS (self)));

  if (must_zoom)
    {
      push_zoom (self, find_revealing_zoom (self, self->selected));
      camera = frame_zoomed_node (self);
    }

  camera.scroll_y = MAX (camera.scroll_y, y + margin - height);
  camera.scroll_y = MAX (0, MIN (camera.scroll_y, y - get_pinned_height (self)));

  if (must_zoom || camera.scroll_y != get_destination (self).scroll_y)
    glide (self, camera);
  if (must_zoom)
    g_signal_emit_by_name (self, "zoom-changed");
}

void
_bd_flame_graph_init_zoom (BdFlameGraph *self)
{
  self->extent = BD_FLAME_EXTENT_ALL;
  self->zooms = g_array_new (FALSE, FALSE, sizeof (BdNodeIndex));
  self->glide = adw_timed_animation_new (GTK_WIDGET (self), 0, 1, GLIDE_MS,
                                         adw_callback_animation_target_new (glide_cb, self, NULL));
}
