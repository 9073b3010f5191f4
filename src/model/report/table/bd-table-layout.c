#include "report/table/bd-table-layout.h"

#include <math.h>
#include <stdlib.h>

/* Returns the sum of the widths, which may exceed @width. */
static int
share_width (BdColumnSpan *columns, guint n_columns, int width, gboolean has_optional)
{
  int natural = 0;
  int n_expanding = 0;
  int needed = 0;

  for (guint i = 0; i < n_columns; i++)
    {
      columns[i].width = has_optional || !columns[i].is_optional ? columns[i].natural_width : 0;
      natural += columns[i].width;
      n_expanding += columns[i].expands && columns[i].width > 0;
    }

  /* Rounded down, or a pixel too many would pass for a lack of room. */
  int share = (int) floor ((double) (width - natural) / MAX (n_expanding, 1));

  for (guint i = 0; i < n_columns; i++)
    {
      BdColumnSpan *column = &columns[i];

      if (column->expands && column->width > 0)
        column->width = MAX (column->width + share, column->width / 2);
      needed += column->width;
    }

  return needed;
}

void
bd_table_layout_columns (BdColumnSpan *columns, guint n_columns, int width)
{
  int needed = share_width (columns, n_columns, width, TRUE);
  int placed = 0;

  if (needed > width)
    needed = share_width (columns, n_columns, width, FALSE);

  double scale = needed > width ? (double) width / needed : 1;

  for (guint i = 0; i < n_columns; i++)
    {
      columns[i].x = (int) (placed * scale);
      placed += columns[i].width;
      columns[i].width = (int) (placed * scale) - columns[i].x;
    }
}

static int
compare_depths (const void *a, const void *b)
{
  guint32 first = ((const BdOutlineRow *) a)->depth;
  guint32 second = ((const BdOutlineRow *) b)->depth;

  return (first > second) - (first < second);
}

guint32
bd_table_layout_base_depth (const BdOutlineRow *rows, guint32 n_rows, guint32 n_levels)
{
  if (n_rows == 0)
    return 0;

  g_autofree BdOutlineRow *sorted = g_memdup2 (rows, n_rows * sizeof *rows);

  qsort (sorted, n_rows, sizeof *sorted, compare_depths);

  guint32 deepest = sorted[n_rows - 1].depth;
  guint32 median = sorted[n_rows / 2].depth;
  guint32 step = MAX (n_levels / 4, 1);

  if (deepest <= n_levels)
    return 0;

  guint32 to_fit_deepest = (deepest - n_levels + step - 1) / step * step;
  guint32 to_keep_median = (median - MIN (median, step)) / step * step;

  return MIN (to_fit_deepest, to_keep_median);
}
