#pragma once

#include "bd-flame-graph.h"
#include "paint/bd-view-images.h"

/* What the graph shows, with its zoom. It is borrowed until the graph next changes. */
BdFlameScene bd_flame_graph_get_scene (BdFlameGraph *self);
