#pragma once

#include "analysis/chart/bd-time-axis.h"

/* Box rows are an index that sorts stretches of time into rows, so that a row can be drawn in time
 * that depends on its pixels and not on its boxes. Immutable.
 *
 * The boxes are borrowed: an array of any struct that begins with `gint64 start_ns, end_ns`, such
 * as BdCall, BdMarker or BdRange. An *item* is an index into it.
 */
typedef struct
{
  gconstpointer boxes;
  gsize box_size;
  guint32 n_rows;
  guint32 *row_starts; /* into @items; one more than there are rows */
  guint32 *items;      /* row by row, ascending in each */
  BdRange *ranges;     /* of the items: a copy, so that a row is read without jumping about */
  guint32 n_left_out;  /* by bd_box_rows_new_packed() */
} BdBoxRows;

/* What is drawn for one box, or for all the boxes that share a pixel. */
typedef struct
{
  guint32 item; /* of several, one of the longer */
  int x;
  int width;      /* at least 1 */
  float coverage; /* the share of the width that boxes fill; estimated where they are many */
} BdBoxPiece;

/* Returns the row of @item, or BD_NONE to leave it out. */
typedef guint32 (*BdBoxRowFunc) (gconstpointer data, guint32 item);
typedef gboolean (*BdBoxFilterFunc) (gconstpointer data, guint32 item);

/* The boxes of a row must come in order of time and not overlap. A NULL @get_row puts all in one
 * row. This and the next two return NULL when @allocator fails.
 */
BdBoxRows *bd_box_rows_new (BdAllocator *allocator,
                            gconstpointer boxes,
                            gsize box_size,
                            guint32 n_boxes,
                            BdBoxRowFunc get_row,
                            gconstpointer data);

/* For the @items, which are in order of start and may overlap. Each goes into the first row with
 * room, but empty ones get the top row to themselves. What would need more than @max_rows is left
 * out.
 */
BdBoxRows *bd_box_rows_new_packed (BdAllocator *allocator,
                                   gconstpointer boxes,
                                   gsize box_size,
                                   const BdIndexColumn *items,
                                   guint32 max_rows);

/* The same rows, with only the items that pass @filter. */
BdBoxRows *bd_box_rows_new_subset (BdAllocator *allocator,
                                   const BdBoxRows *whole,
                                   BdBoxFilterFunc filter,
                                   gconstpointer data);
void bd_box_rows_free (BdBoxRows *self);

static inline BdRange
bd_box_rows_get_range (const BdBoxRows *self, guint32 item)
{
  BdRange range;

  memcpy (&range, (const char *) self->boxes + item * self->box_size, sizeof range);
  return range;
}

/* Fills @pieces from left to right, and returns their number. They do not overlap, so @pieces needs
 * room for one for each pixel of @axis.
 */
guint bd_box_rows_get_pieces (const BdBoxRows *self,
                              guint32 row,
                              const BdTimeAxis *axis,
                              BdBoxPiece *pieces);

/* Returns the item of @row that is nearest to @time_ns among those that touch @within, or BD_NONE.
 */
guint32
bd_box_rows_find_nearest (const BdBoxRows *self, guint32 row, gint64 time_ns, BdRange within);

/* Returns the item before (@step is -1) or after (1) @item in its @row, or BD_NONE. */
guint32 bd_box_rows_step (const BdBoxRows *self, guint32 row, guint32 item, int step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdBoxRows, bd_box_rows_free)
