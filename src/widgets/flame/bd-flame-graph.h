#pragma once

#include "paint/image/bd-view-images.h"
#include "widgets/bd-navigator.h"

/* A flame graph widget shows a call tree with its root at the top. For the inverted graph, give it
 * an inverted tree. It scrolls by itself.
 *
 * A click selects and zooms; Ctrl+click only selects. Arrows walk the tree, Enter zooms, Escape
 * backs out and 0 resets. Ctrl+wheel, pinch, + and - magnify; a drag and Shift+W, A, S, D pan.
 * Other keys go on to the parent, and so does Escape when there is nothing to back out of.
 *
 * Signals. A node is a guint, and BD_NONE for none. No setter emits the last three.
 *   zoom-changed ()
 *   hovered (node)                           for a status line; see bd_flame_graph_describe()
 *   selected (node)
 *   context-menu (node, double x, double y)  after `selected`; also by Menu and Shift+F10
 *
 * A popover may be given the graph as its parent.
 */
#define BD_TYPE_FLAME_GRAPH (bd_flame_graph_get_type ())
G_DECLARE_FINAL_TYPE (BdFlameGraph, bd_flame_graph, BD, FLAME_GRAPH, BdNavigator)

GtkWidget *bd_flame_graph_new (void);

/* @tree may be NULL. The graph expands it on the main thread. With a tree of the same profile and
 * direction, the zoom and the selection stay where their functions still exist.
 */
void bd_flame_graph_set_tree (BdFlameGraph *self, BdCallTree *tree);
BdCallTree *bd_flame_graph_get_tree (BdFlameGraph *self);

/* Dims what @search does not match. It is NULL, or belongs to the tree's profile; a tree of another
 * profile drops it, so set the tree first.
 */
void bd_flame_graph_set_search (BdFlameGraph *self, const BdSearch *search);

/* See bd_color_by_suggest() for a profile's first look. */
void bd_flame_graph_set_color_by (BdFlameGraph *self, BdColorBy color_by);

/* @user_data is borrowed. */
void bd_flame_graph_set_style_func (BdFlameGraph *self, BdFlameStyleFunc func, gpointer user_data);

/* Selects @node, which may be BD_NONE, and brings it into view. */
void bd_flame_graph_set_selected (BdFlameGraph *self, BdNodeIndex node);
BdNodeIndex bd_flame_graph_get_selected (BdFlameGraph *self);

/* Gives @node the whole width. BD_NODE_ROOT resets the zoom. */
void bd_flame_graph_zoom_to (BdFlameGraph *self, BdNodeIndex node);
BdNodeIndex bd_flame_graph_get_zoomed (BdFlameGraph *self);

/* Goes back to the zoom before. Returns FALSE if the whole graph was on show already. */
gboolean bd_flame_graph_zoom_out (BdFlameGraph *self);

/* What the graph shows, with its zoom. It is borrowed until the graph next changes. */
BdFlameScene bd_flame_graph_get_scene (BdFlameGraph *self);

/* One line of plain text with the node's name, origin and costs. Free it with g_free(). */
char *bd_flame_graph_describe (BdFlameGraph *self, BdNodeIndex node);
