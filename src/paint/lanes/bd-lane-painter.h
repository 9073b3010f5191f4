#pragma once

#include "paint/lanes/bd-lane-layout.h"

/* A lane painter paints a layout of lanes with its ruler, grid and titles. It serves the widgets
 * and the image files alike.
 */
typedef struct BdLanePainter BdLanePainter;

/* Paints over the lanes, such as arrows between areas from bd_lane_layout_get_area(). */
typedef void (*BdLaneOverlayFunc) (const BdLaneLayout *layout,
                                   cairo_t *cr,
                                   const BdLanePainter *painter,
                                   gpointer user_data);

/* Its fields are borrowed. */
struct BdLanePainter
{
  const BdPalette *palette;
  BdTextCache *labels;
  BdLaneOverlayFunc overlay_func; /* may be NULL; it is clipped to the lanes' rows */
  gpointer overlay_data;
};

/* Paints the whole view of @layout, background included, on any kind of surface. */
void bd_lane_painter_paint (const BdLanePainter *self, cairo_t *cr, const BdLaneLayout *layout);

/* Paints the boxes of @lane along the axis of @time, squeezed into @height, with no background. */
void bd_lane_paint_overview (const BdLane *lane,
                             const BdTimePainter *time,
                             cairo_t *cr,
                             int y,
                             int height);
