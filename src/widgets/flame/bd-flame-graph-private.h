#pragma once

#include <adwaita.h>

#include "widgets/flame/bd-flame-graph.h"

/* What the files of the flame graph share: it draws, zooms and takes input in one each. */

/* Where the graph looks. */
typedef struct
{
  BdFlameExtent extent;
  int scroll_y;
} BdFlameCamera;

struct _BdFlameGraph
{
  BdNavigator parent_instance;

  BdCallTree *tree;
  BdSearch *search;
  BdColorBy color_by;
  BdFlameStyleFunc style_func;
  gpointer style_data;
  BdFlameLayout *layout; /* NULL without a tree */

  BdNodeIndex selected;
  BdNodeIndex hovered;

  /* bd-flame-graph-zoom.c */
  BdFlameExtent extent;
  GArray *zooms;         /* of BdNodeIndex: each is an ancestor of the next, and none is the root */
  gboolean is_magnified; /* the extent has moved on from that of the last zoom */
  gboolean must_reveal;  /* the selection changed while the graph was hidden */
  AdwAnimation *glide;
  BdFlameCamera glide_from;
  BdFlameCamera glide_to;

  /* bd-flame-graph-input.c */
  BdFlameExtent gesture_extent; /* when the gesture began */
};

/* Selects on the user's behalf, and emits `selected`. */
void _bd_flame_graph_select (BdFlameGraph *self, BdNodeIndex node);

void _bd_flame_graph_init_zoom (BdFlameGraph *self);

/* Carries the zoom over from @old_tree, or resets it for NULL. */
void _bd_flame_graph_restore_zoom (BdFlameGraph *self, const BdCallTree *old_tree);
void _bd_flame_graph_reveal_selection (BdFlameGraph *self);

/* Shows @extent at once, as for a gesture. */
void _bd_flame_graph_magnify (BdFlameGraph *self, BdFlameExtent extent);

/* Returns the node of the graph's tree that has the functions of @node, or BD_NONE. */
BdNodeIndex
_bd_flame_graph_carry_over (BdFlameGraph *self, const BdCallTree *old_tree, BdNodeIndex node);

void _bd_flame_graph_class_init_input (BdNavigatorClass *klass);
