#pragma once

#include "paint/lanes/bd-lane.h"

/* Paints single rows of lanes along a time axis, in time that depends only on the pixels. */
typedef struct BdRowPainter BdRowPainter;

/* It borrows its arguments, so it lives for one picture. The axis starts at @x. A NULL @labels
 * leaves the labels out.
 */
BdRowPainter *bd_row_painter_new (cairo_t *cr,
                                  const BdPalette *palette,
                                  BdTextCache *labels,
                                  const BdTimeAxis *axis,
                                  int x);
void bd_row_painter_free (BdRowPainter *self);

/* A pixel that boxes only partly fill is paler. */
void
bd_row_painter_paint_boxes (BdRowPainter *self, const BdLane *lane, guint32 row, int y, int height);

/* Each pixel shows its peak. The scale takes in zero and the whole counter. */
void bd_row_painter_paint_graph (BdRowPainter *self, const BdLane *lane, int y, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRowPainter, bd_row_painter_free)
