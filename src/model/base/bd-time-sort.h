#pragma once

#include "base/bd-column.h"

/* Stable sorting by time, quick on input that is nearly in order. */

/* Returns the row numbers in order of time, for g_free(). Returns NULL when they are in order
 * already, or on failure. @times points to the first row's time, and rows are @stride bytes apart.
 */
guint32 *
bd_time_sort_order (BdAllocator *allocator, const gint64 *times, gsize stride, guint32 n_rows);

/* Returns where each row comes to stand in @order, for g_free(). Returns NULL if @order is NULL, or
 * on failure.
 */
guint32 *bd_time_sort_invert (BdAllocator *allocator, const guint32 *order, guint32 n_rows);

/* Rearranges @items, which may be NULL, into that @order. */
void bd_time_sort_apply (BdAllocator *allocator,
                         const guint32 *order,
                         guint32 n_rows,
                         gpointer items,
                         gsize item_size);

/* Sorts structs whose first member is their gint64 time. */
void bd_time_sort_rows (BdAllocator *allocator, gpointer rows, guint32 n_rows, gsize row_size);

/* Returns the first of the sorted rows whose time is at least @time_ns, or @n_rows. */
guint32 bd_time_lower_bound (const gint64 *times, gsize stride, guint32 n_rows, gint64 time_ns);
