#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"

/* The patterns that tell the boxes of a critical path apart without colour, and their legend. */

/* Each goes over a fill. They are stripes, a line below, and a dashed outline. */
void bd_paint_unrelated (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area);
void bd_paint_related (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area);
void bd_paint_inferred (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area);

/* Paints the bar by kind from the origin, over a legend of the kinds and the patterns in @path, and
 * no background. Returns the height that this takes. A NULL @cr only measures.
 */
int bd_critical_path_paint_bar (const BdCriticalPath *path,
                                cairo_t *cr,
                                const BdPalette *palette,
                                BdTextCache *labels,
                                int width);
