#pragma once

#include "paint/backtrack/bd-critical-path-lanes.h"

/* The patterns that tell the boxes of a path apart without colour. Each goes over a fill. */

/* Stripes for an unrelated one, and a line below for a related one. */
void bd_critical_path_mark_blocker (cairo_t *cr,
                                    const BdPalette *palette,
                                    gboolean is_related,
                                    cairo_rectangle_int_t area);

/* A dashed outline. */
void
bd_critical_path_mark_inferred (cairo_t *cr, const BdPalette *palette, cairo_rectangle_int_t area);

/* Explains the patterns that occur in @lanes, in one line from @x on, and returns its width. A NULL
 * @cr only measures.
 */
int bd_critical_path_marks_paint_key (const BdCriticalPathLanes *lanes,
                                      cairo_t *cr,
                                      const BdPalette *palette,
                                      BdTextCache *labels,
                                      int x,
                                      int y);
