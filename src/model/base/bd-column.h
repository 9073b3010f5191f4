#pragma once

#include <glib.h>
#include <string.h>

/* Columns, which are growable arrays of plain values, and the allocator that they grow from.
 * Memory that grows with the input comes from here, because running out of it must be an error and
 * not an abort.
 */

/* "No row", for any 32-bit index. */
#define BD_NONE G_MAXUINT32

/* For taking a reference to an immutable value, whose count is all that changes. */
static inline gpointer
bd_unconst (gconstpointer value)
{
  union
  {
    gconstpointer in;
    gpointer out;
  } pointer = { value };

  return pointer.out;
}

/* Memory whose size depends on the input comes from an allocator, because GLib's containers abort
 * when memory runs out. Failure is sticky: appends are dropped from then on, and the owner reports
 * the error once, at the end. A zeroed allocator is ready for use, by one thread at a time.
 */
typedef struct
{
  GError *error;
} BdAllocator;

/* Returns zeroed memory for g_free(), or NULL on failure. Zero items are no failure. */
gpointer bd_allocator_alloc (BdAllocator *self, gsize n_items, gsize item_size);

#define bd_allocator_new0(self, Type, n) ((Type *) bd_allocator_alloc (self, n, sizeof (Type)))

/* Like bd_allocator_alloc(), for a table that is filled all over and read at random. A large one
 * gets huge pages, which spare each look-up a walk of the page tables.
 */
gpointer bd_allocator_alloc_table (BdAllocator *self, gsize n_items, gsize item_size);

/* Returns a copy of @items for g_free(), or NULL on failure. */
gpointer bd_allocator_dup (BdAllocator *self, gconstpointer items, gsize n_items, gsize item_size);

/* Fails because a limit of the caller's own is passed, unless there is a failure already. */
void bd_allocator_fail (BdAllocator *self, const char *cause);

/* Moves the error, if there is one, to @error and returns FALSE. */
gboolean bd_allocator_check (BdAllocator *self, GError **error);
void bd_allocator_clear (BdAllocator *self);

static inline gboolean
bd_allocator_failed (const BdAllocator *self)
{
  return self->error != NULL;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdAllocator, bd_allocator_clear)

/* A growing array of plain values. A zeroed column is empty. */
#define BD_COLUMN(Type)                                                                            \
  struct                                                                                           \
  {                                                                                                \
    Type *items;                                                                                   \
    guint32 len;                                                                                   \
    guint32 capacity;                                                                              \
  }

typedef BD_COLUMN (guint8) BdByteColumn;
typedef BD_COLUMN (guint32) BdIndexColumn;
typedef BD_COLUMN (gint64) BdTimeColumn;
typedef BD_COLUMN (double) BdWeightColumn;

/* Makes room for @extra more items. Returns FALSE on failure. */
#define bd_column_reserve(allocator, column, extra)                                                \
  (G_LIKELY ((gsize) ((column)->capacity - (column)->len) >= (gsize) (extra)) ||                   \
   bd_column_grow (allocator, &(column)->items, &(column)->capacity, (column)->len, extra,         \
                   sizeof *(column)->items))

/* Appends a value, which may be a compound literal. After a failure it is not evaluated. */
#define bd_column_append(allocator, column, ...)                                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (bd_column_reserve (allocator, column, 1))                                                  \
      {                                                                                            \
        (column)->items[(column)->len] = __VA_ARGS__;                                              \
        (column)->len++;                                                                           \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

#define bd_column_clear(column)                                                                    \
  (g_free ((column)->items), (column)->items = NULL, (column)->len = (column)->capacity = 0)

/* Appends @n items, which must not lie in the column. */
#define bd_column_extend(allocator, column, source, n)                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((n) > 0 && bd_column_reserve (allocator, column, n))                                       \
      {                                                                                            \
        memcpy ((column)->items + (column)->len, source, (n) * sizeof *(column)->items);           \
        (column)->len += (guint32) (n);                                                            \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

/* For the macros above. @items_location points to the column's pointer. */
gboolean bd_column_grow (BdAllocator *allocator,
                         gpointer items_location,
                         guint32 *capacity,
                         guint32 len,
                         gsize extra,
                         gsize item_size);

static inline void
bd_index_column_clear (BdIndexColumn *self)
{
  bd_column_clear (self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdIndexColumn, bd_index_column_clear)
