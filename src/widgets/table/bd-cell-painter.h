#pragma once

#include <gtk/gtk.h>

#include "paint/bd-palette.h"
#include "report/table/bd-cell.h"

/* Turns a table's cells into render nodes, in one widget's font and the theme of the moment. */
typedef struct
{
  const BdPalette *palette;
  PangoLayout *layout;
  int digit_width;
  int baseline;
  int row_height;
  int share_width;
} BdCellPainter;

/* Between a cell's edge and its content, and the width of an expander or a check box. */
#define BD_CELL_PADDING 8
#define BD_CELL_ICON_WIDTH 20

BdCellPainter *bd_cell_painter_new (GtkWidget *widget);
void bd_cell_painter_free (BdCellPainter *self);

/* Each paints in a row whose top is at 0. These two return FALSE if text had to be cut. */
gboolean bd_cell_painter_add_text (BdCellPainter *self,
                                   GtkSnapshot *snapshot,
                                   const BdCell *cell,
                                   int x,
                                   int width);
gboolean bd_cell_painter_add_number (BdCellPainter *self,
                                     GtkSnapshot *snapshot,
                                     const BdCell *cell,
                                     int x,
                                     int width);
void
bd_cell_painter_add_expander (BdCellPainter *self, GtkSnapshot *snapshot, gboolean open, int x);

/* Says how deep a row lies whose indentation cannot show it. Returns the width taken. */
int bd_cell_painter_add_depth (BdCellPainter *self, GtkSnapshot *snapshot, guint32 depth, int x);
