#pragma once

#include "analysis/calls/bd-call-tree.h"
#include "analysis/query/bd-search.h"

/* Finds nodes in a call tree: the next match of a search, or the nodes that another tree showed. */

/* Returns the match after or before @node, wrapping around, or BD_NONE if the tree has none. A
 * @node of BD_NONE gives the first or the last.
 *
 * A top-down tree is walked in reading order, heaviest first. An inverted tree repeats a caller
 * under all that it calls, so it stops once for each top row: first at those that match, then at a
 * matching caller of each of the others.
 */
BdNodeIndex bd_node_finder_find_match (BdCallTree *tree,
                                       const BdSearch *search,
                                       BdNodeIndex node,
                                       gboolean forward);

typedef gboolean (*BdNodeFilter) (gpointer data, BdNodeIndex node);

/* Finds the nodes of @old_tree again in @tree, which is of the same profile and direction. It goes
 * below only the nodes that pass @is_open, and appends their counterparts to @open_nodes.
 *
 * Returns the counterpart of each node of @old_tree, BD_NONE where there is none; or NULL when
 * memory runs out. Free it with g_free().
 */
BdNodeIndex *bd_node_finder_map (BdCallTree *old_tree,
                                 BdCallTree *tree,
                                 BdNodeFilter is_open,
                                 gpointer data,
                                 BdIndexColumn *open_nodes);
