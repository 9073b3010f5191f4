#include "analysis/calls/bd-flame-layout.h"

/* A box needs a pixel of colour and one of gap. */
#define MIN_BOX_WIDTH 2.0

/* Rows below the view are visited only to size the scroll bar. */
#define LOOK_AHEAD_VIEWS 3

#define MAX_PINNED 4

/* Beyond this, a double no longer tells pixels apart. */
#define MIN_EXTENT 1e-12

typedef struct
{
  BdNodeIndex node;
  BdFlameExtent extent;
} Pending;

typedef struct
{
  BdCallTree *tree;
  const BdFlameView *view;
  double magnitude; /* of the root */
  double pixels_per_share;
  GArray *pending; /* of Pending */
  GArray *boxes;
  BdFlameBox root;
  BdFlameBox trunk[MAX_PINNED]; /* the deepest boxes that fill the view, at depth % MAX_PINNED */
  guint n_trunk_rows;
  guint n_rows;
} Walk;

static double
get_magnitude (BdCallTree *tree, BdNodeIndex node)
{
  return bd_call_tree_get_node (tree, node)->magnitude;
}

static int
to_pixel (const Walk *walk, double share)
{
  double x = (share - walk->view->extent.start) * walk->pixels_per_share;

  return (int) (CLAMP (x, 0, walk->view->width) + 0.5);
}

static double
get_width (const Walk *walk, BdFlameExtent extent)
{
  return (extent.end - extent.start) * walk->pixels_per_share;
}

static void
extend_trunk (Walk *walk, const BdFlameBox *box, guint depth)
{
  if (depth == 0)
    walk->root = *box;

  walk->trunk[depth % MAX_PINNED] = *box;
  walk->n_trunk_rows = depth + 1;
}

/* Returns FALSE when no pixel of @extent is in the view's width. */
static gboolean
add_box (Walk *walk, BdNodeIndex node, BdFlameExtent extent, guint depth)
{
  const BdFlameView *view = walk->view;
  int x = to_pixel (walk, extent.start);
  BdFlameBox box = {
    .node = node,
    .x = x,
    .y = (int) depth * view->row_height - view->scroll_y,
    .width = to_pixel (walk, extent.end) - x,
  };

  if (box.width <= 0)
    return FALSE;

  box.overflows_view = box.width == view->width && get_width (walk, extent) > view->width + 1;

  walk->n_rows = MAX (walk->n_rows, depth + 1);
  if (box.width == view->width && node != BD_NONE)
    extend_trunk (walk, &box, depth);
  if (box.y > -view->row_height && box.y < view->height)
    g_array_append_val (walk->boxes, box);

  return TRUE;
}

static void
queue_children (Walk *walk, Pending parent, guint depth)
{
  BdNodeIndex first;
  guint32 n_children = bd_call_tree_expand (walk->tree, parent.node, &first);
  double end = MIN (parent.extent.end, walk->view->extent.end);
  double position = parent.extent.start;
  double narrow_start = position;

  for (guint32 i = 0; i < n_children && position < end; i++)
    {
      double share = get_magnitude (walk->tree, first + i) / walk->magnitude;

      /* Rounding must not carry a child past the end of its parent. */
      Pending child = { first + i, { position, MIN (position + share, parent.extent.end) } };

      position = child.extent.end;
      if (get_width (walk, child.extent) >= MIN_BOX_WIDTH)
        {
          add_box (walk, BD_NONE, (BdFlameExtent){ narrow_start, child.extent.start }, depth);
          g_array_append_val (walk->pending, child);
          narrow_start = position;
        }
    }

  add_box (walk, BD_NONE, (BdFlameExtent){ narrow_start, position }, depth);
}

static void
walk_tree (Walk *walk)
{
  const BdFlameView *view = walk->view;
  guint max_depth = (view->scroll_y + (1 + LOOK_AHEAD_VIEWS) * view->height) / view->row_height;
  Pending root = { BD_NODE_ROOT, BD_FLAME_EXTENT_ALL };

  g_array_append_val (walk->pending, root);
  while (walk->pending->len > 0)
    {
      Pending next = g_array_index (walk->pending, Pending, walk->pending->len - 1);
      guint depth = bd_call_tree_get_node (walk->tree, next.node)->depth;

      g_array_set_size (walk->pending, walk->pending->len - 1);
      if (add_box (walk, next.node, next.extent, depth) && depth < max_depth)
        queue_children (walk, next, depth + 1);
    }
}

/* The trunk's last rows stick below the root once they have scrolled that far. */
static guint
pin_trunk (Walk *walk)
{
  const BdFlameView *view = walk->view;
  guint n_pinned = MIN (bd_flame_view_get_max_pinned (view), walk->n_trunk_rows);
  guint n_skipped = walk->n_trunk_rows - n_pinned;

  if (view->scroll_y == 0 || n_pinned == 0)
    return 0;
  if (view->scroll_y <= (int) n_skipped * view->row_height)
    n_pinned = 1;

  for (guint i = 0; i < n_pinned; i++)
    {
      BdFlameBox box = i == 0 ? walk->root : walk->trunk[(n_skipped + i) % MAX_PINNED];

      box.y = (int) i * view->row_height;
      g_array_append_val (walk->boxes, box);
    }

  return n_pinned;
}

