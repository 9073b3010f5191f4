#pragma once

#include "analysis/calls/bd-call-tree.h"

/* The geometry of a flame graph: which boxes of a call tree are on show, and where. It draws
 * nothing.
 */

/* A stretch across a flame graph, in shares of its whole width. */
typedef struct
{
  double start;
  double end;
} BdFlameExtent;

#define BD_FLAME_EXTENT_ALL ((BdFlameExtent){ 0, 1 })

/* The part of a flame graph that is on show. The root is the top row. Lengths are pixels. */
typedef struct
{
  BdFlameExtent extent;
  int width;
  int height;
  int row_height;
  int scroll_y;
} BdFlameView;

typedef struct
{
  BdNodeIndex node; /* BD_NONE for a run of siblings that are each too narrow to draw */
  int x;
  int y;
  int width;               /* at least 1 */
  gboolean overflows_view; /* it fills the view's width, and goes on beyond */
} BdFlameBox;

/* The boxes of a view, which never overlap within a row.
 *
 * When the view is scrolled, the last @n_pinned boxes lie over its top: the root, and the nearest
 * of the callers that everything on show has in common.
 */
typedef struct
{
  BdFlameView view;
  BdFlameBox *boxes;
  guint n_boxes;
  guint n_pinned;
  guint n_rows; /* that have boxes, counted to a few views' height below this one */
} BdFlameLayout;

/* Expands only nodes that are wide enough to draw, so the cost follows the pixels. A box is as
 * wide as its node's magnitude, so gains and losses lie side by side and neither hides the other.
 */
BdFlameLayout *bd_flame_layout_new (BdCallTree *tree, const BdFlameView *view);
void bd_flame_layout_free (BdFlameLayout *self);

/* Both return the uppermost such box, or NULL. */
const BdFlameBox *bd_flame_layout_pick (const BdFlameLayout *self, double x, double y);
const BdFlameBox *bd_flame_layout_find (const BdFlameLayout *self, BdNodeIndex node);

/* The most rows that are ever pinned in @view. */
guint bd_flame_view_get_max_pinned (const BdFlameView *self);

BdFlameExtent bd_flame_extent_of_node (BdCallTree *tree, BdNodeIndex node);

/* Magnifies by @factor around @anchor, a share of the extent's own width. The result of this, and
 * of moving by @distance such widths, lies within the graph.
 */
BdFlameExtent bd_flame_extent_zoom (BdFlameExtent self, double factor, double anchor);
BdFlameExtent bd_flame_extent_pan (BdFlameExtent self, double distance);

typedef enum
{
  BD_FLAME_STEP_PARENT,
  BD_FLAME_STEP_CHILD, /* the heaviest */
  BD_FLAME_STEP_PREVIOUS,
  BD_FLAME_STEP_NEXT,
} BdFlameStep;

/* Returns the neighbour of @node, or BD_NONE. Past its last sibling, a row goes on with cousins. */
BdNodeIndex bd_flame_step (BdCallTree *tree, BdNodeIndex node, BdFlameStep step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdFlameLayout, bd_flame_layout_free)
