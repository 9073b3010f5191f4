#pragma once

#include "paint/image/bd-view-images.h"
#include "widgets/flame/bd-flame-graph.h"

/* What the graph shows, with its zoom. It is borrowed until the graph next changes. */
BdFlameScene bd_flame_graph_get_scene (BdFlameGraph *self);