BdFlameLayout *
bd_flame_layout_new (BdCallTree *tree, const BdFlameView *view)
{
  g_return_val_if_fail (view->row_height > 0 && view->extent.end > view->extent.start, NULL);

  BdFlameLayout *self = g_new0 (BdFlameLayout, 1);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  Walk walk = {
    .tree = tree,
    .view = view,
    .magnitude = get_magnitude (tree, BD_NODE_ROOT),
    .pixels_per_share = view->width / (view->extent.end - view->extent.start),
    .pending = pending,
    .boxes = g_array_new (FALSE, FALSE, sizeof (BdFlameBox)),
  };

  if (walk.magnitude > 0)
    walk_tree (&walk);

  self->view = *view;
  self->n_pinned = pin_trunk (&walk);
  self->n_rows = walk.n_rows;
  self->n_boxes = walk.boxes->len;
  self->boxes = (BdFlameBox *) g_array_free (walk.boxes, FALSE);
  return self;
}

void
bd_flame_layout_free (BdFlameLayout *self)
{
  g_free (self->boxes);
  g_free (self);
}

const BdFlameBox *
bd_flame_layout_pick (const BdFlameLayout *self, double x, double y)
{
  for (guint i = self->n_boxes; i-- > 0;)
    {
      const BdFlameBox *box = &self->boxes[i];

      if (y >= box->y && y < box->y + self->view.row_height && x >= box->x &&
          x < box->x + box->width)
        return box;
    }

  return NULL;
}

const BdFlameBox *
bd_flame_layout_find (const BdFlameLayout *self, BdNodeIndex node)
{
  for (guint i = self->n_boxes; node != BD_NONE && i-- > 0;)
    {
      if (self->boxes[i].node == node)
        return &self->boxes[i];
    }

  return NULL;
}

guint
bd_flame_view_get_max_pinned (const BdFlameView *self)
{
  return CLAMP (self->height / self->row_height / 4, 1, MAX_PINNED);
}

static BdFlameExtent
place_extent (double start, double width)
{
  width = CLAMP (width, MIN_EXTENT, 1);
  start = CLAMP (start, 0, 1 - width);
  return (BdFlameExtent){ start, start + width };
}

BdFlameExtent
bd_flame_extent_of_node (BdCallTree *tree, BdNodeIndex node)
{
  double whole = get_magnitude (tree, BD_NODE_ROOT);
  double before = 0;

  if (whole <= 0)
    return BD_FLAME_EXTENT_ALL;

  for (BdNodeIndex child = node; child != BD_NODE_ROOT;)
    {
      BdNodeIndex parent = bd_call_tree_get_node (tree, child)->parent;
      BdNodeIndex sibling;

      for (bd_call_tree_expand (tree, parent, &sibling); sibling < child; sibling++)
        before += get_magnitude (tree, sibling);
      child = parent;
    }

  return place_extent (before / whole, get_magnitude (tree, node) / whole);
}

BdFlameExtent
bd_flame_extent_zoom (BdFlameExtent self, double factor, double anchor)
{
  double width = self.end - self.start;
  double new_width = MAX (width / factor, MIN_EXTENT);

  return place_extent (self.start + (width - new_width) * anchor, new_width);
}

BdFlameExtent
bd_flame_extent_pan (BdFlameExtent self, double distance)
{
  double width = self.end - self.start;

  return place_extent (self.start + width * distance, width);
}

/* Moves to the next node in the order of a walk that goes no deeper than @max_depth. */
static BdNodeIndex
advance (BdCallTree *tree, BdNodeIndex node, guint32 max_depth, gboolean forwards)
{
  BdNodeIndex first;
  guint32 n_children;

  if (bd_call_tree_get_node (tree, node)->depth < max_depth &&
      (n_children = bd_call_tree_expand (tree, node, &first)) > 0)
    return forwards ? first : first + n_children - 1;

  while (node != BD_NODE_ROOT)
    {
      BdNodeIndex parent = bd_call_tree_get_node (tree, node)->parent;

      n_children = bd_call_tree_expand (tree, parent, &first);
      if (forwards ? node + 1 < first + n_children : node > first)
        return forwards ? node + 1 : node - 1;
      node = parent;
    }

  return BD_NONE;
}

static BdNodeIndex
step_along_row (BdCallTree *tree, BdNodeIndex node, gboolean forwards)
{
  guint32 depth = bd_call_tree_get_node (tree, node)->depth;

  do
    node = advance (tree, node, depth, forwards);
  while (node != BD_NONE && bd_call_tree_get_node (tree, node)->depth != depth);

  return node;
}

BdNodeIndex
bd_flame_step (BdCallTree *tree, BdNodeIndex node, BdFlameStep step)
{
  BdNodeIndex first;

  switch (step)
    {
    case BD_FLAME_STEP_PARENT:
      return bd_call_tree_get_node (tree, node)->parent;
    case BD_FLAME_STEP_CHILD:
      return bd_call_tree_expand (tree, node, &first) > 0 ? first : BD_NONE;
    default:
      return step_along_row (tree, node, step == BD_FLAME_STEP_NEXT);
    }
}
