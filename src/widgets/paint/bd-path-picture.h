#pragma once

#include "paint/bd-path-lanes.h"

/* Backtrack's answer as a picture, for any kind of surface. Its fields are borrowed. Each function
 * returns the height that it takes at that @width, and only measures if @cr is NULL.
 */
typedef struct
{
  BdPathLanes *lanes;
  const BdPalette *palette;
  BdLabelCache *labels;
} BdPathPicture;

/* Everything, background included: the sentence, any warning, the bar and the lanes. */
int bd_path_picture_paint (const BdPathPicture *self, cairo_t *cr, int width);

/* The bar by kind with its legend and the key to the lanes' patterns, and no background. */
int bd_path_picture_paint_bar (const BdPathPicture *self, cairo_t *cr, int x, int y, int width);
