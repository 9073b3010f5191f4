#pragma once

#include "analysis/calls/bd-breakdown.h"

/* A call tree arranges the call paths of a breakdown, top-down or inverted.
 *
 * Inversion builds no second table of paths. Each path with a self cost starts a walk at its last
 * function. Expanding a node moves that node's walks one caller up, and groups them by the
 * function that they reach. Take these three paths:
 *
 *   main > parse > copy   5        copy   8    both walks that start at copy
 *   main > draw > copy    3          parse  5  the first walk, one step up
 *   main > draw           2          draw   3  the second walk, one step up
 *                                  draw   2    the third walk
 *
 * The top rows on the right cost one pass over the paths. The callers of `copy` are made only when
 * it is expanded, from its two walks alone.
 */

typedef guint32 BdNodeIndex;

/* Stands for the whole breakdown. It has no function, and its children are the tree's top rows. */
#define BD_NODE_ROOT ((BdNodeIndex) 0)

typedef struct
{
  BdCost cost;
  double magnitude;   /* the total, with its parts taken without their signs: see BdBreakdown */
  BdCost second_cost; /* zero unless the tree has a second breakdown */
  BdFunctionIndex function; /* BD_NONE for the root */
  BdCategoryIndex category;
  BdNodeIndex parent; /* BD_NONE for the root */
  guint32 depth;      /* 0 for the root */
  gboolean has_children;
} BdCallNode;

/* A breakdown as a tree, top-down or inverted. Paths that cost nothing are left out.
 *
 * In an inverted tree the top rows are the functions in which stacks end, with self equal to
 * total. The children of a node are its callers, with self 0.
 *
 * Nodes are made when their parent is first expanded, so only one thread may use a tree at a time.
 * A node's index never changes. Reference-counted.
 */
typedef struct BdCallTree BdCallTree;

/* @second may be NULL. It shares its paths with @breakdown, and gives each node a second cost:
 * counts beside bytes, say. Fails only when memory runs out.
 */
BdCallTree *bd_call_tree_new (const BdBreakdown *breakdown,
                              const BdBreakdown *second,
                              gboolean inverted,
                              GError **error);
BdCallTree *bd_call_tree_ref (BdCallTree *self);
void bd_call_tree_unref (BdCallTree *self);

const BdBreakdown *bd_call_tree_get_breakdown (const BdCallTree *self);
gboolean bd_call_tree_is_inverted (const BdCallTree *self);

/* Valid until the next expansion. */
const BdCallNode *bd_call_tree_get_node (const BdCallTree *self, BdNodeIndex node);

/* For a node of a top-down tree, other than the root. */
BdCallPathIndex bd_call_tree_get_call_path (const BdCallTree *self, BdNodeIndex node);

/* Of the nodes made so far. */
guint32 bd_call_tree_get_n_nodes (const BdCallTree *self);

/* Returns the number of children. They are the nodes from @first_child on, heaviest first. A
 * negative total weighs as much as a positive one of its size.
 */
guint32 bd_call_tree_expand (BdCallTree *self, BdNodeIndex node, BdNodeIndex *first_child);

/* Fails if memory ran out in an expansion, which then gave no children. */
gboolean bd_call_tree_check (const BdCallTree *self, GError **error);

/* Returns the functions from the top row down to @node. They name it in other trees too. */
GArray *bd_call_tree_dup_functions (const BdCallTree *self, BdNodeIndex node);

/* Follows @functions down from the root as far as they exist, and returns the last node. */
BdNodeIndex bd_call_tree_follow (BdCallTree *self, const GArray *functions);

/* Returns the end of the chain of heaviest children below @node. It stops where the node's own
 * cost outweighs its heaviest child.
 */
BdNodeIndex bd_call_tree_find_hot_node (BdCallTree *self, BdNodeIndex node);

/* Returns the heaviest node of @function, or BD_NONE. In an inverted tree that is its top row. */
BdNodeIndex bd_call_tree_find_function (BdCallTree *self, BdFunctionIndex function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCallTree, bd_call_tree_unref)
