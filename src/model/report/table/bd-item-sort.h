#pragma once

#include "report/table/bd-table-source.h"

/* Sorts @items by their cells in the order's column: numbers by value, changes by size, and text
 * without regard to ASCII case. If the allocator fails, they stay as they are.
 */
void bd_item_sort (BdAllocator *allocator,
                   const BdTableSource *source,
                   gpointer data,
                   BdSortOrder order,
                   BdItem *items,
                   guint32 n_items);
