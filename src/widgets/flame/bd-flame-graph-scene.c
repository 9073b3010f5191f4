#include "widgets/flame/bd-flame-graph-scene.h"

#include "widgets/flame/bd-flame-graph-private.h"

BdFlameScene
bd_flame_graph_get_scene (BdFlameGraph *self)
{
  BdFlamePainter painter = {
    .tree = self->tree,
    .color_by = self->color_by,
    .search = self->search,
    .style_func = self->style_func,
    .style_data = self->style_data,
  };

  return (BdFlameScene){ painter, self->extent };
}
