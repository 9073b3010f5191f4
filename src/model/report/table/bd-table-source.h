#pragma once

#include "report/table/bd-cell.h"

/* The owner's number for what a row shows: an index into its array, or a node of its tree. It
 * stays the same however the rows are sorted. Items are small, dense numbers.
 */
typedef guint32 BdItem;

/* Where a table's rows come from. A flat table sets only get_cell(); a tree sets all. */
typedef struct
{
  BdCell (*get_cell) (gpointer data, BdItem item, guint column);

  /* Returns the number of children, which are the items from @first on. The top rows are the
   * children of BD_NONE.
   */
  guint32 (*get_children) (gpointer data, BdItem item, BdItem *first);

  /* Asked for each row in view, so it should not have to make the children. */
  gboolean (*has_children) (gpointer data, BdItem item);

  /* Returns BD_NONE for a top row. */
  BdItem (*get_parent) (gpointer data, BdItem item);
} BdTableSource;

/* Siblings that compare equal keep the order of their items. */
typedef struct
{
  guint column; /* BD_NONE for the order of the items */
  gboolean descending;
} BdSortOrder;

#define BD_UNSORTED ((BdSortOrder){ BD_NONE, FALSE })
