#pragma once

#include "analysis/calls/bd-call-tree.h"

/* Visits a call tree depth first, heaviest child first, and leaves out the root:
 *
 *   g_auto (BdTreeWalk) walk = bd_tree_walk (tree);
 *
 *   while (bd_tree_walk_next (&walk))
 *     use (&walk.node);
 *   return bd_tree_walk_check (&walk, error);
 *
 * It expands only the nodes that it enters, and its stack is on the heap.
 */
typedef struct
{
  /* Set these before the first step. */
  guint32 max_depth; /* the top rows have depth 1 */
  double min_total;  /* a node whose magnitude is smaller is left out, with all below it */

  BdCallNode node;
  BdNodeIndex index;
  guint32 position;        /* how many nodes were visited before this one */
  guint32 parent_position; /* BD_NONE for a top row */

  /* private */
  BdCallTree *tree;
  BD_COLUMN (struct BdTreeWalkLevel) levels;
  BdAllocator allocator;
} BdTreeWalk;

/* Borrows @tree. */
BdTreeWalk bd_tree_walk (BdCallTree *tree);
void bd_tree_walk_clear (BdTreeWalk *self);

gboolean bd_tree_walk_next (BdTreeWalk *self);

/* Fails if the walk ended early because memory ran out. */
gboolean bd_tree_walk_check (BdTreeWalk *self, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTreeWalk, bd_tree_walk_clear)
