#include "base/bd-time-sort.h"

/* Stretches of this many rows are sorted by insertion before merging starts. */
#define RUN_LENGTH 16

typedef struct
{
  const gint64 *first;
  gsize stride;
} Times;

static inline gint64
time_of (Times times, gsize row)
{
  return *(const gint64 *) (gconstpointer) ((const char *) times.first + row * times.stride);
}

static gboolean
is_sorted (Times times, guint32 n_rows)
{
  for (guint32 row = 1; row < n_rows; row++)
    if (time_of (times, row) < time_of (times, row - 1))
      return FALSE;

  return TRUE;
}

static void
start_run (Times times, guint32 *order, gsize start, gsize end)
{
  for (gsize row = start; row < end; row++)
    {
      gsize slot = row;

      for (; slot > start && time_of (times, order[slot - 1]) > time_of (times, row); slot--)
        order[slot] = order[slot - 1];
      order[slot] = (guint32) row;
    }
}

/* Only the rows in which the two runs overlap are moved, so nearly sorted input costs little. */
static void
merge_runs (Times times, guint32 *order, guint32 *spare, gsize start, gsize middle, gsize end)
{
  gint64 right_start_ns = time_of (times, order[middle]);
  gsize out = middle;

  while (out > start && time_of (times, order[out - 1]) > right_start_ns)
    out--;

  gsize n_left = middle - out;
  gsize right = middle;

  memcpy (spare, order + out, n_left * sizeof *spare);
  for (gsize left = 0; left < n_left;)
    if (right < end && time_of (times, order[right]) < time_of (times, spare[left]))
      order[out++] = order[right++];
    else
      order[out++] = spare[left++];
}

guint32 *
bd_time_sort_order (BdAllocator *allocator, const gint64 *times, gsize stride, guint32 n_rows)
{
  Times keys = { times, stride };

  if (is_sorted (keys, n_rows))
    return NULL;

  g_autofree guint32 *order = bd_allocator_new0 (allocator, guint32, n_rows);
  g_autofree guint32 *spare = bd_allocator_new0 (allocator, guint32, n_rows);

  if (order == NULL || spare == NULL)
    return NULL;

  for (gsize start = 0; start < n_rows; start += RUN_LENGTH)
    start_run (keys, order, start, MIN (start + RUN_LENGTH, n_rows));

  for (gsize width = RUN_LENGTH; width < n_rows; width *= 2)
    for (gsize start = 0; start + width < n_rows; start += 2 * width)
      merge_runs (keys, order, spare, start, start + width, MIN (start + 2 * width, n_rows));

  return g_steal_pointer (&order);
}

/* Unlike the steps of a cycle, these loads do not wait for each other. */
G_ALWAYS_INLINE static inline void
gather (BdAllocator *allocator, const guint32 *order, guint32 n_rows, char *bytes, gsize item_size)
{
  g_autofree char *copy = bd_allocator_dup (allocator, bytes, n_rows, item_size);

  for (gsize row = 0; copy != NULL && row < n_rows; row++)
    memcpy (bytes + row * item_size, copy + order[row] * item_size, item_size);
}

/* Follows each cycle of the permutation, so that no second copy of the items is needed. */
static void
permute (BdAllocator *allocator, const guint32 *order, guint32 n_rows, char *bytes, gsize item_size)
{
  g_autofree guint8 *placed = bd_allocator_new0 (allocator, guint8, n_rows);
  g_autofree char *held = g_malloc (item_size);

  for (gsize start = 0; placed != NULL && start < n_rows; start++)
    {
      if (placed[start] || order[start] == start)
        continue;

      gsize row = start;

      memcpy (held, bytes + start * item_size, item_size);
      for (; order[row] != start; row = order[row])
        {
          memcpy (bytes + row * item_size, bytes + order[row] * item_size, item_size);
          placed[row] = TRUE;
        }
      memcpy (bytes + row * item_size, held, item_size);
      placed[row] = TRUE;
    }
}

guint32 *
bd_time_sort_invert (BdAllocator *allocator, const guint32 *order, guint32 n_rows)
{
  guint32 *positions = order != NULL ? bd_allocator_new0 (allocator, guint32, n_rows) : NULL;

  for (guint32 position = 0; positions != NULL && position < n_rows; position++)
    positions[order[position]] = position;

  return positions;
}

void
bd_time_sort_apply (BdAllocator *allocator,
                    const guint32 *order,
                    guint32 n_rows,
                    gpointer items,
                    gsize item_size)
{
  if (order == NULL || items == NULL)
    return;

  if (item_size == 4)
    gather (allocator, order, n_rows, items, 4);
  else if (item_size == 8)
    gather (allocator, order, n_rows, items, 8);
  else
    permute (allocator, order, n_rows, items, item_size);
}

void
bd_time_sort_rows (BdAllocator *allocator, gpointer rows, guint32 n_rows, gsize row_size)
{
  g_autofree guint32 *order = bd_time_sort_order (allocator, rows, row_size, n_rows);

  bd_time_sort_apply (allocator, order, n_rows, rows, row_size);
}

guint32
bd_time_lower_bound (const gint64 *times, gsize stride, guint32 n_rows, gint64 time_ns)
{
  Times keys = { times, stride };
  guint32 low = 0;
  guint32 high = n_rows;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (time_of (keys, middle) < time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}
