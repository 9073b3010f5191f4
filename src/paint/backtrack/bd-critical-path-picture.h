#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"

/* Backtrack's answer as a picture, for any kind of surface. Its fields are borrowed. Each function
 * returns the height that it takes at that @width, and only measures if @cr is NULL.
 */
typedef struct
{
  BdCriticalPathLanes *lanes;
  const BdPalette *palette;
  BdTextCache *labels;
} BdCriticalPathPicture;

/* Everything, background included: the sentence, any warning, the bar and the lanes. */
int bd_critical_path_picture_paint (const BdCriticalPathPicture *self, cairo_t *cr, int width);

/* The bar by kind with its legend and the key to the lanes' patterns, and no background. */
int bd_critical_path_picture_paint_bar (const BdCriticalPathPicture *self,
                                        cairo_t *cr,
                                        int x,
                                        int y,
                                        int width);
