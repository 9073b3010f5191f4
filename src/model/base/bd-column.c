#include "base/bd-column.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/bd-error.h"
#include "base/bd-malloc-tuning.h"

/* BD_NONE is never a row. */
#define MAX_ROWS ((gsize) BD_NONE - 1)

void
bd_allocator_fail (BdAllocator *self, const char *cause)
{
  if (self->error == NULL)
    self->error = g_error_new_literal (BD_ERROR, BD_ERROR_TOO_LARGE, cause);
}

gpointer
bd_allocator_alloc (BdAllocator *self, gsize n_items, gsize item_size)
{
  if (bd_allocator_failed (self))
    return NULL;

  gpointer memory = g_try_malloc0_n (MAX (n_items, 1), item_size);

  if (memory == NULL)
    bd_allocator_fail (self, _ ("there is not enough memory"));
  else
    bd_malloc_expect_use (memory, n_items * item_size);

  return memory;
}

gpointer
bd_allocator_alloc_table (BdAllocator *self, gsize n_items, gsize item_size)
{
  const gsize huge_page_bytes = 2 << 20;
  gpointer table;
  gsize size;

  if (bd_allocator_failed (self) || !g_size_checked_mul (&size, n_items, item_size) ||
      size < huge_page_bytes || posix_memalign (&table, huge_page_bytes, size) != 0)
    return bd_allocator_alloc (self, n_items, item_size);

  madvise (table, size, MADV_HUGEPAGE);
  return memset (table, 0, size);
}

gpointer
bd_allocator_dup (BdAllocator *self, gconstpointer items, gsize n_items, gsize item_size)
{
  gpointer copy = bd_allocator_alloc (self, n_items, item_size);

  if (copy != NULL && n_items > 0)
    memcpy (copy, items, n_items * item_size);

  return copy;
}

gboolean
bd_allocator_check (BdAllocator *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
bd_allocator_clear (BdAllocator *self)
{
  g_clear_error (&self->error);
}

/* The C library moves a large block by remapping its pages, and the pages past the last item are
 * never touched. So growing costs no copy, and no more memory than the items do.
 */
gboolean
bd_column_grow (BdAllocator *allocator,
                gpointer items_location,
                guint32 *capacity,
                guint32 len,
                gsize extra,
                gsize item_size)
{
  if (bd_allocator_failed (allocator))
    return FALSE;

  if (extra > MAX_ROWS - len)
    {
      bd_allocator_fail (allocator, _ ("a table has more than 4 billion entries"));
      return FALSE;
    }

  gsize n_items = CLAMP ((gsize) len + len / 2 + 8, len + extra, MAX_ROWS);
  gpointer items;

  memcpy (&items, items_location, sizeof items);
  items = g_try_realloc_n (items, n_items, item_size);
  if (items == NULL)
    {
      bd_allocator_fail (allocator, _ ("there is not enough memory"));
      return FALSE;
    }

  bd_malloc_expect_use (items, n_items * item_size);
  memcpy (items_location, &items, sizeof items);
  *capacity = (guint32) n_items;
  return TRUE;
}
