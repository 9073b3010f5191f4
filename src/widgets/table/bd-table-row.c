#include "widgets/table/bd-table-private.h"

#define INDENT 12

/* Indentation takes at most two fifths of the name's column. */
guint32
bd_table_count_indent_levels (BdTable *self)
{
  guint column = bd_table_get_name_column (self);

  return column != BD_NONE ? bd_table_get_span (self, column)->width * 2 / 5 / INDENT : 0;
}

/* Paints what goes before a name in a tree, and returns where the name begins. */
static int
paint_indent (BdTable *self,
              GtkSnapshot *snapshot,
              BdOutlineRow row,
              guint32 base_depth,
              int x,
              BdPaintedRow *painted)
{
  BdCellPainter *painter = bd_table_body_get_painter (self->body);
  const BdOutline *outline = self->outline;
  guint32 depth = CLAMP (row.depth, base_depth, base_depth + bd_table_count_indent_levels (self));

  painted->expander_x = x - BD_CELL_PADDING / 2 + (int) (depth - base_depth) * INDENT;
  if (bd_outline_has_children (outline, row.item))
    bd_cell_painter_add_expander (painter, snapshot, bd_outline_is_expanded (outline, row.item),
                                  painted->expander_x);

  x = painted->expander_x + BD_CELL_ICON_WIDTH;
  if (depth != row.depth)
    x += bd_cell_painter_add_depth (painter, snapshot, row.depth, x);

  return x;
}

BdPaintedRow *
bd_table_paint_row (BdTable *self, BdOutlineRow row, guint32 base_depth)
{
  BdCellPainter *painter = bd_table_body_get_painter (self->body);
  BdPaintedRow *painted = g_new0 (BdPaintedRow, 1);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  guint name_column = bd_table_get_name_column (self);

  for (guint i = 0; i < self->columns->len; i++)
    {
      int x = bd_table_get_span (self, i)->x + BD_CELL_PADDING;
      int end =
          bd_table_get_span (self, i)->x + bd_table_get_span (self, i)->width - BD_CELL_PADDING;

      if (end <= x)
        continue;

      if (bd_table_get_column (self, i)->paint != NULL)
        {
          bd_table_get_column (self, i)->paint (
              self->data, row.item, snapshot,
              &GRAPHENE_RECT_INIT (x, 0, end - x, painter->row_height));
          /* So that its text is the tooltip. */
          painted->cut_columns |= (guint64) 1 << i % 64;
          continue;
        }

      g_auto (BdCell) cell = bd_table_get_cell (self, row.item, i);

      if (i == name_column)
        {
          if (bd_outline_is_tree (self->outline))
            x = paint_indent (self, snapshot, row, base_depth, x, painted);
          painted->text_x = x;
          painted->has_check = cell.check != BD_CHECK_NONE;
        }

      gboolean fits = bd_table_get_column (self, i)->described->kind == BD_TABLE_TEXT
                          ? bd_cell_painter_add_text (painter, snapshot, &cell, x, end - x)
                          : bd_cell_painter_add_number (painter, snapshot, &cell, x, end - x);

      painted->cut_columns |= (guint64) !fits << i % 64;
    }

  painted->node = gtk_snapshot_free_to_node (snapshot);
  return painted;
}

void
bd_painted_row_free (gpointer data)
{
  BdPaintedRow *self = data;

  g_clear_pointer (&self->node, gsk_render_node_unref);
  g_free (self);
}
