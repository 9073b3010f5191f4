#pragma once

#include "report/table/bd-outline.h"

/* The geometry of a table in the window: the widths of its columns, and the indentation of a tree.
 */

/* A column's place across a table, in pixels. */
typedef struct
{
  int natural_width; /* 0 for a hidden column */
  gboolean expands;
  gboolean is_optional;

  /* set by bd_table_layout_columns() */
  int x;
  int width;
} BdColumnSpan;

/* Columns that expand share the spare width equally. When the width falls short, they give way
 * first, down to half their natural width. Then the optional columns get no width, and after that
 * all shrink in proportion.
 */
void bd_table_layout_columns (BdColumnSpan *columns, guint n_columns, int width);

/* Returns the depth to draw at the left edge when there is room for @n_levels of indentation, so
 * that most of @rows keep their shape however deep they lie. It moves in steps of several levels,
 * since rows that shift with each scroll are hard to follow.
 */
guint32 bd_table_layout_base_depth (const BdOutlineRow *rows, guint32 n_rows, guint32 n_levels);
