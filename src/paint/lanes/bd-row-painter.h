#pragma once

#include "paint/lanes/bd-lane.h"

/* A row painter paints single rows of boxes along a time axis, in time that depends only on the
 * pixels. */
typedef struct BdRowPainter BdRowPainter;

/* It borrows its arguments, so it lives for one picture. Without labels in @time, it leaves out the
 * labels and the grid.
 */
BdRowPainter *bd_row_painter_new (const BdTimePainter *time, cairo_t *cr);
void bd_row_painter_free (BdRowPainter *self);

/* A pixel that boxes only partly fill is paler. */
void
bd_row_painter_paint_boxes (BdRowPainter *self, const BdLane *lane, guint32 row, int y, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdRowPainter, bd_row_painter_free)
