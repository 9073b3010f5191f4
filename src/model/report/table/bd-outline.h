#pragma once

#include "report/table/bd-table-source.h"

typedef struct
{
  BdItem item;
  guint32 depth; /* 0 for a top row */
} BdOutlineRow;

typedef BD_COLUMN (BdOutlineRow) BdOutlineRows;

/* The rows of a table, in order: its items sorted and, in a tree, flattened as far as they are
 * open. An item stays open while an ancestor is closed.
 */
typedef struct
{
  const BdTableSource *source;
  gpointer data;
  guint32 n_items;
  BdSortOrder order;
  BdOutlineRows rows;
  BdByteColumn expanded; /* for each item; those past its end are closed */
  BdAllocator allocator; /* once it has failed there are no rows */
} BdOutline;

/* One call of bd_outline_expand_subtree() opens no more items once it has made this many rows. An
 * inverted call tree can hold hundreds of millions.
 */
#define BD_OUTLINE_SUBTREE_LIMIT 500000

/* @n_items is for a flat source; a tree ignores it. */
BdOutline *
bd_outline_new (const BdTableSource *source, gpointer data, guint32 n_items, BdSortOrder order);
void bd_outline_free (BdOutline *self);

gboolean bd_outline_is_tree (const BdOutline *self);
BdCell bd_outline_get_cell (const BdOutline *self, BdItem item, guint column);

/* Both return BD_NONE if there is no such row. */
guint32 bd_outline_find (const BdOutline *self, BdItem item);
guint32 bd_outline_find_parent (const BdOutline *self, guint32 row);

void bd_outline_sort (BdOutline *self, BdSortOrder order);

gboolean bd_outline_has_children (const BdOutline *self, BdItem item);
gboolean bd_outline_is_expanded (const BdOutline *self, BdItem item);

/* These change only the rows below @row. */
void bd_outline_set_expanded (BdOutline *self, guint32 row, gboolean expanded);
void bd_outline_expand_subtree (BdOutline *self, guint32 row);

void bd_outline_expand_items (BdOutline *self, const BdItem *items, guint32 n_items);

/* Opens the item's ancestors and returns its row, or BD_NONE if it is not of this source. */
guint32 bd_outline_reveal (BdOutline *self, BdItem item);

/* Sorts @items by their cells in the order's column: numbers by value, changes by size, and text
 * without regard to ASCII case. If the allocator fails, they stay as they are.
 */
void bd_item_sort (BdAllocator *allocator,
                   const BdTableSource *source,
                   gpointer data,
                   BdSortOrder order,
                   BdItem *items,
                   guint32 n_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdOutline, bd_outline_free)
